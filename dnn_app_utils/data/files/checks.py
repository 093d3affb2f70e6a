"""What every reader checks: that a file is what it claims, and that its numbers are pictures."""

import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

MAX_SET_BYTES = 2 * 1024**3  # MNIST takes 0.05 GiB, and CIFAR-10 0.17
MAX_CLASSES = 10_000


def check_size(source: Path, shape: tuple[int, ...], itemsize: int = 1) -> None:
    """Refuse an array that is past the limit, before any memory is set aside for it."""
    size = math.prod(shape) * itemsize
    if size > MAX_SET_BYTES:
        raise ValueError(
            f"{source} would take {size / 1024**3:,.1f} GiB, and the limit for a set is "
            f"{MAX_SET_BYTES / 1024**3:g} GiB. Use fewer or smaller pictures; "
            "if it should be small, the file is damaged."
        )


def not_the_data(path: Path, expected: str) -> ValueError:
    """The error for a file that can't be read, with the usual reasons told apart."""
    with path.open("rb") as file:
        start = file.read(100).lstrip().lower()
    if start.startswith(b"version https://git-lfs"):
        found = "it is a Git LFS pointer. Run `git lfs pull`, or download the real file."
    elif start.startswith((b"<!doctype", b"<html", b"<?xml")):
        found = "it is a web page. Download it again from the 'raw' or 'download' link."
    else:
        found = "it is incomplete, damaged or of another kind. Download or save it again."
    return ValueError(f"{path} isn't the data: expected {expected}, but {found}")


def as_pictures(source: Path, values: NDArray) -> NDArray[np.uint8]:
    """Pixels from 0 to 255, or fractions from 0 to 1, as uint8 (m, H, W) or (m, H, W, 3)."""
    if values.ndim == 4 and values.shape[3] == 1:
        values = values[..., 0]
    if values.ndim < 3 or values.shape[3:] not in [(), (3,)] or values.size == 0:
        raise ValueError(
            f"{source}: expected one or more pictures, shaped (m, height, width) or "
            f"(m, height, width, 3), but got shape {values.shape}. Examples go first, colours last."
        )
    if values.dtype == np.uint8:
        return values
    if values.dtype.kind not in "biuf":
        raise ValueError(f"{source}: expected pixels to be numbers, but got {values.dtype}.")
    low, high = values.min(), values.max()
    if not 0 <= low <= high <= 255:  # NaN fails this too
        raise ValueError(
            f"{source}: expected pixels from 0 to 255, or from 0 to 1, but they run from "
            f"{low:g} to {high:g}. Save the pictures before any normalising."
        )
    return np.rint(values * 255.0 if high <= 1 else values).astype(np.uint8)
