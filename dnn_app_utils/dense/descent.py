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


@replaceable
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
    for t in range(num_iterations):
        AL, grads = model(X, Y, parameters)
        report(t, AL)
        parameters = update_parameters(parameters, grads, learning_rate)
    return parameters


@replaceable
def l2_gradients(grads: Parameters, parameters: Parameters, l2: float) -> Parameters:
    """Add the gradient of (l2 / 2) * sum(W^2), which pulls weights, but not biases, toward 0."""
    result = dict(grads)
    for name, W in parameters.items():
        if name.startswith("W"):
            result["d" + name] = grads["d" + name] + l2 * W
    return result


def with_l2(model: Model, l2: float) -> Model:
    """The same model, with L2 regularisation in its gradients."""

    def regularised(X: Array, Y: Array, parameters: Parameters) -> tuple[Array, Parameters]:
        AL, grads = model(X, Y, parameters)
        return AL, l2_gradients(grads, parameters, l2)

    return regularised
