"""Where descent starts. Each function has its own generator, so NumPy's global one is untouched."""

from collections.abc import Sequence

import numpy as np

from ..replaceable import replaceable
from . import Parameters


def initialize_scaled(layer_dims: Sequence[int], scale: float, *, seed: int = 1) -> Parameters:
    """Random weights of one size in every layer, and zero biases."""
    random = np.random.RandomState(seed)
    parameters = {}
    for l in range(1, len(layer_dims)):
        parameters[f"W{l}"] = random.randn(layer_dims[l], layer_dims[l - 1]) * scale
        parameters[f"b{l}"] = np.zeros((layer_dims[l], 1))
    return parameters


def initialize_parameters(n_x: int, n_h: int, n_y: int, *, seed: int = 1) -> Parameters:
    """Small random weights for a network with one hidden layer."""
    return initialize_scaled([n_x, n_h, n_y], 0.01, seed=seed)


@replaceable
def initialize_parameters_deep(layer_dims: Sequence[int], *, seed: int = 1) -> Parameters:
    """Xavier initialisation: divide each layer's weights by the root of its number of inputs."""
    random = np.random.RandomState(seed)
    parameters = {}
    for l in range(1, len(layer_dims)):
        n_out, n_in = layer_dims[l], layer_dims[l - 1]
        parameters[f"W{l}"] = random.randn(n_out, n_in) / np.sqrt(n_in)
        parameters[f"b{l}"] = np.zeros((n_out, 1))
    return parameters


def initialize_he(layer_dims: Sequence[int], *, seed: int = 1) -> Parameters:
    """He initialisation: twice Xavier's variance, since ReLU turns half of the scores to zero."""
    random = np.random.RandomState(seed)
    parameters = {}
    for l in range(1, len(layer_dims)):
        n_out, n_in = layer_dims[l], layer_dims[l - 1]
        parameters[f"W{l}"] = random.randn(n_out, n_in) * np.sqrt(2 / n_in)
        parameters[f"b{l}"] = np.zeros((n_out, 1))
    return parameters
