"""What passes is what trains, and nothing else changes."""

from copy import deepcopy
from functools import partial

import numpy as np
import pytest
from answers import RIGHT
from student_answers import run_cell, write

import dnn_app_utils as dnn
from dnn_app_utils.exercises import solution
from dnn_app_utils.exercises.catalog import EXERCISES

X = np.random.RandomState(0).randn(30, 12)
Y = (X[:1] > 0).astype(float)
BLANK = "raise NotImplementedError"
LAYER = {"sigmoid", "linear_forward", "relu", "relu_backward", "linear_backward"}
MODELS = [
    (dnn.logistic_model, [30, 1], {"sigmoid", "logistic_gradients"}),
    (dnn.shallow_model, [30, 4, 1], LAYER | {"shallow_model"}),
    (dnn.deep_model, [30, 5, 3, 1], LAYER | {"L_model_forward", "L_model_backward"}),
]
LOOP = {"descend", "compute_cost", "update_parameters", "descent_step"}


def marked(names):
    """A workbook of solutions that note when they run, and the set that they note it in."""
    book, ran = dnn.Workbook(), set()
    notebook = {"note": ran.add}
    for name in (name for name in names if not EXERCISES[name].is_class):
        source = solution(name).replace("\n", f"\n    note({name!r})\n", 1)
        book.check(run_cell(source, name, notebook), strict=True)
    ran.clear()
    return book, ran


def fit(model, sizes, workbook=None):
    start = dnn.initialize_parameters_deep(sizes)
    return dnn.fit(X, Y, start, 0.1, 30, model=model, every=5, workbook=workbook)


def train_digits(workbook=None):
    images = np.random.RandomState(0).randint(256, size=(24, 16, 16)).astype(np.uint8)
    network = dnn.lenet((16, 16), 3)
    trainer = dnn.Trainer(network, dnn.Momentum(0.001), workbook=workbook)
    trainer.train(dnn.batch(dnn.reader(images, np.arange(24) % 3), 8), 1)
    return np.concatenate([value.ravel() for value in network.parameters.values()])


@pytest.mark.parametrize(("model", "sizes", "pieces"), MODELS)
def test_fit_runs_each_passed_piece_and_credit_says_so(model, sizes, pieces):
    for names in [EXERCISES, *([name] for name in pieces | LOOP)]:
        book, ran = marked(names)
        assert fit(model, sizes, book).costs == pytest.approx(fit(model, sizes).costs)
        assert ran == set(names) & (pieces | LOOP)
        yours = book.credit(model, dnn.descend, dnn.compute_cost).partition(".")[0]
        assert set(yours.removeprefix("Yours: ").split(", ")) == ran


def test_L_layer_model_runs_the_students_pieces():
    book, ran = marked(EXERCISES)
    mine, theirs = (dnn.L_layer_model(X, Y, [30, 4, 1], 0.1, 20, workbook=w) for w in (book, None))
    assert ran == MODELS[2][2] | LOOP | {"initialize_parameters_deep"}
    assert all(np.allclose(mine[name], theirs[name]) for name in theirs)


def test_the_trainer_runs_the_students_pieces_and_credit_says_so():
    book, ran = marked(EXERCISES)
    assert np.allclose(train_digits(book), train_digits(), atol=1e-5)
    trained = set(ran)
    assert trained >= {"softmax", "momentum_step", "conv_forward"}
    credit = book.credit(dnn.Trainer(dnn.lenet((16, 16), 3), dnn.Momentum()))
    assert set(credit.removeprefix("Yours: ").removesuffix(".").split(", ")) == trained


def test_a_passed_class_is_copied_trained_and_credited():
    book = dnn.Workbook(4)
    assert "softmax, Linear." in book.credit(dnn.Network([book.Linear(2)], (30,)))
    book.check(run_cell(solution("Linear"), "Linear"), strict=True)
    network = deepcopy(dnn.Network([book.Linear(2)], (30,)))
    trainer = dnn.Trainer(network, dnn.Momentum(0.1), workbook=book)
    costs = [trainer.step(X.T, Y[0].astype(int)).cost for _ in range(9)]
    assert costs[-1] < costs[0] / 2 and book.credit(trainer).startswith("Yours: Linear.")


@pytest.mark.parametrize("style", range(4))
def test_every_style_of_right_answer_trains(style):
    book = dnn.Workbook()
    for name, bodies in RIGHT.items():
        book.check(write(name, bodies[style % len(bodies)]), strict=True)
    for model, sizes, _ in MODELS:
        assert fit(model, sizes, book).costs == pytest.approx(fit(model, sizes).costs, abs=1e-6)
    assert dnn.L_layer_model(X, Y, (30, 4, 1), 0.1, 5, workbook=book)["W2"].shape == (1, 4)
    assert np.allclose(train_digits(book), train_digits(), atol=1e-5)


def test_the_library_and_other_workbooks_are_unaffected():
    other = dnn.Workbook()
    book, ran = marked(EXERCISES)
    fit(dnn.deep_model, [30, 4, 1], book)
    ran.clear()
    for workbook in None, other:
        fit(dnn.deep_model, [30, 4, 1], workbook)
        dnn.deep_model(X, Y, dnn.initialize_parameters(30, 4, 1))
    assert not ran


def test_the_doors_still_check_their_input():
    book, ran = marked(["flatten", "compute_cost", "initialize_parameters_deep"])
    with pytest.raises(ValueError, match="already between 0 and 1"):
        book.flatten(np.full((2, 4, 4), 0.5))
    with pytest.raises(ValueError, match="labels must be 0 or 1"):
        book.pick(dnn.compute_cost)([0.5, 0.5], [1, 2])
    assert not ran and book.compute_cost([0.5, 0.5], [1, 0]) == pytest.approx(np.log(2))
    assert ran == {"compute_cost"} and not hasattr(book, "sigmiod")


def test_picking_a_function_that_takes_a_workbook_hands_it_this_one():
    book, ran = marked(["relu"])
    book.pick(dnn.fit)(X, Y, dnn.initialize_parameters(30, 4, 1), 0.1, 2)
    assert ran == {"relu"}


@pytest.mark.parametrize("earlier", [BLANK, "return W + dW"])
def test_a_bad_earlier_answer_never_breaks_a_later_one(earlier):
    book, notebook = dnn.Workbook(), {}
    book.check(write("descent_step", earlier, notebook))
    run_cell("def helper(*arguments): return descent_step(*arguments)", "helper", notebook)
    body = "return {k: helper(W, grads['d' + k], learning_rate) for k, W in parameters.items()}"
    assert book.check(write("update_parameters", body, notebook))
    assert fit(*MODELS[0][:2], book).costs == pytest.approx(fit(*MODELS[0][:2]).costs)


def test_a_students_own_tanh_is_left_alone():
    notebook = {"tanh": np.tanh}
    assert dnn.check(write("tanh_backward", "return dA * (1 - tanh(cache) ** 2)", notebook))


def test_a_failure_withdraws_a_pass_but_not_from_a_copy():
    book, mine = dnn.Workbook(), write("relu", "return Z.clip(0), Z")
    versions = []
    for function in write("relu", BLANK), mine, mine:
        book.check(function)
        versions.append(book.version)
    snapshot = book.copy()
    book.check(write("relu", "return Z, Z"))
    assert [*versions, book.version, snapshot.version] == [0, 1, 1, 2, 1]
    assert book.relu is dnn.relu and "relu" in snapshot.answers()
    assert book.pick(dnn.deep_model) is dnn.deep_model


def test_an_interrupted_check_leaves_no_unjudged_function():
    book = dnn.Workbook()
    with pytest.raises(KeyboardInterrupt):
        book.check(write("relu", "raise KeyboardInterrupt"))
    assert book.relu is dnn.relu


@pytest.mark.parametrize("name", EXERCISES)
def test_hints_come_one_at_a_time_and_then_the_solution(name, capsys):
    book, hints = dnn.Workbook(), EXERCISES[name].hints
    assert len(hints) in (2, 3)
    for hint in hints:
        book.hint(name)
        out = capsys.readouterr().out
        assert [h for h in hints if h in out] == [hint]
    book.hint(EXERCISES[name].reference)
    assert solution(name) in capsys.readouterr().out


def test_credit_and_progress(capsys):
    book = dnn.Workbook(1)
    for name in "sigmoid", "compute_cost":
        book.check(run_cell(solution(name), name))
    assert book.credit(dnn.logistic_model, dnn.compute_cost, dnn.descend) == (
        "Yours: sigmoid, compute_cost. "
        "The reference stands in for: descent_step, logistic_gradients, descend."
    )
    capsys.readouterr()
    book.progress()
    out = capsys.readouterr().out
    assert out.isascii() and out.count("not yet") == 4 and "2 of 6" in out
    with pytest.raises(ValueError, match="chapter"):
        dnn.Workbook(9)


def test_credit_follows_the_activation_and_the_students_own_calls():
    book, _ = marked(["tanh_backward", "relu_backward", "descent_step"])
    yours = book.credit(partial(dnn.shallow_model, activation="tanh")).partition(".")[0]
    assert yours == "Yours: tanh_backward"
    book.check(write("update_parameters", RIGHT["update_parameters"][0]))
    assert book.credit(dnn.descend).startswith("Yours: update_parameters.")
    with pytest.raises(ValueError, match="pieces"):
        book.credit(dnn.fit)


def test_bring_forward_names_a_notebook_that_it_cannot_read(tmp_path, capsys):
    (tmp_path / "torn.ipynb").write_text("{")
    dnn.Workbook(3).bring_forward(tmp_path / "gone.ipynb", tmp_path / "torn.ipynb")
    gone, torn, _ = capsys.readouterr().out.splitlines()
    assert gone.startswith("gone.ipynb was not found") and "could not be read" in torn
