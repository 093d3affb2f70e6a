"""The course's notebooks, and their solutions."""

import re
from copy import deepcopy
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ..data.locations import shipped
from ..exercises import solution


def chapters() -> dict[str, Path]:
    """The shipped notebooks, under the names "1" to "4" and "appendix"."""
    found: dict[str, Path] = {}
    # Shortest first, so that a student's 01_logistic_regression-Copy1 is not taken for chapter 1.
    for path in sorted(shipped("notebooks").glob("*.ipynb"), key=lambda path: len(path.name)):
        if match := re.match(r"(?:0(\d)|(appendix))_", path.name):
            found.setdefault(match[1] or match[2], path)
    return dict(sorted(found.items()))


def read(path: Path) -> NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} could not be read as a notebook.") from error


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def exercise_names(notebook: NotebookNode) -> dict[int, str]:
    """The position of each exercise cell, with the name that the check after it judges."""
    names, exercise = {}, None
    for position, cell in enumerate(notebook.cells):
        if has_tag(cell, "exercise"):
            exercise = position
        elif has_tag(cell, "check"):
            match = re.search(r"book\.check\((\w+)", cell.source)
            if exercise is None or not match:
                raise ValueError(
                    f"cell {position + 1} is tagged check, so it should hold book.check(name) "
                    "and come after a cell tagged exercise."
                )
            names[exercise], exercise = match[1], None
    return names


def solved(notebook: NotebookNode) -> NotebookNode:
    """A copy with the library's source in each exercise, and without the outputs, now stale."""
    notebook = deepcopy(notebook)
    names = exercise_names(notebook)
    for position, cell in enumerate(notebook.cells):
        if position in names:
            cell.source = solution(names[position]).rstrip()
        if names and cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook
