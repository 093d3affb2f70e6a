"""Element-wise work on maps, in blocks that stay in the cache, and which the cores can share."""

from collections.abc import Callable
from math import gcd

import numpy as np

from ..ops import Array
from .blocks import BLOCK, as_maps, as_stored
from .tape import packed
from .threads import Result, each, slices


def as_lines(A: Array, dtype: np.dtype | None = None) -> Array:
    """Maps or rows as long lines of numbers, each with the channels of a whole number of pixels."""
    if A.ndim == 2:
        return packed(A.T, dtype)
    pixels = max(gcd(A[0].size, 2 ** max(0, 13 - len(A).bit_length())), A.shape[2])
    return packed(as_stored(A), dtype).reshape(-1, pixels * len(A))


def shaped_like(A: Array, lines: Array) -> Array:
    """The reverse of `as_lines`."""
    return lines.T if A.ndim == 2 else as_maps(lines.reshape(*A.shape[1:], len(A)))


def in_blocks(function: Callable[..., Result], *lines: Array) -> list[Result]:
    parts = slices(len(lines[0]), lines[0].size / (BLOCK // 2))
    return each(lambda part: function(*(array[part] for array in lines)), parts)
