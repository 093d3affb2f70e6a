"""Pictures with their labels."""

from __future__ import annotations

import hashlib
import math
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .examples import Examples, Indices, listed
from .files.checks import check_size
from .files.levels import brightened
from .files.pictures import check_shape, fit, load_photo


@dataclass(frozen=True)
class Origin:
    """Where a set's pictures came from, and what was done to them."""

    files: dict[bytes, Path] = field(default_factory=dict)  # by checksum: an edited one has none
    white: float = 255  # the level, in dim picture files, that was raised to 255
    enlarged_from: tuple[int, ...] | None = None
    scratch: object = None  # an unpacked archive is deleted once no set refers to it


def checksum(image: NDArray) -> bytes:
    return hashlib.sha256(image.tobytes()).digest()


@dataclass(frozen=True, eq=False, repr=False)
class ImageSet(Examples):
    """Labelled pictures, examples first.

    images: uint8, (m, height, width) if grey and (m, height, width, 3) if in colour
    labels: int64, (m,); picture i shows classes[labels[i]]
    test:   the data's own test part, if it has one; `images` is then the training part only
    """

    images: NDArray[np.uint8]
    labels: NDArray[np.int64]
    classes: list[str]
    test: ImageSet | None = None
    name: str = ""
    notes: tuple[str, ...] = ()
    origin: Origin = Origin()

    def __post_init__(self) -> None:
        """A set made by hand may have lists, floats for labels, or numbers for names."""
        images, labels = np.asarray(self.images), np.asarray(self.labels).ravel()
        classes = [str(name) for name in self.classes]
        if len(labels) != len(images) or not np.isin(labels, range(len(classes))).all():
            raise ValueError(
                f"expected a label from 0 to {len(classes) - 1} for each of {len(images):,} "
                f"pictures, but got {len(labels):,} labels: {listed(np.unique(labels).tolist())}. "
                "A label is its class's position in `classes`."
            )
        labels = labels.astype(np.int64, copy=False)
        vars(self).update(images=images, labels=labels, classes=classes)

    def __repr__(self) -> str:
        name = f"{self.name}: " if self.name else ""
        size = "x".join(map(str, self.images.shape[1:]))
        test = "" if self.test is None else f", {len(self.test)} more for testing"
        return f"ImageSet({name}{len(self)} pictures of {size}, {len(self.classes)} classes{test})"

    def summary(self) -> str:
        _, height, width, *colours = self.images.shape
        kind = "colour" if colours else "grey"
        return self.described(f"{kind} pictures of {height}x{width}", self.class_counts())

    def subset(self, indices: Indices) -> ImageSet:
        return replace(self, images=self.images[indices], labels=self.labels[indices], test=None)

    def resized(self, shape: tuple[int, ...]) -> ImageSet:
        """The set at another size. Pictures that came from files are read again, in full detail."""
        old = self.images.shape[1:]
        if tuple(shape) == old:
            return self
        check_shape(shape)
        check_size(self.name or "the set", (len(self), *shape))
        images, files = np.empty((len(self), *shape), np.uint8), {}
        for i, image in enumerate(self.images):
            file = self.origin.files.get(checksum(image))
            if file and file.is_file():
                images[i] = brightened(load_photo(file, shape=shape), self.origin.white)
                files[checksum(images[i])] = file
            else:
                images[i] = fit(Image.fromarray(image), shape)
        origin = replace(self.origin, files=files)
        if not files and math.prod(old) < math.prod(shape):
            origin = replace(origin, enlarged_from=origin.enlarged_from or old)
        test = None if self.test is None else self.test.resized(shape)
        return replace(self, images=images, test=test, origin=origin)
