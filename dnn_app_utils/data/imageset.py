"""Pictures with their labels, and how to hold some of them out."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

TEST_SHARE = 0.2  # of a set that has no test split of its own


@dataclass(frozen=True, eq=False, repr=False)
class ImageSet:
    """Labelled pictures, examples first.

    images: uint8, (m, height, width) if grey and (m, height, width, 3) if in colour
    labels: int64, (m,); picture i shows classes[labels[i]]
    test:   the data's own test split, if it has one; `images` is then the training part only
    """

    images: NDArray[np.uint8]
    labels: NDArray[np.int64]
    classes: list[str]
    test: ImageSet | None = None
    name: str = ""

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        name = f"{self.name}: " if self.name else ""
        size = "x".join(map(str, self.images.shape[1:]))
        test = "" if self.test is None else f", {len(self.test)} more for testing"
        return f"ImageSet({name}{len(self)} pictures of {size}, {len(self.classes)} classes{test})"

    def subset(self, indices: NDArray | list[int] | range | slice) -> ImageSet:
        """The chosen pictures, with the same classes and no test split."""
        return replace(self, images=self.images[indices], labels=self.labels[indices], test=None)

    def split(self, held_out: int | float, seed: int = 0) -> tuple[ImageSet, ImageSet]:
        """Hold out a count or a fraction of the pictures, each class giving its share.

        Returns (rest, held), both in the original order. Every class keeps a picture in `rest`,
        even if that means holding out fewer than were asked for.
        """
        rest, held = split_positions(self.labels, held_out, seed)
        return self.subset(rest), self.subset(held)

    def train_test(self, seed: int = 0) -> tuple[ImageSet, ImageSet]:
        """The data's own split if it has one, and otherwise a fifth held out for testing."""
        if self.test is None:
            return self.split(TEST_SHARE, seed)
        return replace(self, test=None), self.test


def split_positions(
    labels: NDArray, held_out: int | float, seed: int = 0
) -> tuple[NDArray, NDArray]:
    """Which pictures `ImageSet.split` keeps, and which it holds out."""
    is_count = isinstance(held_out, int | np.integer)
    if not 0 < held_out < (len(labels) if is_count else 1):
        raise ValueError(
            f"expected to hold out a fraction between 0 and 1, or a count below the "
            f"{len(labels)} pictures in the set, but got {held_out}."
        )
    counts = np.bincount(labels)
    spare = len(labels) - np.count_nonzero(counts)
    if spare == 0:
        raise ValueError(
            "no picture can be held out, because no class has more than one. "
            "Give each class at least two pictures, and dozens if you can."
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
