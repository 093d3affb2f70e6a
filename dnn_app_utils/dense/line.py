"""A straight line through points: the smallest model that descent can fit."""

import numpy as np

from ..ops import Array
from . import Parameters


def line_cost(A: Array, Y: Array) -> float:
    """The mean of the examples' squared errors, halved. A and Y are both (1, m)."""
    return float(np.mean((A - Y) ** 2 / 2))


def line_model(X: Array, Y: Array, parameters: Parameters) -> tuple[Array, Parameters]:
    """Predict with a = w x + b, and find the gradients of the cost. X and Y are both (1, m)."""
    A = parameters["W1"] * X + parameters["b1"]
    dW = np.mean((A - Y) * X, keepdims=True)
    db = np.mean(A - Y, keepdims=True)
    return A, {"dW1": dW, "db1": db}
