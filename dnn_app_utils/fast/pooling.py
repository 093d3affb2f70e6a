"""Max pooling block by block, as a knock-out: across each tile's rows, and then down."""

from typing import NamedTuple

import numpy as np

from ..ops import Array
from ..ops.shapes import output_size
from .blocks import BLOCK, Block, Windows, as_maps, as_stored, sliding
from .memory import empty
from .tape import add_to, do, packed, zeros
from .threads import each

Wins = list[Array]  # for each challenger, where it beat the best so far


class Cache(NamedTuple):
    shape: tuple[int, ...]
    windows: Windows
    jobs: list[list[Block]]
    wins: list[list[tuple[Wins, Wins]]]  # for each block: across, and down


def entrants(X: Array, axis: int, size: int, stride: int) -> Array:
    """A view of the first, second, ... member of every window along an axis."""
    windows = sliding(X, axis, output_size(X.shape[axis], size, stride), size, stride)
    return windows.transpose((1, 0, 2, 3, 4) if axis == 0 else (2, 0, 1, 3, 4))


def knock_out(entrants: Array, best: Array) -> Wins:
    """Put the largest in `best`. In a tie the earlier one wins, as it does for argmax."""
    leader, wins = entrants[0], []
    for challenger in entrants[1:]:
        wins.append(do(np.greater, challenger, leader, out=empty(best.shape, bool)))
        leader = do(np.maximum, leader, challenger, out=best)
    return wins


def hand_back(dbest: Array, wins: Wins, entrants: Array, overlap: bool) -> None:
    """Replay the knock-out backward, and give the gradient to each winner."""
    rest = empty(dbest.shape, dbest.dtype) if overlap else entrants[0]
    for challenger, won in zip(entrants[:0:-1], reversed(wins), strict=True):
        share = empty(dbest.shape, dbest.dtype) if overlap else challenger
        do(np.multiply, dbest, won, out=share)
        dbest = do(np.subtract, dbest, share, out=rest)
        if overlap:
            add_to(challenger, share)
    if overlap:
        add_to(entrants[0], rest)


def pool_layer_forward(A: Array, size: int, stride: int, padding: int) -> tuple[Array, Cache]:
    X = as_stored(A)
    rows, columns = (output_size(side, size, stride, padding) for side in X.shape[:2])
    windows = Windows((rows, columns), (size, size), (stride, stride), padding)
    jobs = windows.jobs(A.shape[3], len(A), BLOCK // (len(A) * stride**2), apart=True)
    Z = empty((rows, columns, *X.shape[2:]), X.dtype)

    def pool(block: Block) -> tuple[Wins, Wins]:
        in_rows = entrants(windows.read(X, block, -np.inf), 1, size, stride)
        across = knock_out(in_rows, half := empty(in_rows.shape[1:], X.dtype))
        return across, knock_out(entrants(half, 0, size, stride), Z[block.rows, :, block.examples])

    wins = each(lambda job: [pool(block) for block in job], jobs)
    return as_maps(Z), Cache(X.shape, windows, jobs, wins)


def pool_layer_backward(dZ: Array, cache: Cache, stride: int, padding: int) -> Array:
    shape, windows, jobs, wins = cache
    dZ, dX, size = packed(as_stored(dZ)), windows.blank(shape, dZ.dtype), windows.size[0]
    blank, overlap = empty if size == stride else zeros, size > stride

    def go_back(block: Block, across: Wins, down: Wins) -> None:
        dbest, half = dZ[block.rows, :, block.examples], blank(across[0].shape, dZ.dtype)
        hand_back(dbest, down, entrants(half, 0, size, stride), overlap)
        if overlap or padding:
            dpixels = blank(windows.shape(block, shape[3]), dZ.dtype)
            hand_back(half, across, entrants(dpixels, 1, size, stride), overlap)
            windows.write(dX, block, dpixels)
        else:
            hand_back(half, across, entrants(windows.places(dX, block)[0], 1, size, stride), False)

    def run(job: int) -> None:
        for block, (across, down) in zip(jobs[job], wins[job], strict=True):
            go_back(block, across, down)

    each(run, range(len(jobs)))
    return as_maps(dX)
