"""The two sets of cats: photographs, which are downloaded once, and our own drawings."""

import os
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from .download import FILES, PhotographsMissing, fetch
from .files.arrays import read_arrays
from .imageset import ImageSet
from .locations import shipped


def load_data() -> tuple[NDArray, NDArray, NDArray, NDArray, NDArray]:
    """The cat photographs, and never any other data.

    Returns train_x (209, 64, 64, 3), train_y (1, 209), test_x (50, 64, 64, 3), test_y (1, 50)
    and the two class names, as bytes.
    """
    train, test = photographs(insist=True).train_test()
    classes = np.array(train.classes, dtype=bytes)
    return train.images, train.labels[None], test.images, test.labels[None], classes


def load_cats(which: str | None = None) -> ImageSet:
    """The photographs if they can be had, and otherwise the drawn cats. Prints which.

    `which`, or else the environment variable DNN_APP_CATS, forces "photos" or "drawn".
    """
    which = (which or os.environ.get("DNN_APP_CATS", "")).strip().lower()
    if which not in ("", "photos", "drawn"):
        raise ValueError(
            f"expected 'photos' or 'drawn' as the choice of cats (DNN_APP_CATS), but got {which!r}."
        )
    why = ""
    try:
        cats = drawings() if which == "drawn" else photographs(insist=which == "photos")
    except PhotographsMissing as error:
        if which == "photos":
            raise
        cats, why = drawings(), f" That is because {error}"
    train, test = cats.train_test()
    print(f"Using the {cats.name}: {len(train)} to train on, {len(test)} to test.{why}")
    return cats


def drawings() -> ImageSet:
    return replace(read_arrays(shipped("datasets") / "drawn_cats.h5"), name="drawn cats")


def photographs(insist: bool = False) -> ImageSet:
    """With `insist`, try the download even if it timed out earlier today."""
    train, test = (fetch(file, insist) for file in FILES)
    return replace(read_arrays(train, test), name="cat photographs")
