"""Convolution as a matrix product: every patch of the pictures becomes a column."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from . import Array


def patches(A: Array, size: int, stride: int = 1) -> Array:
    """Stand every size x size patch in a column, above a 1 for the bias to multiply.

    Each row of the output gets a matrix of its own, small enough to stay in the CPU's cache.
    (channels, height, width, m) -> (rows, channels * size**2 + 1, columns * m)
    """
    if A.strides[3] != A.itemsize:  # copying is quick only when examples are adjacent in memory
        A = np.ascontiguousarray(A)
    windows = sliding_window_view(A, (size, size), axis=(1, 2))[:, ::stride, ::stride]
    channels, rows, columns, m = windows.shape[:4]
    P = np.empty((rows, channels * size**2 + 1, columns * m), A.dtype)
    pixels = P[:, :-1].reshape(rows, channels, size, size, columns, m)  # a view of P
    pixels[...] = windows.transpose(1, 0, 4, 5, 2, 3)
    P[:, -1] = 1
    return P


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
    P = patches(A, W.shape[2], stride)
    Z = np.hstack([W.reshape(len(W), -1), b]) @ P
    Z = Z.reshape(len(P), len(W), -1, A.shape[3]).swapaxes(0, 1)
    return Z, PatchCache(P, W, A.shape, stride)


def conv_backward(
    dZ: Array, cache: PatchCache, need_input: bool = True
) -> tuple[Array | None, Array, Array]:
    """A dense layer's backward step on the patches, which then go back where they came from."""
    P, W, input_shape, stride = cache
    filters, rows, columns, m = dZ.shape
    dZ = dZ.swapaxes(0, 1).reshape(rows, filters, -1)
    both = (dZ @ P.swapaxes(1, 2)).sum(axis=0) / m
    dW, db = both[:, :-1].reshape(W.shape), both[:, -1:]
    if not need_input:
        return None, dW, db
    dP = (W.reshape(filters, -1).T @ dZ).reshape(rows, *W.shape[1:], columns, m)
    dA = np.zeros(input_shape, dZ.dtype)
    for i, j in np.ndindex(W.shape[2:]):  # patches overlap, so their gradients add up
        covered = dA[:, i : i + rows * stride : stride, j : j + columns * stride : stride]
        covered += dP[:, :, i, j].swapaxes(0, 1)
    return dA, dW, db


def pad(A: Array, padding: int) -> Array:
    """Put a border of zeros round each picture."""
    return np.pad(A, ((0, 0), (padding,) * 2, (padding,) * 2, (0, 0))) if padding else A


def pad_backward(dA: Array, padding: int) -> Array:
    """The border is no input, so its gradient is dropped."""
    return dA[:, padding:-padding, padding:-padding] if padding else dA
