"""What pictures and tables share: labelled examples, and how to hold some of them out."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

TEST_SHARE = 0.2  # of a set that has no test part of its own

Indices = NDArray | list[int] | range | slice


class Examples(ABC):
    """The base of ImageSet and Table."""

    labels: NDArray  # (m,): positions in `classes`, or the values of a quantity
    classes: Sequence[str] | None
    test: "Examples | None"
    name: str
    notes: tuple[str, ...]  # what the reader chose or left out, a sentence each

    def __len__(self) -> int:
        return len(self.labels)

    @abstractmethod
    def subset(self, indices: Indices) -> Self:
        """The chosen examples, with the same classes and no test part."""

    @abstractmethod
    def summary(self) -> str:
        """What was read: the classes, the counts and the shape."""

    def split(self, held_out: int | float, seed: int = 0) -> tuple[Self, Self]:
        """Hold out a count or a fraction of the examples, each class giving its share.

        Returns (rest, held), both in the original order. Every class keeps an example in `rest`,
        even if that means holding out fewer than were asked for.
        """
        rest, held = split_positions(self.labels, held_out, seed)
        return self.subset(rest), self.subset(held)

    def sample(self, count: int, seed: int = 0) -> Self:
        """At most `count` examples, each class giving its share, and no test part."""
        if count >= len(self):
            return self.changed(test=None)
        if self.classes is not None and count < len(self.classes):
            return self.split(count, seed)[1]
        return self.split(len(self) - count, seed)[0]  # this side keeps even the rarest class

    def train_test(self, seed: int = 0) -> tuple[Self, Self]:
        """The data's own split if it has one, and otherwise a fifth held out for testing."""
        if not isinstance(self.test, type(self)):
            return self.split(TEST_SHARE, seed)
        return self.changed(test=None), self.test

    def with_classes(self, classes: Sequence[str] | None) -> Self:
        """The same examples, with their labels numbered by another set's list of classes."""
        if classes is None or self.classes is None:
            if classes is not self.classes:
                raise ValueError("one set holds classes and the other a quantity. Read both alike.")
            return self
        position = {name: i for i, name in enumerate(classes)}
        present = [self.classes[label] for label in np.unique(self.labels)]
        if unknown := [name for name in present if name not in position]:
            raise ValueError(
                f"expected the classes {listed(classes)}, but {self.name or 'the set'} also has "
                f"{listed(unknown)}. Give each class the same name in both sets."
            )
        numbers = np.array([position.get(name, -1) for name in self.classes], dtype=np.int64)
        test = None if self.test is None else self.test.with_classes(classes)
        return self.changed(labels=numbers[self.labels], classes=list(classes), test=test)

    def changed(self, **fields: Any) -> Self:
        """A copy with other values in some fields."""
        other = copy(self)
        vars(other).update(fields)
        return other

    def described(self, examples: str, targets: str) -> str:
        name = f"{self.name}: " if self.name else ""
        test = "" if self.test is None else f", and {len(self.test):,} more for testing"
        return " ".join([f"{name}{len(self):,} {examples}{test}.", f"{targets}.", *self.notes])

    def class_counts(self) -> str:
        classes = self.classes or []
        counts = np.bincount(self.labels, minlength=len(classes))
        each = [f"{name} ({count:,})" for name, count in zip(classes, counts, strict=False)]
        return f"{len(classes):,} classes: {listed(each)}"


def listed(names: Sequence[object], most: int = 12) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(str, names[:most])) + more


def split_positions(
    labels: NDArray, held_out: int | float, seed: int = 0
) -> tuple[NDArray, NDArray]:
    """Which examples `split` keeps, and which it holds out."""
    is_count = isinstance(held_out, int | np.integer)
    if not 0 < held_out < (len(labels) if is_count else 1):
        raise ValueError(
            f"expected to hold out a fraction between 0 and 1, or a count below the "
            f"{len(labels)} examples in the set, but got {held_out}."
        )
    if labels.dtype.kind == "f":  # a quantity is split as one class
        labels = np.zeros(len(labels), dtype=np.int64)
    counts = np.bincount(labels)
    spare = len(labels) - np.count_nonzero(counts)
    if spare == 0:
        raise ValueError(
            "no example can be held out, because no class has more than one. "
            "Give each class at least two examples, and dozens if you can."
        )
    wanted = int(held_out) if is_count else max(1, round(held_out * len(labels)))

    # Shuffle each class and spread it evenly from 0 to 1. Cutting that line anywhere
    # then takes the same share of every class.
    rng = np.random.default_rng(seed)
    place = np.empty(len(labels))
    for label in np.flatnonzero(counts):
        members = rng.permutation(np.flatnonzero(labels == label))
        place[members] = (np.arange(len(members)) + 0.5) / len(members)
        place[members[-1]] = np.inf  # this one always stays
    held, rest = np.split(np.argsort(place, kind="stable"), [min(wanted, int(spare))])
    return np.sort(rest), np.sort(held)
