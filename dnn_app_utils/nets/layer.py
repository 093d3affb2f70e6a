"""What every layer is, yours included."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ..ops import Array
from .settings import HasSettings

Shape = tuple[int, ...]  # of one example: (features,) or (channels, height, width)
Gradients = tuple[Array, dict[str, Any]]  # for the input, and for each parameter by name


@dataclass(frozen=True)
class Mode:
    """Whether the network is training, and a seeded generator for anything random."""

    training: bool = False
    random: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))


class Layer(HasSettings):
    """Write `forward` and `backward`, and also `build` if the layer has parameters.

    A layer may hold other layers, in attributes or in lists. Its `backward` then returns their
    gradients under the attribute's name, as `Sequential` does.
    """

    @cached_property
    def parameters(self) -> dict[str, Array]:
        """The arrays that descent learns."""
        return {}

    @cached_property
    def statistics(self) -> dict[str, Array]:
        """Other arrays that a checkpoint must keep, such as running means."""
        return {}

    def build(self, shape: Shape, random: np.random.Generator) -> Shape:
        """Make `self.parameters` for inputs of this shape, and return the output's shape.

        By default, this builds any inner layers in order, and tries `forward` to see the shape.
        """
        inner_shape = shape
        for layer in self.inner_layers().values():
            inner_shape = layer.build(inner_shape, random)
        Z, _ = self.forward(np.ones((*shape, 2)), Mode())
        return Z.shape[:-1]

    def forward(self, A: Array, mode: Mode) -> tuple[Array, Any]:
        """Return the output, and a cache of whatever `backward` will need. Examples are last."""
        raise NotImplementedError(f"{type(self).__name__} needs a method forward(self, A, mode).")

    def backward(self, dZ: Array, cache: Any) -> Gradients:
        """Return the gradient for the input, and for each parameter its mean over the examples."""
        raise NotImplementedError(
            f"{type(self).__name__} needs a method backward(self, dZ, cache)."
        )

    def convert(self, dtype: str) -> None:
        """Change the precision of the arrays. An attribute that holds one of them follows it."""
        for arrays in (self.parameters, self.statistics):
            for name, old in arrays.items():
                arrays[name] = new = np.array(old, dtype, ndmin=1)
                if isinstance(old, np.ndarray):
                    vars(self).update({key: new for key, held in vars(self).items() if held is old})

    def inner_layers(self) -> dict[str, "Layer"]:
        """The layers that this one holds, under names such as "body" or "layers.0"."""
        held = {k: v for k, v in vars(self).items() if k != "_arguments"}
        return {name: value for name, value in flattened(held).items() if isinstance(value, Layer)}


def flattened(nested: Any, prefix: str = "") -> dict[str, Any]:
    """Name all that is inside lists and dictionaries by its path: [{"W": x}] -> {"0.W": x}."""
    flat = {}
    for key, value in nested.items() if isinstance(nested, dict) else enumerate(nested):
        if isinstance(value, dict | list | tuple):
            flat.update(flattened(value, f"{prefix}{key}."))
        else:
            flat[f"{prefix}{key}"] = value
    return flat


def walk(layers: dict[str, Layer], prefix: str = "") -> Iterator[tuple[str, Layer]]:
    """These layers and those inside them, at any depth, each with its path."""
    for name, layer in layers.items():
        yield prefix + name, layer
        yield from walk(layer.inner_layers(), f"{prefix}{name}.")
