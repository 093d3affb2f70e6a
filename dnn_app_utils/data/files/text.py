"""The contents of a CSV file or a spreadsheet, as CSV in UTF-8."""

import codecs
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import webencodings

from .checks import check_size, not_the_data, unzipped

MAX_WORKBOOK_BYTES = 512 * 1024**2  # unzipped; about ten million cells
LONGEST_LINE = 64 * 1024**2


def read_lines(path: Path, encoding: str | None) -> Iterator[bytes]:
    """A file that starts with the mark of UTF-8 or UTF-16 needs no `encoding`."""
    try:
        codec = codecs.lookup(encoding or "utf-8")
    except LookupError:
        raise ValueError(f'there is no encoding {encoding!r}. Try encoding="gbk".') from None
    check_size(path, (path.stat().st_size,))
    usual, rest = webencodings.Encoding(codec.name, codec), b""
    try:
        with unzipped(path, "a whole table") as file:
            chunks = iter(lambda: file.read(1 << 20), b"")
            for piece in webencodings.iter_decode(chunks, usual, errors="strict")[0]:
                check_size(path, (file.tell(),))
                if "\0" in piece or len(rest) > LONGEST_LINE:
                    raise ValueError(
                        f"{path} isn't the data: expected a table, but it is damaged or isn't "
                        "text. Save it again as 'CSV UTF-8'."
                    )
                text = rest + piece.replace("\ufeff", "").encode()  # joined files repeat the mark
                *lines, rest = text.splitlines(keepends=True) or [b""]
                yield from lines
    except UnicodeError as error:
        raise ValueError(
            f"{path} isn't {encoding or 'UTF-8'} text. Save it as 'CSV UTF-8', or name its "
            'encoding: encoding="gbk" for Chinese, encoding="cp1252" for Western European.'
        ) from error
    yield rest


def read_workbook(path: Path) -> tuple[bytes, list[str]]:
    """The fullest sheet of an Excel file, and a note that names it if there was a choice."""
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        sheets = {}
        if size <= MAX_WORKBOOK_BYTES:
            with warnings.catch_warnings(action="ignore"):  # about styles, which we don't read
                sheets = pd.read_excel(
                    path, None, header=None, dtype=object, na_filter=False, engine="openpyxl"
                )
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, SyntaxError) as error:
        raise not_the_data(path, "an Excel workbook without a password") from error
    if not sheets:
        raise ValueError(
            f"{path} holds {size / 1024**2:,.0f} MiB, and the limit for a workbook is "
            f"{MAX_WORKBOOK_BYTES // 1024**2} MiB. Save its table as 'CSV UTF-8'."
        )
    filled = {name: int((sheet != "").to_numpy().sum()) for name, sheet in sheets.items()}
    name = max(filled, key=filled.__getitem__)
    notes = [f"Read its fullest sheet, {name!r}."] if sum(map(bool, filled.values())) > 1 else []
    return sheets[name].to_csv(header=False, index=False).encode(), notes
