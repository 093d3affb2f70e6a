"""What nbval, which runs each notebook blank and on the drawn cats, cannot see.

test_rerunning.py runs the chapters with their solutions, again, and with interruptions.
"""

import ast
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from symtable import symtable

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image, ImageDraw

import dnn_app_utils as dnn
from dnn_app_utils.cli.notebooks import chapters, exercise_names, has_tag, read, solved
from dnn_app_utils.exercises.catalog import CHAPTERS

PATHS = chapters()
each_notebook = pytest.mark.parametrize("key", PATHS)


def prose(notebook):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def execute(notebook, folder):
    """Run All, and return everything that it printed."""
    NotebookClient(notebook, timeout=600).execute(cwd=str(folder))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    return "".join(output.get("text", "") for output in outputs)


@each_notebook
def test_a_saved_notebook_is_clean(key):
    notebook = read(PATHS[key])
    saved = nbformat.writes(notebook)
    assert "widgets" not in notebook.metadata
    assert "Using the cat photographs" not in saved and '"stderr"' not in saved
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")
    for text, link in re.findall(r"\[([^\]]*)\]\(([\w./]+\.(?:png|ipynb|md))\)", prose(notebook)):
        assert text and (PATHS[key].parent / link).exists()


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_chapter_has_its_exercises_and_its_ending(chapter):
    notebook = read(PATHS[str(chapter)])
    names = exercise_names(notebook)
    assert sorted(names.values()) == sorted(exercise.name for exercise in CHAPTERS[chapter])
    assert all("raise NotImplementedError" in notebook.cells[place].source for place in names)
    for heading in ["Summary", "Questions", "Open problems", "Read on"]:
        assert re.search(f"^#+ {heading}$", prose(notebook), re.MULTILINE)


def names_of(source):
    """The global names that a cell binds, and those that it reads without binding them first."""
    bound, needed = set(), set()

    def inner_reads(table):
        own = {s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()}
        return own.union(*map(inner_reads, table.get_children()))

    for statement in ast.parse(source).body:
        table = symtable(ast.unparse(statement), "cell", "exec")
        binds = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
        is_block = hasattr(statement, "body")  # a loop sets its variables before it reads them
        needed |= inner_reads(table) - bound - (binds if is_block else set())
        bound |= binds
    return bound, needed


@each_notebook
def test_a_name_that_cells_share_is_bound_by_one_cell(key):
    """So a cell that is run again, at any time, reads what it read the first time."""
    cells = [names_of(cell.source) for cell in read(PATHS[key]).cells if cell.cell_type == "code"]
    binders = Counter(name for bound, _ in cells for name in bound)
    assert not {name for _, needed in cells for name in needed if binders[name] > 1}


def test_the_glossary_has_the_fields_usual_words():
    glossary = (Path(__file__).parents[1] / "docs/glossary.md").read_text(encoding="utf-8").lower()
    course = "".join(prose(read(path)) for path in PATHS.values()).lower()
    words = """loss, epoch, logit, one-hot, hyperparameter, stochastic gradient descent,
        generalisation, likelihood, early stopping, xavier initialisation, he initialisation,
        receptive field, data loader"""
    for word in map(str.strip, words.split(",")):
        assert f"| {word}" in glossary and word in course


def test_the_autodiff_appendix_solved_and_without_pytorch(tmp_path):
    notebook = solved(read(PATHS["autodiff"]))
    notebook.cells.insert(0, nbformat.v4.new_code_cell("import sys; sys.modules['torch'] = None"))
    printed, count = execute(notebook, tmp_path), len(CHAPTERS["autodiff"])
    assert f"{count} of {count} exercises passed" in printed
    assert "w: 20.0, x: 30.0, b: 10.0" in printed and printed.count("decimals: True") == 8
    assert "PyTorch is not installed" in printed


@pytest.mark.parametrize(
    "key, mode, paper, ink",
    [("1", "L", "black", "#333"), ("2", "L", "white", "black"), ("3", "RGB", "white", "navy")],
)
def test_a_chapter_learns_a_students_own_pictures(key, mode, paper, ink, tmp_path, monkeypatch):
    monkeypatch.setenv("DNN_APP_DATA", str(tmp_path))  # no photographs
    random = np.random.default_rng(0)
    for name in ["ellipse", "rectangle"]:
        (folder := tmp_path / "mine" / name).mkdir(parents=True)
        for i in range(15):
            picture = Image.new(mode, (24, 20), paper)
            corners = random.integers(4, size=4) + [2, 2, 17, 14]
            getattr(ImageDraw.Draw(picture), name)(list(corners), outline=ink, width=2)
            picture.save(folder / f"{i}.png")
    notebook = read(PATHS[key])
    [cell] = [cell for cell in notebook.cells if has_tag(cell, "own-data")]
    cell.source = cell.source.replace("MY_DATA = None", 'MY_DATA = "mine"')
    printed = execute(notebook, tmp_path)
    assert re.search(r"(train|training pictures:\nAccuracy): 100.00%", printed)
    assert "skipped" in printed and "False" not in printed


@pytest.mark.parametrize(
    "file, right, wrong, cell",
    [
        ("ops/updates.py", "W - learning_rate * dW", "W - dW", "errors = w * line_X"),
        ("classroom/labs/lab.py", 'control.observe(self.on_change, "value")', "pass", "_lab.set"),
    ],
    ids=["the maths", "a slider's wiring"],
)
def test_nbval_notices_a_fault_in(file, right, wrong, cell, tmp_path):
    package = shutil.copytree(Path(dnn.__file__).parent, tmp_path / "dnn_app_utils")
    source = (package / file).read_text(encoding="utf-8")
    assert right in source
    (package / file).write_text(source.replace(right, wrong), encoding="utf-8")
    shutil.copy(PATHS["1"], tmp_path)
    options = ["-x", "--nbval", "--nbval-current-env"]
    command = [sys.executable, "-m", "pytest", *options, PATHS["1"].name]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert re.search(r"1 failed, \d+ passed", done.stdout) and cell in done.stdout
