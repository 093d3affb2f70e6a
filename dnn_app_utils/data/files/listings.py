"""A table of labels for picture files: a column that names each file, and one for its class."""

from collections import defaultdict
from pathlib import Path, PurePosixPath

import pandas as pd

from ..examples import listed
from .cells import is_gap
from .finding import kind_of
from .kinds import is_id
from .sheet import PICTURE_LABELS, Sheet
from .tree import SUFFIXES, Folder, role
from .unflatten import FEWEST_PIXELS
from .words import spellings

Listing = dict[Path, tuple[str, str]]  # for each picture, its class and the role of its table


def names_pictures(sheet: Sheet) -> bool:
    """A table that also holds the pixels needs no files."""
    suffixes = {PurePosixPath(cell).suffix.lower() for cell in sheet.head[0]}
    return len(sheet.names) < FEWEST_PIXELS and bool(suffixes & SUFFIXES)


def read_listings(
    root: Folder, tables: list[Path], column: int | str | None, encoding: str | None
) -> tuple[Listing, list[str]]:
    """The labels from each of the tables that lists these pictures, and notes on what was read."""
    by_name = defaultdict(list)
    for path in root.all_pictures():
        for name in spellings_of(path.relative_to(root.path)):
            by_name[name].append(path)
    listing: Listing = {}
    notes = []
    for table in tables:
        if kind_of(table) != "table" or "submission" in table.name.lower():
            continue
        sheet = Sheet(table, encoding, column)
        cells = sheet.cells()
        names = {i: cells[i].map(lambda cell: known_as(cell, by_name)) for i in cells.columns[:20]}
        # Row numbers and labels may match 1.jpg too, but less often or without the ".jpg".
        at = max(names, key=lambda i: (names[i].nunique(), names[i].dropna().str.len().sum()))
        if (
            names[at].count() < len(cells) / 2
            and names[at].nunique() < len(root.all_pictures()) / 2
        ):
            continue
        labels = labels_in(sheet, cells, at, column, optional=role(table.name) == "test")
        if labels is None:
            continue
        for line, name in names[at][labels.index].dropna().items():
            path = nearest(by_name[name], table, root)
            if listing.setdefault(path, (labels[line], role(table.name)))[0] != labels[line]:
                raise ValueError(
                    f"{table}, line {line}: {path.name} is {labels[line]!r} here, but "
                    f"{listing[path][0]!r} before. Give each picture one class."
                )
        lost = len(cells) - names[at].count()
        missing = f", which lists {lost:,} that are missing" if lost else ""
        notes.append(f"Pictures are labelled by {table.name}{missing}.")
    return listing, notes


def spellings_of(path: Path) -> list[str]:
    """a/b.jpg, a/b, b.jpg and b."""
    ends = ["/".join(path.parts[i:]).lower() for i in range(len(path.parts))]
    return [name for end in ends for name in (end, end.removesuffix(path.suffix.lower()))]


def known_as(cell: str, by_name: dict[str, list[Path]]) -> str | None:
    """The longest end of a listed path that some picture's path has too."""
    parts = cell.strip().lower().replace("\\", "/").split("/")
    ends = ("/".join(parts[i:]) for i in range(len(parts)))
    return next((end for end in ends if end in by_name), None)


def nearest(paths: list[Path], table: Path, root: Folder) -> Path:
    """train/1.jpg and test/1.jpg share a name. A table means the one in its own folder or part."""
    if len(paths) > 1:
        paths = [path for path in paths if path.is_relative_to(table.parent)] or paths
    if len(paths) > 1:
        wanted = role(table.name) or "train"
        paths = [p for p in paths if wanted in map(role, p.relative_to(root.path).parts)] or paths
    if len(paths) > 1:
        raise ValueError(f"{table} could mean {paths[0]} or {paths[1]}. List their paths in full.")
    return paths[0]


def labels_in(
    sheet: Sheet, cells: pd.DataFrame, files: int, column: int | str | None, optional: bool
) -> pd.Series | None:
    """The class on each line that has one. A test table need not have any."""
    others = [i for i in cells if i != files and not (sheet.header and is_id(sheet.header[i]))]
    if column is not None:
        at = [] if optional and sheet.find(column) is None else [sheet.position(column)]
    else:
        named = [i for i in sheet.likely_labels(PICTURE_LABELS) if i != files]
        at = named or others or ([] if optional else [i for i in cells if i != files])
    marks = cells[at].map(str.strip)
    if (
        len(at) > 1
        and marks.isin(["0", "1"]).all(axis=None)
        and (marks == "1").sum(axis=1).max() == 1
    ):
        return (
            (marks == "1").idxmax(axis=1)[(marks == "1").any(axis=1)].map(sheet.names.__getitem__)
        )
    if len(at) == 1:
        labels = marks[at[0]][~is_gap(marks[at[0]])]
        return labels.map(spellings(labels)) if len(labels) else None
    if optional or not at:
        return None
    raise ValueError(
        f"{sheet.name}: name the column of classes, with label_column= "
        f"(one of {listed([sheet.names[i] for i in at])})."
    )
