"""Cut maps into blocks that fit in a core's cache, and which the cores can share.

To the textbook, maps are (channels, height, width, m). Here the same arrays lie in memory as
(height, width, m, channels). A row of pixels is then one long run of numbers, whatever the size
of the batch, and each pixel's channels are ready to be a row of a matrix product.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

import numpy as np

from ..ops import Array
from .memory import empty
from .tape import add_to, assign, zeros
from .threads import SHARING, slices

RUN = 512  # NumPy is slow on shorter runs of adjacent numbers
# Numbers in a block. Smaller ones suit the cache better, but each NumPy call risks a wait for
# Python's lock, which costs more.
BLOCK = 2**19


def as_stored(A: Array) -> Array:
    return A.transpose(1, 2, 3, 0)


def as_maps(X: Array) -> Array:
    return X.transpose(3, 0, 1, 2)


class Block(NamedTuple):
    rows: slice  # counted in windows
    examples: slice


@dataclass(frozen=True)
class Windows:
    """Windows of `size` pixels, `step` apart, on padded maps. Each pair is (down, across)."""

    count: tuple[int, int]
    size: tuple[int, int]
    step: tuple[int, int]
    padding: int = 0

    def jobs(self, m: int, channels: int, per_block: int, apart: bool) -> list[list[Block]]:
        """Blocks of about `per_block` windows, in lists. With `apart`, no two lists overlap."""
        (rows, columns), per_block = self.count, max(per_block, 1)
        blocks, overlap = rows * columns * m / per_block, apart and self.size[0] > self.step[0]
        wanted = min(blocks if overlap else blocks / rows, m // ceil(RUN / channels))
        if SHARING.get():
            groups = slices(m, wanted)
            bands = slices(rows, blocks / len(groups))
            return [[Block(band, group) for group in groups for band in bands]]
        groups = slices(m, even(max(wanted, min(blocks, 2) if overlap else 1)))
        bands = slices(rows, even(blocks / len(groups)))
        if overlap:
            return [[Block(band, group) for band in bands] for group in groups]
        every = [Block(band, group) for band in bands for group in groups]
        return [every[part] for part in slices(len(every), 8)]

    def shape(self, block: Block, channels: int) -> tuple[int, int, int, int]:
        """Of all the pixels that the block's windows cover, the border included."""
        rows, examples = (part.stop - part.start for part in block)
        height = (rows - 1) * self.step[0] + self.size[0]
        return height, (self.count[1] - 1) * self.step[1] + self.size[1], examples, channels

    def places(self, X: Array, block: Block) -> tuple[Array, slice, slice]:
        """The part of X that the block covers, and its rows and columns within the block."""
        height, width, _, _ = self.shape(block, X.shape[3])
        top, left = block.rows.start * self.step[0] - self.padding, -self.padding
        inside = X[max(top, 0) : max(top + height, 0), : max(left + width, 0), block.examples]
        down = max(-top, 0)
        return inside, slice(down, down + len(inside)), slice(-left, inside.shape[1] - left)

    def read(self, X: Array, block: Block, border: float = 0, planar: bool = False) -> Array:
        """A block's pixels, with `border` beyond the edges. `planar` keeps each channel apart."""
        (inside, rows, columns), shape = self.places(X, block), self.shape(block, X.shape[3])
        run = inside[0, ..., 0] if planar and inside.size else inside[:1, :1]
        if shape == inside.shape and run.flags.c_contiguous:
            return inside
        pixels = (
            as_stored(empty(shape[3:] + shape[:3], X.dtype)) if planar else empty(shape, X.dtype)
        )
        assign(pixels[rows, columns], inside)
        above, below = pixels[: rows.start], pixels[rows.stop :]
        for edge in (above, below, pixels[rows, : columns.start], pixels[rows, columns.stop :]):
            if edge.size:
                assign(edge, border)
        return pixels

    def blank(self, shape: Sequence[int], dtype: np.dtype) -> Array:
        """An array for `write` to fill. Pixels that no window covers are zero."""
        covered = all(
            step <= size and (count - 1) * step + size - self.padding >= side
            for count, size, step, side in zip(
                self.count, self.size, self.step, shape, strict=False
            )
        )
        return empty(shape, dtype) if covered else zeros(tuple(shape), dtype)

    def write(self, X: Array, block: Block, pixels: Array) -> None:
        """The reverse of `read`. It adds to the rows that the block above has already written."""
        inside, rows, columns = self.places(X, block)
        pixels = pixels[rows, columns]
        shared = max(self.size[0] - self.step[0] - rows.start, 0) if block.rows.start else 0
        if shared:
            add_to(inside[:shared], pixels[:shared])
        assign(inside[shared:], pixels[shared:])


def even(count: float) -> int:
    """Rounded to 1 or an even number, so that two cores get equal shares."""
    return 1 if count < 1.5 else 2 * round(count / 2)


def sliding(X: Array, axis: int, count: int, size: int, step: int) -> Array:
    """A view in which `axis` becomes two: which window, and the place within it."""
    shape = (*X.shape[:axis], count, size, *X.shape[axis + 1 :])
    strides = (*X.strides[:axis], step * X.strides[axis], *X.strides[axis:])
    if X.flags.c_contiguous:  # the same view, made ten times as quickly
        return np.ndarray(shape, X.dtype, X, 0, strides)
    return np.lib.stride_tricks.as_strided(X, shape, strides)
