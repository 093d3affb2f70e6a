"""From the path that a user gives to the file or the folder that holds a set."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from .archives import ARCHIVES, Scratch
from .arrays import NEVER_UNPICKLE
from .checks import existing
from .idx import IDX_NAME, partner
from .tree import ROLES, SUFFIXES, Folder, role, scan, visible

KINDS = dict.fromkeys([".h5", ".hdf5", ".hdf", ".npz"], "arrays")
KINDS |= dict.fromkeys([".csv", ".tsv", ".data", ".xlsx", ".xlsm"], "table")
TEXT = [".txt", ".dat", ".tab"]  # a table only if it is named, since most are notes
PICKLES = [".pkl", ".pickle", ".p", ".pt", ".pth", ".joblib"]
FORMATS = "pictures in folders, or a CSV, Excel (.xlsx), HDF5, .npz or IDX file, or a zip of those"


class Found(NamedTuple):
    kind: str  # "folder", "table", "arrays" or "IDX"
    path: Path
    name: str
    tree: Folder | None
    scratch: Scratch | None


@contextmanager
def located(
    source: str | os.PathLike[str], encoding: str | None = None, pictures: bool = True
) -> Iterator[Found]:
    """Find the set. Errors in the `with` block name an archive, and not its scratch folder."""
    given = existing(source)
    is_archive = given.is_file() and given.name.lower().endswith(ARCHIVES)
    scratch = Scratch(given, encoding) if is_archive else None
    try:
        path = scratch.path if scratch else given
        tree = scan(path) if pictures and path.is_dir() else None
        if tree and holds_pictures(tree):
            yield Found("folder", path, given.name, tree, scratch)
        else:
            path = only_set_in(path) if path.is_dir() else path
            yield Found(kind_of_named(path), path, given.name, None, scratch)
    except ValueError as error:
        if scratch is None:
            raise
        scratch.delete()
        raise ValueError(str(error).replace(str(scratch.path), str(given))) from None


def holds_pictures(tree: Folder) -> bool:
    """A preview or two beside a data file are not the set."""
    count = len(tree.all_pictures())
    return len(tree.folders) > 1 or count > (3 if any(map(kind_of, tree.all_files())) else 0)


def suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def kind_of(path: Path) -> str | None:
    return "IDX" if IDX_NAME.fullmatch(path.name) else KINDS.get(suffix(path))


def kind_of_named(path: Path) -> str:
    if kind := kind_of(path) or ("table" if suffix(path) in TEXT else None):
        return kind
    if suffix(path) in PICKLES or is_pickle(path):
        raise ValueError(f"{path} is a pickle. {NEVER_UNPICKLE}")
    if suffix(path) in SUFFIXES:
        advice = "That is one picture: name the folder that holds all the classes."
    elif suffix(path) == ".npy":
        advice = "Put pictures and labels in one file: np.savez(FILE, x_train=..., y_train=...)."
    elif suffix(path) in (".rar", ".7z"):
        advice = "Unpack it, and name the folder."
    else:
        advice = "If it is a table, save it as CSV or .xlsx."
    raise ValueError(f"expected {FORMATS}, but got {path}. {advice}")


def is_pickle(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) in (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")


def title(path: Path) -> str:
    """The part of a file's name that its format doesn't dictate."""
    idx = IDX_NAME.fullmatch(path.name)
    return idx[1].lower() if idx else Path(path.name.lower().removesuffix(".gz")).stem


def data_files(folder: Path, also: str = ".csv") -> list[Path]:
    """One file for each part of each set: an IDX pair, zipped or not, counts once."""
    files: dict[tuple[str | None, str], Path] = {}
    for path in visible(folder):
        if (kind_of(path) or suffix(path) == also) and path.is_file():
            files.setdefault((kind_of(path), title(path)), path)  # images sort before labels
    return list(files.values())


def twin_of(train: Path) -> Path | None:
    """The test file: named as the training file is, with "test" for "train".

    A count in the names may differ, as in mnist_train_100 and mnist_test_10, if only one pair fits.
    """

    def alike(path: Path, part: str, numbers: bool) -> tuple | None:
        pieces = re.split(ROLES[part], title(path))
        pieces = pieces if numbers else [re.sub(r"[\d\W_]+k?", "", piece) for piece in pieces]
        return (kind_of(path), *pieces) if len(pieces) > 1 else None

    if not alike(train, "train", True):
        return None
    files = data_files(train.parent, also=suffix(train))
    for numbers in (True, False):
        pattern = alike(train, "train", numbers)
        tests = [path for path in files if alike(path, "test", numbers) == pattern]
        trains = [path for path in files if alike(path, "train", numbers) == pattern]
        if tests and (numbers or len(tests) == len(trains) == 1):
            return partner(tests[0], "images") if kind_of(train) == "IDX" else tests[0]
    return None


def only_set_in(folder: Path) -> Path:
    """The one training file in a folder, or in the folders that wrap it."""
    files = [file for file in data_files(folder) if "submission" not in title(file)]
    twins = [twin_of(file) for file in files]
    sets = [file for file in files if file not in twins]
    if any(role(title(file)) == "train" for file in sets):
        sets = [file for file in sets if role(title(file)) != "validation"]
    if len(sets) == 1:
        return sets[0]
    if sets:
        names = ", ".join(file.name for file in sets)
        raise ValueError(f"{folder} holds more than one set: {names}. Name the file you mean.")
    entries = [entry for entry in visible(folder) if entry.name != "runs"]
    if len(inner := [entry for entry in entries if entry.is_dir()]) == 1:
        return only_set_in(inner[0])
    if len(entries) == 1 and not entries[0].name.lower().endswith(ARCHIVES):
        return entries[0]
    if pickles := [entry for entry in entries if entry.is_file() and is_pickle(entry)]:
        return pickles[0]  # such as CIFAR-10's, to be refused for the right reason
    holds = f"only {', '.join(entry.name for entry in entries[:8])}" if entries else "nothing"
    raise ValueError(f"expected {FORMATS}, but {folder} holds {holds}. Name the set itself.")
