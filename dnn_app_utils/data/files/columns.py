"""Work out from the first lines of a CSV file where its labels and its pixels are."""

import csv
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

LABEL_NAMES = {"label", "labels", "class", "target", "y", "digit", "category", "character"}
ROW_NAMES = {"", "unnamed: 0", "id", "index", "row", "imageid", "image_id"}
WHICH = "Add a header row that calls it 'label', or pass label_column= (0 is first, -1 last)."


class Layout(NamedTuple):
    separator: str
    skip: int  # lines of title and header
    header: str | None
    width: int
    label: int | None  # None if nothing names it, and only the numbers can tell
    pixels: list[int]  # in the picture's order; includes the label while that is unknown


def find_separator(lines: list[str]) -> str:
    """The commonest candidate. Commas and spaces count for less: they also occur inside cells."""
    weights = {"\t": 1.0, ";": 1.0, "|": 1.0, ",": 0.5, " ": 0.01}
    text = "".join(lines)
    return max(weights, key=lambda separator: weights[separator] * text.count(separator))


def cells(line: str, separator: str) -> list[str]:
    row = next(csv.reader([line], delimiter=separator, skipinitialspace=separator != " "))
    return [cell.strip() for cell in row]


def number(cell: str) -> float | None:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return None


def find_layout(path: Path, lines: list[str], separator: str, label: int | str | None) -> Layout:
    rows = [cells(line, separator) for line in lines]
    widest = max(map(len, rows))
    skip = 0
    while skip < len(rows) and is_title(rows[skip], widest):
        skip += 1
    header = lines[skip] if skip < len(rows) and is_header(rows[skip]) else None
    if widest < 4 or skip + bool(header) == len(rows):
        raise ValueError(
            f"{path} isn't the data: expected rows that each hold a label and all the pixels of "
            f"a picture, but it starts {lines[0][:60]!r}."
        )
    first = rows[skip + bool(header)]
    width = len(rows[skip]) if header else Counter(map(len, rows[skip:])).most_common(1)[0][0]

    if header:
        names = [name.lstrip("# ").lower() for name in rows[skip]]
        pixels = pixel_columns(names)
        alike = set(pixels)
        others = [i for i in range(width) if i not in alike and names[i] not in ROW_NAMES]
        candidates = [i for i, name in enumerate(names) if name in LABEL_NAMES] or others
    else:
        names = []
        pixels = [i for i in range(width) if any(row[i : i + 1] != [""] for row in rows[skip:])]
        candidates = [i for i in pixels if i < len(first) and first[i] and number(first[i]) is None]

    if label is not None:
        candidates = [named_column(path, label, names, width)]
    if len(candidates) > 1:
        shown = ", ".join(repr((names or first)[i]) for i in candidates[:5])
        raise ValueError(f"{path}: expected one label column, but it could be {shown}. {WHICH}")
    column = candidates[0] if candidates else None
    pixels = [i for i in pixels if i != column]
    return Layout(separator, skip + bool(header), header, width, column, pixels)


def is_title(row: list[str], widest: int) -> bool:
    """A few words above the table. A short row of numbers is damage, and must not be skipped."""
    filled = [cell for cell in row if cell]
    numbers = sum(number(cell) is not None for cell in filled)
    return len(filled) < widest / 2 and (numbers <= len(filled) / 2 or len(filled) == 1)


def is_header(row: list[str]) -> bool:
    """Mostly words, or columns numbered 0, 1, 2, ... as pandas writes them."""
    numbers = [value for value in map(number, row) if value is not None]
    if len(numbers) < sum(map(bool, row)) / 2:
        return True
    return len(numbers) > 8 and any(numbers == list(range(n, n + len(numbers))) for n in (0, 1))


def pixel_columns(names: list[str]) -> list[int]:
    """The columns named alike but for a number, such as pixel0, pixel1, ..., in that order."""
    patterns = [re.sub(r"\d+", "0", name) for name in names]
    usual, count = Counter(patterns).most_common(1)[0]
    if count < len(names) / 2:
        return [i for i, name in enumerate(names) if name not in ROW_NAMES]
    alike = [i for i, pattern in enumerate(patterns) if pattern == usual]
    if len(re.findall(r"\d+", usual)) != 1:
        return alike  # in a name like x3_y5 we can't tell which number is the row
    return sorted(alike, key=lambda i: int(re.sub(r"\D", "", names[i])))


def named_column(path: Path, label: int | str, names: list[str], width: int) -> int:
    if isinstance(label, str):
        if label.strip().lower() in names:
            return names.index(label.strip().lower())
    elif -width <= label < width:
        return label % width
    header = f"a header that starts {names[:3]}" if names else "no header"
    raise ValueError(
        f"{path} has no column {label!r}: it has {width} columns and {header}. "
        "Give label_column a name from the header, or a position from 0."
    )
