"""A class's folder, as nbgrader lays it out: what was set, handed in and marked."""

import csv
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from ..exercises.judging import Result
from ..exercises.saved import Saved

MARKS = "dnn_marks"  # in a marked notebook's metadata
NOTHING = "nothing was handed in"


def checked_name(cell: Any) -> str:
    """The exercise that a graded cell checks, or "" for any other cell."""
    match = re.fullmatch(r"book\.check\((\w+)(, strict=True)?\)", "".join(cell["source"]).strip())
    return match[1] if match and cell["metadata"].get("nbgrader", {}).get("grade") else ""


def notebooks_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.ipynb") if not path.name.startswith("."))


def exercises_in(course: Path, assignment: str) -> list[str]:
    notebooks = notebooks_in(course / "source" / assignment)
    cells = [cell for path in notebooks for cell in json.loads(path.read_bytes())["cells"]]
    return list(filter(None, map(checked_name, cells)))


def students_of(course: Path) -> list[str]:
    return sorted(path.name for path in (course / "submitted").glob("[!.]*") if path.is_dir())


@dataclass(frozen=True)
class HandIn:
    """One student's work on one assignment. It is every notebook in its folder, by any name."""

    course: Path
    student: str
    assignment: str

    def folder(self, stage: str = "submitted") -> Path:
        return self.course / stage / self.student / self.assignment

    def digest(self) -> str:
        files = notebooks_in(self.folder())
        return sha256(b"".join(path.read_bytes() for path in files)).hexdigest()

    def notebooks(self) -> list[Path]:
        """Its notebooks of this assignment, the newest first. If it has none, this says why."""
        if not self.folder().is_dir():
            raise ValueError(NOTHING)
        names = exercises_in(self.course, self.assignment)
        paths = sorted(notebooks_in(self.folder()), key=lambda path: -path.stat().st_mtime)
        if not paths:
            raise ValueError("its folder holds no .ipynb file")
        # One that can't be read may be the corrected one, so it stops the marking.
        relevant = [path for path in paths if Saved.read(path).names(names) or not names]
        if not relevant:
            raise ValueError(f"{paths[0].name} holds none of this assignment's exercises")
        return relevant

    def results(self) -> list[Result]:
        """The verdicts from marking what is in the folder now. If there are none, this says why."""
        marked = [json.loads(path.read_bytes()) for path in notebooks_in(self.folder("autograded"))]
        marks = [notebook["metadata"].get(MARKS, {}) for notebook in marked]
        if marks and all(mark.get("digest") == self.digest() for mark in marks):
            return [Result(**result) for mark in marks for result in mark["results"]]
        self.notebooks()
        state = "has changed since it was marked" if marks else "has not been marked"
        raise ValueError(f"it {state}: run nbgrader autograde {self.assignment}")


def write_csv(path: Path, rows: Iterable[Sequence[Any]], encoding: str) -> None:
    """A spreadsheet would run text that starts like a formula, so that gets a leading quote."""

    def as_text(value: Any) -> Any:
        is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{value}" if is_formula else value

    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file).writerows(map(as_text, row) for row in rows)
