"""Cross-entropy: minus the logarithm of the probability given to the right answer."""

import numpy as np

from ..replaceable import replaceable
from . import Array


@replaceable
def compute_cost(AL: Array, Y: Array) -> float:
    """The mean cross-entropy loss for yes-or-no labels. AL and Y are both (1, m)."""
    yes = np.maximum(AL, 1e-15)  # a sigmoid can round to 0 or 1, and log(0) is -inf
    no = np.maximum(1 - AL, 1e-15)
    return float(np.mean(-Y * np.log(yes) - (1 - Y) * np.log(no)))


def cross_entropy(P: Array, labels: Array) -> Array:
    """Each example's loss. Probabilities (classes, m), labels (m,) -> (m,)."""
    return -np.log(np.maximum(P[labels, np.arange(len(labels))], 1e-15))


@replaceable
def cross_entropy_backward(P: Array, labels: Array) -> Array:
    """The gradient for the scores that went into softmax: P minus the one-hot labels."""
    dZ = P.copy()
    dZ[labels, np.arange(len(labels))] -= 1
    return dZ


def balanced_weights(labels: Array, classes: int) -> Array:
    """A weight for each class, such that a rare class adds as much to the cost as a common one."""
    return len(labels) / (classes * np.maximum(np.bincount(labels, minlength=classes), 1))
