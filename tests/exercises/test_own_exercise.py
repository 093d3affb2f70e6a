"""A lecturer's own exercise, from outside the package."""

import numpy as np
import pytest
from student_answers import run_cell

import dnn_app_utils as dnn

CASES = [(np.array([[1.0, 2.0]]), np.array([[0.0, 0.5]])), (np.eye(3)[:1], np.ones((1, 3)) * 3)]


def mse(P, Y):
    return np.mean((P - Y) ** 2)


@pytest.fixture
def book():
    book = dnn.Workbook("week 7")
    absolute = {"Square each error.": lambda P, Y: np.mean(abs(P - Y))}
    book.add(mse, CASES, hints=["Subtract first."], mistakes=absolute, returns="cost")
    return book


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return 42", "expected cost"),
        ("return ((P - Y) ** 2).sum()", "the 1/m is missing"),
        ("return (P - Y) ** 2", "Is a sum or mean missing?"),
        ("return abs(Y - P).mean()", "Square each error."),
        ("P -= Y; return (P * P).mean()", "overwrites its argument P"),
        ("return 'mse'", "should be a single number"),
    ],
)
def test_it_gets_the_general_diagnoses_and_its_own(book, body, words):
    result = book.check(run_cell(f"def mse(P, Y): {body}", "mse"))
    assert not result and words in str(result) and book.mse is mse


def test_it_passes_counts_and_hints_without_giving_itself_away(book, capsys):
    assert book.check(run_cell("def mse(P, Y): return ((Y - P) ** 2).sum() / Y.size", "mse"))
    assert book.mse is not mse and book.mse(*CASES[0]) == mse(*CASES[0]) and not book.answers()
    book.progress()
    book.hint("mse")
    book.hint("mse")
    out = capsys.readouterr().out
    assert "1 of 1" in out and "Subtract first." in out and "np.mean" not in out
    with pytest.raises(ValueError, match=r"book\.add"):
        dnn.Workbook().check(mse)


@pytest.mark.parametrize(
    ("body", "cases", "words"),
    [
        ("return x", [], "two cases"),
        ("return x * 1e-9", [1, 2], "two cases"),
        ("return str(x)", [1, 2], "must return numbers"),
        ("return x, 'a'", [1, 2], "must return numbers"),
        ("return 1 / x", [1, 0], "fails on case 2"),
    ],
)
def test_an_exercise_that_could_not_judge_is_refused(body, cases, words):
    with pytest.raises(ValueError, match=words):
        dnn.Workbook().add(run_cell(f"def f(x): {body}", "f"), cases)


def test_a_generator_must_be_used():
    book = dnn.Workbook()
    cases = [(n, np.random.default_rng(n)) for n in (2, 3)]
    book.add(run_cell("def noise(n, random): return random.random(n)", "noise"), cases)
    assert book.check(run_cell("def noise(n, r): return r.uniform(size=n)", "noise"))
    assert "never draws" in str(book.check(run_cell("def noise(n, r): return np.ones(n)", "noise")))
