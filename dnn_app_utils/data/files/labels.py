"""From pixels and labels as a file holds them to an ImageSet."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..examples import listed
from ..imageset import ImageSet
from .checks import MAX_CLASSES
from .levels import as_levels, black_and_white

EMNIST = re.compile(r"emnist[-_](balanced|byclass|bymerge|digits|letters|mnist)[-_](train|test)")


class Part(NamedTuple):
    """The training or the test part of a set, as read. A label is a number or a class name."""

    source: Path
    images: NDArray
    labels: NDArray
    lines: NDArray | None = None  # where each picture is in a CSV file


def labelled(train: Part, test: Part | None = None, names: list[str] | None = None) -> ImageSet:
    """Bring both parts to one range of pixels, and number their classes alike."""
    parts = on_one_scale([with_shape_checked(part) for part in (train, test) if part])
    if parts[-1].images.shape[1:] != parts[0].images.shape[1:]:
        raise ValueError(
            f"{parts[-1].source}: expected test pictures of shape {parts[0].images.shape[1:]}, as "
            f"in training, but got {parts[-1].images.shape[1:]}. Are they from the same set?"
        )
    classes, labels = class_numbers([p.source for p in parts], [p.labels for p in parts], names)
    black, white = common_range(parts)
    images = [as_levels(part.images, black, white) for part in parts]
    notes = []
    if (black, white) not in [(0, 1), (0, 255)]:
        notes.append(f"Pixels from {black:g} to {white:g} were scaled to run from 0 to 255.")
    if EMNIST.match(train.source.name.lower()):
        images = [np.ascontiguousarray(part.swapaxes(1, 2)) for part in images]
        notes.append("EMNIST stores its pictures transposed, so they were put upright.")
    held = ImageSet(images[1], labels[1], classes) if test else None
    return ImageSet(images[0], labels[0], classes, held, notes=tuple(notes))


def with_shape_checked(part: Part) -> Part:
    """The part with its pictures as (m, height, width) or (m, height, width, 3)."""
    values = part.images
    if values.ndim == 4 and values.shape[1] in (1, 3) and values.shape[3] not in (1, 3):
        values = np.ascontiguousarray(values.transpose(0, 2, 3, 1))  # as PyTorch holds them
    if values.ndim == 4 and values.shape[3] == 1:
        values = values[..., 0]
    if values.ndim < 3 or values.shape[3:] not in [(), (3,)] or values.size == 0:
        raise ValueError(
            f"{part.source}: expected one or more pictures, shaped (m, height, width) or "
            f"(m, height, width, 3), but got shape {values.shape}. Examples go first, colours last."
        )
    if values.dtype.kind not in "biuf":
        raise ValueError(f"{part.source}: expected pixels to be numbers, but got {values.dtype}.")
    if part.labels.shape != (len(values),):
        raise ValueError(
            f"{part.source}: expected one label for each of {len(values)} pictures, but the "
            f"labels have shape {part.labels.shape}. Do they belong to these pictures?"
        )
    return part._replace(images=values)


def on_one_scale(parts: list[Part]) -> list[Part]:
    """One part may have been divided by 255 before it was saved, and the other not."""
    tops = [float(part.images.max()) for part in parts]
    if not (0.5 < min(tops) < 1.1 and max(tops) > 100):
        return parts
    low = parts[tops.index(min(tops))]
    if low.images.min() < 0 or not (low.images % 1).any():
        raise ValueError(
            f"{parts[0].source}: the training pixels run up to {tops[0]:g}, but the test pixels "
            f"up to {tops[1]:g}. Save both parts on one scale."
        )
    return [part._replace(images=part.images * 255) if part is low else part for part in parts]


def common_range(parts: list[Part]) -> tuple[float, float]:
    def where(i: int) -> str:
        m = len(parts[0].images)
        part, i = (parts[0], i) if i < m else (parts[1], i - m)
        place = f"picture {i}" if part.lines is None else f"line {part.lines[i]}"
        return f"{part.source}, {place}"

    return black_and_white([part.images for part in parts], where)


def class_numbers(
    sources: list[Path] | list[str], parts: list[NDArray], names: list[str] | None = None
) -> tuple[list[str], list[NDArray]]:
    """Number the classes from 0, the same way in each part. The first part is for training.

    If the data lists its class `names`, the labels index that list. Otherwise the classes are
    the labels that occur, in order, so labels 1 and 2 become the classes "1" and "2".
    """
    known, counts = np.unique(parts[0], return_counts=True)
    if names is not None:
        known = np.arange(len(names))
    elif counts.min() <= 2 and np.isin(parts[-1], known).any():  # a small sample may miss a digit
        both = np.unique(np.concatenate(parts))
        known = both if all(str(label).isdecimal() for label in both) else known
    if len(known) > MAX_CLASSES:
        raise ValueError(
            f"{sources[0]}: expected at most {MAX_CLASSES:,} classes, but found {len(known):,}. "
            "Are these row numbers or file names, and not labels?"
        )
    values = known.tolist()
    if all(isinstance(value, str) and value.isdecimal() for value in values):
        values.sort(key=int)  # "2" before "10"
    index = {value: i for i, value in enumerate(values)}
    index |= {str(value): i for value, i in index.items()}
    numbered = []
    for source, labels in zip(sources, parts, strict=True):
        try:
            numbered.append(np.array([index[label] for label in labels.tolist()], dtype=np.int64))
        except KeyError as error:
            raise ValueError(
                f"{source} has the label {error}, but the training labels are {listed(values)}. "
                "Correct it, or add that class to the training data."
            ) from None
    return names or [str(value) for value in values], numbered
