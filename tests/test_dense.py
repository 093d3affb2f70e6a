import tracemalloc
from functools import partial
from inspect import unwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from threadpoolctl import threadpool_info, threadpool_limits

import dnn_app_utils as dnn
from dnn_app_utils.runs.published import DENSE_RECIPES, REFERENCE


def problem(dims, m, seed=0):
    random = np.random.default_rng(seed)
    parameters = dnn.initialize_parameters_deep(dims, seed=seed)
    for name in parameters:
        if name[0] == "b":
            parameters[name] += random.normal(0.1, 0.1, parameters[name].shape)
    return random.normal(size=(dims[0], m)), random.integers(2, size=(1, m)), parameters


def by_hand(X, Y, parameters, rate, iterations, l2=0):
    costs = []
    for _ in range(iterations):
        AL, caches = dnn.L_model_forward(X, parameters)
        costs.append(dnn.compute_cost(AL, Y))
        grads = dnn.L_model_backward(AL, Y, caches)
        if l2:
            grads |= {"d" + k: grads["d" + k] + l2 * W for k, W in parameters.items() if "W" in k}
        parameters = dnn.update_parameters(parameters, grads, rate)
    return parameters, costs


@pytest.mark.parametrize(
    "model, dims",
    [(dnn.logistic_model, [4, 1]), (dnn.deep_model, [6, 5, 3, 2, 1])]
    + [(partial(dnn.shallow_model, activation=g), [3, 5, 1]) for g in ("relu", "tanh", "sigmoid")],
)
def test_gradients_agree_with_finite_differences(model, dims):
    assert max(dnn.gradient_check(model, *problem(dims, 7)).values()) < 1e-6


def test_gradients_are_numbered_as_the_activations_are():
    X, Y, parameters = problem([6, 5, 3, 1], 7)
    AL, caches = dnn.L_model_forward(X, parameters)
    grads = dnn.L_model_backward(AL, Y, caches)
    assert [len(grads[f"dA{l}"]) for l in range(3)] == [6, 5, 3] and "dA3" not in grads
    cost = lambda X: dnn.compute_cost(dnn.L_model_forward(X, parameters)[0], Y)  # noqa: E731
    assert_allclose(grads["dA0"] / 7, dnn.numerical_gradient(cost, X), atol=1e-8)


def assert_same_descent(X, Y, start, l2=0, **options):
    run = dnn.fit(X, Y, start, 0.02, 30, l2=l2, every=1, **options)
    expected, costs = by_hand(X, Y, start, 0.02, 30, l2)
    assert_allclose(run.costs, costs, atol=1e-10)
    for name, value in expected.items():
        assert_allclose(run.parameters[name], value, rtol=0, atol=1e-10)


@given(
    st.integers(1, 60),
    st.lists(st.integers(1, 6), max_size=3),
    st.integers(1, 60),
    st.sampled_from(["quick", "plain", "l2"]),
    st.booleans(),
)
def test_every_route_is_the_same_descent(features, hidden, m, route, repeated):
    X, Y, start = problem([features, *hidden, 1], m)
    if repeated:
        X[:, -1] = X[:, 0]
    model = (lambda *args: dnn.deep_model(*args)) if route == "plain" else dnn.deep_model
    assert_same_descent(X, Y, start, l2=0.3 * (route == "l2"), model=model)


@pytest.mark.parametrize("dims, m", [([50, 30, 1], 5000), ([900, 60, 9, 1], 301), ([800, 1], 2100)])
def test_descent_in_slices_is_the_same_descent(dims, m):
    assert_same_descent(*problem(dims, m))


@pytest.mark.parametrize("name", DENSE_RECIPES)
def test_the_published_runs(name, photographs):
    train_x, train_y, test_x, test_y, _ = photographs
    recipe, reference, X = DENSE_RECIPES[name], REFERENCE[name], dnn.flatten(train_x)
    settings = recipe.start(12288), recipe.learning_rate, recipe.iterations
    run = dnn.fit(X, train_y, *settings, model=recipe.model, every=100)
    assert [round(cost, 6) for cost in run.costs] == reference.costs
    assert np.sum(dnn.predict(X, train_y, run.parameters) == train_y) == reference.train
    assert (
        np.sum(dnn.predict(dnn.flatten(test_x), test_y, run.parameters) == test_y) == reference.test
    )


def test_the_published_deep_run_both_ways(photographs, capsys):
    X, Y, dims = dnn.flatten(photographs[0]), photographs[1], [12288, 20, 7, 5, 1]
    fast = dnn.L_layer_model(X, Y, dims, num_iterations=2500, print_cost=True)
    costs = REFERENCE["deep"].costs
    printed = [f"Cost after iteration {100 * i}: {cost:f}" for i, cost in enumerate(costs)]
    assert capsys.readouterr().out.splitlines() == printed
    with threadpool_limits(1):  # on a busy machine, the library's threads wait for each other
        slow, slow_costs = by_hand(X, Y, dnn.initialize_parameters_deep(dims), 0.0075, 2500)
    assert [round(cost, 6) for cost in slow_costs[::100]] == costs
    assert max(abs(fast[name] - slow[name]).max() for name in slow) < 1e-8


def test_rates_that_are_too_high_on_the_photographs(photographs, capsys):
    X, Y = dnn.flatten(photographs[0]), photographs[1]
    run = dnn.fit(X, Y, DENSE_RECIPES["logistic"].start(12288), 0.1, 2000, every=1)
    assert np.isfinite(run.costs).all() and run.verdict.kind == "unstable"
    dnn.L_layer_model(X, Y, [12288, 20, 7, 5, 1], 1, 2500, True)
    out = capsys.readouterr().out
    assert "2400: 0.643974" in out and "collapsed" in out and "learning rate" in out


def test_overflow_is_an_error_and_never_a_nan():
    X, Y, _ = problem([5, 1], 20)
    with pytest.raises(ValueError, match="diverged"):
        dnn.L_layer_model(X, Y, [5, 4, 1], 1e3, 500, l2=1)


def test_labels_may_be_a_row_a_column_or_flat():
    X, Y, parameters = problem([4, 3, 1], 9)
    AL, caches = dnn.L_model_forward(X, parameters)

    def results(labels):
        trained = dnn.L_layer_model(X, labels, [4, 3, 1], num_iterations=5)
        backward = dnn.L_model_backward(AL, labels, caches)
        return [dnn.compute_cost(AL, labels), backward["dW1"].tolist(), trained["W1"].tolist()]

    assert results(Y) == results(Y.T) == results(Y[0]) == results(Y.astype(float).tolist())


PIXELS = np.random.default_rng(0).integers(256, size=(300, 6))
GOOD, LABELS = PIXELS / 255, np.arange(6) % 2


@pytest.mark.parametrize(
    "X, Y, message",
    [
        (GOOD, LABELS + 1, "0 or 1"),
        (GOOD, LABELS[:5], "one label for each of 6"),
        (np.where(PIXELS == 7, np.nan, GOOD), LABELS, "NaN"),
        (GOOD[:, :0], [], "no examples"),
        (GOOD.T, LABELS, r"X\.T"),
        (PIXELS, LABELS, "255"),
        (PIXELS.astype(float), LABELS, "255"),
        (GOOD.T.reshape(6, 10, 10, 3), LABELS, "flatten"),
        (GOOD.astype(str), LABELS, "numbers"),
    ],
)
def test_bad_arrays_are_named(X, Y, message):
    with pytest.raises(ValueError, match=message):
        dnn.L_layer_model(X, Y, [300, 2, 1], num_iterations=1)
    with pytest.raises(ValueError, match=message):
        dnn.predict(X, Y, dnn.initialize_parameters(300, 2, 1))


def test_other_large_values_still_train():
    for X in (PIXELS[:8], PIXELS * 3.7):
        run = dnn.fit(X, LABELS, dnn.initialize_scaled([len(X), 1], 0), 1e-8, 200)
        assert run.costs[-1] < run.costs[0]


def test_training_changes_nothing_outside(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, Y, start = problem([8, 3, 1], 5)

    def world():
        arrays = [X.tolist(), start["W1"].tolist(), np.random.get_state()[1].tolist()]
        return arrays, np.geterr(), threadpool_info(), list(tmp_path.iterdir())

    before = world()
    dnn.L_layer_model(X, Y, [8, 3, 1], num_iterations=10)
    dnn.fit(X, Y, start, 0.1, 10)
    assert world() == before


def test_the_bug_hunt_has_the_answers_that_chapter_3_gives():
    X, Y, start = problem([6, 5, 4, 1], 9)
    gaps = {s.name: dnn.gradient_check(s.model, X, Y, start) for s in dnn.SUSPECTS}
    wrong = {name: [k for k, gap in found.items() if gap > 1e-6] for name, found in gaps.items()}
    assert wrong == {
        "A": ["db1", "db2", "db3"],
        "B": [],
        "C": ["dW1", "db1", "dW2", "db2"],
        "D": [],
    }
    assert np.array_equal(dnn.SUSPECTS[3].step(X, Y, start)["W3"], start["W3"])


def test_a_fault_in_the_textbook_breaks_training(monkeypatch):
    X, Y, _ = problem([40, 1], 9)
    right = dnn.L_layer_model(X, Y, [40, 3, 1], 0.1, 50)
    monkeypatch.setattr(unwrap(dnn.relu_backward), "__code__", (lambda dA, cache: dA).__code__)
    assert not np.allclose(dnn.L_layer_model(X, Y, [40, 3, 1], 0.1, 50)["W1"], right["W1"])


def test_a_model_of_ones_own_sees_the_real_weights():
    def lasso(X, Y, parameters):
        AL, grads = dnn.deep_model(X, Y, parameters)
        return AL, grads | {"dW1": grads["dW1"] + 0.1 * np.sign(parameters["W1"])}

    X, Y, start = problem([80, 3, 1], 5)
    expected = dnn.descend(lasso, X, Y, start, 0.1, 200, lambda i, AL: None)
    assert_allclose(dnn.fit(X, Y, start, 0.1, 200, model=lasso).parameters["W1"], expected["W1"])


def test_memory_grows_no_faster_than_the_data():
    X, Y, start = problem([1500, 2, 1], 1400)
    tracemalloc.start()
    dnn.fit(X, Y, start, 0.01, 100)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 2


def test_centring_learns_dark_ink_on_white_and_returns_weights_for_the_pictures_as_they_are():
    random, Y = np.random.default_rng(0), np.arange(60) % 2
    X = 1 - 0.05 * random.random((400, 60))
    X[:10] -= 0.5 * Y
    run = dnn.fit(
        X, Y, dnn.initialize_parameters_deep([400, 20, 7, 5, 1]), 0.0075, 300, centre=True
    )
    assert np.array_equal(dnn.probabilities(X, run.parameters)[0] > 0.5, Y)
    assert run.curve[::25] == pytest.approx(run.costs)
