"""From labels as a file holds them to an ImageSet."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..imageset import ImageSet
from .checks import MAX_CLASSES


class Part(NamedTuple):
    """The training or the test part of a set, as read. A label is a number or a class name."""

    source: Path
    images: NDArray[np.uint8]
    labels: NDArray


def labelled(train: Part, test: Part | None = None, names: list[str] | None = None) -> ImageSet:
    """Number the classes from 0, the same way in both parts.

    If the data lists its class `names`, the labels index that list. Otherwise the classes are
    the labels that occur, in order, so labels 1 and 2 become the classes "1" and "2".
    """
    known = np.unique(train.labels) if names is None else np.arange(len(names))
    if len(known) > MAX_CLASSES:
        raise ValueError(
            f"{train.source}: expected at most {MAX_CLASSES:,} classes, but found {len(known):,}. "
            "Are these row numbers or file names, and not labels?"
        )
    values = known.tolist()
    if all(isinstance(value, str) and value.isdecimal() for value in values):
        values.sort(key=int)  # "2" before "10"
    classes = names or [str(value) for value in values]
    index = {value: i for i, value in enumerate(values)}
    index |= {str(value): i for value, i in index.items()}

    def numbered(part: Part) -> NDArray[np.int64]:
        if part.labels.shape != (len(part.images),):
            raise ValueError(
                f"{part.source}: expected one label for each of {len(part.images)} pictures, but "
                f"the labels have shape {part.labels.shape}. Do they belong to these pictures?"
            )
        try:
            return np.array([index[label] for label in part.labels.tolist()], dtype=np.int64)
        except KeyError as error:
            raise ValueError(
                f"{part.source} has the label {error}, but the training labels are "
                f"{', '.join(map(str, values[:12]))}{', ...' * (len(values) > 12)}. "
                "Correct it, or add that class to the training data."
            ) from None

    if test is None:
        return ImageSet(train.images, numbered(train), classes)
    if test.images.shape[1:] != train.images.shape[1:]:
        raise ValueError(
            f"{test.source}: expected test pictures of shape {train.images.shape[1:]}, like the "
            f"training pictures, but got {test.images.shape[1:]}. Are they from the same set?"
        )
    held = ImageSet(test.images, numbered(test), classes)
    return ImageSet(train.images, numbered(train), classes, held)
