"""What every reader checks: that a file is there, is what it claims, and is not too large."""

import gzip
import hashlib
import math
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

MAX_SET_BYTES = 2 * 1024**3  # MNIST takes 0.05 GiB, and CIFAR-10 0.17
MAX_CLASSES = 10_000


def existing(path: str | os.PathLike[str]) -> Path:
    found = Path(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100 (links keep their names)
    if not found.exists():
        raise FileNotFoundError(f"there is no file or folder at {found}. Check the name.")
    return found


def check_size(source: Path | str, shape: tuple[int, ...], itemsize: int = 1) -> None:
    """Refuse an array that is past the limit, before any memory is set aside for it."""
    size = math.prod(shape) * itemsize
    if size > MAX_SET_BYTES:
        raise ValueError(
            f"{source} would take {size / 1024**3:,.1f} GiB, and the limit for a set is "
            f"{MAX_SET_BYTES / 1024**3:g} GiB. Use fewer or smaller examples; "
            "if it should be small, the file is damaged."
        )


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def unzipped(path: Path, expected: str) -> Iterator[BufferedIOBase]:
    """Open a file, gzipped or not. Browsers unzip a download, but may keep its name."""
    with path.open("rb") as raw:
        try:
            yield gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise not_the_data(path, expected) from error


def not_the_data(path: Path, expected: str) -> ValueError:
    """The error for a file that can't be read, with the usual reasons told apart."""
    with path.open("rb") as file:
        start = file.read(100).lstrip().lower()
    if start.startswith(b"version https://git-lfs"):
        found = "it is a Git LFS pointer. Run `git lfs pull`, or download the real file."
    elif start.startswith((b"<!doctype", b"<html", b"<?xml")):
        found = "it is a web page. Download it again from the 'raw' or 'download' link."
    else:
        found = "it is incomplete, damaged or of another kind. Download or save it again."
    return ValueError(f"{path} isn't the data: expected {expected}, but {found}")
