"""Right answers pass, however they are written, and wrong ones get the right diagnosis."""

import ast
import inspect

import numpy as np
import pytest
from answers import CAUTIONS, RIGHT, WRONG
from student_answers import run_cell, write

import dnn_app_utils as dnn
from dnn_app_utils.exercises import solution
from dnn_app_utils.exercises.catalog import EXERCISES

FUNCTIONS = [name for name, exercise in EXERCISES.items() if not exercise.is_class]
each_function = pytest.mark.parametrize("name", FUNCTIONS)
each_exercise = pytest.mark.parametrize("name", EXERCISES)


@each_exercise
def test_the_reference_and_the_pasted_solution_pass_without_caution(name):
    reference = EXERCISES[name].reference
    pasted = run_cell(solution(name), name)
    for function in reference, getattr(dnn, name, reference), pasted:
        assert str(dnn.check(function)) == f"{name}: passed."


@each_function
def test_the_solution_is_the_source_without_annotations(name):
    text, reference = solution(name), EXERCISES[name].reference
    for node in ast.walk(ast.parse(text)):
        assert not getattr(node, "annotation", None) and not getattr(node, "returns", None)
    assert inspect.getdoc(run_cell(text, name)) == inspect.getdoc(reference)
    assert text.count("#") == inspect.getsource(reference).count("#")


@each_function
def test_a_blank_fails_and_says_what_to_do(name, capsys):
    assert not dnn.Workbook().check(write(name, '"""Doc."""\nraise NotImplementedError'))
    out = capsys.readouterr().out
    assert "not written yet" in out and "stands in" in out and f'book.hint("{name}")' in out


@each_exercise
def test_right_answers_pass(name):
    assert len(RIGHT[name]) >= 2
    for body in RIGHT[name]:
        dnn.check(write(name, body), strict=True)


@each_exercise
def test_mistakes_are_named(name):
    said = []
    for body, words in WRONG[name].items():
        result = dnn.check(write(name, body))
        assert not result and words in str(result), f"{body}\n{result}"
        assert "/home/" not in str(result) and str(result).isascii()
        said.append(str(result))
    for mistake in EXERCISES[name].mistakes:
        assert any(mistake.message in text for text in said), f"untested: {mistake.message}"


@pytest.mark.parametrize("name", [n for n in FUNCTIONS if EXERCISES[n].returns != "None"])
def test_every_case_counts(name):
    """A function that gives its first answer for ever is wrong."""
    reference, answers = EXERCISES[name].reference, []

    def stuck(*arguments, **options):
        answers.append(reference(*arguments))
        return answers[0]

    stuck.__name__ = name
    assert not dnn.check(stuck)


@each_function
@pytest.mark.parametrize("junk", ["...", "'a'", "[]", "{}", "0", "np.array(['a'])", "(None, None)"])
def test_nonsense_fails_without_breaking_the_check(name, junk):
    assert not dnn.check(write(name, f"return {junk}"))


@pytest.mark.parametrize(
    ("name", "body", "words"),
    [
        *((name, *pair) for name, cautions in CAUTIONS.items() for pair in cautions.items()),
        ("relu", "print('here')\nreturn Z.clip(0), Z", "prints"),
    ],
)
def test_a_trap_earns_one_line_of_caution(name, body, words, capsys):
    assert dnn.check(write(name, body))
    out, err = capsys.readouterr()
    verdict, caution = out.splitlines()
    assert verdict == f"{name}: passed." and words in caution and not err


def test_strict_raises_the_diagnosis():
    with pytest.raises(AssertionError, match="uphill"):
        dnn.check(write("descent_step", "return W + learning_rate * dW"), strict=True)
    with pytest.raises(AssertionError, match="not written yet"):
        dnn.Workbook().check(write("relu", "raise NotImplementedError"), strict=True)


def test_a_crash_points_at_the_students_line_not_the_librarys():
    body = "L = 1\nreturn linear_forward(X.T, parameters['W1'], parameters['b1'])"
    text = str(dnn.check(write("L_model_forward", body)))
    assert "line 3 of L_model_forward" in text and body.splitlines()[1] in text


def test_a_notebook_global_is_pointed_out_but_a_constant_is_allowed():
    assert "reads rate" in str(
        dnn.check(write("descent_step", "return W - rate * dW", {"rate": 0.1}))
    )
    assert dnn.check(
        write("flatten", "return images.reshape(len(images), -1).T / TOP", {"TOP": 255})
    )


def test_a_mistake_that_fits_only_some_cases_is_not_named():
    body = "return W + learning_rate * dW if len(W) == 1 else W * 2"
    text = str(dnn.check(write("descent_step", body)))
    assert "uphill" not in text and "expected W" in text


@pytest.mark.parametrize("arguments", ["A", "A, size", "A, width=2"])
def test_a_changed_header_is_shown_the_right_one(arguments):
    function = run_cell(f"def max_pool_loops({arguments}): return A", "max_pool_loops")
    assert "def max_pool_loops(A, size=2):" in str(dnn.check(function))


def test_what_is_not_an_exercise_gets_a_clear_error():
    with pytest.raises(ValueError, match=r"(?s)'sigmiod'.*chapter 1: .*sigmoid"):
        dnn.check(run_cell("def sigmiod(Z): pass", "sigmiod"))
    with pytest.raises(ValueError, match="takes a function"):
        dnn.check("sigmoid")


def test_the_global_generator_is_left_as_it_was():
    np.random.seed(7)
    expected = np.random.randn(3)
    np.random.seed(7)
    first = np.random.randn()  # leaves a second normal number waiting in the state
    assert dnn.check(write("initialize_parameters_deep", RIGHT["initialize_parameters_deep"][0]))
    assert [first, *np.random.randn(2)] == list(expected)
