"""Pooling: shrink each map, keeping what was found and forgetting exactly where."""

import numpy as np

from ..replaceable import replaceable
from . import Array
from .convolution import pad, pad_backward, patches, patches_backward
from .shapes import output_size

PoolCache = tuple[Array, int]


@replaceable
def max_pool_forward(A: Array, size: int = 2) -> tuple[Array, PoolCache]:
    """Keep the largest value of each size x size tile.

    (channels, height, width, m) -> (channels, height // size, width // size, m), and (A, size)
    """
    channels, height, width, m = A.shape
    rows, columns = height // size, width // size
    tiles = A[:, : rows * size, : columns * size].reshape(channels, rows, size, columns, size, m)
    return tiles.max(axis=(2, 4)), (A, size)


@replaceable
def max_pool_backward(dZ: Array, cache: PoolCache) -> Array:
    """Give each tile's gradient to its largest value or, in a tie, to the first of them."""
    A, size = cache
    largest, _ = max_pool_forward(A, size)
    _, rows, columns, _ = dZ.shape
    dA = np.zeros(A.shape, dZ.dtype)
    waiting = np.ones(dZ.shape, bool)  # the tiles that have no winner yet
    for u, v in np.ndindex(size, size):  # the pixel at (u, v) of every tile at once
        place = np.s_[:, u : rows * size : size, v : columns * size : size]
        wins = waiting & (A[place] == largest)
        dA[place] = dZ * wins
        waiting &= ~wins
    return dA


@replaceable
def pool_layer_forward(A: Array, size: int, stride: int, padding: int) -> tuple[Array, PoolCache]:
    """Max pooling at any stride. The border holds minus infinity, so that it never wins."""
    A = pad(A, padding, -np.inf)
    if stride == size:
        return max_pool_forward(A, size)
    Z = patches(A, size, stride).reshape(len(A), size**2, -1).max(axis=1)
    return Z.reshape(len(A), output_size(A.shape[1], size, stride), -1, A.shape[3]), (A, size)


@replaceable
def pool_layer_backward(dZ: Array, cache: PoolCache, stride: int, padding: int) -> Array:
    A, size = cache
    if stride == size:
        return pad_backward(max_pool_backward(dZ, cache), padding)
    P = patches(A, size, stride).reshape(len(A), size**2, -1)
    wins = P.argmax(axis=1, keepdims=True) == np.arange(size**2)[:, None]
    dP = (wins * dZ.reshape(len(A), 1, -1)).reshape(len(A) * size**2, -1)
    return pad_backward(patches_backward(dP, A.shape, size, stride), padding)


@replaceable
def global_average_forward(A: Array) -> tuple[Array, tuple[int, ...]]:
    """Reduce each map to its mean. (channels, height, width, m) -> (channels, m)."""
    return A.mean(axis=(1, 2)), A.shape


def global_average_backward(dZ: Array, shape: tuple[int, ...]) -> Array:
    """Every position had an equal share in the mean."""
    return np.broadcast_to(dZ[:, None, None] / (shape[1] * shape[2]), shape)
