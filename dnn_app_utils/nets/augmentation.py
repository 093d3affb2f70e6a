"""Augmentation: never show the network quite the same picture twice."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import gcd

import numpy as np

from ..ops import Array
from .readers import Reader, Seed


@dataclass(frozen=True)
class Distortion:
    """The most that a picture may be changed. Each change is drawn evenly up to its limit."""

    shift: float = 0.0  # as a fraction of the side
    rotation: float = 0.0  # in degrees
    stretch: float = 0.0  # of each side, as a fraction
    shear: float = 0.0
    flip: bool = False  # left to right: fine for cats, wrong for digits
    share: int = 1  # this many pictures of a batch get the same change, which is much quicker

    def __call__(self, images: Array, random: np.random.Generator) -> Array:
        """Distort uint8 pictures, examples first."""
        m, height, width = images.shape[:3]
        groups = m // gcd(m, self.share)
        turn, tall, wide, lean, down, across, mirror = random.uniform(-1, 1, (7, groups))
        angle = np.radians(self.rotation) * turn
        tall, wide = 1 + self.stretch * tall, 1 + self.stretch * wide
        wide *= np.sign(mirror) if self.flip else 1
        cos, sin = np.cos(angle), np.sin(angle)
        middle_y, middle_x = (height - 1) / 2, (width - 1) / 2
        # Where each pixel of the result comes from, as a matrix times (y, x, 1).
        source = np.array(
            [
                [tall * cos, -wide * sin, middle_y + self.shift * height * down],
                [
                    tall * sin + self.shear * lean,
                    wide * cos,
                    middle_x + self.shift * width * across,
                ],
            ],
            np.float32,
        )
        grid = np.ones((height, width, 3), np.float32)
        grid[..., 0], grid[..., 1] = (
            np.arange(height)[:, None] - middle_y,
            np.arange(width) - middle_x,
        )
        return resample(images, *(grid.reshape(-1, 3) @ source))


def resample(images: Array, y: Array, x: Array) -> Array:
    """Read each group of pictures at its own points, blending the four nearest pixels.

    y and x are (height * width, groups). Points outside a picture take the nearest edge's value.
    """
    m, height, width = images.shape[:3]
    groups = y.shape[1]
    # One row for each pixel of each group, holding that pixel of all the group's pictures.
    rows = np.moveaxis(images, 0, 2).reshape(height * width * groups, -1)
    y, x = y.clip(0, height - 1.001), x.clip(0, width - 1.001)
    top, left = np.floor(y), np.floor(x)
    corner = (top * width + left).astype(np.intp) * groups + np.arange(groups)
    neighbours = corner.reshape(-1, 1) + groups * np.array([0, 1, width, width + 1])
    y, x = y - top, x - left
    weights = np.stack([(1 - y) * (1 - x), (1 - y) * x, y * (1 - x), y * x], axis=-1)
    blend = weights.reshape(-1, 1, 4) @ rows.take(neighbours, 0, mode="clip").astype(np.float32)
    blend += 0.5
    return np.moveaxis(blend.astype(np.uint8).reshape(height, width, m, *images.shape[3:]), 2, 0)


def augment(batches: Reader, distortion: Distortion, *, seed: Seed = 1) -> Reader:
    """Wrap a reader of batches, and distort the pictures afresh on every pass."""
    random = np.random.default_rng(seed)

    def distorted() -> Iterator[tuple[Array, Array]]:
        return ((distortion(images, random), labels) for images, labels in batches())

    return distorted
