"""Dropout: switch units off at random in training, so that none can be relied on alone."""

import numpy as np

from ..replaceable import replaceable
from . import Array


@replaceable
def dropout_forward(A: Array, p: float, random: np.random.Generator) -> tuple[Array, Array]:
    """Zero each entry with probability p, and scale up the rest to keep the mean.

    Returns Z, and as the cache the mask that A was multiplied by.
    """
    kept = random.random(A.shape) >= p
    mask = np.array(kept, A.dtype) / (1 - p)
    return A * mask, mask


@replaceable
def dropout_backward(dZ: Array, mask: Array) -> Array:
    """A unit that was off had no effect, and so gets no gradient."""
    return dZ * mask
