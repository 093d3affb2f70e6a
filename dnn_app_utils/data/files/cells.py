"""Numbers and dates as people write them: 1.234,5 and $1,234.50, 12% and 31/01/2024."""

import re
import unicodedata
import warnings
from collections.abc import Iterable

import numpy as np
import pandas as pd

GAPS = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "?"}
NO_NUMBER = GAPS | {"none", "missing", "unknown", "-", "--", "–", "—", ".", "..", "\\n"}
NUMBER = r"[-+]?(?=D?\d)(?:\d*|[1-9]\d{0,2}(?:T\d{2,3})*T\d{3})(?:D\d*)?(?:[eE][-+]?\d+)?"
NUMBERS = {  # by the decimal mark; the other mark parts the thousands
    ".": re.compile(NUMBER.replace("D", r"\.").replace("T", ",")),
    ",": re.compile(NUMBER.replace("D", ",").replace("T", r"\.")),
}
DAY_AND_MONTH = r"^(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)\b"
MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
DATE = rf"(?i)\d{{4}}([-/.])\d\d?\1\d|\d{{4}}-[01]\d$|\d\d?([-/.])\d\d?\2\d\d|.*\b{MONTH}.*\d\d"


def bare(cell: str) -> str:
    """A number without its currency, its spaces or an accountant's brackets."""
    cell = unicodedata.normalize("NFKC", cell).replace("−", "-").strip()
    cell = re.sub(r"[$€£¥₹₩₽元'’\u200b]|(?<=\d) (?=\d{3}\b)", "", cell).strip()
    return re.sub(r"^\((.*)\)$|^- +(.*)", r"-\1\2", cell)


def readings(cell: str) -> dict[str, float]:
    """The cell's value by each decimal mark that can read it. 1,234 has two, and "cat" none."""
    text = bare(cell)
    scale, text = (100, text[:-1].strip()) if text.endswith("%") else (1, text)
    return {
        mark: float(text.replace(other, "").replace(mark, ".")) / scale
        for mark, other in (".,", ",.")
        if NUMBERS[mark].fullmatch(text)
    }


def decimal_mark(cells: Iterable[str]) -> str:
    """The mark that these cells show to be the decimal one, or "" if none shows it."""
    shown = [list(readings(cell)) for cell in set(cells)]
    points, commas = shown.count(["."]), shown.count([","])
    return "," if commas > points else "." if points else ""


def is_gap(cells: pd.Series, gaps: set[str] = GAPS) -> pd.Series:
    return cells.isin([cell for cell in cells.unique() if cell.strip().lower() in gaps])


def numbers(cells: pd.Series, decimal: str) -> pd.Series:
    """Text -> floats, with NaN for each cell that is no number."""
    decimal = decimal_mark(cells.iloc[:: max(1, len(cells) // 200)]) or decimal or "."
    plain = cells.str.translate({ord(","): ".", ord("."): "?"}) if decimal == "," else cells
    values = pd.to_numeric(plain, errors="coerce").astype(float)  # quick, and enough for most
    hard = cells[values.isna()]
    found = {cell: readings(cell) for cell in hard.unique()}
    chosen = {cell: by.get(decimal, min(by.values(), default=np.nan)) for cell, by in found.items()}
    values[hard.index] = hard.map(chosen).astype(float)
    return values.where(np.isfinite(values))


def unit_of(cells: pd.Series) -> str:
    """The unit, such as kg, if most of the cells end in the same one and none in another."""
    units = cells.head(1000).str.extract(r"^[-\d., ]*\d ?([^\W\d_]\D{0,7}|°[CF]?)$")[0]
    return units.mode()[0] if units.nunique() == 1 and units.count() > len(units) / 2 else ""


def day_comes_first(cells: pd.Series) -> bool | None:
    """Whether 03/04/2024 is in April, by the other dates. None if they leave it open."""
    found = cells.drop_duplicates().str.strip().str.extract(DAY_AND_MONTH).dropna()
    first, second = found[0].astype(int), found[2].astype(int)
    if (second > 12).any() or (first > 12).any():
        return bool((first > 12).sum() > (second > 12).sum())
    return True if (found[1] == ".").any() else None


def unclear_dates(cells: pd.Series) -> pd.Series:
    """The dates that change with the order of day and month."""
    found = cells.str.strip().str.extract(DAY_AND_MONTH).dropna()
    return cells[found.index[found[0].astype(int) != found[2].astype(int)]]


def dates(cells: pd.Series, day_first: bool | None) -> pd.Series:
    """Text -> dates, with NaT for each cell that is no date."""

    def year_first(date: re.Match) -> str:  # which pandas reads quickly, and in one way only
        first, _, second, year = date.groups()
        year = year if len(year) == 4 else ("20" if year < "69" else "19") + year
        return f"{year}-{second}-{first}" if day_first else f"{year}-{first}-{second}"

    text = cells.str.strip().str.replace("[年月]", "-", regex=True).str.replace("日", "")
    text = text.str.replace(DAY_AND_MONTH, year_first, regex=True)
    with warnings.catch_warnings(action="ignore"):
        likely = text.where(text.str.match(DATE))
        return pd.to_datetime(likely, format="mixed", errors="coerce", utc=True).dt.tz_localize(
            None
        )
