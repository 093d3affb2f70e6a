"""Files of named arrays: HDF5 in the cat layout, and NumPy's .npz in Keras's, or the like."""

import re
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray

from ..imageset import ImageSet
from .checks import check_size, not_the_data
from .labels import Part, labelled
from .unflatten import FEWEST_PIXELS, fills_picture, unflatten

HOLDS = {  # what an array holds, by its name without "train", "test" and "set"
    "x": "x|images?|imgs?|data|arr0",
    "y": "y|labels?|targets?|arr1",
    "classes": "listclasses|classes|classnames|targetnames",
}
NEVER_UNPICKLE = (
    "Opening pickled data can run any code that it holds, so the course never does. If you trust "
    "it, load it yourself and save plain arrays, with np.savez(FILE, x_train=..., y_train=...)."
)

Arrays = dict[tuple[str, str], NDArray]  # by part and contents, such as ("train", "x")


def read_arrays(train: Path, test: Path | None = None) -> ImageSet:
    """Read one file that holds both parts, or a file for each. The test part may be missing."""
    arrays = open_arrays(train)
    parts, names = parts_of(train, arrays), class_names(arrays)
    if test and len(parts) == 1:
        arrays = open_arrays(test)
        parts.append(parts_of(test, arrays)[-1])
        if class_names(arrays) not in (None, names):
            raise ValueError(
                f"{test} lists the classes {class_names(arrays)}, but {train} lists {names}. "
                "Give both files the same list of classes."
            )
    return labelled(parts[0], parts[1] if len(parts) > 1 else None, names)


def open_arrays(path: Path) -> Arrays:
    return open_npz(path) if path.suffix.lower() == ".npz" else open_hdf5(path)


def open_hdf5(path: Path) -> Arrays:
    """Given an open file, h5py takes no lock, which some network drives would refuse."""
    with path.open("rb") as raw:
        try:
            with h5py.File(raw, "r") as file:
                keys = [key for key in file if isinstance(file.get(key), h5py.Dataset)]
                wanted = chosen(path, keys, "train_set_x and train_set_y")
                found = {role: file[key] for role, key in wanted.items()}
                check_size(path, (sum(data.nbytes for data in found.values()),))
                for (_, holds), data in found.items():
                    if holds == "x" and data.size and data.id.get_storage_size() == 0:
                        raise ValueError(f"{path} is incomplete: {data.name} was never filled.")
                return {role: np.asarray(data[()]) for role, data in found.items()}
        except (OSError, KeyError, RuntimeError) as error:
            raise not_the_data(path, "an HDF5 file") from error


def open_npz(path: Path) -> Arrays:
    try:
        with zipfile.ZipFile(path) as archive:
            check_size(path, (sum(member.file_size for member in archive.infolist()),))
        with np.load(path, allow_pickle=False) as file:
            wanted = chosen(path, file.files, "x_train and y_train")
            try:
                return {role: np.asarray(file[key]) for role, key in wanted.items()}
            except ValueError as error:
                if "pickle" not in str(error):
                    raise EOFError from error
                raise ValueError(f"{path} holds pickled objects. {NEVER_UNPICKLE}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, MemoryError) as error:
        raise not_the_data(path, "a whole .npz file") from error


def chosen(path: Path, keys: Iterable[str], usual: str) -> dict[tuple[str, str], str]:
    """The keys that name pictures, labels and classes. "images" wins over "data"."""
    found = {}
    for key in sorted(keys):
        rest = re.sub(r"train(ing)?|test(ing)?|set|[\W_]", "", key.lower())
        for holds, pattern in HOLDS.items():
            if re.fullmatch(pattern, rest):
                found["test" if "test" in key.lower() else "train", holds] = key
    parts = [part for part, holds in found if holds == "x"]
    if not parts or any((part, "y") not in found for part in parts):
        raise ValueError(
            f"{path}: expected pictures with their labels, named as {usual} are, but found "
            f"{list(keys)}. Save them under such names."
        )
    return found


def parts_of(path: Path, arrays: Arrays) -> list[Part]:
    parts = []
    for part in ("train", "test"):
        if (images := arrays.get((part, "x"))) is not None:
            if images.ndim == 2 and images.shape[1] < FEWEST_PIXELS:
                raise ValueError(
                    f"{path} has only {images.shape[1]} numbers for each example, so it looks like "
                    "a table. Save it as CSV; or if they are pixels, as (m, height, width)."
                )
            if images.ndim == 2 and images.size and fills_picture(images.shape[1], None):
                images = unflatten(path, images, None)
            parts.append(Part(path, images, labels_of(path, arrays[part, "y"])))
    return parts


def labels_of(path: Path, stored: NDArray) -> NDArray:
    labels = np.atleast_1d(stored.squeeze())  # (1, m) and (m, 1) will do
    if labels.dtype.kind in "SUO":
        return np.array(text(labels))
    if labels.dtype.kind not in "biuf" or not np.isfinite(labels).all() or (labels % 1).any():
        raise ValueError(f"{path}: expected whole numbers or class names as labels: {labels}")
    one_hot = labels.ndim == 2 and (np.count_nonzero(labels, axis=1) == 1).all()
    return labels.argmax(axis=1) if one_hot else labels.astype(np.int64)


def class_names(arrays: Arrays) -> list[str] | None:
    """The listed names, unless there are none or the labels are names themselves."""
    named = any(array.dtype.kind in "SUO" for (_, holds), array in arrays.items() if holds == "y")
    names = arrays.get(("train", "classes"))
    return None if named or names is None else text(names)


def text(values: NDArray) -> list[str]:
    return [v.decode(errors="replace") if isinstance(v, bytes) else str(v) for v in values.flat]
