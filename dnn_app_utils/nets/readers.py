"""A reader is a function that starts a fresh run through the examples each time it is called.

`shuffle` and `batch` take a reader and return another, so they stack.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..ops import Array
from ..replaceable import replaceable

Reader = Callable[[], Iterable[Any]]
Seed = int | np.random.Generator


@replaceable
def mini_batches(m: int, batch_size: int, random: np.random.Generator) -> list[Array]:
    """Shuffle the positions of m examples, and cut them into batches. The last may be smaller."""
    order = random.permutation(m)
    return [order[start : start + batch_size] for start in range(0, m, batch_size)]


@dataclass(frozen=True)
class ArrayReader:
    """Reads (image, label) pairs from arrays, in the order that another reader gives.

    Shuffling and batching it only shuffle and batch that order, so no picture is moved twice.
    """

    images: Array
    labels: Array
    order: Reader

    def __call__(self) -> Iterator[tuple[Array, Array]]:
        return ((self.images[index], self.labels[index]) for index in self.order())


def reader(images: ArrayLike, labels: ArrayLike) -> ArrayReader:
    """A reader of pictures or rows, examples first, with their class numbers or quantities."""
    images, labels = np.asarray(images), np.asarray(labels)
    if labels.size == len(images):  # a row, a column or a flat list
        labels = labels.ravel()
    if len(images) != len(labels):
        raise ValueError(f"got {len(images)} examples but {len(labels)} labels.")
    return ArrayReader(images, labels, lambda: range(len(labels)))


def chunks(reader: Reader, size: int) -> Iterator[list[Any]]:
    examples = iter(reader())
    while chunk := list(islice(examples, size)):
        yield chunk


def check_count(name: str, size: int) -> None:
    if not isinstance(size, int | np.integer) or size < 1:
        raise ValueError(f"{name} must be a whole number, at least 1, but got {size!r}.")


def shuffle(reader: Reader, buf_size: int, *, seed: Seed = 1) -> Reader:
    """Take `buf_size` examples at a time, and give them in an order that is new on every pass."""
    check_count("buf_size", buf_size)
    if isinstance(reader, ArrayReader):
        return replace(reader, order=shuffle(reader.order, buf_size, seed=seed))
    random = np.random.default_rng(seed)

    def shuffled() -> Iterator[Any]:
        for chunk in chunks(reader, buf_size):
            yield from [chunk[i] for i in random.permutation(len(chunk)).tolist()]

    return shuffled


def batch(reader: Reader, batch_size: int) -> Reader:
    """Stack examples into (images, labels) arrays. The last batch may be smaller."""
    check_count("batch_size", batch_size)
    if isinstance(reader, ArrayReader):
        return replace(reader, order=lambda: map(np.array, chunks(reader.order, batch_size)))

    def batches() -> Iterator[tuple[Array, ...]]:
        for chunk in chunks(reader, batch_size):
            yield tuple(np.array(column) for column in zip(*chunk, strict=True))

    return batches
