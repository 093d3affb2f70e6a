"""Convolution and pooling as plain loops: slow, clear, and the test of every faster way."""

import numpy as np

from ..replaceable import replaceable
from . import Array
from .shapes import output_size


@replaceable
def conv_loops(A: Array, W: Array, b: Array, stride: int = 1) -> Array:
    """Slide each filter over the pictures, and sum its products with each patch.

    A (channels, height, width, m), W (filters, channels, size, size), b (filters, 1)
    -> Z (filters, rows, columns, m)
    """
    filters, _, size, _ = W.shape
    _, height, width, m = A.shape
    Z = np.zeros((filters, output_size(height, size, stride), output_size(width, size, stride), m))
    for f, row, column, i in np.ndindex(Z.shape):
        top, left = row * stride, column * stride
        patch = A[:, top : top + size, left : left + size, i]
        Z[f, row, column, i] = np.sum(W[f] * patch) + b[f, 0]
    return Z


@replaceable
def conv_loops_backward(
    dZ: Array, A: Array, W: Array, stride: int = 1
) -> tuple[Array, Array, Array]:
    """Visit the same patches, and hand each output's gradient to all that produced it.

    dZ (filters, rows, columns, m) -> dA like A, dW like W, db (filters, 1)
    """
    size, m = W.shape[2], A.shape[3]
    dA, dW, db = np.zeros(A.shape), np.zeros(W.shape), np.zeros((len(W), 1))
    for f, row, column, i in np.ndindex(dZ.shape):
        top, left, dz = row * stride, column * stride, dZ[f, row, column, i]
        dA[:, top : top + size, left : left + size, i] += dz * W[f]
        dW[f] += dz * A[:, top : top + size, left : left + size, i] / m
        db[f] += dz / m
    return dA, dW, db


@replaceable
def max_pool_loops(A: Array, size: int = 2) -> Array:
    """Keep the largest value of each size x size tile.

    (channels, height, width, m) -> (channels, height // size, width // size, m)
    """
    channels, height, width, m = A.shape
    Z = np.zeros((channels, height // size, width // size, m))
    for channel, row, column, i in np.ndindex(Z.shape):
        top, left = row * size, column * size
        Z[channel, row, column, i] = A[channel, top : top + size, left : left + size, i].max()
    return Z


@replaceable
def max_pool_loops_backward(dZ: Array, A: Array, size: int = 2) -> Array:
    """Give each tile's gradient to its one winner. dZ is like the pooled output, dA like A."""
    dA = np.zeros(A.shape)
    for channel, row, column, i in np.ndindex(dZ.shape):
        top, left = row * size, column * size
        tile = A[channel, top : top + size, left : left + size, i]
        down, across = np.unravel_index(tile.argmax(), tile.shape)
        dA[channel, top + down, left + across, i] = dZ[channel, row, column, i]
    return dA
