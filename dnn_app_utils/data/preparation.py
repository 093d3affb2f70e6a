"""Make a new picture look as a network's training pictures did."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .files.digits import load_digit, looks_like_mnist
from .files.levels import brightened
from .files.pictures import Source, fit, load_photo
from .imageset import ImageSet

SAMPLE = 500
INK = 40  # the level from which a pixel is part of a mark


@dataclass(frozen=True)
class Preparation:
    """What a checkpoint keeps about its training pictures.

    kind:          "digit" if they looked like MNIST's, and otherwise "photo"
    white:         the level that was raised to 255, if their files were dim
    enlarged_from: their own shape, if they were enlarged for the network
    extent:        if all were marks on black, the share of the picture's side that a mark spans
    """

    kind: str
    shape: tuple[int, ...]
    white: float = 255
    enlarged_from: tuple[int, ...] | None = None
    extent: float | None = None

    @classmethod
    def learn(cls, data: ImageSet) -> Preparation:
        shape, origin = data.images.shape[1:], data.origin
        sample = data.images[:: max(1, len(data) // SAMPLE)]
        if origin.enlarged_from:
            sample = np.array([fit(Image.fromarray(each), origin.enlarged_from) for each in sample])
        kind = "digit" if looks_like_mnist(sample) else "photo"
        return cls(kind, shape, origin.white, origin.enlarged_from, usual_extent(sample))

    def apply(self, source: Source) -> NDArray[np.uint8]:
        """A path or a binary file -> uint8, of the training pictures' shape"""
        shape = self.enlarged_from or self.shape
        if self.kind == "digit":
            image = load_digit(source)
        else:
            image = brightened(load_photo(source, shape=shape), self.white)
            if self.extent and np.median(border(image)) > 100:  # on paper
                image = fit(spanning(load_digit(source), self.extent), shape)
        return image if image.shape == self.shape else fit(Image.fromarray(image), self.shape)

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Preparation:
        stored = json.loads(text)
        shapes = {name: tuple(stored[name]) for name in ("shape", "enlarged_from") if stored[name]}
        return cls(**stored | shapes)


def border(image: NDArray) -> NDArray:
    return np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])


def usual_extent(images: NDArray[np.uint8]) -> float | None:
    """None unless the pictures are grey, square and on pure black, as EMNIST's letters are."""
    if images.ndim != 3 or images.shape[1] != images.shape[2]:
        return None
    if np.mean(images[:, [0, 0, -1, -1], [0, -1, 0, -1]] == 0) < 0.8:
        return None
    boxes = [Image.fromarray(image > INK).getbbox() for image in images]
    spans = [max(box[2] - box[0], box[3] - box[1]) for box in boxes if box]
    return float(np.median(spans) / images.shape[1]) if spans else None


def spanning(digit: NDArray[np.uint8], extent: float) -> Image.Image:
    """The digit in the middle of a black square, of whose side it spans the share `extent`."""
    mark = Image.fromarray(digit).resize((224, 224), Image.Resampling.BICUBIC)
    mark = mark.crop(mark.point(lambda level: level > INK).getbbox())
    side = round(max(mark.size) / extent)
    page = Image.new("L", (side, side))
    page.paste(mark, ((side - mark.width) // 2, (side - mark.height) // 2))
    return page
