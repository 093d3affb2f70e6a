"""Real nbgrader, from the instructor's command to the marks and the report."""

import csv
import os
import subprocess
import sys
import sysconfig
from copy import deepcopy

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from dnn_app_utils.cli import marker
from dnn_app_utils.cli.grading import assignment
from dnn_app_utils.cli.main import main
from dnn_app_utils.cli.notebooks import blank, chapters, exercise_names, has_tag, read, solved
from dnn_app_utils.exercises.examiner import Examiner
from dnn_app_utils.exercises.saved import Saved

WEEK = {  # a lecturer's own notebook: each cell, with its tags
    "import numpy as np\nimport dnn_app_utils as dnn\nimport losses": [],
    "book = dnn.Workbook('week')\nbook.add(losses.mse, [(np.ones(2), 0), (np.ones(3), 3)])": [],
    "def mse(P, Y):\n    raise NotImplementedError": ["exercise"],
    "book.check(mse)": ["check"],
    "raise SystemExit('marking must not run this')": [],
}
FORMULA, TAG = "=1+2", "a&amp;b 狗"  # students whose names must stay text


def nbgrader(course, *arguments):
    scripts = sysconfig.get_path("scripts")  # nbgrader runs alembic from the PATH
    path = {"PATH": scripts + os.pathsep + os.environ["PATH"], "JUPYTER_PREFER_ENV_PATH": "1"}
    command = [sys.executable, "-m", "nbgrader", *arguments]
    options = {"capture_output": True, "encoding": "utf-8", "errors": "replace"}
    return subprocess.run(command, cwd=course, env=os.environ | path, **options)


def submit(course, student, notebook, name=None, to="chapter1"):
    path = course / "submitted" / student / to / (name or chapters()["1"].name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(notebook if isinstance(notebook, str) else nbformat.writes(notebook), "utf-8")


def answered(released, **answers):
    notebook = solved(released)
    for position, name in exercise_names(notebook).items():
        notebook.cells[position].source = answers.get(name, notebook.cells[position].source)
    return notebook


def untidy(released):
    """Right answers, with a constant in a lesson's cell, a duplicate, exit() and lost checks."""
    notebook = answered(
        released, descent_step="def descent_step(W, dW, r): return W - ONE * r * dW"
    )
    cells = notebook.cells
    next(c for c in cells if has_tag(c, "skip-execution")).source += "\nONE = 1\nexit()"
    first, second, *_ = exercise_names(notebook)
    cells[second + 1].source = "pass"
    cells[first + 1] = deepcopy(cells[first])
    cells[first + 1].id = "a-duplicate"
    return notebook


def rows(path, encoding="utf-8"):
    with path.open(encoding=encoding, newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    pytest.importorskip("nbgrader", reason="grading needs the grade extra")
    home = tmp_path_factory.mktemp("lecturer")
    course = home / "my 课程"
    week = new_notebook(cells=[new_code_cell(k, metadata={"tags": v}) for k, v in WEEK.items()])
    nbformat.write(week, home / "week.ipynb")
    (home / "losses.py").write_text("def mse(P, Y): return ((P - Y) ** 2).mean()")
    assert main(["assignments", str(course)]) == 0
    assert main(["assignments", str(course), str(home / "week.ipynb")]) == 0
    assert nbgrader(course, "generate_assignment", "*").returncode == 0

    released = read(course / "release/chapter1" / chapters()["1"].name)
    wrong = {
        "flatten": "def flatten(images):\n    return images.reshape(-1, len(images)) / 255",
        "compute_cost": "def compute_cost(AL, Y:\n    return 0",
        "sigmoid": "def sigmoid(Z):\n    return dnn.sigmoid(Z)",
        "descent_step": "def descent_step(W, dW, rate):\n    import os\n    os._exit(1)",
    }
    submit(course, "untidy", untidy(released), "01_logistic_regression (1).ipynb")
    submit(course, FORMULA, answered(released, **wrong))
    submit(course, TAG, released)
    submit(course, "torn", "{")
    submit(course, "lost", blank(read(chapters()["2"])))
    submit(course, "pdf", "%PDF", "chapter1.pdf")
    week = read(course / "release/week/week.ipynb")
    for student, body in ("untidy", "np.mean(np.square(P - Y))"), (TAG, "42"):
        week.cells[3].source = f"def mse(P, Y):\n    return {body}"
        submit(course, student, week, "week.ipynb", to="week")
    log = nbgrader(course, "autograde", "*").stderr
    assert "torn's chapter1 is not marked" in log and "lost's chapter1 is not marked" in log
    return course


def grades(course, assignment="chapter1"):
    assert nbgrader(course, "export").returncode == 0
    return {
        r["student_id"]: r for r in rows(course / "grades.csv") if r["assignment"] == assignment
    }


def test_students_get_the_blanks_and_no_notes(course):
    for number in "12345":
        released = read(course / f"release/chapter{number}" / chapters()[number].name)
        stubs = [c.source for c in blank(read(chapters()[number])).cells if has_tag(c, "exercise")]
        assert [c.source for c in released.cells if has_tag(c, "exercise")] == stubs
        assert '"notes"' not in nbformat.writes(released)
        assert "bring_forward" not in "".join(c.source for c in released.cells if "outputs" in c)
    assert list((course / "release/chapter1/images").glob("*.png"))


@pytest.mark.parametrize("key", [*"12345", "autodiff"])
def test_the_instructors_version_passes_every_check(key):
    notebook = assignment(blank(read(chapters()[key])))
    for name in exercise_names(notebook).values():
        result, _ = Examiner().best_saved(name, Saved(notebook.cells))
        assert result and not result.borrowed, str(result)


def test_the_report_counts_mistakes_and_keeps_names_as_text(course, tmp_path):
    assert main(["report", str(course), "--out", str(tmp_path)]) == 0
    named, room = ((tmp_path / f"report{k}.html").read_text("utf-8") for k in ("", "-anonymous"))
    for page in named, room:
        assert "mixes pixels" in page and "33%" in page and "the result is wrong" in page
    for name in "a&amp;amp;b 狗", FORMULA, "torn", "pdf":
        assert name in named and name not in room
    table = {(r["student"], r["exercise"]): r for r in rows(tmp_path / "report.csv", "utf-8-sig")}
    assert table[f"'{FORMULA}", "sigmoid"]["calls_library"] == "yes"
    assert table[f"'{FORMULA}", "compute_cost"]["diagnosis"] == "It stopped with SyntaxError."
    assert "crashed" in table[f"'{FORMULA}", "descent_step"]["diagnosis"]
    assert [table[who, "sigmoid"]["needs_help"] for who in (TAG, "untidy")] == ["yes", "no"]
    assert [table[who, "mse"]["result"] for who in (TAG, "untidy")] == ["not right yet", "passed"]


def test_marks_are_those_earned_and_a_corrected_notebook_gets_its_new_one(course):
    released = read(course / "release/chapter1" / chapters()["1"].name)
    full = float(len(exercise_names(released)))
    submit(course, TAG, solved(released), "corrected.ipynb")
    marks = grades(course)
    assert [float(marks[who]["score"]) for who in ("untidy", f"'{FORMULA}")] == [full, full - 3]
    why = {"torn": "could not be read", "lost": "none of", "pdf": "no .ipynb", TAG: "has changed"}
    for student, words in why.items():
        assert marks[student]["score"] == "" and words in marks[student]["note"]
    assert nbgrader(course, "autograde", "chapter1", f"--student={TAG}").returncode == 0
    assert float(grades(course)[TAG]["score"]) == full


def test_a_report_needs_a_class(tmp_path, capsys):
    assert main(["report", str(tmp_path)]) == 1
    assert "not a class's folder" in capsys.readouterr().err


def test_an_exercise_that_nothing_sets_is_not_a_zero(tmp_path):
    with pytest.raises(ValueError, match=r"sets mse with book\.add"):
        marker.mark(["mse"], [], [], tmp_path)
