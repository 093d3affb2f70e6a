"""The public forms of the functions that take a user's data: check it, then do the maths.

Each keeps the plain function as `__wrapped__`, and that is the source that the chapters show.
"""

from collections.abc import Sequence
from functools import wraps

import numpy as np
from numpy.typing import ArrayLike

from ..dense import Parameters, initialization, propagation
from ..dense.propagation import Cache
from ..ops import Array, costs
from . import dense_checks as checks
from .choosing import Answers, choosing
from .scores import score


@wraps(propagation.flatten)
def flatten(images: ArrayLike) -> Array:
    images = checks.as_numbers(images, "the pictures")
    one_colour_picture = images.ndim == 3 and images.shape[2] == 3
    if images.ndim < 3 or one_colour_picture or not images.size:
        raise ValueError(
            "expected pictures of shape (m, height, width) or (m, height, width, 3), but got "
            f"{images.shape}.\nFor a single picture, pass picture[None]."
        )
    if images.dtype.kind == "f" and 0 < images.max() <= 1:
        raise ValueError("flatten divides by 255, but these pixels are already between 0 and 1.")
    return propagation.flatten(images)


@wraps(initialization.initialize_parameters_deep)
def initialize_parameters_deep(layer_dims: Sequence[int], *, seed: int = 1) -> Parameters:
    checks.check_layer_dims(layer_dims)
    return initialization.initialize_parameters_deep(layer_dims, seed=seed)


@wraps(propagation.linear_activation_forward)
def linear_activation_forward(
    A_prev: Array, W: Array, b: Array, activation: str
) -> tuple[Array, Cache]:
    checks.check_activation(activation)
    return propagation.linear_activation_forward(A_prev, W, b, activation)


@wraps(propagation.linear_activation_backward)
def linear_activation_backward(
    dA: Array, cache: Cache, activation: str
) -> tuple[Array, Array, Array]:
    checks.check_activation(activation)
    return propagation.linear_activation_backward(dA, cache, activation)


@wraps(propagation.L_model_forward)
def L_model_forward(X: ArrayLike, parameters: Parameters) -> tuple[Array, list[Cache]]:
    X = checks.check_examples(X, checks.check_parameters(parameters))
    return propagation.L_model_forward(X, parameters)


@wraps(costs.compute_cost)
def compute_cost(AL: ArrayLike, Y: ArrayLike) -> float:
    AL = checks.check_probabilities(AL)
    return costs.compute_cost(AL, checks.check_labels(Y, AL.size))


@wraps(propagation.L_model_backward)
def L_model_backward(AL: ArrayLike, Y: ArrayLike, caches: list[Cache]) -> Parameters:
    AL = checks.check_probabilities(AL)
    return propagation.L_model_backward(AL, checks.check_labels(Y, AL.size), caches)


def probabilities(
    X: ArrayLike, parameters: Parameters, *, workbook: Answers | None = None
) -> Array:
    """The network's probability of class 1 for each column of X, as (1, m)."""
    X = checks.check_examples(X, checks.check_parameters(parameters, single_output=True))
    with np.errstate(over="ignore"), choosing(workbook):
        return propagation.L_model_forward(X, parameters)[0]


def predict(
    X: ArrayLike, y: ArrayLike, parameters: Parameters, *, workbook: Answers | None = None
) -> Array:
    """Answer 1 where the probability is above 0.5, and print the accuracy. Returns (1, m)."""
    predictions = (probabilities(X, parameters, workbook=workbook) > 0.5).astype(int)
    print("Accuracy:", score(predictions, checks.check_labels(y, predictions.size)))
    return predictions
