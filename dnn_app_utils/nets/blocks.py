"""Layers that are made of other layers."""

from collections.abc import Iterable
from copy import deepcopy
from typing import Any

import numpy as np

from ..ops import Array
from .layer import Gradients, Layer, Mode, Shape


class Sequential(Layer):
    """Layers one after another: each one's output is the next one's input."""

    def __init__(self, layers: Iterable[Layer]) -> None:
        self.layers = [deepcopy(layer) for layer in layers]  # so that the caller's can be reused

    def build(self, shape: Shape, random: np.random.Generator) -> Shape:
        self.shapes = [shape]
        for layer in self.layers:
            self.shapes.append(tuple(layer.build(self.shapes[-1], random)))
        return self.shapes[-1]

    def forward(self, A: Array, mode: Mode) -> tuple[Array, Any]:
        caches = []
        for layer in self.layers:
            A, cache = layer.forward(A, mode)
            caches.append(cache if mode.training else None)
        return A, caches

    def backward(self, dZ: Array, cache: Any) -> Gradients:
        gradients: list[dict[str, Any]] = []
        for layer, layer_cache in zip(reversed(self.layers), reversed(cache), strict=True):
            dZ, layer_gradients = layer.backward(dZ, layer_cache)
            gradients.insert(0, layer_gradients)
        return dZ, {"layers": gradients}


class Residual(Sequential):
    """Adds its input to the output of its layers, so they only have to learn a correction.

    If the layers change the shape, give a `shortcut` that changes the input to match.
    """

    def __init__(self, layers: Iterable[Layer], shortcut: Iterable[Layer] = ()) -> None:
        super().__init__(layers)
        self.shortcut = Sequential(shortcut)

    def build(self, shape: Shape, random: np.random.Generator) -> Shape:
        output, added = super().build(shape, random), self.shortcut.build(shape, random)
        if output != added:
            raise ValueError(
                f"Residual cannot add {added} to its layers' output of {output}. Keep the shape, "
                "with padding for example, or give a shortcut=[...] that changes it to match."
            )
        return output

    def forward(self, A: Array, mode: Mode) -> tuple[Array, Any]:
        correction, caches = super().forward(A, mode)
        kept, shortcut_caches = self.shortcut.forward(A, mode)
        return self.add(kept, correction), (caches, shortcut_caches)

    def backward(self, dZ: Array, cache: Any) -> Gradients:
        """The input reached the output by two paths, so their gradients add up."""
        through_layers, gradients = super().backward(dZ, cache[0])
        through_shortcut, gradients["shortcut"] = self.shortcut.backward(dZ, cache[1])
        return self.add(through_layers, through_shortcut), gradients

    def add(self, A: Array, B: Array) -> Array:
        return A + B
