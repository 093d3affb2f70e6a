"""One door for every kind of labelled set: find the files, and hand them to their reader."""

import os
import re
from dataclasses import replace
from pathlib import Path

from ..imageset import ImageSet
from .folders import LAYOUT, pictures_in, read_folders, visible
from .hdf5 import read_hdf5
from .idx import IDX_NAME, partner, read_idx
from .tables import read_csv

KINDS = {".h5": "HDF5", ".hdf5": "HDF5", ".hdf": "HDF5", ".csv": "CSV", ".tsv": "CSV"}
TRAIN, TEST = "train(?:ing)?", "test(?:ing)?|t10k"


def load_images(
    path: str | os.PathLike[str],
    *,
    label_column: int | str | None = None,
    shape: tuple[int, ...] | None = None,
) -> ImageSet:
    """Read a labelled set: class folders, HDF5 in the cat layout, IDX files or a CSV of pixels.

    A training file brings along the test file beside it, as `.test`.
    label_column: a CSV's label, by name or by position from 0, if the file leaves it unclear
    shape: of the pictures in a CSV, if not square; or what to scale a folder's pictures to
    """
    path = Path(path).expanduser().absolute()
    if not path.exists():
        raise FileNotFoundError(f"there is no file or folder at {path}. Check the name.")
    train = path if path.is_file() else only_set_in(path)
    kind = "folder" if train.is_dir() else kind_of(train)
    if kind is None and train.suffix.lower() != ".txt":
        raise ValueError(
            f"expected a folder, or an HDF5 (.h5), IDX (*-images-idx3-ubyte) or CSV file, but got "
            f"{path}. Unpack an archive, and save a spreadsheet as CS"
        )
    if label_column is not None and kind in ("folder", "HDF5", "IDX"):
        raise ValueError(f"label_column is only for CSV files, and {train} isn't one. Omit it.")
    if shape is not None and kind in ("HDF5", "IDX"):
        raise ValueError(f"{train} records the shape of its own pictures. Omit shape.")

    if kind == "folder":
        data = read_folders(train, shape)
    elif kind == "HDF5":
        data = read_hdf5(train, twin_of(train))
    elif kind == "IDX":
        train = partner(train, "images") if "labels" in train.name.lower() else train
        data = read_idx(train, twin_of(train))
    else:
        data = read_csv(train, twin_of(train), label_column, shape)
    return replace(data, name=path.name)


def kind_of(path: Path) -> str | None:
    return "IDX" if IDX_NAME.fullmatch(path.name) else KINDS.get(path.suffix.lower())


def title(path: Path) -> str:
    """The part of a file's name that its format doesn't dictate."""
    idx = IDX_NAME.fullmatch(path.name)
    return (idx[1] if idx else path.stem).lower()


def data_files(folder: Path) -> list[Path]:
    """One file for each part of each set: an IDX pair, zipped or not, counts once."""
    files: dict[tuple[str | None, str], Path] = {}
    for path in visible(folder):
        if kind_of(path) and path.is_file():
            files.setdefault((kind_of(path), title(path)), path)  # images sort before labels
    return list(files.values())


def twin_of(train: Path) -> Path | None:
    """The test file: named as the training file is, but with "test" for "train"."""
    pieces = re.split(TRAIN, title(train))
    if len(pieces) == 1:
        return None
    pattern = f"(?:{TEST})".join(map(re.escape, pieces))
    for other in data_files(train.parent):
        if kind_of(other) == kind_of(train) and re.fullmatch(pattern, title(other)):
            return partner(other, "images") if kind_of(other) == "IDX" else other
    return None


def only_set_in(folder: Path) -> Path:
    """The folder itself if it holds classes of pictures, or else its one training file."""
    if any(entry.is_dir() and pictures_in(entry) for entry in visible(folder)):
        return folder
    files = data_files(folder)
    twins = [twin_of(file) for file in files]
    sets = [file for file in files if file not in twins]
    sets = [file for file in sets if "submission" not in title(file)]  # a competition's template
    if not sets:
        raise ValueError(
            f"expected classes of pictures, or HDF5, IDX or CSV files, in {folder}, but found "
            f"none. {LAYOUT}"
        )
    if len(sets) > 1:
        names = ", ".join(file.name for file in sets)
        raise ValueError(f"{folder} holds more than one set: {names}. Name the file you mean.")
    return sets[0]
