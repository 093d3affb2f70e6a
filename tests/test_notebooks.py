"""nbval runs each chapter blank, on the drawn cats. These tests run them every other way."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image

import dnn_app_utils as dnn
from dnn_app_utils.cli.notebooks import solved
from dnn_app_utils.exercises.catalog import CHAPTERS

NOTEBOOKS = sorted(dnn.shipped("notebooks").glob("*.ipynb"))
# Chapter 4's full runs take minutes, and nbval does them. Here they are cut to one pass.
SHORT = """
import dataclasses, dnn_app_utils as dnn
for recipes in dnn.RECIPES.values():
    recipes["best"] = dataclasses.replace(recipes["best"], passes=1)
"""


def read(chapter):
    return nbformat.read(NOTEBOOKS[chapter - 1], as_version=4)


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


def execute(notebook, folder):
    """Run All, and return everything that it printed."""
    for cell in notebook.cells:
        cell.source = cell.source.replace("assert MY_DATA or", "_ =").replace("), 3000)", "), 30)")
    notebook.cells.insert(0, nbformat.v4.new_code_cell(SHORT))
    NotebookClient(notebook, timeout=600).execute(cwd=str(folder))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return "".join(output.get("text", "") for output in outputs)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_solved_on_the_photographs(chapter, photographs, tmp_path, monkeypatch):
    monkeypatch.setenv("DNN_APP_CATS", "photos")
    for earlier in range(1, chapter):
        nbformat.write(solved(read(earlier)), tmp_path / NOTEBOOKS[earlier - 1].name)
    printed, count = execute(solved(read(chapter)), tmp_path), len(CHAPTERS[chapter])
    assert f"{count} of {count} exercises passed" in printed
    assert "Yours: " in printed and "stands in" not in printed
    assert chapter == 4 or re.search(r"(\d+) of the \1 \w+ costs match", printed)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_on_a_students_own_data_and_without_the_photographs(chapter, tmp_path, monkeypatch):
    monkeypatch.setenv("DNN_APP_DATA", str(tmp_path))
    random = np.random.default_rng(0)
    for k, name in enumerate(["dark", "light", "very light"][: 3 if chapter == 4 else 2]):
        (folder := tmp_path / "mine" / name).mkdir(parents=True)
        for i in range(4 if chapter == 4 else 25):
            shape = (20, 24, 3) if chapter % 2 == 0 else (20, 24)
            pixels = random.integers(120, size=shape) + 60 * k
            Image.fromarray(pixels.astype(np.uint8)).save(folder / f"{i}.png")
    notebook = read(chapter)
    [cell] = tagged(notebook, "own-data")
    cell.source = cell.source.replace("MY_DATA = None", 'MY_DATA = "mine"')
    printed = execute(notebook, tmp_path)
    assert ("3 classes" if chapter == 4 else "This section is skipped") in printed


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_chapter_has_its_exercises_and_its_saved_figures(chapter):
    notebook = read(chapter)
    names = [cell.source[4:].split("(")[0] for cell in tagged(notebook, "exercise")]
    assert sorted(names) == sorted(exercise.name for exercise in CHAPTERS[chapter])
    assert [cell.source for cell in tagged(notebook, "check")] == [
        f"book.check({n})" for n in names
    ]
    saved = nbformat.writes(notebook)
    for wanted in ["Using the drawn cats", "<figure: mislabeled pictures>", "<lab: cost curves"]:
        assert wanted in saved


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_saved_notebook_is_clean(path):
    notebook = nbformat.read(path, as_version=4)
    saved = nbformat.writes(notebook)
    assert "widgets" not in notebook.metadata
    assert "Using the cat photographs" not in saved and '"stderr"' not in saved
    for text, link in re.findall(r"\[([^\]]*)\]\(([\w./]+\.(?:png|ipynb))\)", saved):
        assert text and (path.parent / link).exists()


@pytest.mark.parametrize(
    "file, right, wrong",
    [
        ("dense/propagation.py", "dW = dZ @ X.T / X.shape[1]", "dW = dZ @ X.T"),
        ("classroom/labs/lab.py", 'control.observe(self.on_change, "value")', "pass"),
        ("classroom/labs/rates.py", "start, rate, recipe.iter", "start, 0.005, recipe.iter"),
    ],
    ids=["a gradient", "a slider's wiring", "a slider's callback"],
)
def test_nbval_notices_a_fault_in(file, right, wrong, tmp_path):
    package = shutil.copytree(Path(dnn.__file__).parent, tmp_path / "dnn_app_utils")
    source = (package / file).read_text(encoding="utf-8")
    assert right in source
    (package / file).write_text(source.replace(right, wrong), encoding="utf-8")
    for name in ("datasets", "images"):
        shutil.copytree(dnn.shipped(name), tmp_path / name)
    shutil.copy(NOTEBOOKS[0], tmp_path)
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-x",
        "--nbval",
        "--nbval-current-env",
        NOTEBOOKS[0].name,
    ]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert re.search(r"1 failed, \d+ passed", done.stdout)
    assert ("iteration {i}: cost" if "dense" in file else "rate_lab.set") in done.stdout
