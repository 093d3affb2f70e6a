"""Convolution as a matrix product: every patch of the pictures becomes a column."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..ops import Array


def patches(A: Array, size: int, stride: int = 1) -> Array:
    """Stand every size x size patch in a column, with a matrix for each row of the output.

    A patch goes in line by line, and each line ends in a 1, for a bias to multiply. Patches that
    lie one above the other have most of their lines in common, so the matrices share memory.
    (channels, height, width, m) -> (rows, size * (channels * size + 1), columns * m)
    """
    if A.strides[3] != A.itemsize:  # copying is quick only when examples are adjacent in memory
        A = np.ascontiguousarray(A)
    windows = sliding_window_view(A, size, axis=2)[:, :, ::stride]
    channels, height, columns, m = windows.shape[:4]
    line = channels * size + 1
    lines = np.empty((height, line, columns * m), A.dtype)
    pixels = lines[:, :-1].reshape(height, channels, size, columns, m)  # a view of lines
    pixels[...] = windows.transpose(1, 0, 4, 2, 3)
    lines[:, -1] = 1
    P = sliding_window_view(lines.reshape(height * line, -1), size * line, axis=0)
    return P[:: stride * line].swapaxes(1, 2)


class PatchCache(NamedTuple):
    P: Array
    W: Array
    input_shape: tuple[int, ...]
    stride: int


def conv_forward(A: Array, W: Array, b: Array, stride: int = 1) -> tuple[Array, PatchCache]:
    """Lay each filter out as a row, and multiply by the patches.

    A (channels, height, width, m), W (filters, channels, size, size), b (filters, 1)
    -> Z (filters, rows, columns, m)
    """
    filters, channels, size, _ = W.shape
    lines = np.zeros((filters, size, channels * size + 1), W.dtype)
    lines[:, :, :-1] = W.swapaxes(1, 2).reshape(filters, size, -1)
    lines[:, 0, -1:] = b
    P = patches(A, size, stride)
    Z = lines.reshape(filters, -1) @ P
    Z = Z.reshape(len(P), filters, -1, A.shape[3]).swapaxes(0, 1)
    return Z, PatchCache(P, W, A.shape, stride)


def conv_backward(
    dZ: Array, cache: PatchCache, need_input: bool = True
) -> tuple[Array | None, Array, Array]:
    """A dense layer's backward step on the patches, which then go back where they came from."""
    P, W, input_shape, stride = cache
    filters, rows, columns, m = dZ.shape
    dZ = dZ.swapaxes(0, 1).reshape(rows, filters, -1)
    size = W.shape[2]
    lines = (dZ @ P.swapaxes(1, 2)).sum(axis=0).reshape(filters, size, -1) / m
    dW = lines[:, :, :-1].reshape(filters, size, -1, size).swapaxes(1, 2)
    db = lines[:, 0, -1:]
    if not need_input:
        return None, dW, db
    dP = (W.reshape(filters, -1).T @ dZ).reshape(rows, *W.shape[1:], columns, m)
    dA = np.zeros(input_shape, dZ.dtype)
    for i, j in np.ndindex(W.shape[2:]):  # patches overlap, so their gradients add up
        covered = dA[:, i : i + rows * stride : stride, j : j + columns * stride : stride]
        covered += dP[:, :, i, j].swapaxes(0, 1)
    return dA, dW, db
