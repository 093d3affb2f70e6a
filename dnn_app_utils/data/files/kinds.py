"""Does a column hold numbers, dates or words? And then, its values."""

import pandas as pd

from .cells import (
    NO_NUMBER,
    dates,
    day_comes_first,
    decimal_mark,
    is_gap,
    numbers,
    readings,
    unclear_dates,
)
from .sheet import Sheet
from .words import spellings, words_in

FEW = 10  # this many different values may be the names of groups, even if they are numbers
ROW_NAMES = {"", "#", "index", "idx", "row", "rowid", "no", "unnamed0", "序号", "编号", "学号"}


def is_id(name: str) -> bool:
    words = words_in(name) or [name]
    return "id" in (words[0], words[-1]) or "".join(words) in ROW_NAMES


def kind_of(cells: pd.Series) -> str:
    """Gives "number", "date" or "word". A few bad cells don't change it: `values` names them."""
    filled = cells[~is_gap(cells, NO_NUMBER)]
    sample = filled.iloc[:: max(1, len(filled) // 1000)]
    found = numbers(sample, "")
    if len(sample) and found.notna().mean() >= 0.8 or found.isna().sum() == 1 < found.count():
        groups = found.nunique() <= FEW and not (found.dropna() % 1).any()
        return "word" if groups and found.isna().sum() > 1 else "number"  # such as 0, 1, 2, 3+
    is_date = dates(sample, day_comes_first(sample)).notna()
    return "date" if len(sample) and is_date.mean() >= 0.8 else "word"


def values(sheet: Sheet, cells: pd.Series, kind: str, day_first: bool | None = None) -> pd.Series:
    """A named column of text, as its kind, with NaN or NaT in its gaps."""
    if kind == "word":
        return cells.map(spellings(cells)).astype(object).where(~is_gap(cells))
    if kind == "number":
        found = numbers(cells, sheet.decimal or unshown_decimal(sheet, cells))
    else:
        shown = day_comes_first(cells)
        day_first = day_first if shown is None else shown
        if day_first is None and len(unclear := unclear_dates(cells)):
            raise fault(sheet, unclear, "can't tell the day from the month in", "Write 2024-12-31")
        found = dates(cells, day_first)
    unread = cells[found.isna()]
    if len(odd := unread[~is_gap(unread, NO_NUMBER)]):
        raise fault(sheet, odd, f"expected a {kind}, but found", "Correct the cell, or empty it")
    return found


def unshown_decimal(sheet: Sheet, cells: pd.Series) -> str:
    """The decimal mark where the first rows showed none, as when all are like 950 or 1,234."""
    if sheet.separator == ",":
        return "."
    different = cells.drop_duplicates().head(5000)
    if shown := decimal_mark(different):
        return shown
    ways = different.map(lambda cell: len(set(readings(cell).values())))
    if (ways == 2).any() and (ways == 1).any():
        problem = "can't tell thousands from decimals in"
        raise fault(sheet, different[ways == 2], problem, "Write 1234, or 1.2340")
    return "," if sheet.separator == ";" and different.str.contains(",").any() else "."


def fault(sheet: Sheet, cells: pd.Series, problem: str, advice: str) -> ValueError:
    more = f" (and in {len(cells) - 1:,} more rows)" if len(cells) > 1 else ""
    return ValueError(
        f"{sheet.name}, line {cells.index[0]}, column {cells.name!r}: {problem} "
        f"{cells.iloc[0][:60]!r}{more}. {advice}."
    )
