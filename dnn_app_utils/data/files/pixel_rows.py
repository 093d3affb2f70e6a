"""CSV files with a picture in each row: its label, and its pixels from left to right and down."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..examples import listed
from ..imageset import ImageSet
from .cells import GAPS, is_gap, numbers, readings
from .checks import check_size
from .kinds import fault, is_id
from .labels import Part, labelled
from .sheet import PICTURE_LABELS, Sheet
from .unflatten import check_count, fills_picture, unflatten
from .words import spellings

FEWEST_PIXELS = 64  # a file with fewer columns of numbers is taken for a table

Shape = tuple[int, ...] | None


def holds_pixels(sheet: Sheet, label: int | str | None) -> bool:
    """Do the columns of numbers make a square picture, with or without one for the label?"""
    at = None if label is None else sheet.position(label)
    labels = sheet.likely_labels(PICTURE_LABELS) if at is None else [at]
    count = len(set(pixel_columns(sheet)) - set(labels))
    counts = [count] if labels else [count, count - 1]
    return any(n >= FEWEST_PIXELS and fills_picture(n, None) for n in counts)


def read_pixel_rows(
    sheet: Sheet, twin: Path | None, label: int | str | None, shape: Shape, encoding: str | None
) -> ImageSet:
    """Read a file, and its test file unless that one has no labels, as in a competition."""
    train, test = read_part(sheet, label, shape), None
    if train is None:
        raise ValueError(f"{sheet.name} has pixels but no labels. Add a column named 'label'.")
    if twin:
        other = Sheet(twin, encoding, [label] if isinstance(label, str) else [])
        if len(other.names) >= len(sheet.names) or other.likely_labels(PICTURE_LABELS):
            test = read_part(other, label, shape)
        if test is None:
            sheet.notes.append(f"Left out {twin.name}, which has no labels.")
    spelled = spellings([*train.labels, *(test.labels if test else [])])
    data = labelled(respelled(train, spelled), test and respelled(test, spelled))
    return replace(data, notes=(*sheet.notes, *data.notes))


def read_part(sheet: Sheet, label: int | str | None, shape: Shape) -> Part | None:
    """None if the file has no labels."""
    path, pixels = Path(sheet.name), pixel_columns(sheet)
    at = label_column(sheet, pixels) if label is None else sheet.position(label)
    pixels = [i for i in pixels if i != at]
    if at is None and fills_picture(len(pixels), shape):
        return None
    check_count(path, len(pixels) - (at is None), shape)

    blocks, labels = [], []
    for block in sheet.blocks(as_text=[] if at is None else [at]):
        blocks.append(pixel_values(sheet, block[pixels]))
        labels.append(block[pixels[0] if at is None else at])
        check_size(path, (sum(each.nbytes for each in blocks),))
    values, cells = np.concatenate(blocks), pd.concat(labels)
    if at is None:
        values, found = without_label(sheet, values)
        cells = pd.Series(found, cells.index).astype(str)
    cells = cells.astype(object).fillna("").rename(sheet.names[at or 0])
    if is_gap(cells).all():
        return None
    check_labels(sheet, cells)
    return Part(
        path, unflatten(path, values, shape), cells.to_numpy(object), cells.index.to_numpy()
    )


def pixel_columns(sheet: Sheet) -> list[int]:
    """The columns named alike but for a number (pixel0, pixel1...), or else those of numbers."""
    patterns = [re.sub(r"\d+", "0", name.lower()) for name in sheet.header]
    usual, count = Counter(patterns or [""]).most_common(1)[0]
    if count < len(sheet.names) / 2 or not usual:
        ids = [i for i, name in enumerate(sheet.header) if is_id(name)]
        columns = enumerate(zip(*sheet.head, strict=True))
        return [i for i, cells in columns if i not in ids and holds_numbers(cells)]
    alike = [i for i, pattern in enumerate(patterns) if pattern == usual]
    if usual.count("0") != 1:
        return alike  # in a name like x3_y5 we can't tell which number is the row
    return sorted(alike, key=lambda i: int(re.sub(r"\D", "", sheet.header[i])))


def holds_numbers(cells: tuple[str, ...]) -> bool:
    """One odd cell is a slip, to be pointed out later."""
    words = {cell for cell in set(cells) if cell and not readings(cell)}
    odd = sum(cell in words for cell in cells)
    return odd <= 1 and odd < sum(map(bool, cells))


def label_column(sheet: Sheet, pixels: list[int]) -> int | None:
    """The column named as a label, or the only other one. None if the header doesn't tell."""
    taken = set(pixels)
    filled = [i for i in range(len(sheet.names)) if any(row[i] for row in sheet.head)]
    others = [i for i in filled if i not in taken and not (sheet.header and is_id(sheet.header[i]))]
    likely = sheet.likely_labels(PICTURE_LABELS) if sheet.has_header else []
    if len(candidates := likely or others) > 1:
        raise ValueError(
            f"{sheet.name}: name the column of classes, with label_column= (one of "
            f"{listed([sheet.names[i] if sheet.has_header else i for i in candidates])}). "
            "If the rows are not pictures, read the file with load_table."
        )
    return candidates[0] if candidates else None


def pixel_values(sheet: Sheet, block: pd.DataFrame) -> NDArray:
    """A block of cells as numbers, which take a byte each if they can."""
    found = block.copy(deep=False)
    for i in block.columns[[dtype.kind not in "iuf" for dtype in block.dtypes]]:
        found[i] = numbers(block[i].fillna("").astype(str).astype(object), sheet.decimal)
    values = found.to_numpy(np.float32)
    if not (finite := np.isfinite(values)).all():
        row, column = np.argwhere(~finite)[0]
        if block.iloc[row, column:].isna().all():
            raise ValueError(
                f"{sheet.name}, line {block.index[row]}: expected {len(sheet.names)} cells like "
                "the other rows, but it is incomplete or isn't a picture. Mend it, or delete it."
            )
        cell = block.iloc[[row], column].astype(object).fillna("").astype(str)
        cell = cell.rename(sheet.names[block.columns[column]])
        advice = "Mend the row, or delete it; if this is its class, pass label_column="
        raise fault(sheet, cell, "expected a pixel, but found", advice)
    small = values.clip(0, 255).astype(np.uint8)
    return np.ascontiguousarray(small if (small == values).all() else values)


def without_label(sheet: Sheet, values: NDArray) -> tuple[NDArray, NDArray]:
    """With no name to go by, the label is at the one end that holds a few whole numbers."""

    def plausible(column: NDArray) -> bool:
        seen = np.unique(column)
        whole = len(seen) > 1 and not (seen % 1).any()
        return bool(whole and (seen[-1] < 100 or seen[-1] <= len(seen) < 255))

    def corner(column: NDArray) -> bool:  # mostly blank, with a few levels of ink
        return len(np.unique(column)) > 3 and bool(np.mean(column == 0) > 0.8)

    first, last = (plausible(end) for end in (values[:, 0], values[:, -1]))
    if first and last:
        first, last = not corner(values[:, 0]), not corner(values[:, -1])
    if first == last:
        raise ValueError(
            f"{sheet.name}: can't tell from the numbers which column is the label. Add a header "
            "row that calls it 'label', or pass label_column= (0 is first, -1 last)."
        )
    return (values[:, 1:], values[:, 0]) if first else (values[:, :-1], values[:, -1])


def check_labels(sheet: Sheet, cells: pd.Series) -> None:
    """Signs such as - and ? can be classes. One word among numbers is a slip."""
    if (missing := is_gap(cells, GAPS - {"?", "na"})).any():
        where = f"{sheet.name}, line {missing.idxmax()}"
        raise ValueError(f"{where}: the label is missing. Add it, or delete the row.")
    value = {cell: min(readings(cell).values(), default=None) for cell in cells.unique()}
    words = cells[cells.isin([cell for cell, number in value.items() if number is None])]
    odd = [cell for cell, n in value.items() if (n and n % 1) or re.fullmatch(r"#\S+[!?]", cell)]
    slips = words if len(words) == 1 < len(cells) - 1 else cells[cells.isin(odd)]
    if len(slips):
        advice = "Mend it; if this is the wrong column, pass label_column="
        raise fault(sheet, slips, "expected whole numbers or class names, but found", advice)


def respelled(part: Part, spelled: dict[str, str]) -> Part:
    return part._replace(labels=np.array([spelled[label] for label in part.labels]))
