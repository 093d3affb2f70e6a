"""Pooling: shrink each map, keeping what was found and forgetting exactly where."""

from inspect import unwrap
from typing import Any

import numpy as np

from ..ops import Array, pooling

PoolCache = list[tuple[tuple[int, ...], list[Array]]]  # for each round: its input shape, who won


def interleaved(A: Array, axis: int, size: int) -> list[Array]:
    """Views of the first, second, ... member of every run of `size` along an axis."""
    end = A.shape[axis] // size * size
    return [A[(slice(None),) * axis + (slice(k, end, size),)] for k in range(size)]


def max_pool_forward(A: Array, size: int = 2) -> tuple[Array, PoolCache]:
    """Keep each tile's largest value: a knock-out down its rows, then across its columns.

    (channels, height, width, m) -> (channels, height // size, width // size, m)
    """
    cache = []
    for axis in (1, 2):
        best, *challengers = interleaved(A, axis, size)
        wins = []
        for challenger in challengers:
            wins.append(challenger > best)  # in a tie, the earlier one stays the only winner
            best = np.maximum(best, challenger)
        cache.append((A.shape, wins))
        A = best
    return A, cache


def max_pool_backward(dP: Array, cache: PoolCache) -> Array:
    """Replay the knock-out backwards, handing the gradient to each winner."""
    for axis, (shape, wins) in zip((2, 1), reversed(cache), strict=True):
        size = len(wins) + 1
        blank = np.zeros_like if shape[axis] % size else np.empty_like  # zero for what was dropped
        dA = blank(wins[0], dP.dtype, shape=shape)
        first, *challengers = interleaved(dA, axis, size)
        for challenger, won in zip(reversed(challengers), reversed(wins), strict=True):
            np.multiply(dP, won, out=challenger)
            dP = np.subtract(dP, challenger, out=first)
        dP = dA
    return dP


def pool_layer_forward(A: Array, size: int, stride: int, padding: int) -> tuple[Array, Any]:
    if stride != size or padding:
        return unwrap(pooling.pool_layer_forward)(A, size, stride, padding)
    return max_pool_forward(A, size)


def pool_layer_backward(dZ: Array, cache: Any, stride: int, padding: int) -> Array:
    if isinstance(cache, tuple):
        return unwrap(pooling.pool_layer_backward)(dZ, cache, stride, padding)
    return max_pool_backward(dZ, cache)
