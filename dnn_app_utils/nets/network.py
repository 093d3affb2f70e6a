"""A stack of layers, from the pixels of a picture to the probability of each class."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import ceil, prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..fast.threads import parallel, slices
from ..ops import Array
from ..ops.activations import softmax
from .layers import Layer, Shape


class Network:
    """Layers, built for pictures of `image_shape`: (height, width) or (height, width, channels).

    It takes pictures as they are stored, uint8 with examples first, and scales them to
    `pixel_range` itself. So training and inference cannot disagree about the scale.
    The last layer gives a score for each class, or a single score for class 1 of two.
    """

    def __init__(
        self,
        layers: Sequence[Layer],
        image_shape: Sequence[int],
        *,
        pixel_range: tuple[float, float] = (-1.0, 1.0),
        seed: int = 1,
        dtype: str = "float32",
    ) -> None:
        if len(image_shape) not in (2, 3) or min(image_shape) < 1:
            raise ValueError(
                f"image_shape must be (height, width) or (height, width, 3), not {image_shape}."
            )
        self.layers = [replace(layer) for layer in layers]  # copies: the caller's can be reused
        self.image_shape, self.pixel_range, self.dtype = tuple(image_shape), pixel_range, dtype
        self.shapes: list[Shape] = [(prod(image_shape[2:]), *image_shape[:2])]
        random = np.random.default_rng(seed)
        for layer in self.layers:
            self.shapes.append(layer.build(self.shapes[-1], random))
            for arrays in (layer.parameters, layer.statistics):
                arrays.update({name: value.astype(dtype) for name, value in arrays.items()})
        if len(self.shapes[-1]) != 1:
            raise ValueError("the last layer must give a score for each class: end with Dense.")
        self.class_count = max(2, self.shapes[-1][0])
        # Views of the layers' own arrays, under names such as "0.W". Change them in place.
        self.parameters = self.named([layer.parameters for layer in self.layers])
        self.state = self.parameters | self.named([layer.statistics for layer in self.layers])
        self.parameter_count = sum(value.size for value in self.parameters.values())
        self.multiplications = sum(  # for one picture, forward
            layer.parameters["W"].size * prod(shape[1:])
            for layer, shape in zip(self.layers, self.shapes[1:], strict=True)
            if "W" in layer.parameters
        )

    @staticmethod
    def named(groups: list[dict[str, Array]]) -> dict[str, Array]:
        return {f"{i}.{name}": a for i, group in enumerate(groups) for name, a in group.items()}

    def load_state(self, state: dict[str, Array]) -> None:
        """Copy in the parameters and statistics of a network like this one."""
        shapes = [{name: a.shape for name, a in s.items()} for s in (self.state, state)]
        if shapes[0] != shapes[1]:
            raise ValueError(f"the network holds arrays {shapes[0]}, but got {shapes[1]}.")
        for name, value in state.items():
            self.state[name][...] = value

    def check_images(self, pictures: ArrayLike) -> Array:
        images = np.asarray(pictures)
        if images.shape[1:] != self.image_shape or not len(images):
            one = " For one picture, pass picture[None]." * (images.shape == self.image_shape)
            raise ValueError(
                f"the network expects one or more pictures of shape {self.image_shape}, examples "
                f"first, but got an array of shape {images.shape}.{one}"
            )
        if images.dtype != np.uint8:
            raise ValueError(
                f"the network expects uint8 pixels from 0 to 255, but got {images.dtype}. "
                "It does its own scaling, so pass the pictures as they were loaded."
            )
        return images

    def inputs(self, images: Array) -> Array:
        """uint8 (m, height, width[, channels]) -> scaled (channels, height, width, m)"""
        low, high = self.pixel_range
        A = images.reshape(*images.shape[:3], -1).transpose(3, 1, 2, 0).astype(self.dtype)
        A *= (high - low) / 255
        if low:
            A += low
        return A

    def forward(self, images: Array, training: bool = False) -> tuple[Array, list[Any]]:
        """The last layer's scores, and a cache from each layer."""
        A, caches = self.inputs(images), []
        for layer in self.layers:
            A, cache = layer.forward(A, training)
            caches.append(cache if training else None)
        return A, caches

    def backward(self, dZ: Array, caches: list[Any]) -> dict[str, Array]:
        """The gradient for every parameter, given the gradient for the scores."""
        gradient: Any = dZ[-self.shapes[-1][0] :]  # a single score is the score of class 1
        groups = []
        for i in reversed(range(len(self.layers))):
            gradient, group = self.layers[i].backward(gradient, caches.pop(), need_input=i > 0)
            groups.append(group)
        return self.named(groups[::-1])

    @staticmethod
    def output(Z: Array, softmax: Callable[[Array], Array] = softmax) -> Array:
        """Scores to probabilities. The sigmoid of a single score z is the softmax of (0, z)."""
        return softmax(np.vstack([np.zeros_like(Z), Z]) if len(Z) == 1 else Z)

    def probabilities(self, images: ArrayLike) -> Array:
        """(classes, m). It works in slices, so memory does not grow with m."""
        images = self.check_images(images)
        size = max(1, min(512, 2**20 // max(map(prod, self.shapes))))
        P = np.empty((self.class_count, len(images)), self.dtype)

        def fill(part: slice) -> None:
            P[:, part] = self.output(self.forward(images[part])[0])

        parts = slices(len(images), ceil(len(images) / size))
        with parallel() as each:
            for start in range(0, len(parts), 32):  # a few at a time, so an interrupt is prompt
                each(fill, parts[start : start + 32])
        return P

    def predict(self, images: ArrayLike) -> Array:
        """The likeliest class of each picture, (m,)."""
        return self.probabilities(images).argmax(axis=0)

    def activations(self, image: Array) -> list[Array]:
        """What each layer makes of one picture."""
        outputs = [self.inputs(self.check_images(image[None]))]
        for layer in self.layers:
            outputs.append(layer.forward(outputs[-1], False)[0])
        return [A[..., 0] for A in outputs[1:]]

    def __repr__(self) -> str:
        rows = [("input", self.shapes[0], 0)] + [
            (repr(layer), shape, sum(value.size for value in layer.parameters.values()))
            for layer, shape in zip(self.layers, self.shapes[1:], strict=True)
        ]
        lines = [f"{name:48}{'x'.join(map(str, shape)):>10}{n:>12,}" for name, shape, n in rows]
        header = f"{'layer':48}{'output':>10}{'parameters':>12}"
        return "\n".join([header, *lines, f"{'total':58}{self.parameter_count:>12,}"])
