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
    for f, i, j, k in np.ndindex(Z.shape):
        top, left = i * stride, j * stride
        patch = A[:, top : top + size, left : left + size, k]
        Z[f, i, j, k] = np.sum(W[f] * patch) + b[f, 0]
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
    for f, i, j, k in np.ndindex(dZ.shape):
        rows, columns = slice(i * stride, i * stride + size), slice(j * stride, j * stride + size)
        dA[:, rows, columns, k] += dZ[f, i, j, k] * W[f]
        dW[f] += dZ[f, i, j, k] * A[:, rows, columns, k] / m
        db[f] += dZ[f, i, j, k] / m
    return dA, dW, db


@replaceable
def max_pool_loops(A: Array, size: int = 2) -> Array:
    """Keep the largest value of each size x size tile.

    (channels, height, width, m) -> (channels, height // size, width // size, m)
    """
    channels, height, width, m = A.shape
    P = np.zeros((channels, height // size, width // size, m))
    for c, i, j, k in np.ndindex(P.shape):
        P[c, i, j, k] = A[c, i * size : (i + 1) * size, j * size : (j + 1) * size, k].max()
    return P


@replaceable
def max_pool_loops_backward(dP: Array, A: Array, size: int = 2) -> Array:
    """Give each tile's gradient to its one winner. dP is like the pooled output, dA like A."""
    dA = np.zeros(A.shape)
    for c, i, j, k in np.ndindex(dP.shape):
        tile = A[c, i * size : (i + 1) * size, j * size : (j + 1) * size, k]
        down, across = np.unravel_index(tile.argmax(), tile.shape)
        dA[c, i * size + down, j * size + across, k] = dP[c, i, j, k]
    return dA
