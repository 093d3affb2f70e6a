"""Bring pixels of any range, such as 0 to 16 or -1 to 1, to the levels 0 to 255."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

USUAL = [(0, 1), (-1, 1), (0, 255)]  # (black, white)
SLACK = 0.1  # of a range: scaling and sharpening overshoot a little


def black_and_white(parts: list[NDArray], where: Callable[[int], str]) -> tuple[float, float]:
    """One range for all the parts: a usual one if the pixels fill half of it, or else their own.

    `where(i)` names picture i, counting through the parts, for an error.
    """
    lows = np.concatenate([part.min(axis=tuple(range(1, part.ndim))) for part in parts])
    highs = np.concatenate([part.max(axis=tuple(range(1, part.ndim))) for part in parts])
    lows, highs = lows.astype(float).clip(max=0), highs.astype(float)
    if not (finite := np.isfinite(lows) & np.isfinite(highs)).all():
        raise ValueError(f"{where(int(finite.argmin()))}: expected pixels, but found nan or inf.")

    for black, white in USUAL:
        slack = SLACK * (white - black)
        fits = (lows >= black - slack) & (highs <= white + slack)
        if not fits.any() or highs[fits].max() - lows[fits].min() <= (white - black) / 2:
            continue
        if fits.all():
            return black, white
        # One slip among the cells must not darken every other picture.
        if (~fits).sum() <= max(1, len(fits) // 100) and fits.sum() >= 3:
            i = int(fits.argmin())
            stray = highs[i] if highs[i] > white + slack else lows[i]
            raise ValueError(
                f"{where(i)}: expected pixels from {black} to {white}, as in the other "
                f"pictures, but found {stray:g}. Correct it, or delete that picture."
            )
    return (lows.min(), highs.max()) if highs.max() > lows.min() else (0, 255)


def as_levels(values: NDArray, black: float, white: float) -> NDArray[np.uint8]:
    if values.dtype == np.uint8 and (black, white) == (0, 255):
        return values
    levels = np.empty(values.shape, np.uint8)
    for i in range(0, len(values), 256):  # a few at a time, to spare memory
        shares = (values[i : i + 256].astype(np.float64) - black) / (white - black)
        levels[i : i + 256] = np.rint(255 * shares.clip(0, 1))
    return levels


def brightened(image: NDArray[np.uint8], white: float) -> NDArray[np.uint8]:
    """Treat one picture as its dim set was treated, unless it is plainly not dim itself."""
    return as_levels(image, 0, white) if image.max() <= 2 * white else image
