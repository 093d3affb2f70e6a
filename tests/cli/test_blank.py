"""Whatever is typed into the shipped notebooks, their copies are blank."""

from copy import deepcopy

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output

from dnn_app_utils.cli import notebooks
from dnn_app_utils.cli.folders import copy_course
from dnn_app_utils.cli.grading import write_assignments
from dnn_app_utils.cli.notebooks import blank, chapters, exercise_names, read, stamp


@pytest.mark.parametrize("path", chapters().values(), ids=chapters())
def test_a_shipped_notebook_matches_its_stamp(path):
    notebook = read(path)
    assert blank(notebook).cells == notebook.cells, "run tools/refresh_notebooks.py on it"


def test_init_and_assignments_hand_out_nothing_that_was_typed(tmp_path, monkeypatch):
    path = chapters()["1"]
    stamp(notebook := read(path))
    shipped = deepcopy(notebook.cells)
    first, second, third, *_ = exercise_names(notebook)
    cells = notebook.cells
    cells[first].source = "def flatten(images): return SECRET"
    cells[first + 1].outputs = [new_output("stream", text="SECRET")]
    cells[second + 1].source = "SECRET = 1"
    cells[third].update(id="a-duplicate", source="SECRET")
    cells.insert(first + 1, new_code_cell("SECRET"))
    (tmp_path / "clone").mkdir()
    nbformat.write(notebook, tmp_path / "clone" / path.name)
    monkeypatch.setattr(notebooks, "FILES", {"1": path.stem})
    monkeypatch.setattr(notebooks, "shipped", lambda _: tmp_path / "clone")

    restored = blank(read(tmp_path / "clone" / path.name)).cells
    assert [(c.id, c.source, c.metadata) for c in restored] == [
        (c.id, c.source, c.metadata) for c in shipped
    ]
    assert restored[-6:] == shipped[-6:]  # with their outputs
    for k, write in enumerate([copy_course, lambda to: copy_course(to, True), write_assignments]):
        write(tmp_path / str(k))
        [copy] = (tmp_path / str(k)).rglob("*.ipynb")
        assert "SECRET" not in copy.read_text(encoding="utf-8")
