"""Layers hold parameters, and leave the maths to `ops`.

A layer keeps nothing from its forward step. It returns a cache, and gets it back for the backward
step, so several threads can take their own examples through one layer at once.
"""

from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from ..fast import polynomial
from ..ops import Array, activations, convolution, normalization, pooling
from ..ops.linear import linear_backward, linear_forward
from ..ops.shapes import conv_arithmetic

Shape = tuple[int, ...]  # of one example
Gradients = tuple[Array | None, dict[str, Array]]  # for the input, and for each parameter


@dataclass(eq=False)
class Layer:
    """A layer's dataclass fields are its settings, from which a checkpoint remakes it."""

    def __post_init__(self) -> None:
        self.parameters: dict[str, Array] = {}  # learned by descent
        self.statistics: dict[str, Array] = {}  # gathered on the way

    def build(self, shape: Shape, random: np.random.Generator) -> Shape:
        """Make the parameters for inputs of this shape, and return the output's shape."""
        return shape

    def forward(self, A: Array, training: bool) -> tuple[Array, Any]:
        raise NotImplementedError

    def backward(self, dZ: Array, cache: Any, need_input: bool) -> Gradients:
        raise NotImplementedError

    def expect_maps(self, shape: Shape) -> None:
        if len(shape) != 3:
            raise ValueError(f"{self} needs (channels, height, width), but its input is {shape}.")


def he_parameters(shape: Shape, random: np.random.Generator) -> dict[str, Array]:
    """Weights of variance 2 / inputs, which makes up for the half that ReLU discards."""
    W = random.standard_normal(shape) * np.sqrt(2 / prod(shape[1:]))
    return {"W": W, "b": np.zeros((shape[0], 1))}


@dataclass(eq=False)
class Dense(Layer):
    """Every unit sees every input. Maps are flattened pixel by pixel, as in chapter 1."""

    units: int

    def build(self, shape: Shape, random: np.random.Generator) -> Shape:
        if self.units < 1:
            raise ValueError(f"a dense layer needs at least 1 unit, but got {self.units}.")
        self.parameters = he_parameters((self.units, prod(shape)), random)
        return (self.units,)

    def forward(self, A: Array, training: bool) -> tuple[Array, Any]:
        A = A.transpose(1, 2, 0, 3) if A.ndim == 4 else A
        Z, cache = linear_forward(A.reshape(-1, A.shape[-1]), **self.parameters)
        return Z, (cache, A.shape)

    def backward(self, dZ: Array, cache: Any, need_input: bool) -> Gradients:
        (A, W, b), shape = cache
        # Given none of W's columns, the step computes none of dA's rows.
        dA, dW, db = linear_backward(dZ, (A, W if need_input else W[:, :0], b))
        if need_input and len(shape) == 4:
            dA = dA.reshape(shape).transpose(2, 0, 1, 3)
        return dA if need_input else None, {"W": dW, "b": db}


@dataclass(eq=False)
class Conv(Layer):
    """`filters` filters of `size` x `size`, each looking for its own pattern everywhere."""

    filters: int
    size: int
    stride: int = 1
    padding: int = 0

    def build(self, shape: Shape, random: np.random.Generator) -> Shape:
        self.expect_maps(shape)
        output = conv_arithmetic(shape, self.filters, self.size, self.stride, self.padding).shape
        self.parameters = he_parameters((self.filters, shape[0], self.size, self.size), random)
        small = max(shape[1:]) + 2 * self.padding <= polynomial.LONGEST_SIDE
        self.by_polynomials = small and self.stride == 1 and shape[0] >= 8 and self.size >= 3
        return output

    def forward(self, A: Array, training: bool) -> tuple[Array, Any]:
        A = convolution.pad(A, self.padding)
        if self.by_polynomials:
            return polynomial.conv_forward(A, **self.parameters)
        return convolution.conv_forward(A, **self.parameters, stride=self.stride)

    def backward(self, dZ: Array, cache: Any, need_input: bool) -> Gradients:
        dA, dW, db = (
            polynomial.conv_backward(dZ, cache)
            if self.by_polynomials
            else convolution.conv_backward(dZ, cache, need_input)
        )
        dA = None if dA is None else convolution.pad_backward(dA, self.padding)
        return dA, {"W": dW, "b": db}


@dataclass(eq=False)
class MaxPool(Layer):
    """The largest value in each `size` x `size` tile. Rows and columns left over are dropped."""

    size: int = 2

    def build(self, shape: Shape, random: np.random.Generator) -> Shape:
        self.expect_maps(shape)
        if not 2 <= self.size <= min(shape[1:]):
            raise ValueError(
                f"cannot pool {shape[1]}x{shape[2]} maps in tiles of {self.size}x{self.size}. "
                "A tile must be at least 2x2, and fit in the map."
            )
        return (shape[0], shape[1] // self.size, shape[2] // self.size)

    def forward(self, A: Array, training: bool) -> tuple[Array, Any]:
        return pooling.max_pool_forward(A, self.size)

    def backward(self, dZ: Array, cache: Any, need_input: bool) -> Gradients:
        return pooling.max_pool_backward(dZ, cache), {}


@dataclass(eq=False)
class GlobalAveragePool(Layer):
    """One number for each map: how much of its pattern there is, anywhere in the picture."""

    def build(self, shape: Shape, random: np.random.Generator) -> Shape:
        self.expect_maps(shape)
        return shape[:1]

    def forward(self, A: Array, training: bool) -> tuple[Array, Any]:
        return pooling.global_average_forward(A)

    def backward(self, dZ: Array, cache: Any, need_input: bool) -> Gradients:
        return pooling.global_average_backward(dZ, cache), {}


@dataclass(eq=False)
class BatchNorm(Layer):
    """Standardises each map over the batch, and keeps running statistics for inference."""

    def build(self, shape: Shape, random: np.random.Generator) -> Shape:
        self.expect_maps(shape)
        each = (shape[0], 1, 1, 1)
        self.parameters = {"gamma": np.ones(each), "beta": np.zeros(each)}
        self.statistics = {"mean": np.zeros(each), "variance": np.ones(each)}
        return shape

    def forward(self, A: Array, training: bool) -> tuple[Array, Any]:
        running = (self.statistics["mean"], self.statistics["variance"])
        Z, cache, batch = normalization.batch_norm_forward(
            A, **self.parameters, statistics=None if training else running
        )
        if training:
            for old, new in zip(running, batch, strict=True):
                old += 0.1 * (new - old)
        return Z, cache

    def backward(self, dZ: Array, cache: Any, need_input: bool) -> Gradients:
        dA, dgamma, dbeta = normalization.batch_norm_backward(dZ, cache)
        return dA, {"gamma": dgamma, "beta": dbeta}


@dataclass(eq=False)
class ReLU(Layer):
    def forward(self, A: Array, training: bool) -> tuple[Array, Any]:
        return activations.relu(A)

    def backward(self, dZ: Array, cache: Any, need_input: bool) -> Gradients:
        return activations.relu_backward(dZ, cache), {}


@dataclass(eq=False)
class Sigmoid(Layer):
    """For hidden units. A network puts its own sigmoid or softmax after its last layer."""

    def forward(self, A: Array, training: bool) -> tuple[Array, Any]:
        return activations.sigmoid(A)

    def backward(self, dZ: Array, cache: Any, need_input: bool) -> Gradients:
        return activations.sigmoid_backward(dZ, cache), {}


LAYERS: dict[str, type[Layer]] = {
    layer.__name__: layer
    for layer in (Dense, Conv, MaxPool, GlobalAveragePool, BatchNorm, ReLU, Sigmoid)
}
