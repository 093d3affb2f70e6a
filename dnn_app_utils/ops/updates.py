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
    averages: tuple[Array, Array],
    step: int,
    learning_rate: float,
    betas: tuple[float, float],
    epsilon: float,
) -> tuple[Array, tuple[Array, Array]]:
    """Divide each weight's average gradient by its typical size, so that all move at one pace.

    `averages` are the running means of dW and dW^2, and `step` counts from 1.
    """
    mean = betas[0] * averages[0] + (1 - betas[0]) * dW
    square = betas[1] * averages[1] + (1 - betas[1]) * dW**2
    # Both averages start at zero, and so are too small at first by these factors.
    direction = mean / (1 - betas[0] ** step)
    size = np.sqrt(square / (1 - betas[1] ** step))
    return W - learning_rate * direction / (size + epsilon), (mean, square)
