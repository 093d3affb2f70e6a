"""Test a backward pass against the definition of a derivative."""

from collections.abc import Callable

import numpy as np

from ..dense import Parameters
from ..dense.propagation import Model
from ..ops import Array
from ..ops.costs import compute_cost


def numerical_gradient(cost: Callable[[], float], W: Array, h: float = 1e-6) -> Array:
    """Nudge each entry of W up and down, and see how the cost moves. W ends as it began."""
    dW = np.zeros(W.shape)
    for index in np.ndindex(W.shape):
        original = W[index]
        W[index] = original + h
        above = cost()
        W[index] = original - h
        dW[index] = (above - cost()) / (2 * h)
        W[index] = original
    return dW


def gradient_check(model: Model, X: Array, Y: Array, parameters: Parameters) -> dict[str, float]:
    """The relative gap between each gradient and its estimate. Right ones are below about 1e-6.

    It takes two passes for every parameter, so keep the network tiny.
    """
    parameters = {name: value.astype(float) for name, value in parameters.items()}
    _, grads = model(X, Y, parameters)
    gaps = {}
    for name, value in parameters.items():
        exact = grads["d" + name]
        estimate = numerical_gradient(lambda: compute_cost(model(X, Y, parameters)[0], Y), value)
        size = np.linalg.norm(exact) + np.linalg.norm(estimate)
        gaps["d" + name] = float(np.linalg.norm(exact - estimate) / size) if size else 0.0
    return gaps
