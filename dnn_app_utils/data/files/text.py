"""The contents of a CSV file or a spreadsheet, as CSV in UTF-8."""

import codecs
import gzip
import io
import warnings
import zipfile
import zlib
from pathlib import Path

import pandas as pd
import webencodings

from .checks import check_size, not_the_data

MAX_WORKBOOK_BYTES = 512 * 1024**2  # unzipped; about ten million cells


def read_text(path: Path, encoding: str | None) -> bytes:
    """A file that starts with the mark of UTF-8 or UTF-16 needs no `encoding`."""
    try:
        codec = codecs.lookup(encoding or "utf-8")
    except LookupError:
        raise ValueError(f'there is no encoding {encoding!r}. Try encoding="gbk".') from None
    check_size(path, (path.stat().st_size,))
    with path.open("rb") as raw:
        zipped = raw.read(2) == b"\x1f\x8b"  # browsers unzip a download but may keep its name
    text = io.BytesIO()
    try:
        with gzip.open(path) if zipped else path.open("rb") as file:
            chunks = iter(lambda: file.read(1 << 20), b"")
            usual = webencodings.Encoding(codec.name, codec)
            for piece in webencodings.iter_decode(chunks, usual, errors="strict")[0]:
                text.write(piece.encode())
                check_size(path, (text.tell(),))
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise not_the_data(path, "a whole table") from error
    except UnicodeError as error:
        raise ValueError(
            f"{path} isn't {encoding or 'UTF-8'} text. Save it as 'CSV UTF-8', or name its "
            'encoding: encoding="gbk" for Chinese, encoding="cp1252" for Western European.'
        ) from error
    content = text.getvalue()
    if content[:100].lstrip().lower().startswith((b"<!d", b"<html", b"<?xml", b"version https:")):
        raise not_the_data(path, "a table")
    if b"\0" in content:
        raise ValueError(
            f"{path} isn't the data: expected a table, but it is damaged or isn't text. Save it "
            "again as 'CSV UTF-8'; if it is UTF-16, pass encoding=\"utf-16-le\"."
        )
    return content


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
