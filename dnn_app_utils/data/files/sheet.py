"""The one reader of rows and columns, for tables and for CSV files of pixels."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from ..examples import listed
from .cells import decimal_mark
from .checks import not_the_data
from .headers import Row, is_header, is_word, key, last_filled, unique_names, without_titles
from .text import read_lines, read_workbook

SEPARATORS = ["\t", ";", "|", ",", " "]  # the later ones are more often inside a cell
LABEL_NAMES = {"label", "labels", "class", "target", "y", "标签", "类别"}
PICTURE_LABELS = LABEL_NAMES | {"digit", "category", "character", "classid", "emotion"}
NOT_TABLES = (b"<!d", b"<html", b"<?xml", b"version https:")
MAX_TABLE_BYTES = 512 * 1024**2
HEAD = 50  # rows, from which the layout is judged


class Sheet:
    """A table in a file or a DataFrame. Any of the `known` names marks its header.

    lines:   gives the whole table as CSV in UTF-8, a line at a time
    names:   a name for each column; "column 0", "column 1"... if there is no header
    top, skip: the number of lines above the header, and above the first row
    head:    the first rows below the header, as text
    decimal: the decimal mark, or "" if the file doesn't show it
    """

    def __init__(
        self, source: Path | pd.DataFrame, encoding: str | None = None, *known: str | int | None
    ) -> None:
        self.notes: list[str] = []
        self.name, self.separator = str(source), ","
        self.lines: Callable[[], Iterator[bytes]]
        is_frame = isinstance(source, pd.DataFrame)
        if isinstance(source, pd.DataFrame):
            filled = source.astype(object)  # so that a row of gaps is not skipped as a blank line
            filled = filled.where(filled.notna() & ~filled.isin([""]), "NaN")
            self.name, text = "the table", filled.to_csv(index=False).encode()
            self.lines = partial(io.BytesIO, text)
        elif source.suffix.lower() in (".xlsx", ".xlsm"):
            text, self.notes = read_workbook(source)
            self.lines = partial(io.BytesIO, text)
        else:
            self.lines = partial(read_lines, source, encoding)
            if b"".join(islice(self.lines(), HEAD)).lstrip().lower().startswith(NOT_TABLES):
                raise not_the_data(source, "a table")
            self.separator = max(SEPARATORS, key=self.evenness)

        rows = self.first_rows(self.separator)
        wanted = {key(name) for name in known if isinstance(name, str)}
        if not is_frame:
            rows = without_titles(rows, wanted)
        cells = [row for _, row in rows]
        self.has_header = bool(rows) and (is_frame or is_header(cells, wanted))
        if len(rows) <= self.has_header:
            raise ValueError(f"{self.name} isn't the data: expected a table, but it has no rows.")
        self.top, self.skip = rows[0][0], rows[self.has_header][0]
        self.head = cells[self.has_header :]
        self.header = cells[0] if self.has_header else []
        width = len(self.header) or max(map(last_filled, self.head))
        self.head = [(row + [""] * width)[:width] for row in self.head]
        self.names = unique_names(self.header or [""] * width)
        self.decimal = "." if is_frame else decimal_mark(cell for row in self.head for cell in row)

    def first_rows(self, separator: str) -> list[tuple[int, Row]]:
        """The first rows that aren't blank, each with the number of lines above it."""
        trimmed = (line.decode().strip(" \r\n") for line in self.lines())
        reader = csv.reader(trimmed, delimiter=separator, skipinitialspace=True)
        rows, above = [], 0
        with suppress(csv.Error):  # a cell too long to be one
            for row in reader:
                if any(cells := [cell.strip() for cell in row]):
                    rows.append((above, cells))
                if len(rows) == HEAD:
                    break
                above = reader.line_num
        return rows

    def evenness(self, separator: str) -> float:
        """How many of the first rows this separator cuts into the usual number of cells."""
        widths = Counter(len(row) for _, row in self.first_rows(separator))
        width, count = max(widths.items(), key=lambda each: each[::-1], default=(1, 0))
        if width == 1:
            return 0.5 if separator == "," else 0
        return count / 2 if separator == " " else count

    def find(self, column: int | str) -> int | None:
        """A column's position, given its name in any case, or its position."""
        if isinstance(column, int | np.integer) and -len(self.names) <= column < len(self.names):
            return int(column) % len(self.names)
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
            keys = [key(name) for name in self.names]
            if ("x", "y") in pairwise(keys[:-1]):  # coordinates, with more to follow
                names = names - {"y"}
            return [i for i, each in enumerate(keys) if each in names]
        columns = enumerate(zip(*self.head, strict=True))
        return [i for i, cells in columns if sum(map(is_word, set(cells))) > len(set(cells)) / 2]

    def blocks(self) -> Iterator[tuple[int, list[bytes]]]:
        """The lines below the header, some at a time, with the number of the first of them."""
        lines, first = self.lines(), self.skip + 1
        header = b"".join(islice(lines, self.top, self.skip)).strip()
        while block := list(islice(lines, 1 + 200_000 // len(self.names))):
            # Files that were joined repeat their header.
            yield first, [b"\n" if line.strip() == header else line for line in block]
            first += len(block)

    def parse(self, first: int, lines: list[bytes], as_text: Collection[int]) -> pd.DataFrame:
        """Rows, with their line numbers as the index and NaN in empty cells.

        Columns go by position. pandas reads numbers in those that are not asked for as text.
        """
        width = len(self.names)
        spare = list(range(width, width + 8))  # to notice a row that is too long
        try:
            block = pd.read_csv(
                io.BytesIO(b"".join(lines)),
                sep=r"\s+" if self.separator == " " else self.separator,
                header=None,
                names=range(width + len(spare)),
                dtype=dict.fromkeys([*as_text, *spare], object),
                keep_default_na=False,
                na_values=[""],
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
            )
        except pd.errors.ParserError as error:
            line = re.search(r"line (\d+)", str(error))
            raise self.too_long(first + int(line[1]) - 1 if line else None) from None
        if not isinstance(block.index, pd.RangeIndex):
            raise self.too_long(first)
        block.index += first
        if (long := block[spare].notna().any(axis=1)).any():
            raise self.too_long(long.idxmax())
        return block.iloc[:, :width].dropna(how="all")

    def too_long(self, line: int | None) -> ValueError:
        where = f"{self.name}, line {line}" if line else self.name
        return ValueError(
            f"{where}: expected {len(self.names)} cells in each row, but found more, or a "
            f"quotation mark that is never closed. Put quotes around cells with {self.separator!r}."
        )

    def cells(self) -> pd.DataFrame:
        """Every row, as text."""
        pieces: list[bytes] = []
        for _, lines in self.blocks():
            pieces.append(b"".join(lines))
            if sum(map(len, pieces)) > MAX_TABLE_BYTES:
                raise ValueError(
                    f"{self.name} is past the limit for a table, which is "
                    f"{MAX_TABLE_BYTES // 1024**2} MiB of text. Use fewer rows."
                )
        return self.parse(self.skip + 1, pieces, range(len(self.names))).fillna("").astype(object)
