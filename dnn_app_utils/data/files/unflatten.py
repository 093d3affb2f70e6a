"""Fold rows of pixels back into pictures."""

import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FEWEST_PIXELS = 64  # a file with fewer columns of numbers is taken for a table

Shape = tuple[int, ...] | None


def fills_picture(n: int, shape: Shape) -> bool:
    """Are n values just enough for this shape, or else for a square in grey or in colour?"""
    if shape:
        return n == math.prod(shape)
    return n in (math.isqrt(n) ** 2, 3 * math.isqrt(n // 3) ** 2)


def check_count(path: Path, n: int, shape: Shape) -> None:
    if not fills_picture(n, shape):
        raise ValueError(
            f"{path}: expected the pixels of a {shape or 'square'} picture in each row, but found "
            f"{n} beside the label. Delete any other columns, or pass shape=(height, width). "
            "If the rows are not pictures, read the file with load_table."
        )


def unflatten(path: Path, rows: NDArray, shape: Shape) -> NDArray:
    """(m, pixels) -> (m, height, width) or (m, height, width, 3)

    A `shape` of (3, height, width) says that each row holds all the red, then green, then blue.
    """
    m, n = rows.shape
    check_count(path, n, shape)
    if shape:
        planes = len(shape) == 3 and shape[0] == 3 and shape[2] != 3
        return colours_last(rows.reshape(m, *shape)) if planes else rows.reshape(m, *shape)
    side = math.isqrt(n)
    if side**2 == n:
        return rows.reshape(m, side, side)

    # Colours come pixel by pixel or plane by plane. Read the wrong way, a picture is scrambled.
    side = math.isqrt(n // 3)
    by_pixel, by_plane = rows.reshape(m, side, side, 3), rows.reshape(m, 3, side, side)
    pixel_score, plane_score = roughness(by_pixel[:200]), roughness(colours_last(by_plane[:200]))
    if min(pixel_score, plane_score) > 0.8 * max(pixel_score, plane_score):
        raise ValueError(
            f"{path}: can't tell the order of the colours. Pass shape=({side}, {side}, 3) if each "
            f"pixel's three are together, or shape=(3, {side}, {side}) if all the red comes first."
        )
    return by_pixel if pixel_score <= plane_score else colours_last(by_plane)


def colours_last(images: NDArray) -> NDArray:
    return np.ascontiguousarray(images.transpose(0, 2, 3, 1))


def roughness(images: NDArray) -> float:
    """How much pixels differ from their neighbours, in all."""
    return sum(float(np.abs(np.diff(images.astype(float), axis=axis)).sum()) for axis in (1, 2))
