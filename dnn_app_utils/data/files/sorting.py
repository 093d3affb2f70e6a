"""Give each picture file its class, and its part: training or test."""

import re
from pathlib import Path

from ..examples import listed
from .finding import kind_of
from .layouts import class_names, find_parts
from .tree import PLAIN, Folder, is_plain, role
from .words import folded

LAYOUT = "Give each class its own subfolder, such as cat/ and dog/, with its pictures inside."
CAMERA = re.compile(rf"(?i)({PLAIN}|dsc.?|pxl|pic|mvimg|p|scan|frame|screen ?shot|download)s?\b")

Labels = dict[Path, str]


def sort_pictures(
    root: Folder, tables: list[Path], column: int | str | None, encoding: str | None
) -> tuple[Labels, Labels, list[str]]:
    """The classes of the training pictures and of the test pictures, and notes on the reading."""
    notes: list[str] = []
    parts = find_parts(root, notes)
    folders = [(name, folder) for name, each in parts.items() for folder in each]
    listing: dict[Path, tuple[str, str]] = {}
    tables = [table for table in tables if kind_of(table) == "table"]
    if tables and (column is not None or not all(sorted_already(f) for _, f in folders)):
        from .listings import read_listings  # pandas takes a while to import

        listing, read = read_listings(root, tables, column, encoding)
        notes += read
    if column is not None and not listing:
        raise ValueError(f"{root.path} has no table that lists its pictures. Omit label_column=.")

    found: dict[str, Labels] = {"train": {}, "test": {}, "validation": {}}
    for name, folder in folders:
        pictures = folder.all_pictures()
        known = [path for path in pictures if path in listing]
        if known and (column is not None or not sorted_already(folder)):
            for path in known:
                label, said = listing[path]
                found[said if said and len(folders) == 1 else name][path] = label
            if len(known) < len(pictures):
                notes.append(f"Left out {len(pictures) - len(known):,} pictures with no label.")
        elif folder.folders:
            found[name] |= by_folder(folder, notes)
        elif labels := by_name(pictures, set(found["train"].values())):
            found[name] |= labels
            notes.append(f"The classes in {folder.name} come from the files' names.")
        elif name == "train":
            raise ValueError(
                f"the pictures in {folder.path} have no labels. {LAYOUT} Or name them like "
                "cat.1.jpg, or add a CSV file that lists each with its label."
            )
        else:
            notes.append(f"Left out {folder.name}, whose pictures have no labels.")

    train, test, validation = found.values()
    train, test = (train | validation, test) if test else (train, validation)
    spelled = {folded(label): label for label in train.values()}
    if len(classes := set(train.values())) < 2:
        raise ValueError(f"expected at least two classes in {root.path}, but found one. {LAYOUT}")
    for path, label in test.items():  # test/Cat goes with train/cat
        test[path] = label if label in classes else spelled.get(folded(label), label)
    return train, test, notes


def sorted_already(folder: Folder) -> bool:
    """Does it hold class folders, and not such as images_part_1 and images_part_2?"""
    words = [word for inner in folder.folders for word in re.split(r"[\W_]", inner.name)]
    return bool(class_names(folder)) and not any(role(word) or is_plain(word) for word in words)


def by_folder(folder: Folder, notes: list[str]) -> Labels:
    if len(folder.folders) == 1 and (labels := by_name(folder.all_pictures(), set())):
        notes.append(f"The classes in {folder.folders[0].name} come from the files' names.")
        return labels  # such as pets/cat.1.jpg and pets/dog.1.jpg
    labels = {path: inner.name for inner in folder.folders for path in inner.all_pictures()}
    if len(folder.pictures) > len(labels) / 10:
        raise ValueError(f"{folder.pictures[0]} is in no class, so it has no label. {LAYOUT}")
    if folder.pictures:
        notes.append(f"Left out, as in no class: {listed([p.name for p in folder.pictures], 3)}.")
    if folder.empty:
        notes.append(f"Left out, as holding no pictures: {listed([p.name for p in folder.empty])}.")
    return labels


def by_name(pictures: list[Path], known: set[str]) -> Labels:
    """cat.1.jpg, cat_1.jpg, cat (1).jpg or 1_cat.jpg, if all are named so. IMG_1.jpg is not."""
    for pattern in [
        r"(\d{1,3})[ ._-]+\(?\d+\)?",
        r"(\D+?)(?:[ ._-]*\(?\d[\d ._-]*\)?)?(?: - Copy| copy)?",
        r"\d+[ ._-]*(\D+)",
    ]:
        matches = {path: re.fullmatch(pattern, path.stem) for path in pictures}
        labels = {path: match[1] for path, match in matches.items() if match}
        first: dict[str, str] = {}
        labels = {path: first.setdefault(folded(name), name) for path, name in labels.items()}
        classes = set(labels.values())
        if len(labels) < len(pictures) or any(CAMERA.fullmatch(name) for name in classes):
            continue
        if set(first) & set(map(folded, known)) if known else 2 <= len(classes) <= len(labels) / 2:
            return labels
    return {}
