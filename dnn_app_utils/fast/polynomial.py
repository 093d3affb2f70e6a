"""Convolution with a quarter of the multiplications or fewer, tile by tile.

Sliding a filter along a row is the arithmetic of multiplying two polynomials. So evaluate both
at enough points, multiply the values, and interpolate. With points on the unit circle this is
the Fourier transform's convolution theorem. Real points are cheaper (Toom and Cook's method, or
Winograd's), but too many lose precision, so we take eight real ones and the rest from the circle.

A tile of 6 x 6 pixels gives 4 x 4 outputs of a 3 x 3 filter for 36 products, and not 144.
"""

from functools import cache

import numpy as np

from ..ops import Array

ONE = 2  # the place of the point 1 below, at which a polynomial is the sum of its coefficients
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


@cache
def on_both_axes(sides: tuple[int, int], size: int, dtype: np.dtype) -> Array:
    """G for a whole square filter: (points, size * size)."""
    return np.kron(*(transforms(side, size, dtype)[1] for side in sides))
