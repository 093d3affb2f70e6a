"""Rules for moving one array of parameters downhill."""

import numpy as np

from ..replaceable import replaceable
from . import Array


@replaceable
def descent_step(W: Array, dW: Array, learning_rate: float) -> Array:
    """Take one small step against the gradient. It serves for biases as well as weights."""
    return W - learning_rate * dW


@replaceable
def momentum_step(
    W: Array, dW: Array, velocity: Array, learning_rate: float, momentum: float
) -> tuple[Array, Array]:
    """Step against a fading sum of the gradients so far. Returns the new W and velocity."""
    velocity = momentum * velocity + dW
    return W - learning_rate * velocity, velocity


@replaceable
def adam_step(
    W: Array,
    dW: Array,
    mean: Array,
    square: Array,
    step: int,
    learning_rate: float,
    beta1: float,
    beta2: float,
    epsilon: float,
) -> tuple[Array, Array, Array]:
    """Divide each weight's average gradient by its typical size, so that all move at one pace.

    `mean` and `square` are the running means of dW and dW^2, and `step` counts from 1.
    Returns the new W, mean and square.
    """
    mean = beta1 * mean + (1 - beta1) * dW
    square = beta2 * square + (1 - beta2) * dW**2
    # Both averages start at zero, and so are too small at first by these factors.
    direction = mean / (1 - beta1**step)
    size = np.sqrt(square / (1 - beta2**step))
    return W - learning_rate * direction / (size + epsilon), mean, square
