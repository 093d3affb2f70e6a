"""However an answer is written, what passed is what trains, what is brought forward and marked."""

import json

import numpy as np
import pytest
from student_answers import run_cell, write

import dnn_app_utils as dnn
from dnn_app_utils.exercises import trials, workbook
from dnn_app_utils.exercises.saved import RECORD

Z = np.array([[-2.0, 0.5]])
CHECK = "book.check(relu)"
UNTIDY = {  # each is the cells of a notebook, and gives relu
    "a constant": ["FLOOR = 0", "def relu(Z): return np.maximum(Z, FLOOR), Z"],
    "an import": ["from numpy import maximum", "def relu(Z): return maximum(Z, 0), Z"],
    "a star import": ["from numpy import *", "def relu(Z): return maximum(Z, 0), Z"],
    "a module": ["import math as m", "def relu(Z): return Z.clip(0, m.inf), Z"],
    "a later helper": ["def relu(Z): return up(Z), Z", "def up(Z): return Z.clip(0)"],
    "the workbook": ["def relu(Z): return book.descent_step(Z, Z * (Z < 0), 1), Z"],
    "an alias of it": [
        "step = book.descent_step",
        "def relu(Z): return step(Z, Z * (Z < 0), 1), Z",
    ],
    "a print above": ["print(book.credit(dnn.relu))\ndef relu(Z): return Z.clip(0), Z"],
    "a blank before": [
        "def relu(Z): raise NotImplementedError",
        "def relu(Z): return Z.clip(0), Z",
    ],
    "an array": ["a = np.ones(1)\na[0] = 0\nb = a * 2", "def relu(Z): return np.maximum(Z, b), Z"],
    "inside an if": ["if True:\n    def relu(Z): return Z.clip(0), Z"],
    "a default": ["LOW = 0", "def relu(Z, low=LOW): return Z.clip(low), Z"],
    "an annotation": ["Array = np.ndarray", "def relu(Z: Array) -> tuple: return Z.clip(0), Z"],
    "lambdas": [
        "F = {'a': lambda z: -z, 'b': lambda z: z.clip(0)}\nsame = lambda z: z",
        "def relu(Z): return F['b'](Z), same(Z)",
    ],
    "a decorator": [
        "from functools import wraps\ndef paired(f):\n    @wraps(f)\n"
        "    def g(Z): return f(Z), Z\n    return g",
        "@paired\ndef relu(Z): return Z.clip(0)",
    ],
    "vectorize": [
        "def one(z): return max(z, 0.0)\nmany = np.vectorize(one)",
        "@np.vectorize\ndef same(z): return z",
        "def relu(Z): return many(Z), same(Z)",
    ],
    "a partial": [
        "from functools import partial",
        "def top(a, b): return np.maximum(a, b)\nup = partial(top, 0)",
        "def relu(Z): return up(Z), Z",
    ],
    "an object": [
        "from dataclasses import dataclass\n@dataclass\nclass Bend:\n    low: float = 1\n"
        "    @property\n    def floor(self): return self.low",
        "def apply(self, Z): return Z.clip(self.floor)\nBend.apply = apply\nbend = Bend(0)",
        "def relu(Z): return bend.apply(Z), Z",
    ],
    "a generator": [
        "rng = np.random.default_rng(0)",
        "def relu(Z): return Z.clip(0) + 0 * rng.random(), Z",
    ],
    "a helper with a later exercise's name": [
        "def softmax(Z): return Z.clip(0)",
        "def relu(Z): return softmax(Z), Z",
    ],
}


@pytest.fixture
def records(monkeypatch):
    """Checks behave as in a kernel. Gives the outputs that they leave."""
    outputs = []
    monkeypatch.setattr(workbook, "in_notebook", lambda: True)
    monkeypatch.setattr(workbook, "OPEN_BOOKS", {})
    monkeypatch.setattr("IPython.display.display", lambda _, raw, **more: outputs.append(more))
    return outputs


def run(cells, book):
    notebook = {"book": book}
    for cell in cells:
        run_cell(cell, "book", notebook)
    return notebook


def save(path, cells, outputs=()):
    cells = [{"cell_type": "code", "source": cell, "outputs": []} for cell in cells]
    cells[-1]["outputs"] = list(outputs)
    path.write_text(json.dumps({"cells": cells}))
    return path


def brought(*paths):
    book = dnn.Workbook()
    book.bring_forward(*paths)
    return book


@pytest.mark.parametrize("cells", UNTIDY.values(), ids=UNTIDY)
def test_an_untidy_answer_passes_stays_and_travels(cells, records, tmp_path):
    notebook = run(cells, book := dnn.Workbook(2))
    book.check(notebook["relu"], strict=True)
    notebook.update(dict.fromkeys(notebook))  # every helper and constant is now redefined
    recorded = brought(save(tmp_path / "recorded.ipynb", ["pass"], records))
    cleared = brought(save(tmp_path / "cleared.ipynb", [*cells, CHECK]))
    for workbook_ in book, recorded, cleared:
        assert workbook_.answers()["relu"](Z)[0].tolist() == [[0, 0.5]]


def test_changing_an_array_or_a_dictionary_in_place_leaves_the_answer_alone():
    notebook = {"low": np.zeros(1), "options": {"gain": 1}}
    book = dnn.Workbook()
    assert book.check(write("relu", "return np.maximum(Z, low) * options['gain'], Z", notebook))
    notebook["low"] += 5
    notebook["options"]["gain"] = 5
    assert book.relu(Z)[0].tolist() == [[0, 0.5]]


def test_an_answer_can_still_write_to_a_log_in_the_notebook(records):
    calls, book = [], dnn.Workbook()
    assert book.check(write("relu", "calls.append(1)\nreturn Z.clip(0), Z", {"calls": calls}))
    book.relu(Z)
    assert calls == [1]


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("big = np.zeros(10**6)\ndef low(): return big[0]", "big, which is too large"),
        ("import threading\nlock = threading.Lock()\ndef low(): return lock.locked()", "uses lock"),
        ("def make(n): return lambda: n\nlow = make(0)", "low, which has no source"),
        ("import student_answers\ndef low(): return 0 * id(student_answers)", "student_answers.py"),
    ],
)
def test_what_cannot_travel_is_said_at_once_but_is_fine_in_a_script(cell, words, request):
    relu = run([cell, "def relu(Z): return Z.clip(low()), Z"], None)["relu"]
    assert dnn.Workbook().check(relu)
    records, book = request.getfixturevalue("records"), dnn.Workbook()
    assert words in str(book.check(relu)) and not book.answers() and not records


def test_a_function_without_source_is_frozen_too():
    notebook = {"np": np}
    exec("LOW = 0\ndef up(Z): return Z.clip(LOW)\ndef relu(Z): return up(Z), Z", notebook)
    (book := dnn.Workbook()).check(notebook["relu"], strict=True)
    notebook.update(LOW=9, up=None)
    assert book.relu(Z)[0].tolist() == [[0, 0.5]]


def test_making_the_workbook_again_keeps_its_passes(records):
    first = dnn.Workbook(2)
    first.check(write("relu", "return Z.clip(0), Z"))
    again = dnn.Workbook(2)
    again.check(write("sigmoid", "return (1 + np.tanh(Z / 2)) / 2, Z"))
    assert first.answers() == again.answers() and len(first.answers()) == 2
    assert not dnn.Workbook(3).answers() and not dnn.Workbook().answers()
    assert [output["metadata"][RECORD]["name"] for output in records] == ["relu", "sigmoid"]


def test_cells_are_read_as_they_stood_at_the_check(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = [
        "%matplotlib inline\nLOW = 1\nnp.sum?",
        "exit()",
        "LOW = 0",
        "Z = open('ran', 'w')",
        "LOW += dnn.train('deep')",
        "def relu(Z): return Z.clip(LOW), Z",
        CHECK,
        "LOW = 5",
        "def relu(Z): return Z, Z",
        "def sigmoid(Z): return Z * Z, Z\n",
        "def flatten(images:",
    ]
    assert list(brought(save(tmp_path / "a.ipynb", cells)).answers()) == ["relu"]
    assert not (tmp_path / "ran").exists()  # relu's Z is its own
    assert capsys.readouterr().out.splitlines() == [
        "Brought forward: relu.",
        "Left behind: flatten. It stopped with SyntaxError.",
        "Left behind: sigmoid. A is wrong (right here: cache).",
    ]


def test_a_renamed_copy_is_found(tmp_path, capsys):
    first = "book = dnn.Workbook(chapter=2)"
    save(tmp_path / "mine (1).ipynb", [first, *UNTIDY["a constant"]])
    save(tmp_path / "other.ipynb", ["dnn.Workbook(1)", "def sigmoid(Z): return dnn.sigmoid(Z)"])
    assert list(brought(tmp_path / "02_shallow.ipynb").answers()) == ["relu"]
    assert capsys.readouterr().out == "Brought forward: relu (from mine (1).ipynb).\n"


@pytest.mark.parametrize(
    "body",
    ["while True: pass", "while Z.size:\n    try: print(Z)\n    except Exception: pass"],
)
def test_an_endless_loop_gets_a_message(body, monkeypatch):
    monkeypatch.setattr(trials, "PATIENCE", 0.05)
    text = str(dnn.check(write("relu", body)))
    assert "never finishes" in text and "of relu" in text


def test_exit_ends_only_the_answer():
    assert "calls exit()" in str(dnn.check(write("relu", "exit()")))
