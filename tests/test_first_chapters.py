"""The pieces of chapters 1 to 3 and of the autodiff appendix, against independent answers."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import dnn_app_utils as dnn
from dnn_app_utils.dense.autodiff import Node, autodiff_model, backward, logit_cost


def test_descent_finds_the_least_squares_line():
    X, Y = np.random.default_rng(0).normal(size=(2, 1, 9))
    start = {"W1": np.zeros((1, 1)), "b1": np.zeros((1, 1))}
    line = dnn.descend(dnn.line_model, X, Y, start, 0.3, 300, lambda t, A: None)
    assert_allclose([line["W1"].item(), line["b1"].item()], np.polyfit(X[0], Y[0], 1))
    assert max(dnn.gradient_check(dnn.line_model, X, Y, start, cost=dnn.line_cost).values()) < 1e-6


def test_only_hes_scale_keeps_a_signal_through_twenty_relu_layers():
    def size(parameters):
        _, caches = dnn.L_model_forward(np.random.default_rng(0).normal(size=(200, 9)), parameters)
        return caches[-1][1].std()

    assert 0.2 < size(dnn.initialize_he([200] * 21)) < 5
    assert size(dnn.initialize_parameters_deep([200] * 21)) < 0.005


@given(st.lists(st.integers(1, 5), min_size=1, max_size=4), st.integers(1, 6))
def test_autodiff_gives_the_hand_written_gradients(sizes, m):
    random = np.random.default_rng(m)
    X, Y = random.normal(size=(sizes[0], m)), random.integers(2, size=(1, m))
    parameters = dnn.initialize_he([*sizes, 1])
    AL, automatic = autodiff_model(X, Y, parameters)
    expected, by_hand = dnn.deep_model(X, Y, parameters)
    assert_allclose(AL, expected)
    for name in parameters:
        assert_allclose(automatic["d" + name], by_hand["d" + name], atol=1e-12)


@pytest.mark.parametrize("shape", [(), (3,), (2, 1), (1, 3), (2, 3)])
def test_autodiff_adds_up_reused_and_broadcast_values(shape):
    random = np.random.default_rng(0)
    A, W, V = random.normal(size=(2, 3)), random.normal(size=(1, 2)), random.normal(size=shape)

    def cost(v):
        return logit_cost(Node(W) @ ((Node(A) * v + v) * v), np.array([[1, 0, 1]]))

    backward(cost(node := Node(V)))
    estimate = dnn.numerical_gradient(lambda V: cost(Node(V)).value, V)
    assert_allclose(node.grad, estimate, atol=1e-7)


@given(st.integers(0, 6), st.integers(0, 6))
def test_a_comparison_counts_the_ways_that_coins_can_fall(wins, losses):
    first, second = [1] * wins + [0] * losses + [1, 0], [0] * wins + [1] * losses + [1, 0]
    result = dnn.compare(first, second, np.ones((1, len(first))))
    assert (result.only_first, result.only_second) == (wins, losses)
    leads = [abs(sum(coins)) for coins in product([1, -1], repeat=wins + losses)]
    assert result.p_value == pytest.approx(np.mean(np.array(leads) >= abs(wins - losses)))


def test_a_comparison_needs_the_same_examples():
    with pytest.raises(ValueError, match="2 and 3 predictions"):
        dnn.compare([0, 1], [0, 1, 1], [0, 1])


def test_the_plain_sigmoid_and_a_clipping_cost_need_no_caution():
    def sigmoid(Z):
        return 1 / (1 + np.exp(-Z)), Z

    def compute_cost(AL, Y):
        AL = np.clip(AL, 1e-4, 1 - 1e-4)
        return -np.mean(Y * np.log(AL) + (1 - Y) * np.log(1 - AL))

    for answer in sigmoid, compute_cost:
        assert str(dnn.check(answer)) == f"{answer.__name__}: passed."
