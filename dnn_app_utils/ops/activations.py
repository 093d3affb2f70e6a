"""Activation functions. Without them, any stack of linear steps is just one linear step."""

import numpy as np

from ..replaceable import replaceable
from . import Array


@replaceable
def sigmoid(Z: Array) -> tuple[Array, Array]:
    """Squash each score into a probability. Returns A, and Z as the cache."""
    with np.errstate(over="ignore"):  # exp(-Z) may be inf, and 1 / inf is rightly 0
        A = 1 / (1 + np.exp(-Z))
    return A, Z


@replaceable
def sigmoid_backward(dA: Array, cache: Array) -> Array:
    """The slope of the sigmoid is A (1 - A)."""
    A, _ = sigmoid(cache)
    return dA * A * (1 - A)


@replaceable
def tanh(Z: Array) -> tuple[Array, Array]:
    """Squash each score to between -1 and 1. Returns A, and Z as the cache."""
    return np.tanh(Z), Z


@replaceable
def tanh_backward(dA: Array, cache: Array) -> Array:
    """The slope of tanh is 1 - tanh(Z)^2."""
    Z = cache
    return dA * (1 - np.tanh(Z) ** 2)


@replaceable
def relu(Z: Array) -> tuple[Array, Array]:
    """Keep the positive scores, and turn the rest to zero. Returns A, and Z as the cache."""
    return np.maximum(Z, 0), Z


@replaceable
def relu_backward(dA: Array, cache: Array) -> Array:
    """Pass the gradient through the units that were on, and block the rest."""
    Z = cache
    return dA * (Z > 0)


@replaceable
def softmax(Z: Array) -> Array:
    """Turn each column of scores into probabilities that sum to 1. (classes, m) -> the same."""
    E = np.exp(Z - Z.max(axis=0))  # the shift cancels in the ratio, and keeps exp finite
    return E / E.sum(axis=0)
