"""Where does a table begin, and does its first row name the columns?"""

import re

from .cells import NO_NUMBER, readings
from .words import tidy

Row = list[str]


def key(name: str) -> str:
    """One key for "Body mass", "body_mass" and "# body-mass"."""
    return re.sub(r"[\s_.#-]", "", tidy(name)).casefold() or name


def is_word(cell: str) -> bool:
    return cell.lower() not in NO_NUMBER and not readings(cell)


def last_filled(row: Row) -> int:
    return max(i + 1 for i, cell in enumerate(row) if cell)


def without_titles(rows: list[tuple[int, Row]], known: set[str]) -> list[tuple[int, Row]]:
    """Skip a few words above the table. A short row of numbers is damage, and is not skipped."""
    filled = [[cell for cell in row if cell] for _, row in rows]
    usual = sorted(map(len, filled))[len(filled) // 2] if rows else 0
    full = [i for i, cells in enumerate(filled) if len(cells) > usual / 2]
    for i in full[:5]:
        if known & set(map(key, filled[i])) and is_header([row for _, row in rows[i:]], set()):
            return rows[i:]
    for i, cells in enumerate(filled):
        if i in full or len(cells) > 1 and sum(map(is_word, cells)) < len(cells) / 2:
            return rows[i:]
    return rows


def is_header(rows: list[Row], known: set[str]) -> bool:
    """A known name, or mostly words that no row below repeats, or numbers or years in order."""
    first = [(i, cell) for i, cell in enumerate(rows[0]) if cell]
    if any(key(cell) in known for _, cell in first):
        return True
    if {"column0", "column1"} <= known:  # the training file had no header either
        return False
    below = [row for row in rows[1:] if row != rows[0]]
    fresh = [is_word(cell) and all(row[i : i + 1] != [cell] for row in below) for i, cell in first]
    counted = [int(cell) for _, cell in first if cell.isdecimal()]
    start = counted[0] if len(counted) > 2 else -1
    in_order = counted == list(range(start, start + len(counted)))
    numbered = in_order and (start == 0 or 1800 < start < 2200 or len(counted) > 8)
    return numbered or sum(fresh) > len(first) / 2


def unique_names(header: Row) -> list[str]:
    names: dict[str, None] = {}
    for i, cell in enumerate(header):
        name = " ".join(cell.split()) or f"column {i}"
        names[f"{name} (column {i})" if name in names else name] = None
    return list(names)
