"""A stack of layers with a loss: from examples to scores, and back to every gradient."""

from collections.abc import Iterable, Sequence
from math import prod
from typing import Any

import numpy as np

from ..ops import Array
from .blocks import Sequential
from .layer import Layer, Mode, Shape, flattened, walk
from .losses import CrossEntropy, Loss


def first_shape(input_shape: Sequence[int]) -> Shape:
    """What the first layer gets: (features,) for rows, or (channels, height, width)."""
    if len(input_shape) == 1:
        return tuple(input_shape)
    return (prod(input_shape[2:]), *input_shape[:2])


class Network:
    """Layers, built for rows of `input_shape` (n,), or pictures of (height, width[, channels]).

    Examples come first in what it is given, as files store them. Pictures are uint8, and it
    scales them to `pixel_range` itself, so training and inference cannot disagree about the scale.
    """

    def __init__(
        self,
        layers: Iterable[Layer],
        input_shape: Sequence[int],
        *,
        loss: Loss | None = None,
        pixel_range: tuple[float, float] = (-1.0, 1.0),
        seed: int = 1,
        dtype: str = "float32",
    ) -> None:
        self.input_shape, self.pixel_range, self.dtype = tuple(input_shape), pixel_range, dtype
        self.loss = loss or CrossEntropy()
        self.body = Sequential(layers)
        self.body.build(first_shape(input_shape), np.random.default_rng(seed))
        self.layers, self.shapes = self.body.layers, self.body.shapes
        self.all_layers = dict(walk(flattened(self.layers)))  # under paths such as "3.layers.0"
        for layer in self.all_layers.values():
            layer.convert(dtype)

    def inputs(self, examples: Array) -> Array:
        """Move the examples to the last axis, as the maths has them, and scale any pixels."""
        if len(self.input_shape) == 1:
            return examples.T.astype(self.dtype)
        low, high = self.pixel_range
        A = examples.reshape(*examples.shape[:3], -1).transpose(3, 1, 2, 0).astype(self.dtype)
        A *= (high - low) / 255
        A += low
        return A

    def targets(self, labels: Array) -> Array:
        """As the loss takes them: class numbers (m,), or quantities (outputs, m)."""
        return labels if self.loss.classifies else labels.reshape(len(labels), -1).T

    def chosen_body(self) -> Sequential:
        """The stack of layers to run."""
        return self.body

    def forward(self, examples: Array, mode: Mode) -> tuple[Array, Any]:
        """The last layer's scores, (outputs, m), and the layers' caches."""
        return self.chosen_body().forward(self.inputs(examples), mode)

    def backward(self, dZ: Array, caches: Any) -> dict[str, Array]:
        """The gradient for every parameter, given the gradient for the scores."""
        _, gradients = self.chosen_body().backward(dZ, caches)
        return flattened(gradients["layers"])

    def scores(self, examples: Array) -> Array:
        """The scores in inference, where nothing is random and nothing is learned."""
        return self.forward(examples, Mode(training=False))[0]

    @property
    def parameters(self) -> dict[str, Array]:
        """The layers' own arrays, at any depth, under names such as "0.W"."""
        return flattened({path: layer.parameters for path, layer in self.all_layers.items()})

    @property
    def state(self) -> dict[str, Array]:
        """The parameters and the statistics: all that training changes."""
        statistics = {path: layer.statistics for path, layer in self.all_layers.items()}
        return self.parameters | flattened(statistics)

    @property
    def parameter_count(self) -> int:
        return sum(value.size for value in self.parameters.values())

    @property
    def class_count(self) -> int:
        """A single score chooses between two classes. A network for quantities has none."""
        return max(2, self.shapes[-1][0]) if self.loss.classifies else 0
