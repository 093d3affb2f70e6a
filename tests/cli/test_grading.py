"""Real nbgrader, from the instructor's command to the marks."""

import os
import subprocess
import sys
import sysconfig

import nbformat
import pytest

from dnn_app_utils.cli.grading import assignment
from dnn_app_utils.cli.main import main
from dnn_app_utils.cli.notebooks import chapters, exercise_names, has_tag, read, solved
from dnn_app_utils.exercises import solution

MISTAKES = {
    "flatten": "def flatten(images):\n    return images.reshape(-1, len(images)) / 255",
    "compute_cost": "def compute_cost(AL, Y:\n    return 0",
}


def nbgrader(course, *arguments):
    subprocess.run([sys.executable, "-m", "nbgrader", *arguments], cwd=course, check=True)


def submit(course, student, chapter, notebook):
    path = course / "submitted" / student / f"chapter{chapter}" / chapters()[chapter].name
    path.parent.mkdir(parents=True)
    nbformat.write(notebook, path)


def test_right_partly_wrong_and_blank_submissions_get_their_marks(tmp_path, monkeypatch):
    api = pytest.importorskip("nbgrader.api", reason="grading needs the grade extra")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)  # for alembic
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "1")
    course = tmp_path / "my 课程"
    assert main(["assignments", str(course)]) == 0
    nbgrader(course, "generate_assignment", "chapter*")
    released = {n: read(course / "release" / f"chapter{n}" / chapters()[n].name) for n in "1234"}
    for number, notebook in released.items():
        stubs = [c.source for c in read(chapters()[number]).cells if has_tag(c, "exercise")]
        assert [c.source for c in notebook.cells if has_tag(c, "exercise")] == stubs
        submit(
            course,
            "right",
            number,
            read(course / "source" / f"chapter{number}" / chapters()[number].name),
        )
    assert (course / "release/chapter1/images/neuron.png").is_file()

    submit(course, "blank", "1", released["1"])
    partly = solved(released["1"])
    for position, name in exercise_names(partly).items():
        partly.cells[position].source = MISTAKES.get(name, solution(name))
    next(c for c in partly.cells if "check(flatten" in c.source).source = "pass"  # it is restored
    submit(course, "partly", "1", partly)

    # update_parameters is right, though the descent_step that it calls is wrong.
    leaning = solved(released["3"])
    places = {name: position for position, name in exercise_names(leaning).items()}
    leaning.cells[places["L_model_forward"]].source = "def L_model_forward(X, parameters): return 1"
    leaning.cells[places["update_parameters"]].source += "\n\ndef descent_step(*_): return 0"
    submit(course, "partly", "3", leaning)
    nbgrader(course, "autograde", "chapter*")

    with api.Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:

        def lost(student, number):
            (notebook,) = book.find_submission(f"chapter{number}", student).notebooks
            assert notebook.max_score == len(exercise_names(released[number]))
            return {g.name.removeprefix("check_") for g in notebook.grades if g.score != 1}

        assert [lost("right", number) for number in "1234"] == [set()] * 4
        assert lost("partly", "1") == set(MISTAKES)
        assert lost("partly", "3") == {"L_model_forward"}
        assert lost("blank", "1") == set(exercise_names(released["1"]).values())

    graded = read(course / "autograded/right/chapter4" / chapters()["4"].name)
    training = [c for c in graded.cells if c.cell_type == "code" and ".train(" in c.source]
    assert training and not any(cell.execution_count for cell in training)


def test_a_chapter_that_has_been_worked_on_is_refused():
    with pytest.raises(ValueError, match="fresh copy"):
        assignment(solved(read(chapters()["1"])))
