"""Convolution at stride 1 by the polynomials' values, on overlapping tiles, a block at a time."""

from math import ceil

import numpy as np

from ..ops import Array
from .blocks import BLOCK, Windows, sliding
from .memory import empty
from .polynomial import ONE, on_both_axes, transforms
from .products import mix, product
from .tape import add_to, assign, reshaped

Pair = tuple[int, int]  # down, and across


class Tiles:
    """The steps of convolution on one block. `sides` are a tile's height and width."""

    planar = False

    def __init__(self, W: Array, b: Array, sides: Pair, output: Pair, padding: int) -> None:
        filters, channels, size, _ = W.shape
        down, across = (transforms(side, size, W.dtype) for side in sides)
        self.B, _, self.C = zip(down, across, strict=True)  # each is a pair of matrices
        self.G = on_both_axes(sides, size, W.dtype)
        self.points = len(down[0]), len(across[0])
        self.one = ONE * self.points[1] + ONE  # this point's value is a term of every output
        step = sides[0] - size + 1, sides[1] - size + 1
        count = ceil(output[0] / step[0]), ceil(output[1] / step[1])
        self.inputs, self.outputs = Windows(count, sides, step, padding), Windows(count, step, step)
        fitting = BLOCK // (len(self.G) * max(channels, filters))
        self.per_block = max(fitting, 64, min(channels, filters))
        self.W, self.b = W, b.T
        small = filters * channels <= 2**13  # then products are quicker with no transposing
        self.weights = self.values_of(W.swapaxes(0, 1)) if small else self.values_of(W).mT

    def values_of(self, W: Array) -> Array:
        return product(self.G, reshaped(W, -1, self.G.shape[1]).T).reshape(-1, *W.shape[:2])

    def weights_back(self) -> Array:
        """(points, filters, channels)"""
        return self.values_of(self.W) if self.weights.flags.c_contiguous else self.weights.mT

    def spread(self, pixels: Array) -> Array:
        """(height, width, m, channels) -> each tile's values, (points, tiles * m, channels)"""
        height, width, m, channels = pixels.shape
        size, step, columns = self.inputs.size, self.inputs.step, self.inputs.count[1]
        rows = (height - size[0]) // step[0] + 1
        half = empty((self.points[0], rows, width, m * channels), pixels.dtype)
        tiles = sliding(reshaped(pixels, height, -1), 0, rows, size[0], step[0])
        mix(self.B[0], tiles, half.reshape(len(half), rows, -1).swapaxes(0, 1))
        values = empty((*self.points, rows, columns, m * channels), pixels.dtype)
        mix(self.B[1], sliding(half, 2, columns, size[1], step[1]), across_last(values))
        return values.reshape(len(self.G), -1, channels)

    def split(self, Z: Array) -> Array:
        """(height, width, m, filters) -> (row in tile, tiles down, tiles across, column, rest)"""
        step, columns = self.outputs.step, self.outputs.count[1]
        return reshaped(Z, len(Z) // step[0], step[0], columns, step[1], -1).swapaxes(0, 1)

    def forward(self, values: Array, Z: Array) -> None:
        products, tiles = product(values, self.weights), self.split(Z)
        add_to(products[self.one], self.b)
        half = mix(self.C[0], products.reshape(self.points[0], -1))
        half = half.reshape(len(tiles), self.points[1], *tiles.shape[1:3], -1)
        mix(self.C[1], across_last(half), tiles)

    def backward(self, dZ: Array, values: Array) -> tuple[Array, Array, Array]:
        """The same products in reverse, with every matrix transposed."""
        tiles = self.split(dZ)
        half = empty((len(tiles), self.points[1], *tiles.shape[1:3], tiles.shape[4]), dZ.dtype)
        mix(self.C[1].T, tiles, across_last(half))
        dproducts = mix(self.C[0].T, half.reshape(len(half), -1)).reshape(*values.shape[:2], -1)
        del half
        db = product(np.ones((1, values.shape[1]), dZ.dtype), dproducts[self.one])
        return dproducts, product(values.mT, dproducts), db

    def gather(self, dproducts: Array, weights: Array, shape: tuple[int, ...]) -> Array:
        """The gradient for the block's pixels, which have this shape."""
        step, columns = self.inputs.step, self.inputs.count[1]
        dvalues = product(dproducts, weights).reshape(
            *self.points, -1, columns, shape[2] * shape[3]
        )
        half = overlapping(self.B[1].T, across_last(dvalues), step[1])
        del dvalues
        half = half.reshape(*half.shape[:2], -1).swapaxes(0, 1)
        return overlapping(self.B[0].T, half, step[0]).reshape(shape)

    def filters(self, dweights: Array) -> Array:
        dW = product(dweights.reshape(len(self.G), -1).T, self.G)
        return dW.reshape(-1, len(self.W), *self.W.shape[2:]).swapaxes(0, 1)


def across_last(values: Array) -> Array:
    """(down, across, tiles down, tiles across, rest) -> a view with `across` next to last"""
    return values.transpose(0, 2, 3, 1, 4)


def overlapping(matrix: Array, values: Array, step: int) -> Array:
    """Multiply each tile's values, (..., tiles, points, n), and add up results `step` apart."""
    *outer, count, _, n = values.shape
    if count == 1:
        return mix(matrix, values[..., 0, :, :])
    total = empty((*outer, (count - 1) * step + len(matrix), n), values.dtype)
    tiles = sliding(total, len(outer), count, len(matrix), step)
    mix(matrix[:step], values, tiles[..., :step, :])
    assign(total[..., count * step :, :], 0)
    for start in range(step, len(matrix), step):
        add_to(tiles[..., start : start + step, :], mix(matrix[start : start + step], values))
    return total


def tiles_cost(shape: tuple[int, ...], sides: Pair, output: Pair, m: int) -> float:
    """About how long this takes for filters of this shape, counted in multiplications."""
    filters, channels, size, _ = shape
    points = len(on_both_axes(sides, size, np.dtype("float32")))
    steps = [side - size + 1 for side in sides]
    tiles = m * ceil(output[0] / steps[0]) * ceil(output[1] / steps[1])
    mixing = channels * (10 + 1.7 * sum(sides)) + filters * (10 + 1.4 * sum(steps))
    mixing += 10 * channels * (tiles > m)  # tiles overlap, so their gradients must be added up
    calls = 3000 * (sides[0] + steps[0]) / min(m, 32)
    of_weights = points * channels * filters * (40 + 2 * size**2)
    return tiles * (points * (channels * filters + mixing) + calls) + of_weights
