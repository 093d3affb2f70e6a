"""Convolution as one matrix product: every patch of the pictures becomes a column."""

import numpy as np

from ..replaceable import replaceable
from . import Array
from .shapes import output_size

ConvCache = tuple[Array, Array, Array, int]


@replaceable
def patches(A: Array, size: int, stride: int = 1) -> Array:
    """Stand every size x size patch in a column, so that convolution becomes one dense layer.

    (channels, height, width, m) -> (channels * size**2, positions * m)
    """
    channels, height, width, m = A.shape
    rows, columns = output_size(height, size, stride), output_size(width, size, stride)
    P = np.zeros((channels, size, size, rows, columns, m), A.dtype)
    for u, v in np.ndindex(size, size):  # the pixel at (u, v) of every patch at once
        P[:, u, v] = A[:, u : u + rows * stride : stride, v : v + columns * stride : stride]
    return P.reshape(channels * size**2, -1)


@replaceable
def patches_backward(dP: Array, shape: tuple[int, ...], size: int, stride: int = 1) -> Array:
    """Put each column's gradient back where its patch came from, in an array of `shape`."""
    channels, height, width, m = shape
    rows, columns = output_size(height, size, stride), output_size(width, size, stride)
    dP = dP.reshape(channels, size, size, rows, columns, m)
    dA = np.zeros(shape, dP.dtype)
    for u, v in np.ndindex(size, size):  # patches overlap, so their gradients add up
        dA[:, u : u + rows * stride : stride, v : v + columns * stride : stride] += dP[:, u, v]
    return dA


@replaceable
def conv_forward(A: Array, W: Array, b: Array, stride: int = 1) -> tuple[Array, ConvCache]:
    """Lay each filter out as a row, and multiply by the patches.

    A (channels, height, width, m), W (filters, channels, size, size), b (filters, 1)
    -> Z (filters, rows, columns, m), and the cache (A, W, b, stride)
    """
    filters, _, size, _ = W.shape
    Z = W.reshape(filters, -1) @ patches(A, size, stride) + b
    rows = output_size(A.shape[1], size, stride)
    return Z.reshape(filters, rows, -1, A.shape[3]), (A, W, b, stride)


@replaceable
def conv_backward(dZ: Array, cache: ConvCache) -> tuple[Array, Array, Array]:
    """A dense layer's backward step on the patches, which then go back where they came from.

    dZ (filters, rows, columns, m) -> dA like A, dW like W, db (filters, 1)
    """
    A, W, b, stride = cache
    filters, size, m = len(W), W.shape[2], A.shape[3]
    dZ = dZ.reshape(filters, -1)
    dW = dZ @ patches(A, size, stride).T / m
    db = dZ.sum(axis=1, keepdims=True) / m
    dA = patches_backward(W.reshape(filters, -1).T @ dZ, A.shape, size, stride)
    return dA, dW.reshape(W.shape), db


def pad(A: Array, padding: int, value: float = 0) -> Array:
    """Put a border round each picture."""
    border = [(0, 0), (padding, padding), (padding, padding), (0, 0)]
    return np.pad(A, border, constant_values=value) if padding else A


def pad_backward(dA: Array, padding: int) -> Array:
    """The border is no input, so its gradient is dropped."""
    return dA[:, padding:-padding, padding:-padding] if padding else dA


@replaceable
def conv_layer_forward(
    A: Array, W: Array, b: Array, stride: int, padding: int
) -> tuple[Array, ConvCache]:
    """Pad with zeros, and then convolve."""
    return conv_forward(pad(A, padding), W, b, stride)


@replaceable
def conv_layer_backward(dZ: Array, cache: ConvCache, padding: int) -> tuple[Array, Array, Array]:
    dA, dW, db = conv_backward(dZ, cache)
    return pad_backward(dA, padding), dW, db
