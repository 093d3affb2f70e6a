"""The course's layers. Each holds its settings and parameters, and leaves the maths to `ops`."""

from math import prod
from typing import Any

import numpy as np

from ..ops import Array, activations, convolution, dropout, linear, normalization, pooling
from ..ops.shapes import conv_arithmetic, output_size
from .layer import Gradients, Layer, Mode, Shape


def he_parameters(shape: Shape, random: np.random.Generator) -> dict[str, Array]:
    """Weights of variance 2 / inputs, which makes up for the half that ReLU discards."""
    W = random.standard_normal(shape) * np.sqrt(2 / prod(shape[1:]))
    return {"W": W, "b": np.zeros((shape[0], 1))}


def expect_maps(layer: Layer, shape: Shape) -> None:
    if len(shape) != 3:
        raise ValueError(f"{layer} needs (channels, height, width), but its input is {shape}.")


class Dense(Layer):
    """Every unit sees every input. Maps are flattened pixel by pixel, as in chapter 1."""

    def __init__(self, units: int) -> None:
        self.units = units

    def build(self, shape: Shape, random: np.random.Generator) -> Shape:
        if self.units < 1:
            raise ValueError(f"a dense layer needs at least 1 unit, but got {self.units}.")
        self.parameters = he_parameters((self.units, prod(shape)), random)
        return (self.units,)

    def forward(self, A: Array, mode: Mode) -> tuple[Array, Any]:
        A = A.transpose(1, 2, 0, 3) if A.ndim == 4 else A
        W, b = self.parameters["W"], self.parameters["b"]
        Z, cache = linear.linear_forward(A.reshape(-1, A.shape[-1]), W, b)
        return Z, (cache, A.shape)

    def backward(self, dZ: Array, cache: Any) -> Gradients:
        linear_cache, shape = cache
        dA, dW, db = linear.linear_backward(dZ, linear_cache)
        dA = dA.reshape(shape)
        return dA.transpose(2, 0, 1, 3) if dA.ndim == 4 else dA, {"W": dW, "b": db}


class Conv(Layer):
    """`filters` filters of `size` x `size`, each looking for its own pattern everywhere."""

    def __init__(self, filters: int, size: int, stride: int = 1, padding: int = 0) -> None:
        self.filters, self.size, self.stride, self.padding = filters, size, stride, padding

    def build(self, shape: Shape, random: np.random.Generator) -> Shape:
        expect_maps(self, shape)
        output = conv_arithmetic(shape, self.filters, self.size, self.stride, self.padding).shape
        self.parameters = he_parameters((self.filters, shape[0], self.size, self.size), random)
        return output

    def forward(self, A: Array, mode: Mode) -> tuple[Array, Any]:
        W, b = self.parameters["W"], self.parameters["b"]
        return convolution.conv_layer_forward(A, W, b, self.stride, self.padding)

    def backward(self, dZ: Array, cache: Any) -> Gradients:
        dA, dW, db = convolution.conv_layer_backward(dZ, cache, self.padding)
        return dA, {"W": dW, "b": db}


class MaxPool(Layer):
    """The largest value in each `size` x `size` tile. Rows and columns left over are dropped.

    Tiles start `stride` apart. By default that is `size`, so that they do not overlap.
    """

    def __init__(self, size: int = 2, stride: int | None = None, padding: int = 0) -> None:
        self.size, self.stride, self.padding = size, size if stride is None else stride, padding

    def build(self, shape: Shape, random: np.random.Generator) -> Shape:
        expect_maps(self, shape)
        fits = 2 <= self.size <= min(shape[1:]) + 2 * self.padding
        if not fits or self.stride < 1 or not 0 <= self.padding <= self.size // 2:
            raise ValueError(
                f"{self} cannot pool {shape[1]}x{shape[2]} maps. A tile must be at least 2x2 and "
                "fit in the map, the stride at least 1, and the padding at most half a tile."
            )
        rows, columns = (output_size(n, self.size, self.stride, self.padding) for n in shape[1:])
        return (shape[0], rows, columns)

    def forward(self, A: Array, mode: Mode) -> tuple[Array, Any]:
        return pooling.pool_layer_forward(A, self.size, self.stride, self.padding)

    def backward(self, dZ: Array, cache: Any) -> Gradients:
        return pooling.pool_layer_backward(dZ, cache, self.stride, self.padding), {}


class GlobalAveragePool(Layer):
    """One number for each map: how much of its pattern there is, anywhere in the picture."""

    def build(self, shape: Shape, random: np.random.Generator) -> Shape:
        expect_maps(self, shape)
        return shape[:1]

    def forward(self, A: Array, mode: Mode) -> tuple[Array, Any]:
        return pooling.global_average_forward(A)

    def backward(self, dZ: Array, cache: Any) -> Gradients:
        return pooling.global_average_backward(dZ, cache), {}


class BatchNorm(Layer):
    """Standardises each feature or map over the batch, and keeps running means for inference."""

    def build(self, shape: Shape, random: np.random.Generator) -> Shape:
        each = (shape[0],) + (1,) * len(shape)
        self.parameters = {"gamma": np.ones(each), "beta": np.zeros(each)}
        self.statistics = {"mean": np.zeros(each), "variance": np.ones(each)}
        return shape

    def forward(self, A: Array, mode: Mode) -> tuple[Array, Any]:
        if not mode.training:
            return normalization.norm_layer_inference(A, **self.parameters, **self.statistics), None
        Z, cache = normalization.norm_layer_forward(A, **self.parameters)
        _, _, mean, variance = cache
        normalization.update_running_mean(self.statistics["mean"], mean)
        normalization.update_running_mean(self.statistics["variance"], variance)
        return Z, cache

    def backward(self, dZ: Array, cache: Any) -> Gradients:
        dA, dgamma, dbeta = normalization.norm_layer_backward(dZ, cache)
        shape = self.parameters["gamma"].shape
        return dA, {"gamma": dgamma.reshape(shape), "beta": dbeta.reshape(shape)}


class Standardize(Layer):
    """Subtracts a fixed mean and divides by a fixed spread, which you put in `statistics`."""

    def __init__(self, per_channel: bool = False) -> None:
        self.per_channel = per_channel

    def build(self, shape: Shape, random: np.random.Generator) -> Shape:
        each = (shape[0],) + (1,) * len(shape) if self.per_channel else (*shape, 1)
        self.statistics = {"mean": np.zeros(each), "spread": np.ones(each)}
        return shape

    def forward(self, A: Array, mode: Mode) -> tuple[Array, Any]:
        return (A - self.statistics["mean"]) / self.statistics["spread"], None

    def backward(self, dZ: Array, cache: Any) -> Gradients:
        return dZ / self.statistics["spread"], {}


class Dropout(Layer):
    """In training, switches each unit off with probability `p`. In inference, does nothing."""

    def __init__(self, p: float = 0.5) -> None:
        if not 0 <= p < 1:
            raise ValueError(f"Dropout's p must be at least 0 and below 1, but got {p}.")
        self.p = float(p)

    def forward(self, A: Array, mode: Mode) -> tuple[Array, Any]:
        return dropout.dropout_forward(A, self.p, mode.random) if mode.training else (A, None)

    def backward(self, dZ: Array, cache: Any) -> Gradients:
        return dropout.dropout_backward(dZ, cache), {}


class ReLU(Layer):
    def forward(self, A: Array, mode: Mode) -> tuple[Array, Any]:
        return activations.relu(A)

    def backward(self, dZ: Array, cache: Any) -> Gradients:
        return activations.relu_backward(dZ, cache), {}


class Tanh(Layer):
    def forward(self, A: Array, mode: Mode) -> tuple[Array, Any]:
        return activations.tanh(A)

    def backward(self, dZ: Array, cache: Any) -> Gradients:
        return activations.tanh_backward(dZ, cache), {}


class Sigmoid(Layer):
    """For hidden units. The loss applies its own sigmoid or softmax to the last layer's scores."""

    def forward(self, A: Array, mode: Mode) -> tuple[Array, Any]:
        return activations.sigmoid(A)

    def backward(self, dZ: Array, cache: Any) -> Gradients:
        return activations.sigmoid_backward(dZ, cache), {}
