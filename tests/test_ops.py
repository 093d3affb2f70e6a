"""The maths against independent answers: plain loops, finite differences and PyTorch."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import dnn_app_utils as dnn
from dnn_app_utils.ops import convolution

small, seeds = st.integers(1, 3), st.integers(0, 1000)


def conv_case(seed, channels, filters, size, height, width, m):
    random = np.random.default_rng(seed)
    shapes = (channels, height, width, m), (filters, channels, size, size), (filters, 1)
    return random, *(random.normal(size=shape) for shape in shapes)


@given(seeds, small, small, st.integers(1, 4), st.integers(0, 5), st.integers(0, 5), small, small)
def test_patches_agree_with_loops(seed, channels, filters, size, taller, wider, m, stride):
    random, A, W, b = conv_case(seed, channels, filters, size, size + taller, size + wider, m)
    Z, cache = convolution.conv_forward(A, W, b, stride)
    assert_allclose(Z, dnn.conv_loops(A, W, b, stride), atol=1e-12)
    dZ = random.normal(size=Z.shape)
    slow = dnn.conv_loops_backward(dZ, A, W, stride)
    for ours, theirs in zip(convolution.conv_backward(dZ, cache), slow, strict=True):
        assert_allclose(ours, theirs, atol=1e-12)


def test_whole_numbers_are_not_truncated():
    A, W = np.arange(16).reshape(1, 4, 4, 1), np.ones((1, 1, 2, 2), int)
    Z, cache = dnn.conv_forward(A, W, b := np.array([[0.5]]))
    assert_allclose(Z, dnn.conv_loops(A, W, b))
    dZ = np.ones(Z.shape, int)
    for ours, theirs in zip(
        dnn.conv_backward(dZ, cache), dnn.conv_loops_backward(dZ, A, W), strict=True
    ):
        assert_allclose(ours, theirs)


@given(seeds, st.integers(2, 4), st.integers(4, 9), st.integers(4, 9))
def test_pooling_agrees_with_loops(seed, size, height, width):
    random = np.random.default_rng(seed)
    A = random.normal(size=(2, height, width, 3)).round()  # with ties
    P, cache = dnn.max_pool_forward(A, size)
    dP = random.normal(size=P.shape)
    assert np.array_equal(P, dnn.max_pool_loops(A, size))
    assert np.array_equal(
        dnn.max_pool_backward(dP, cache), dnn.max_pool_loops_backward(dP, A, size)
    )


def nudged(total, array):
    def cost(values):
        original, array[...] = array.copy(), values
        result, array[...] = total(), original
        return result

    return dnn.numerical_gradient(cost, array)


def layer_cases():
    maps = (2, 7, 6)
    yield from [(dnn.Dense(4), (5,)), (dnn.Dense(3), maps), (dnn.ReLU(), maps)]
    yield from [(dnn.Sigmoid(), (5,)), (dnn.MaxPool(2), maps), (dnn.MaxPool(3), maps)]
    yield from [(dnn.Conv(3, 3), maps), (dnn.Conv(3, 2, stride=3, padding=1), maps)]
    yield from [(dnn.Conv(2, 3, padding=1), (8, 4, 5)), (dnn.BatchNorm(), maps)]
    yield from [(dnn.GlobalAveragePool(), maps), (dnn.MaxPool(3, 2, 1), maps), (dnn.Tanh(), (5,))]
    yield from [(dnn.BatchNorm(), (5,)), (dnn.Dropout(0.3), maps), (dnn.Standardize(), maps)]
    yield dnn.Residual([dnn.Conv(3, 3, 2, 1), dnn.Tanh()], [dnn.Conv(3, 1, 2)]), maps


@pytest.mark.parametrize("layer, shape", list(layer_cases()), ids=str)
def test_every_layer_agrees_with_finite_differences(layer, shape):
    random, m = np.random.default_rng(0), 3
    output = layer.build(shape, random)
    for value in layer.parameters.values():
        value += random.normal(size=value.shape)
    A, dZ = random.normal(size=(*shape, m)), random.normal(size=(*output, m))

    def total():
        return np.sum(layer.forward(A, dnn.Mode(True))[0] * dZ)

    dA, grads = layer.backward(dZ, layer.forward(A, dnn.Mode(True))[1])
    assert_allclose(dA, nudged(total, A), atol=1e-6)
    assert max(dnn.gradient_check(layer, shape=shape).values()) < 1e-6
    for name, value in layer.parameters.items():
        assert_allclose(grads[name], nudged(total, value) / m, atol=1e-6)


@pytest.mark.parametrize("name", ["sigmoid", "relu", "tanh"])
def test_activations_agree_with_finite_differences(name):
    forward, backward = getattr(dnn, name), getattr(dnn, f"{name}_backward")
    Z, dA = np.random.default_rng(0).normal(size=(2, 3, 5))
    estimate = dnn.numerical_gradient(lambda Z: np.sum(forward(Z)[0] * dA), Z)
    assert_allclose(backward(dA, forward(Z)[1]), estimate, atol=1e-8)


def test_extreme_scores_stay_finite():
    assert dnn.sigmoid(np.array([-1e4, 1e4]))[0].tolist() == [0, 1]
    P = dnn.softmax(np.array([[1010.0], [1000], [990]]))
    assert_allclose(P.ravel(), [0.9999546, 4.54e-5, 2.06e-9], rtol=1e-3)
    assert str(dnn.compute_cost(np.array([[1.0, 0]]), np.array([[1, 0]]))) == "0.0"
    assert 10 < dnn.compute_cost(np.array([[0.0, 1]]), np.array([[1, 0]])) < 100


def test_convolution_arithmetic():
    layer = dnn.conv_arithmetic((3, 227, 227), 96, 11, stride=4)
    assert (layer.shape, layer.units) == ((96, 55, 55), 290_400)
    assert (layer.unshared_parameters, layer.parameters) == (105_705_600, 34_944)
    with pytest.raises(ValueError, match="does not fit"):
        dnn.conv_arithmetic((1, 4, 9), 2, 5)


def test_intervals_are_wilsons():
    labels = np.arange(50) < 33
    assert "35/50; 95% interval 56-81%; baseline 66%" in str(
        dnn.score(labels ^ (np.arange(50) < 15), labels)
    )
    assert "40/50; 95% interval 67-89%" in str(dnn.score(labels ^ (np.arange(50) < 10), labels))
