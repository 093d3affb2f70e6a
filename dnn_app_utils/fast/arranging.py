"""The same stack of layers, arranged to touch less memory."""

from copy import copy
from functools import cache
from typing import Any

import numpy as np

from ..nets import BatchNorm, Conv, Dense, Layer, MaxPool, ReLU, Residual, Sequential
from ..nets.layer import Gradients, Mode
from ..ops import Array
from .elementwise import as_lines, in_blocks, shaped_like
from .memory import empty
from .tape import do

# Going either way, these return a new array which they do not keep, so it may be overwritten.
MAKE_NEW_ARRAYS = (BatchNorm, Conv, Dense, MaxPool, Residual)


def arranged(stack: Sequential) -> Sequential:
    """A twin that shares the stack's parameters. Each layer that has any keeps its position."""
    twin, layers = copy(stack), list(stack.layers)
    for i in range(len(layers) - 1):  # ReLU never changes which value is largest, so pool first
        if type(layers[i]) is ReLU and type(layers[i + 1]) is MaxPool:
            layers[i], layers[i + 1] = layers[i + 1], layers[i]
    new = [False, *(type(layer) in MAKE_NEW_ARRAYS for layer in layers), False]
    for i, (layer, shape) in enumerate(zip(layers, stack.shapes, strict=False)):
        if type(layer) is ReLU and len(shape) == 3:
            layers[i] = MapReLU(overwrite_input=new[i], overwrite_gradient=new[i + 2])
        elif type(layer) is Residual and len(shape) == 3:
            layers[i] = MapResidual(layer)
        elif type(layer) is Sequential:
            layers[i] = arranged(layer)
    twin.layers = layers
    return twin


@cache
def line_of_zeros(length: int, dtype: np.dtype) -> Array:
    """NumPy's maximum is several times slower with a single 0."""
    return np.zeros(length, dtype)


class MapReLU(Layer):
    """Works in place where it may, and keeps only which units were on."""

    def __init__(self, overwrite_input: bool, overwrite_gradient: bool) -> None:
        self.overwrite_input, self.overwrite_gradient = overwrite_input, overwrite_gradient

    def forward(self, A: Array, mode: Mode) -> tuple[Array, Any]:
        X = as_lines(A)
        Z = X if self.overwrite_input else empty(X.shape, X.dtype)
        on, zeros = empty(X.shape, bool), line_of_zeros(X.shape[1], X.dtype)

        def bend(X: Array, Z: Array, on: Array) -> None:
            do(np.maximum, X, zeros, out=Z)
            if mode.training:
                do(np.greater, Z, 0, out=on)

        in_blocks(bend, X, Z, on)
        return shaped_like(A, Z), on

    def backward(self, dZ: Array, cache: Any) -> Gradients:
        dY = as_lines(dZ)
        dX = dY if self.overwrite_gradient else empty(dY.shape, dY.dtype)
        in_blocks(lambda dY, on, dX: do(np.multiply, dY, on, out=dX), dY, cache, dX)
        return shaped_like(dZ, dX), {}


class MapResidual(Residual):
    def __init__(self, block: Residual) -> None:
        self.layers, self.shortcut = arranged(block).layers, arranged(block.shortcut)

    def add(self, A: Array, B: Array) -> Array:
        X, Y = as_lines(A), as_lines(B)
        in_blocks(lambda X, Y, Z: do(np.add, X, Y, out=Z), X, Y, Z := empty(X.shape, X.dtype))
        return shaped_like(A, Z)
