"""CSV files with a picture in each row: its label, and its pixels from left to right and down."""

import csv
import unicodedata
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..imageset import ImageSet
from .checks import as_pictures, check_size, not_the_data
from .columns import WHICH, Layout, cells, find_layout, find_separator, number
from .labels import Part, labelled
from .unflatten import fills_picture, unflatten

Lines = list[tuple[int, str]]  # each with its number in the file
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "?", "-"}


class NoLabels(ValueError):
    """A table of pixels and nothing else."""


def read_csv(
    train: Path,
    test: Path | None = None,
    label_column: int | str | None = None,
    shape: tuple[int, ...] | None = None,
) -> ImageSet:
    """Read a table, and its test table unless that one has no labels, as in a competition."""
    spellings: dict[str, str] = {}
    first = read_part(train, label_column, shape, spellings)
    try:
        return labelled(first, read_part(test, label_column, shape, spellings) if test else None)
    except NoLabels:
        return labelled(first)


def read_part(
    path: Path, column: int | str | None, shape: tuple[int, ...] | None, spellings: dict[str, str]
) -> Part:
    check_size(path, (path.stat().st_size,))
    try:
        with path.open(encoding="utf-8-sig") as file:
            filled = ((n, line) for n, line in enumerate(file, 1) if line.strip(' \t\n,;|"'))
            head = list(islice(filled, 30))
            if not head or head[0][1].startswith(("<", "version https://git-lfs")):
                raise not_the_data(path, "a table of pixels")
            separator = find_separator([line for _, line in head])
            lines = (
                (n, line.strip(" ").rstrip(separator + " \n")) for n, line in chain(head, filled)
            )
            head = list(islice(lines, 30))
            layout = find_layout(path, [line for _, line in head], separator, column)
            if layout.label is None and fills_picture(len(layout.pixels), shape):
                raise NoLabels(f"{path} has pixels but no labels. Add a column named 'label'.")
            values, labels = read_rows(path, chain(head[layout.skip :], lines), layout)
    except (UnicodeDecodeError, csv.Error) as error:
        raise ValueError(
            f"{path} isn't the data, or isn't UTF-8 text. In a spreadsheet, save it as 'CSV UTF-8'."
        ) from error
    if layout.label is None:
        values, labels = take_label(path, values)
    images = as_pictures(path, unflatten(path, values, shape))
    if images.max() == 1:  # black and white, as 0 and 1
        images *= 255
    return Part(path, images, tidy(path, labels, spellings))


def read_rows(
    path: Path, lines: Iterator[tuple[int, str]], layout: Layout
) -> tuple[NDArray, list[str]]:
    """Parse a block of lines at a time, so that whole numbers never need more than a byte each."""
    blocks, labels = [], []

    def note_label(cell: str) -> float:
        labels.append(cell.strip().strip('"'))
        return np.nan if labels[-1].lower() in MISSING else 0

    unused = set(range(layout.width)) - set(layout.pixels)
    converters: dict[int | str, Callable] = dict.fromkeys(unused, lambda cell: 0)
    if layout.label is not None:
        converters[layout.label] = note_label
    rows = (row for row in lines if row[1] != layout.header)  # joined files repeat their header
    while block := list(islice(rows, 1 + 1_000_000 // layout.width)):
        done = len(labels)
        try:
            values = np.loadtxt(
                [line for _, line in block],
                np.float32,
                comments=None,
                delimiter=layout.separator,
                quotechar='"',
                converters=converters,
                ndmin=2,
            )
            if values.shape != (len(block), layout.width) or not in_range(values, layout):
                raise ValueError
            values = values[:, layout.pixels]
        except ValueError:
            labels[done:], values = read_slowly(path, block, layout)
        small = values.clip(0, 255).astype(np.uint8)
        blocks.append(small if (small == values).all() else values)
    return np.concatenate(blocks), labels


def in_range(values: NDArray, layout: Layout) -> bool:
    """Are these all pixels? Until we know which end holds the label, either end may be anything."""
    pixels = values[:, 1:-1] if layout.label is None else values
    return bool(np.isfinite(values).all() and pixels.min() >= 0 and pixels.max() <= 255)


def read_slowly(path: Path, block: Lines, layout: Layout) -> tuple[list[str], NDArray]:
    """Cell by cell: this reads decimal commas too, and can say just where a fault is."""
    labels, values = [], []
    for n, line in block:
        row = cells(line, layout.separator)
        if not max(layout.pixels) < len(row) <= layout.width:
            raise ValueError(
                f"{path}, line {n}: expected {layout.width} cells like the other rows, but found "
                f"{len(row)}. The row is incomplete or isn't a picture: mend or delete it."
            )
        if layout.label is not None:
            labels.append(row[layout.label] if layout.label < len(row) else "")
            if labels[-1].lower() in MISSING:
                raise ValueError(
                    f"{path}, line {n}: the label is missing. Add it, or delete the row."
                )
        pixels = [number(row[i]) for i in layout.pixels]
        for i, pixel in zip(layout.pixels, pixels, strict=True):
            if pixel is None or not 0 <= pixel <= 255:
                raise ValueError(
                    f"{path}, line {n}, column {i + 1}: expected a pixel from 0 to 255, but found "
                    f"{row[i]!r}. Mend the cell, or delete the row."
                )
        values.append(np.array(pixels, np.float32))
    return labels, np.array(values)


def take_label(path: Path, values: NDArray) -> tuple[NDArray, list[str]]:
    """With no name to go by, the label is at the one end that holds a few whole numbers."""

    def plausible(column: NDArray) -> bool:
        seen = np.unique(column)
        whole = len(seen) > 1 and not (seen % 1).any()
        return bool(whole and (seen[-1] < 100 or seen[-1] <= len(seen) < 255))

    first, last = plausible(values[:, 0]), plausible(values[:, -1])
    if first == last:
        raise ValueError(f"{path}: can't tell from the numbers which column is the label. {WHICH}")
    labels, pixels = (values[:, 0], values[:, 1:]) if first else (values[:, -1], values[:, :-1])
    return pixels, [str(label) for label in labels]


def tidy(path: Path, labels: list[str], spellings: dict[str, str]) -> NDArray:
    """Read 7.0 as 7, and Cat as cat if that came first. Single letters keep their case."""
    numbers = {label: number(label) for label in set(labels)}
    whole = {label: int(n) for label, n in numbers.items() if n is not None and n.is_integer()}
    if len(whole) == len(numbers):
        return np.array([whole[label] for label in labels])
    odd = [label for label in labels if label not in whole]
    if len(odd) == 1 < len(labels) or any(label.startswith("#") or numbers[label] for label in odd):
        raise ValueError(
            f"{path}: expected the labels to be whole numbers or class names, but found "
            f"{odd[0]!r}. Mend it; if this is the wrong column, pass label_column=."
        )
    labels = [unicodedata.normalize("NFKC", label) for label in labels]
    return np.array([spellings.setdefault(s.casefold(), s) if s[1:] else s for s in labels])
