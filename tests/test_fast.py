"""Every fast equal against the plain function that it replaces."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import dnn_app_utils as dnn
from dnn_app_utils.fast import (
    blocks,
    convolution,
    dense,
    memory,
    normalization,
    polynomial,
    pooling,
)
from dnn_app_utils.fast.first_layer import first_layer
from dnn_app_utils.fast.products import product
from dnn_app_utils.fast.slices import Slicer
from dnn_app_utils.fast.tape import Tape
from dnn_app_utils.fast.threads import each, slices
from dnn_app_utils.ops import convolution as plain_convolution
from dnn_app_utils.ops import normalization as plain_normalization
from dnn_app_utils.ops import pooling as plain_pooling

seeds, sides, block_sizes = st.integers(0, 1000), st.integers(0, 14), st.sampled_from([1, 9, 9999])


def maps(random, *shape):
    """In either of the orders in memory that a layer may be given."""
    A = random.normal(size=shape)
    return blocks.as_maps(blocks.as_stored(A).copy()) if random.random() < 0.5 else A


def with_blocks_of(patch, windows):
    jobs = blocks.Windows.jobs
    patch.setattr(blocks.Windows, "jobs", lambda w, m, c, _, apart: jobs(w, m, c, windows, apart))


def assert_same_convolution(A, W, b, stride, padding, dtype="float64", tolerance=1e-11):
    Z, cache = plain_convolution.conv_layer_forward(A, W, b, stride, padding)
    dZ = maps(np.random.default_rng(0), *Z.shape)
    plain = Z, *plain_convolution.conv_layer_backward(dZ, cache, padding)
    Z, cache = convolution.conv_layer_forward(
        *(x.astype(dtype) for x in (A, W, b)), stride, padding
    )
    quick = Z, *convolution.conv_layer_backward(dZ.astype(dtype), cache, padding)
    if not padding and dtype == "float64":
        assert_allclose(convolution.conv_backward(dZ, (A, W, b, stride))[1], plain[2], atol=1e-9)
    for ours, theirs in zip(quick, plain, strict=True):
        assert ours.dtype == dtype and ours.shape == theirs.shape
        assert np.linalg.norm(ours - theirs) <= tolerance * np.linalg.norm(theirs) + 1e-12


@settings(max_examples=300)
@given(seeds, st.integers(1, 7), sides, sides, st.integers(1, 3), st.integers(0, 4), block_sizes)
def test_convolution(seed, size, taller, wider, stride, padding, block):
    random = np.random.default_rng(seed)
    channels, filters, m = random.choice([1, 3, 13]), random.integers(1, 5), random.integers(1, 5)
    height, width = (max(1, size + extra - 2 * padding) for extra in (taller, wider))
    tile = tuple(random.integers(size + 1, 13, 2)) if size > 1 and seed % 3 else None
    W, b = random.normal(size=(filters, channels, size, size)), random.normal(size=(filters, 1))
    with pytest.MonkeyPatch.context() as patch:
        with_blocks_of(patch, block)
        patch.setattr(convolution, "best_tile", lambda *_: tile)
        patch.setattr(convolution, "KEEP", 1e9 * (seed % 2))
        assert_same_convolution(maps(random, channels, height, width, m), W, b, stride, padding)


@pytest.mark.parametrize("side", range(3, polynomial.LONGEST_SIDE + 1))
def test_every_tile_is_precise_in_float32(side, monkeypatch):
    monkeypatch.setattr(convolution, "best_tile", lambda *_: (side, side))
    random = np.random.default_rng(side)
    for size in range(2, side):
        W, b = random.normal(size=(2, 3, size, size)), random.normal(size=(2, 1))
        assert_same_convolution(maps(random, 3, 20, 17, 2), W, b, 1, 1, "float32", 3e-5)


def test_tiles_serve_where_they_save_work():
    assert convolution.best_tile((64, 64, 3, 3), (16, 16), 32)
    assert convolution.best_tile((50, 20, 5, 5), (8, 8), 64)
    assert not convolution.best_tile((64, 64, 1, 1), (16, 16), 32)


@settings(max_examples=200)
@given(seeds, st.integers(2, 4), sides, sides, st.integers(1, 4), st.integers(0, 2), block_sizes)
def test_pooling_with_ties(seed, size, taller, wider, stride, padding, block):
    random, padding = np.random.default_rng(seed), min(padding, size // 2)
    A = maps(random, 2, size + taller, size + wider, 3).round()
    Z, plain_cache = plain_pooling.pool_layer_forward(A, size, stride, padding)
    dZ = maps(random, *Z.shape)
    with pytest.MonkeyPatch.context() as patch:
        with_blocks_of(patch, block)
        quick, cache = pooling.pool_layer_forward(A, size, stride, padding)
    assert np.array_equal(quick, Z)
    assert_allclose(
        pooling.pool_layer_backward(dZ, cache, stride, padding),
        plain_pooling.pool_layer_backward(dZ, plain_cache, stride, padding),
        atol=1e-12,
    )


@pytest.mark.parametrize("shape", [(3, 5, 4, 2), (7, 33, 31, 9), (16, 32, 32, 40), (5, 8)])
@pytest.mark.parametrize("offset", [1, 1e5])
def test_batch_normalisation(shape, offset):
    random = np.random.default_rng(0)
    A, dZ = (random.normal(size=shape) for _ in "12")
    gamma, beta, mean, variance = random.random((4, shape[0], *[1] * (len(shape) - 1)))

    def results(norm):
        Z, cache = norm.norm_layer_forward(A + offset, gamma, beta)
        inferred = norm.norm_layer_inference(A, gamma, beta, mean, variance)
        return Z, *cache[2:], *norm.norm_layer_backward(dZ, cache), inferred

    plain = results(plain_normalization)
    for ours, theirs in zip(results(normalization), plain, strict=True):
        assert_allclose(ours.ravel(), theirs.ravel(), atol=1e-8)


@pytest.mark.parametrize(
    "left, right", [((900, 300), (300, 90)), ((90, 300), (300, 900)), ((400, 90), (9, 90, 80))]
)
def test_a_shared_product(left, right):
    A, B = (np.random.default_rng(0).normal(size=shape) for shape in (left, right))
    assert_allclose(product(A, B), A @ B, atol=1e-10)


@given(st.integers(1, 300), st.integers(1, 9))
def test_slices_cover_the_examples_in_order(m, count):
    parts = each(lambda part: each(int, range(m)[part]), slices(m, count))
    assert all(parts) and sum(parts, []) == list(range(m))


def test_an_error_in_any_job_is_raised():
    with pytest.raises(ZeroDivisionError):
        each(lambda n: 1 / (n - 50), range(100))


def drawn_layers(random, side, depth=0):
    """Any of the course's layers, with any settings that fit."""
    layers = []
    for _ in range(random.integers(2, 6)):
        size, filters = int(random.choice([1, 3, 5])), int(random.choice([2, 5, 13]))
        choices = [dnn.Conv(filters, size, 1, size // 2), dnn.ReLU(), dnn.ReLU(), dnn.BatchNorm()]
        if not depth:
            choices += [dnn.Conv(filters, 3, 2, 1), dnn.MaxPool(3, 2, 1), dnn.Tanh()]
            choices += [dnn.Sequential([dnn.Conv(filters, 2, 1, 1), dnn.ReLU(), dnn.MaxPool()])]
            body = [*drawn_layers(random, side, 1), dnn.Conv(filters, 1)]
            choices += [dnn.Residual(body, [dnn.Conv(filters, 1)])]
            choices += [dnn.Residual([dnn.ReLU(), dnn.BatchNorm()])]
        layers.append(choices[random.integers(len(choices))])
    return layers


@settings(max_examples=80)
@given(seeds, st.sampled_from([1, 2, 3]), block_sizes)
def test_any_network_trains_as_the_textbook_does(seed, parts, block):
    """The batches differ, so a tape that has missed a call gives stale numbers."""
    random = np.random.default_rng(seed)
    layers = [*drawn_layers(random, 9), *[dnn.GlobalAveragePool()] * (seed % 2), dnn.Dense(3)]
    shape = (9, 8, 3) if seed % 3 else (7, 10)
    images, labels = random.integers(256, size=(34, *shape), dtype=np.uint8), np.arange(34) % 3

    def train():
        network = dnn.Network(layers, shape, dtype="float64")
        trainer = dnn.Trainer(network, dnn.Momentum(0.003))
        trainer.train(dnn.batch(dnn.reader(images, labels), 6), 1)
        return network.state | {"scores": network.scores(images)}

    with pytest.MonkeyPatch.context() as patch:
        with_blocks_of(patch, block * 20)
        patch.setattr(memory, "LARGE", 64)
        patch.setattr(convolution, "KEEP", 1e9 * (seed % 4 > 1))
        patch.setattr(
            convolution, "best_tile", lambda W, *_: (6, 7) if seed % 5 and W[2] > 1 else None
        )
        patch.setattr(Slicer, "for_training", lambda self, m: slices(m, parts))
        patch.setattr(Slicer, "for_inference", lambda self, m: slices(m, m // 2))
        quick = train()
        patch.setenv("DNN_APP_FAST", "0")
        for name, plain in train().items():
            assert_allclose(quick[name], plain, atol=1e-8, err_msg=name)


@pytest.mark.parametrize("first", [False, True])
def test_a_dense_layer_shared_among_the_cores(first):
    random = np.random.default_rng(0)
    A, W, b, dZ = (random.normal(size=s) for s in [(701, 90), (499, 701), (499, 1), (499, 90)])
    assert dense.shares(A, W, 499)
    assert_allclose(dense.linear_forward(A, W, b)[0], dnn.linear_forward(A, W, b)[0], atol=1e-10)
    with first_layer(*[W] * first):
        quick = dense.linear_backward(dZ, (A, W, b))
    for ours, theirs in list(zip(quick, dnn.linear_backward(dZ, (A, W, b)), strict=True))[first:]:
        assert_allclose(ours, theirs, atol=1e-10)


@pytest.mark.parametrize("make", [dnn.lenet, partial(dnn.catnet, (28, 28))])
def test_the_courses_networks_run_from_tapes(make, monkeypatch):
    played, play = [], Tape.play
    monkeypatch.setattr(Tape, "play", lambda tape: played.append(play(tape)))
    batch = np.zeros((128, 28, 28), np.uint8), np.zeros(128, int)
    dnn.Trainer(make(), dnn.Adam()).train(lambda: [batch] * 6, 1)
    assert len(played) >= 8
