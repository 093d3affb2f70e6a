"""What a student builds in chapters 4 and 5: a layer, a network and a residual block.

These are the exercises' solutions. The library's `Dense` and `Residual` do the same, and more.
"""

from typing import Any

import numpy as np

from ..ops import Array
from ..replaceable import replaceable
from .blocks import Sequential
from .layer import Gradients, Layer, Mode, Shape
from .layers import Conv, Dense, MaxPool, ReLU


class Linear(Layer):
    """A dense layer: (n_in, m) -> (units, m)."""

    def __init__(self, units: int) -> None:
        self.units = units

    def build(self, shape: Shape, random: np.random.Generator) -> Shape:
        n_in = shape[0]
        W = random.standard_normal((self.units, n_in)) * np.sqrt(2 / n_in)
        self.parameters = {"W": W, "b": np.zeros((self.units, 1))}
        return (self.units,)

    def forward(self, A: Array, mode: Mode) -> tuple[Array, Any]:
        return self.parameters["W"] @ A + self.parameters["b"], A

    def backward(self, dZ: Array, cache: Any) -> Gradients:
        A, m = cache, dZ.shape[1]
        grads = {"W": dZ @ A.T / m, "b": dZ.sum(axis=1, keepdims=True) / m}
        return self.parameters["W"].T @ dZ, grads


@replaceable
def lenet_layers(classes: int) -> list[Layer]:
    """LeNet's layers, first to last."""
    strokes = [Conv(20, 5), MaxPool(2), ReLU()]
    arrangements = [Conv(50, 5), MaxPool(2), ReLU()]
    return [*strokes, *arrangements, Dense(classes)]


class ResidualBlock(Layer):
    """Adds its input to the output of some layers, which must keep the input's shape."""

    def __init__(self, layers: list[Layer]) -> None:
        self.branch = Sequential(layers)

    def build(self, shape: Shape, random: np.random.Generator) -> Shape:
        return self.branch.build(shape, random)

    def forward(self, A: Array, mode: Mode) -> tuple[Array, Any]:
        change, cache = self.branch.forward(A, mode)
        return A + change, cache

    def backward(self, dZ: Array, cache: Any) -> Gradients:
        dA, grads = self.branch.backward(dZ, cache)
        return dZ + dA, {"branch": grads}
