"""The course's notebooks: as they were shipped, and with their solutions."""

import json
import re
from copy import deepcopy
from pathlib import Path
from zlib import crc32

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from ..data.locations import shipped
from ..exercises import solution

FILES = {
    "1": "01_logistic_regression",
    "2": "02_shallow_network",
    "3": "03_deep_network",
    "4": "04_convolutional_network",
    "5": "05_training_well",
    "6": "06_your_own_project",
    "appendix": "appendix_paddlepaddle",
    "autodiff": "appendix_autodiff",
}
SHIPPED = "dnn_shipped"  # in a notebook's metadata: what `stamp` wrote, and `blank` restores


def chapters() -> dict[str, Path]:
    """The shipped notebooks, and not any that a student has saved beside them."""
    return {key: shipped("notebooks") / f"{name}.ipynb" for key, name in FILES.items()}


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


def fingerprint(cell: NotebookNode) -> int:
    return crc32(json.dumps(cell.outputs, sort_keys=True).encode())


def stamp(notebook: NotebookNode) -> None:
    """Note the notebook's cells in its metadata, since a student may work in this very file."""
    notebook.metadata[SHIPPED] = {
        "order": " ".join(cell.id for cell in notebook.cells),
        "code": {
            cell.id: json.dumps([cell.source, cell.metadata, fingerprint(cell)], sort_keys=True)
            for cell in notebook.cells
            if cell.cell_type == "code"
        },
    }


def blank(notebook: NotebookNode) -> NotebookNode:
    """A copy as it was stamped, but for changes to its prose. Outputs made since then are gone."""
    notebook = deepcopy(notebook)
    stamped = notebook.metadata.pop(SHIPPED, None)
    if not stamped:
        return notebook
    notebook.metadata.pop("widgets", None)
    now, notebook.cells = {cell.get("id"): cell for cell in notebook.cells}, []
    for key in stamped["order"].split():
        cell = now.get(key)
        if key in stamped["code"]:
            source, metadata, outputs = json.loads(stamped["code"][key])
            if not (cell and cell.cell_type == "code" and fingerprint(cell) == outputs):
                cell = new_code_cell(id=key)
            cell.source, cell.metadata = source, metadata
            notebook.cells.append(cell)
        elif cell and cell.cell_type != "code":
            notebook.cells.append(cell)
    return notebook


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


def without_notes(notebook: NotebookNode) -> NotebookNode:
    """A copy without the presenter's notes."""
    notebook = deepcopy(notebook)
    notebook.cells = [
        cell
        for cell in notebook.cells
        if cell.metadata.get("slideshow", {}).get("slide_type") != "notes"
    ]
    return notebook
