"""A gradient from the definition of a derivative. It is slow, but it needs no calculus."""

from collections.abc import Callable

import numpy as np

from ..ops import Array
from ..replaceable import replaceable


@replaceable
def numerical_gradient(cost: Callable[[Array], float], W: Array, h: float = 1e-6) -> Array:
    """Nudge each entry of W up and down by h, and see how cost(W) moves. dW has the shape of W."""
    dW = np.zeros(W.shape)
    for index in np.ndindex(W.shape):
        nudge = np.zeros(W.shape)
        nudge[index] = h
        dW[index] = (cost(W + nudge) - cost(W - nudge)) / (2 * h)
    return dW
