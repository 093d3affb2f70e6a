"""Unpack a zip or tar file into a scratch folder, and nowhere else."""

import lzma
import shutil
import tarfile
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from .checks import check_size, not_the_data

ARCHIVES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
MAX_FILES = 500_000
DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError)


class Scratch:
    """An unpacked archive. Its folder is deleted when nothing refers to it, or when Python ends."""

    def __init__(self, archive: Path, encoding: str | None) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="dnn-course-")).resolve()
        self.delete = weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)
        members = zip_members if archive.suffix.lower() == ".zip" else tar_members
        try:
            for name, contents in members(archive, encoding or "utf-8"):
                self.write(archive, name, contents)
        except DAMAGE as error:
            raise not_the_data(archive, "a whole archive") from error
        except (UnicodeError, LookupError):
            raise ValueError(
                f"the names in {archive} aren't {encoding or 'UTF-8'} text. Unpack it yourself, or "
                'name their encoding: encoding="gbk" for Chinese, encoding="cp850" for Western '
                "European."
            ) from None
        except RuntimeError:
            raise ValueError(
                f"{archive} has a password, or is packed in a way that Python can't read. "
                "Unpack it yourself, and name the folder."
            ) from None

    def write(self, archive: Path, name: str, contents: IO[bytes]) -> None:
        target = (self.path / name.replace("\\", "/")).resolve()  # Windows has written either
        if not target.is_relative_to(self.path):
            raise ValueError(f"{archive} holds {name!r}, which points outside it. Pack it again.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with contents, target.open("wb") as file:
            shutil.copyfileobj(contents, file)


def zip_members(path: Path, encoding: str) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(path, metadata_encoding=encoding) as archive:
        files = [each for each in archive.infolist() if not each.filename.endswith(("/", "\\"))]
        check_contents(path, len(files), sum(each.file_size for each in files))
        for member in files:
            yield member.filename, archive.open(member)


def tar_members(path: Path, encoding: str) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(path, encoding=encoding, errors="strict") as archive:
        size = 0
        for count, member in enumerate(archive, 1):
            size += member.size
            check_contents(path, count, size)
        for member in archive:
            if member.isfile() and (contents := archive.extractfile(member)):  # never a link
                yield member.name, contents


def check_contents(path: Path, count: int, size: int) -> None:
    check_size(f"{path}, unpacked,", (size,))
    if count > MAX_FILES:
        raise ValueError(f"{path} holds more than the limit of {MAX_FILES:,} files. Use fewer.")
