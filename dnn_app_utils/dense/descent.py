"""Gradient descent, as it is defined."""

from collections.abc import Callable

from ..ops import Array
from ..ops.updates import descent_step
from ..replaceable import replaceable
from . import Parameters
from .propagation import Model

Report = Callable[[int, Array], None]  # hears each iteration's number and predictions


@replaceable
def update_parameters(
    parameters: Parameters, grads: Parameters, learning_rate: float
) -> Parameters:
    """Move every weight and bias of every layer one step downhill."""
    return {
        name: descent_step(value, grads["d" + name], learning_rate)
        for name, value in parameters.items()
    }


def descend(
    model: Model,
    X: Array,
    Y: Array,
    parameters: Parameters,
    learning_rate: float,
    num_iterations: int,
    report: Report,
) -> Parameters:
    """Predict, find the gradients, step downhill, and repeat."""
    for i in range(num_iterations):
        AL, grads = model(X, Y, parameters)
        report(i, AL)
        parameters = update_parameters(parameters, grads, learning_rate)
    return parameters


def with_l2(model: Model, l2: float) -> Model:
    """Add the gradient of (l2 / 2) * sum(W^2), which pulls weights, but not biases, toward 0."""

    def regularised(X: Array, Y: Array, parameters: Parameters) -> tuple[Array, Parameters]:
        AL, grads = model(X, Y, parameters)
        pulls = {f"d{k}": grads[f"d{k}"] + l2 * W for k, W in parameters.items() if k[0] == "W"}
        return AL, grads | pulls

    return regularised
