"""Convolution by patches, as in the textbook, but a block at a time.

Copying is quick along a long run of adjacent numbers. That is a pixel's channels if there are
many, as for `Patches`. If there are few, it is a row of one channel, as for `Lines`.
"""

import numpy as np

from ..ops import Array
from .blocks import BLOCK, Windows, sliding
from .memory import empty
from .products import QUICK, in_pieces, product
from .tape import add_to, assign, do, packed, reshaped, zeros

FEW_CHANNELS = 12


class Patches:
    """The steps of convolution on one block. A patch is a row here."""

    planar = False

    def __init__(self, W: Array, b: Array, stride: int, output: tuple[int, int], padding: int):
        self.W, self.b, self.size, self.stride = W, b, W.shape[2], stride
        self.inputs = Windows(output, (self.size, self.size), (stride, stride), padding)
        self.outputs = Windows(output, (1, 1), (1, 1))
        self.per_block = max(BLOCK // (W[0].size // 2 + len(W)), 2 * len(W), 256)
        self.piece = max(256, QUICK // W.size)  # patches in one product
        self.prepare()

    def prepare(self) -> None:
        self.weights = packed(self.W.transpose(2, 3, 1, 0)).reshape(-1, len(self.W))
        self.b = assign(empty((128, len(self.W)), self.W.dtype), self.b.T)

    def weights_back(self) -> Array:
        """(size * size, filters, channels)"""
        return packed(self.W.transpose(2, 3, 0, 1)).reshape(-1, *self.W.shape[:2])

    def windows(self, pixels: Array) -> Array:
        """(height, width, m, channels) -> a view, (rows, size, columns, size, m, channels)"""
        rows = (len(pixels) - self.size) // self.stride + 1
        across = sliding(pixels, 1, self.inputs.count[1], self.size, self.stride)
        return sliding(across, 0, rows, self.size, self.stride)

    def spread(self, pixels: Array) -> Array:
        return packed(self.windows(pixels).transpose(0, 2, 4, 1, 3, 5)).reshape(-1, self.W[0].size)

    def forward(self, P: Array, Z: Array) -> None:
        Z = Z.reshape(len(P), -1)
        if self.W.size * self.piece <= QUICK:
            product(in_pieces(P, self.piece), self.weights, in_pieces(Z, self.piece))
        else:
            product(P, self.weights, Z)
        repeats = np.gcd(len(Z), len(self.b))
        add_to(Z.reshape(-1, repeats, Z.shape[1]), self.b[:repeats])

    def backward(self, dZ: Array, P: Array) -> tuple[Array, Array, Array]:
        dZ = reshaped(dZ, len(P), -1)
        db = product(np.ones((1, len(P)), dZ.dtype), dZ)
        if self.W.size * self.piece > QUICK:
            return dZ, product(P.T, dZ), db
        return dZ, summed(product(in_pieces(P, self.piece).mT, in_pieces(dZ, self.piece))), db

    def gather(self, dZ: Array, weights: Array, shape: tuple[int, ...]) -> Array:
        """The gradient for the block's pixels, which have this shape."""
        dP = product(dZ, weights)
        if dP.shape == (1, shape[0] * shape[1] * shape[2], shape[3]):
            return dP.reshape(shape)
        dpixels = zeros(shape, dZ.dtype)
        windows = self.windows(dpixels)
        for place in range(len(dP)):
            covered = windows[:, place // self.size, :, place % self.size]
            add_to(covered, dP[place].reshape(covered.shape))
        return dpixels

    def filters(self, dweights: Array) -> Array:
        return dweights.reshape(self.size, self.size, -1, len(self.W)).transpose(3, 2, 0, 1)


class FewPatches(Patches):
    """For fewer patches than filters. They take W's own order, so W need not be rearranged."""

    planar = True

    def prepare(self) -> None:
        self.weights = reshaped(self.W, len(self.W), -1)

    def spread(self, pixels: Array) -> Array:
        return (
            packed(self.windows(pixels).transpose(5, 1, 3, 0, 2, 4)).reshape(self.W[0].size, -1).T
        )

    def forward(self, P: Array, Z: Array) -> None:
        do(np.add, product(self.weights, P.T).T, self.b.T, out=Z.reshape(len(P), -1))

    def filters(self, dweights: Array) -> Array:
        return dweights.reshape(*self.W.shape[1:], -1).transpose(3, 0, 1, 2)


class Lines(Patches):
    """A patch goes in line by line, and each line ends in a 1, for the bias to multiply.

    Patches that lie one above the other have most of their lines in common, so they share memory.
    """

    planar = True

    def prepare(self) -> None:
        filters, channels, size, _ = self.W.shape
        self.line = channels * size + 1
        self.per_block = 2 * BLOCK // (self.line * self.stride + filters)
        self.piece = max(256, QUICK // (filters * self.line * size))
        lines = zeros((filters, size, self.line), self.W.dtype)
        assign(lines[:, :, :-1].reshape(filters, size, channels, size), self.W.swapaxes(1, 2))
        assign(lines[:, 0, -1:], self.b)
        self.weights = lines.reshape(filters, -1).T
        self.weights = packed(self.weights) if filters >= 32 else self.weights

    def spread(self, pixels: Array) -> Array:
        """-> (rows, pieces, patches, size * line), as a view of the lines"""
        (height, _, m, channels), size, stride = pixels.shape, self.size, self.stride
        columns, rows = self.inputs.count[1], (height - size) // stride + 1
        lines = empty((height, self.line, columns * m), pixels.dtype)
        windows = sliding(pixels.transpose(3, 0, 1, 2), 2, columns, size, stride)
        target = lines[:, :-1].reshape(height, channels, size, columns, m)
        assign(target, windows.transpose(1, 0, 3, 2, 4))
        assign(lines[:, -1], 1)
        P = sliding(lines.reshape(-1, columns * m), 0, rows, size * self.line, stride * self.line)
        return in_pieces(P.mT, self.piece)

    def forward(self, P: Array, Z: Array) -> None:
        product(P, self.weights, Z.reshape(*P.shape[:3], -1))

    def backward(self, dZ: Array, P: Array) -> tuple[Array, Array, Array]:
        dZ = reshaped(dZ, -1, len(self.W))
        dlines = summed(product(P.mT, dZ.reshape(*P.shape[:3], -1)))
        return dZ, dlines, assign(empty((1, len(self.W)), dZ.dtype), dlines[self.line - 1])

    def filters(self, dweights: Array) -> Array:
        lines = dweights.reshape(self.size, self.line, -1)[:, :-1]
        return lines.reshape(self.size, -1, self.size, len(self.W)).transpose(3, 1, 0, 2)


def summed(stack: Array) -> Array:
    """The sum of a stack of matrices."""
    rows = stack.reshape(-1, stack.shape[-2] * stack.shape[-1])
    return product(np.ones((1, len(rows)), rows.dtype), rows).reshape(stack.shape[-2:])


def patches_cost(shape: tuple[int, ...], output: tuple[int, int], m: int) -> float:
    """About how long this takes for filters of this shape, counted in multiplications."""
    filters, channels, size, _ = shape
    copying = 20 * channels * size * (1 if channels < FEW_CHANNELS else size)
    each = channels * size**2 * max(filters, 12) * 1.3 + copying + 10 * filters
    return m * output[0] * output[1] * each
