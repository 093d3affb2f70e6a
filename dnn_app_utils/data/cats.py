"""The two sets of cats: photographs, which are downloaded once, and our own drawings."""

import hashlib
import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pooch
from numpy.typing import NDArray

from .files.arrays import read_arrays
from .files.checks import not_the_data
from .imageset import ImageSet
from .locations import shipped


class File(NamedTuple):
    name: str
    name_online: str
    sha256: str


URL = (
    "https://raw.githubusercontent.com/BaiduOSS/DeepLearningAndPaddleTutorial/"
    "d71136c105b78b57c5df1fe98e19e2fd8ee65045/lesson5/datasets/"
)
FILES = [
    File(
        "train_catvnoncat.h5",
        "train_images.h5",
        "fbe56ab67c3ae28d564e3a644189117976d6b31af0a3ce9bb17dbf22908af242",
    ),
    File(
        "test_catvnoncat.h5",
        "test_images.h5",
        "6a9d39ce52fa85953c5834695b8534a30ed8cfd54971fb2f080b5a24d002b951",
    ),
]
TIMEOUT = 4.0  # seconds of silence before a download is given up


class PhotographsMissing(FileNotFoundError):
    """The cat photographs are not on this computer, and can't be downloaded."""


class WrongPhotographs(PhotographsMissing, ValueError):
    """A file has the name of the photographs, but other contents."""


def load_data() -> tuple[NDArray, NDArray, NDArray, NDArray, NDArray]:
    """The cat photographs, and never any other data.

    Returns train_x (209, 64, 64, 3), train_y (1, 209), test_x (50, 64, 64, 3), test_y (1, 50)
    and the two class names, as bytes.
    """
    train, test = photographs().train_test()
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
        cats = drawings() if which == "drawn" else photographs()
    except PhotographsMissing as error:
        if which == "photos":
            raise
        cats, why = drawings(), f" That is because {error}"
    train, test = cats.train_test()
    print(f"Using the {cats.name}: {len(train)} to train on, {len(test)} to test.{why}")
    return cats


def drawings() -> ImageSet:
    return replace(read_arrays(shipped("datasets") / "drawn_cats.h5"), name="drawn cats")


def photographs() -> ImageSet:
    train, test = (fetch(file) for file in FILES)
    return replace(read_arrays(train, test), name="cat photographs")


def cache_folder() -> Path:
    return Path(pooch.os_cache("dnn_app_utils"))


def fetch(file: File) -> Path:
    """Find a true copy of one file, downloading it unless DNN_APP_DATA says where to look."""
    only = os.environ.get("DNN_APP_DATA")
    folders = [Path(only).expanduser()] if only else [shipped("datasets"), cache_folder()]
    places = [folder / name for folder in folders for name in (file.name, file.name_online)]
    found = [path for path in places if path.is_file()]
    for path in found:
        if sha256(path) == file.sha256:
            return path

    if only:
        reason = f"DNN_APP_DATA names a folder without {file.name}"
    else:
        try:
            return download(file)
        except ValueError:
            reason = "the download was incomplete or was something else, such as a sign-in page"
        except OSError as error:
            reason = f"the download failed ({type(error).__name__})"
    addresses = " and ".join(URL + each.name_online for each in FILES)
    by_hand = f"To get them by hand, save {addresses} in {folders[-1]}"
    if found:
        wrong = not_the_data(found[0], "the published file, with its checksum")
        raise WrongPhotographs(f"the cat photographs can't be read. {wrong} {by_hand}")
    raise PhotographsMissing(f"the cat photographs are missing: {reason}. {by_hand}")


def download(file: File) -> Path:
    """pooch gives the file its name only once the hash matches, so a failure leaves nothing."""
    cache = pooch.create(cache_folder(), URL, registry={file.name: file.sha256})
    cache.urls[file.name] = URL + file.name_online
    return Path(cache.fetch(file.name, downloader=pooch.HTTPDownloader(timeout=TIMEOUT)))


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
