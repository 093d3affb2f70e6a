"""CSV files with a picture in each row: its label, and its pixels from left to right and down."""

import re
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..imageset import ImageSet
from .cells import GAPS, is_gap, numbers, readings
from .checks import check_size
from .kinds import fault
from .labels import Part, labelled
from .pixel_columns import label_column, packed_columns, pixel_columns, without_label
from .sheet import PICTURE_LABELS, Sheet
from .unflatten import FEWEST_PIXELS, Shape, check_count, fills_picture, unflatten
from .words import spellings


def read_pixel_rows(
    sheet: Sheet, twin: Path | None, label: int | str | None, shape: Shape, encoding: str | None
) -> ImageSet:
    """Read a file, and its test file unless that one has no labels, as in a competition."""
    train, test = read_part(sheet, label, shape), None
    if train is None:
        raise ValueError(f"{sheet.name} has pixels but no labels. Add a column named 'label'.")
    if twin:
        other = Sheet(twin, encoding, label)
        if len(other.names) >= len(sheet.names) or other.likely_labels(PICTURE_LABELS):
            test = read_part(other, label, shape)
        if test is None:
            sheet.notes.append(f"Left out {twin.name}, which has no labels.")
    spelled = spellings([*train.labels, *(test.labels if test else [])])
    data = labelled(respelled(train, spelled), test and respelled(test, spelled))
    return replace(data, notes=(*sheet.notes, *data.notes))


def read_part(sheet: Sheet, label: int | str | None, shape: Shape) -> Part | None:
    """None if the file has no labels."""
    path, packed = Path(sheet.name), packed_columns(sheet)
    pixels = packed[:1] or pixel_columns(sheet)
    at = label_column(sheet, pixels) if label is None else sheet.position(label)
    pixels = [i for i in pixels if i != at]
    count = len(sheet.head[0][packed[0]].split()) if packed else len(pixels)
    alike = len({re.sub(r"\d+", "", sheet.names[i]) for i in pixels}) == 1
    if shape is None and count < (16 if alike else FEWEST_PIXELS):
        raise ValueError(
            f"{path} has only {count} columns of numbers, so it looks like a table, and not like "
            "pictures. Read it with load_table; or if they are pixels, pass shape=(height, width)."
        )
    if at is None and fills_picture(count, shape):
        return None
    check_count(path, count - (at is None), shape)

    blocks, labels, size = [], [], 0
    for first, lines in sheet.blocks():
        try:
            values, cells = plain_rows(sheet, first, lines, pixels, at)
        except ValueError:
            block = sheet.parse(first, lines, as_text=[] if at is None else [at])
            cells = block[pixels[0] if at is None else at]
            if packed:
                values = unpacked(sheet, block[packed[0]], count)
            else:
                values = pixel_values(sheet, block[pixels])
        small = values.clip(0, 255).astype(np.uint8)  # a byte each, if they can be
        blocks.append(np.ascontiguousarray(small if (small == values).all() else values))
        labels.append(cells)
        check_size(path, (size := size + blocks[-1].nbytes,))
    values, cells = joined(blocks), pd.concat(labels)
    if at is None:
        values, found = without_label(sheet, values)
        cells = pd.Series(found, cells.index).astype(str)
    cells = cells.astype(object).fillna("").rename(sheet.names[at or 0])
    if is_gap(cells).all():
        return None
    check_label_cells(sheet, cells)
    return Part(
        path, unflatten(path, values, shape), cells.to_numpy(object), cells.index.to_numpy()
    )


def joined(blocks: list[NDArray]) -> NDArray:
    """np.concatenate, but each block is let go once it is copied, to halve the memory."""
    end = sum(map(len, blocks))
    whole = np.empty((end, blocks[0].shape[1]), np.result_type(*{each.dtype for each in blocks}))
    while blocks:
        block = blocks.pop()
        whole[end - len(block) : end] = block
        end -= len(block)
    return whole


def plain_rows(
    sheet: Sheet, first: int, lines: list[bytes], pixels: list[int], at: int | None
) -> tuple[NDArray, pd.Series]:
    """Pixels and labels, three times as quickly as pandas. Anything untidy is a ValueError."""
    labels: list[str] = []

    def keep_label(cell: str) -> int:
        labels.append(cell.strip(' "'))
        return 0

    others: dict = dict.fromkeys(set(range(len(sheet.names))) - set(pixels), len)
    others |= {} if at is None else {at: keep_label}
    with warnings.catch_warnings(action="ignore"):  # that all the lines are blank
        values = np.loadtxt(
            lines, np.float32, None, sheet.separator, others, encoding="utf-8", quotechar='"'
        )
    if values.shape != (len(lines), len(sheet.names)) or not np.isfinite(values).all():
        raise ValueError
    return values.take(pixels, axis=1), pd.Series(labels or "", range(first, first + len(lines)))


def unpacked(sheet: Sheet, cells: pd.Series, count: int) -> NDArray:
    values = np.empty((len(cells), count), np.float32)
    for i, cell in enumerate(cells):
        try:
            values[i] = np.array(str(cell).split(), np.float32).reshape(count)
        except ValueError:
            where = f"{sheet.name}, line {cells.index[i]}"
            raise ValueError(
                f"{where}: expected {count} pixels. Correct or delete the row."
            ) from None
    return values


def pixel_values(sheet: Sheet, block: pd.DataFrame) -> NDArray:
    """A block of cells as numbers."""
    found = block.copy(deep=False)
    for i in block.columns[[dtype.kind not in "iuf" for dtype in block.dtypes]]:
        found[i] = numbers(block[i].fillna("").astype(str).astype(object), sheet.decimal)
    values = found.to_numpy(np.float32)
    if not (finite := np.isfinite(values)).all():
        row, column = np.argwhere(~finite)[0]
        if block.iloc[row, column:].isna().all():
            raise ValueError(
                f"{sheet.name}, line {block.index[row]}: expected {len(sheet.names)} cells like "
                "the other rows, but it is incomplete or isn't a picture. Correct it, or delete it."
            )
        cell = block.iloc[[row], column].astype(object).fillna("").astype(str)
        cell = cell.rename(sheet.names[block.columns[column]])
        advice = "Correct the row, or delete it; if this is its class, pass label_column="
        raise fault(sheet, cell, "expected a pixel, but found", advice)
    return values


def check_label_cells(sheet: Sheet, cells: pd.Series) -> None:
    """Signs such as - and ? can be classes. One word among numbers is a slip."""
    if (missing := is_gap(cells, GAPS - {"?", "na"})).any():
        where = f"{sheet.name}, line {missing.idxmax()}"
        raise ValueError(f"{where}: the label is missing. Add it, or delete the row.")
    value = {cell: min(readings(cell).values(), default=None) for cell in cells.unique()}
    words = cells[cells.isin([cell for cell, number in value.items() if number is None])]
    odd = [cell for cell, n in value.items() if (n and n % 1) or re.fullmatch(r"#\S+[!?]", cell)]
    slips = words if len(words) == 1 < len(cells) - 1 else cells[cells.isin(odd)]
    if len(slips):
        advice = "Correct it; if this is the wrong column, pass label_column="
        raise fault(sheet, slips, "expected whole numbers or class names, but found", advice)


def respelled(part: Part, spelled: dict[str, str]) -> Part:
    return part._replace(labels=np.array([spelled[label] for label in part.labels]))
