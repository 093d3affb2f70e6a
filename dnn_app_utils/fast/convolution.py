"""Convolution block by block, by patches or by tiles, whichever is quicker for the layer."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..ops import Array, convolution
from ..ops.shapes import output_size
from .blocks import Block, as_maps, as_stored
from .first_layer import is_first
from .memory import empty
from .patches import FEW_CHANNELS, FewPatches, Lines, Patches, patches_cost
from .polynomial import LONGEST_SIDE
from .tape import add_to, do, packed
from .threads import each
from .tiles import Pair, Tiles, tiles_cost

KEEP = 2**21  # numbers; beyond this, spreading a block again is quicker than fetching it


class Cache(NamedTuple):
    X: Array
    method: Patches | Tiles
    jobs: list[list[Block]]
    kept: list[list[Array | None]]  # each block's patches or values
    is_first: bool


@lru_cache(1024)
def best_tile(shape: tuple[int, ...], output: Pair, m: int) -> Pair | None:
    """The sides of the quickest tile, or None if patches are quicker than any."""
    _, channels, size, _ = shape
    sides = range(size + 1, LONGEST_SIDE + 1) if size > 1 and channels > 3 else ()
    costs: dict[Pair | None, float] = {None: patches_cost(shape, output, m)}
    costs.update({(h, w): tiles_cost(shape, (h, w), output, m) for h in sides for w in sides})
    return min(costs, key=costs.__getitem__)


def best_method(
    W: Array, b: Array, stride: int, output: Pair, padding: int, m: int
) -> Patches | Tiles:
    filters, channels, size, _ = W.shape
    if stride == 1 and (tile := best_tile(W.shape, output, m)):
        return Tiles(W, b, tile, output, padding)
    if size > 1 and channels < FEW_CHANNELS:
        return Lines(W, b, stride, output, padding)
    kind = FewPatches if output[0] * output[1] * m < 2 * filters else Patches
    return kind(W, b, stride, output, padding)


def stored_like(W: Array, A: Array) -> Array:
    return as_stored(A) if A.dtype == W.dtype else packed(as_stored(A), W.dtype)


def planned(A: Array, W: Array, b: Array, stride: int, padding: int) -> Cache:
    X, m, first = stored_like(W, A), A.shape[3], is_first(A, W)
    rows, columns = (output_size(side, W.shape[2], stride, padding) for side in X.shape[:2])
    method = best_method(W, b, stride, (rows, columns), padding, m)
    jobs = method.inputs.jobs(m, len(A), method.per_block, apart=not first)
    return Cache(X, method, jobs, [[None] * len(job) for job in jobs], first)


def conv_layer_forward(
    A: Array, W: Array, b: Array, stride: int, padding: int
) -> tuple[Array, Cache]:
    X, method, jobs, _, first = planned(A, W, b, stride, padding)
    sides = [output_size(side, W.shape[2], stride, padding) for side in X.shape[:2]]
    Z = empty((*sides, A.shape[3], len(W)), W.dtype)
    keep = A.size * (W[0, 0].size / stride**2 if type(method) is Patches else 3) <= KEEP

    def convolve(block: Block) -> Array | None:
        values = method.spread(method.inputs.read(X, block, planar=method.planar))
        target, shape = method.outputs.places(Z, block)[0], method.outputs.shape(block, len(W))
        if shape == target.shape and (isinstance(method, Tiles) or target.flags.c_contiguous):
            method.forward(values, target)
        else:  # the last tiles hang over the edge, or the block's pixels are not adjacent in Z
            method.forward(values, spare := empty(shape, Z.dtype))
            method.outputs.write(Z, block, spare)
        return values if keep else None

    done = iter(each(convolve, [block for job in jobs for block in job]))
    return as_maps(Z), Cache(X, method, jobs, [[next(done) for _ in job] for job in jobs], first)


def conv_layer_backward(dZ: Array, cache: Cache, padding: int) -> tuple[Array, Array, Array]:
    X, method, jobs, kept, first = cache
    dZ, (_, _, m, channels) = stored_like(method.W, dZ), X.shape
    dX = X if first else method.inputs.blank(X.shape, X.dtype)
    weights = None if first else method.weights_back()

    def go_back(job: int) -> list[Array]:
        totals: list[Array] = []
        for block, values in zip(jobs[job], kept[job], strict=True):
            if values is None:
                values = method.spread(method.inputs.read(X, block, planar=method.planar))
            dproducts, *gradients = method.backward(method.outputs.read(dZ, block), values)
            totals = added(totals, gradients)
            del values, gradients  # so that their memory, which is in the cache, is used again
            if weights is not None:
                shape = method.inputs.shape(block, channels)
                method.inputs.write(dX, block, method.gather(dproducts, weights, shape))
            del dproducts
        return totals

    totals: list[Array] = []
    for gradients in each(go_back, range(len(jobs))):
        totals = added(totals, gradients)
    sums = method.filters(totals[0]), totals[1].T
    dW, db = (do(np.divide, total, m, out=empty(total.shape, X.dtype)) for total in sums)
    return as_maps(dX), dW, db


def conv_backward(dZ: Array, cache: convolution.ConvCache) -> tuple[Array, Array, Array]:
    """For when the forward step was the student's."""
    A, W, b, stride = cache
    if W.dtype.kind != "f":
        return convolution.conv_backward(dZ, cache)
    return conv_layer_backward(dZ, planned(A, W, b, stride, padding=0), padding=0)


def added(totals: list[Array], arrays: list[Array]) -> list[Array]:
    for total, array in zip(totals, arrays, strict=False):
        add_to(total, array)
    return totals or arrays
