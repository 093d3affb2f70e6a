"""The one reader of rows and columns, for tables and for CSV files of pixels."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

import pandas as pd

from ..examples import listed
from .cells import NO_NUMBER, decimal_mark, readings
from .text import read_text, read_workbook
from .words import tidy

SEPARATORS = ["\t", ";", "|", ",", " "]  # the later ones are more often inside a cell
LABEL_NAMES = {"label", "labels", "class", "target", "y", "标签", "类别"}
PICTURE_LABELS = LABEL_NAMES | {"digit", "category", "character", "classid", "emotion"}
MAX_TABLE_BYTES = 512 * 1024**2
HEAD = 50  # rows, from which the layout is judged

Row = list[str]


class Sheet:
    """A table in a file or a DataFrame. Any of the `known` names marks its header.

    names:   a name for each column; "column 0", "column 1"... if there is no header
    head:    the first rows below the header, as text
    decimal: the decimal mark, or "" if the file doesn't show it
    """

    def __init__(
        self, source: Path | pd.DataFrame, encoding: str | None = None, *known: str | int | None
    ) -> None:
        self.notes: list[str] = []
        self.name, self.separator = str(source), ","
        is_frame = isinstance(source, pd.DataFrame)
        if isinstance(source, pd.DataFrame):
            filled = source.astype(object)  # so that a row of gaps is not skipped as a blank line
            filled = filled.where(filled.notna() & ~filled.isin([""]), "NaN")
            self.name, self.text = "the table", filled.to_csv(index=False).encode()
        elif source.suffix.lower() in (".xlsx", ".xlsm"):
            self.text, self.notes = read_workbook(source)
        else:
            self.text = read_text(source, encoding)
            self.separator = max(SEPARATORS, key=self.evenness)

        rows = self.first_rows(self.separator)
        wanted = {key(name) for name in known if isinstance(name, str)}
        if not is_frame:
            rows = without_titles(rows, wanted)
        cells = [row for _, row in rows]
        self.has_header = bool(rows) and (is_frame or is_header(cells, wanted))
        if len(rows) <= self.has_header:
            raise ValueError(f"{self.name} isn't the data: expected a table, but it has no rows.")
        self.skip, self.head = rows[0][0] + self.has_header, cells[self.has_header :]
        self.header = cells[0] if self.has_header else []
        width = len(self.header) or max(map(last_filled, self.head))
        self.head = [(row + [""] * width)[:width] for row in self.head]
        self.names = unique_names(self.header or [""] * width)
        self.decimal = "." if is_frame else decimal_mark(cell for row in self.head for cell in row)

    def first_rows(self, separator: str) -> list[tuple[int, Row]]:
        """The first rows that aren't blank, each with the number of rows above it."""
        lines = io.TextIOWrapper(io.BytesIO(self.text), encoding="utf-8", newline="")
        trimmed = (line.strip(" \r\n") for line in lines)
        reader = csv.reader(trimmed, delimiter=separator, skipinitialspace=True)
        rows = ((n, [cell.strip() for cell in row]) for n, row in enumerate(reader))
        try:
            return list(islice((each for each in rows if any(each[1])), HEAD))
        except csv.Error:  # a cell too long to be one
            return []

    def evenness(self, separator: str) -> float:
        """How many of the first rows this separator cuts into the usual number of cells."""
        widths = Counter(len(row) for _, row in self.first_rows(separator))
        width, count = max(widths.items(), key=lambda each: each[::-1], default=(1, 0))
        if width == 1:
            return 0.5 if separator == "," else 0
        return count / 2 if separator == " " else count

    def find(self, column: int | str) -> int | None:
        """A column's position, given its name in any case, or its position."""
        if isinstance(column, int) and -len(self.names) <= column < len(self.names):
            return column % len(self.names)
        if column in self.names:
            return self.names.index(str(column))
        return next((i for i, name in enumerate(self.names) if key(name) == key(str(column))), None)

    def position(self, column: int | str) -> int:
        if (found := self.find(column)) is not None:
            return found
        has = f"the columns {listed(self.names, 20)}" if self.has_header else "no header"
        raise ValueError(
            f"{self.name} has no column {column!r}: it has {has}. Give a name from the header, "
            f"or a position from 0 to {len(self.names) - 1}."
        )

    def likely_labels(self, names: set[str] = LABEL_NAMES) -> list[int]:
        """The columns named as labels are; or without a header, those that hold words."""
        if self.has_header:
            return [i for i, name in enumerate(self.names) if key(name) in names]
        columns = enumerate(zip(*self.head, strict=True))
        return [i for i, cells in columns if sum(map(is_word, set(cells))) > len(set(cells)) / 2]

    def blocks(self, as_text: Collection[int]) -> Iterator[pd.DataFrame]:
        """The rows, some at a time, with their line numbers as the index and NaN in empty cells.

        Columns go by position. pandas reads numbers in those that are not asked for as text.
        """
        width = len(self.names)
        spare = list(range(width, width + 8))  # to notice a row that is too long
        try:
            for block in pd.read_csv(
                io.BytesIO(self.text),
                sep=r"\s+" if self.separator == " " else self.separator,
                header=None,
                names=range(width + len(spare)),
                skiprows=self.skip,
                dtype=dict.fromkeys([*as_text, *spare], object),
                keep_default_na=False,
                na_values=[""],
                skip_blank_lines=False,
                skipinitialspace=True,
                chunksize=1 + 4_000_000 // width,
                low_memory=False,
            ):
                if not isinstance(block.index, pd.RangeIndex):
                    raise pd.errors.ParserError(f"line {self.skip + 1}")
                block.index += self.skip + 1
                if (long := block[spare].notna().any(axis=1)).any():
                    raise pd.errors.ParserError(f"line {long.idxmax()}")
                yield self.without_headers(block.iloc[:, :width].dropna(how="all"))
        except pd.errors.ParserError as error:
            line = re.search(r"line \d+", str(error))
            where = f"{self.name}, {line[0]}" if line else self.name
            raise ValueError(
                f"{where}: expected {width} cells in each row, but found more, or a quotation mark "
                f"that is never closed. Put a cell that holds {self.separator!r} in double quotes."
            ) from None

    def without_headers(self, block: pd.DataFrame) -> pd.DataFrame:
        """Files that were joined repeat their header."""
        if not (named := [i for i, name in enumerate(self.header) if name][:20]):
            return block
        return block[(block[named].astype(object) != [self.header[i] for i in named]).any(axis=1)]

    def cells(self) -> pd.DataFrame:
        """Every row, as text."""
        if len(self.text) > MAX_TABLE_BYTES:
            raise ValueError(
                f"{self.name} holds {len(self.text) / 1024**2:,.0f} MiB of text, and the limit for "
                f"a table is {MAX_TABLE_BYTES // 1024**2} MiB. Use fewer rows."
            )
        return pd.concat(self.blocks(range(len(self.names)))).fillna("").astype(object)


def key(name: str) -> str:
    """ "Body mass", "body_mass" and "# body-mass" name one column."""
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
