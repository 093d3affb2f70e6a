"""The same convolution with an eighth of the multiplications, for small maps with many channels.

Sliding a filter along a row is the arithmetic of multiplying two polynomials. So evaluate both
at enough points, multiply the values, and interpolate. With points on the unit circle this is
the Fourier transform's convolution theorem. Real points are cheaper (Toom and Cook's method),
but too many lose precision, so we take eight real ones and the rest from the circle.

LeNet's second layer then needs 14 x 14 products for each pair of channels, not 8 x 8 x 5 x 5.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from ..ops import Array

LONGEST_SIDE = 12  # the number of points below, counting each complex one twice
# A point is a ratio (top, bottom), so that infinity can be one too.
REAL_POINTS = [(0, 1), (1, 0), (1, 1), (-1, 1), (1, 0.5), (-1, 0.5), (0.5, 1), (-0.5, 1)]
COMPLEX_POINTS = [np.exp(1j * np.pi / 3), np.exp(2j * np.pi / 3)]


def evaluation(terms: int, points: int) -> Array:
    """The matrix that takes a polynomial's `terms` coefficients to its values."""
    powers = np.arange(terms)
    rows = [top**powers * bottom ** powers[::-1] for top, bottom in REAL_POINTS[:points]]
    for z in COMPLEX_POINTS[: max(0, points - len(REAL_POINTS) + 1) // 2]:
        row = z ** (powers - (terms - 1) / 2)
        rows += [row.real, row.imag, row.real + row.imag]  # a complex product takes 3 real ones
    return np.array(rows, float)


@cache
def transforms(side: int, size: int, dtype: np.dtype) -> tuple[Array, Array, Array]:
    """Matrices B, G, C such that sliding w along a gives C @ ((G @ w) * (B @ a))."""
    G, C = evaluation(size, side), evaluation(side - size + 1, side).T
    # Output i must take w[j] times a[i + j], and no other entry of a. Solve that for B.
    i, j = np.indices((len(C), size)).reshape(2, -1)
    B = np.linalg.lstsq(C[i] * G.T[j], np.eye(side)[i + j])[0]
    return B.astype(dtype), G.astype(dtype), C.astype(dtype)


def on_both_axes(down: Array, across: Array, A: Array) -> Array:
    """Apply one matrix along the first axis of A, and another along the second."""
    height, width, *rest = A.shape
    A = (down @ A.reshape(height, -1)).reshape(len(down), width, -1)
    return (across @ A).reshape(len(down), len(across), *rest)


class ValueCache(NamedTuple):
    A_values: Array  # (points, points, channels, m)
    W_values: Array  # (points, points, filters, channels)
    matrices: list[tuple[Array, Array]]  # B, G and C, each for the height and the width


def conv_forward(A: Array, W: Array, b: Array) -> tuple[Array, ValueCache]:
    """Convolve at stride 1, with the shapes of `convolution.conv_forward`."""
    down, across = (transforms(side, W.shape[2], A.dtype) for side in A.shape[1:3])
    B, G, C = zip(down, across, strict=True)
    A_values = on_both_axes(*B, A.transpose(1, 2, 0, 3))
    W_values = on_both_axes(*G, W.transpose(2, 3, 0, 1))
    Z = on_both_axes(*C, W_values @ A_values)
    Z += b
    return Z.transpose(2, 0, 1, 3), ValueCache(A_values, W_values, [B, G, C])


def conv_backward(dZ: Array, cache: ValueCache) -> tuple[Array, Array, Array]:
    """The same chain of products in reverse, with every matrix transposed."""
    B, G, C = ((down.T, across.T) for down, across in cache.matrices)
    m = dZ.shape[3]
    dZ = dZ.transpose(1, 2, 0, 3)
    dZ_values = on_both_axes(*C, dZ)
    dW = on_both_axes(*G, dZ_values @ cache.A_values.swapaxes(2, 3)) / m
    dA = on_both_axes(*B, cache.W_values.swapaxes(2, 3) @ dZ_values)
    db = dZ.sum(axis=(0, 1)).sum(axis=1, keepdims=True) / m
    return dA.transpose(2, 0, 1, 3), dW.transpose(2, 3, 0, 1), db
