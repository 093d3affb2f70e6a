"""Check the input of chapters 1 to 3 once, so that the maths needs no checks of its own."""

from collections.abc import Sequence
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from ..dense import Parameters
from ..ops import Array


def as_numbers(values: ArrayLike, name: str) -> Array:
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, but holds values of type {array.dtype}.")
    return array


def check_finite(array: Array, name: str) -> None:
    if not np.isfinite(array).all():
        where = tuple(int(k) for k in np.argwhere(~np.isfinite(array))[0])
        raise ValueError(
            f"{name} holds NaN or infinity, first at {where}. Remove or fill in those values."
        )


def looks_like_raw_pixels(X: Array) -> bool:
    """Enough features for a picture, all whole numbers from 0 to 255, and some of them bright."""
    if len(X) < 256 or np.any(X[:, 0] != np.rint(X[:, 0])):  # one column settles most cases
        return False
    return bool(X.min() >= 0 and 50 < X.max() <= 255 and np.all(np.rint(X) == X))


def check_examples(examples: ArrayLike, features: int) -> Array:
    """Return X as float64 (features, m), or say what is wrong with it."""
    X = as_numbers(examples, "X")
    if X.ndim != 2 or len(X) != features:
        if X.ndim > 2:
            fix = "Pictures must be flattened first: use dnn.flatten(images)."
        elif X.shape == (features,):
            fix = "Make a single example a column with X.reshape(-1, 1)."
        elif X.shape[1:] == (features,):
            fix = "Examples go in columns. Did you mean X.T?"
        else:
            fix = "The first layer's size must equal the number of rows of X."
        raise ValueError(
            f"the network expects {features} features per example, but X has shape {X.shape}."
            f"\n{fix}"
        )
    if X.shape[1] == 0:
        raise ValueError(f"X has no examples: its shape is {X.shape}.")
    X = X.astype(float, copy=False)
    check_finite(X, "X")
    if looks_like_raw_pixels(X):
        raise ValueError(
            f"X looks like raw pixels: whole numbers from 0 to {X.max():.0f}, where the network "
            "expects 0 to 1.\nDivide by 255, as dnn.flatten(images) does."
        )
    return X


def check_labels(labels: ArrayLike, m: int) -> Array:
    """Return 0/1 labels as float64 (1, m), whether they came as a row, a column or flat."""
    Y = as_numbers(labels, "the labels")
    if Y.shape not in [(m,), (1, m), (m, 1)] and not (Y.shape == () and m == 1):
        raise ValueError(
            f"expected one label for each of {m} examples, but the labels have shape {Y.shape}."
        )
    if m == 0:
        raise ValueError("there are no examples.")
    if not np.all((Y == 0) | (Y == 1)):
        raise ValueError(
            f"labels must be 0 or 1, but these include {np.unique(Y)[:10].tolist()}.\n"
            "Relabel two classes as 0 and 1. For more classes, use chapter 4's models."
        )
    return Y.reshape(1, m).astype(float)


def check_probabilities(outputs: ArrayLike) -> Array:
    """Return a network's outputs as a row, (1, m)."""
    AL = as_numbers(outputs, "AL")
    if AL.ndim > 1 and AL.size not in AL.shape:
        raise ValueError(f"AL must hold one probability an example, but has shape {AL.shape}.")
    check_finite(AL, "AL")
    if np.any((AL < 0) | (AL > 1)):
        raise ValueError(
            f"AL must hold probabilities, but runs from {AL.min():g} to {AL.max():g}. "
            "Did you pass Z, before the sigmoid?"
        )
    return AL.reshape(1, AL.size).astype(float)


def check_activation(activation: str) -> None:
    if activation not in ("relu", "sigmoid", "tanh"):
        raise ValueError(f'activation must be "relu", "sigmoid" or "tanh", not {activation!r}.')


def check_layer_dims(layer_dims: Sequence[int]) -> None:
    if len(layer_dims) < 2 or not all(isinstance(n, Integral) and n > 0 for n in layer_dims):
        raise ValueError(
            "layer sizes must be two or more positive whole numbers, such as [12288, 7, 1], "
            f"but got {layer_dims}."
        )


def check_parameters(parameters: Parameters, single_output: bool = False) -> int:
    """Check that each layer fits the one before. Returns the number of input features."""
    layers = range(1, len(parameters) // 2 + 1)
    if not parameters or set(parameters) != {f"{kind}{l}" for l in layers for kind in "Wb"}:
        raise ValueError(f"parameters must be named W1, b1, W2, ..., but got {list(parameters)}.")
    features = n_in = np.shape(parameters["W1"])[-1]
    for l in layers:
        W, b = np.shape(parameters[f"W{l}"]), np.shape(parameters[f"b{l}"])
        if W[1:] != (n_in,) or b != (W[0], 1):
            raise ValueError(
                f"W{l} and b{l} must have shapes (n, {n_in}) and (n, 1), but have {W} and {b}."
            )
        n_in = W[0]
    if single_output and n_in != 1:
        raise ValueError(f"the last layer must have 1 unit, for yes or no, but it has {n_in}.")
    for name, value in parameters.items():
        check_finite(value, name)
    return features


def check_settings(learning_rate: float, num_iterations: int, l2: float) -> None:
    for name, value in [("learning_rate", learning_rate), ("l2", l2)]:
        if not isinstance(value, Real) or not 0 <= float(value) < np.inf:
            raise ValueError(f"{name} must be a finite number, 0 or more, but got {value!r}.")
    if not isinstance(num_iterations, Integral) or num_iterations < 0:
        raise ValueError(f"num_iterations must be a whole number, but got {num_iterations!r}.")
