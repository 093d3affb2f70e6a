"""Which columns of a CSV file are the pixels, and which is the label?"""

import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from ..examples import listed
from .cells import readings
from .kinds import is_id
from .sheet import PICTURE_LABELS, Sheet
from .unflatten import FEWEST_PIXELS, fills_picture


def holds_pixels(sheet: Sheet, label: int | str | None) -> bool:
    """Do the columns of numbers make a square picture, with or without one for the label?"""
    if packed_columns(sheet):
        return True
    at = None if label is None else sheet.position(label)
    labels = sheet.likely_labels(PICTURE_LABELS) if at is None else [at]
    if any(n % 1 for i in labels for row in sheet.head for n in readings(row[i]).values()):
        return False  # the target is a quantity
    count = len(set(pixel_columns(sheet)) - set(labels))
    counts = [count] if labels else [count, count - 1]
    return any(n >= FEWEST_PIXELS and fills_picture(n, None) for n in counts)


def packed_columns(sheet: Sheet) -> list[int]:
    """Those with a whole picture in each cell, as "70 80 82 ..."."""
    return [i for i, cell in enumerate(sheet.head[0]) if re.fullmatch(r"\d+( \d+){63,}", cell)]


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
