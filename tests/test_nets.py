import os
import threading
import tracemalloc
from copy import deepcopy
from functools import partial
from itertools import count

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from threadpoolctl import threadpool_info

import dnn_app_utils as dnn
from dnn_app_utils.fast import normalization, teams, threads
from dnn_app_utils.fast.threads import read_ahead
from dnn_app_utils.nets.augmentation import resample


def pictures(m, shape=(28, 28), classes=10):
    random = np.random.default_rng(0)
    return random.integers(256, size=(m, *shape), dtype=np.uint8), random.integers(classes, size=m)


def batches(m, size, **options):
    return dnn.batch(dnn.reader(*pictures(m, **options)), size)


@given(st.integers(1, 40), st.integers(1, 50), st.integers(1, 9))
def test_array_readers_match_plain_generators(m, buffer, size):
    images, labels = pictures(m, (2, 2))[0], np.arange(m)
    fast, plain = (
        dnn.batch(dnn.shuffle(source, buffer, seed=3), size)
        for source in (dnn.reader(images, labels), lambda: zip(images, labels, strict=True))
    )
    for _ in range(2):
        seen = []
        for (x, y), (plain_x, plain_y) in zip(fast(), plain(), strict=True):
            assert np.array_equal(y, plain_y)
            assert np.array_equal(x, plain_x) and np.array_equal(x, images[y])
            seen += y.tolist()
        assert sorted(seen) == list(range(m))


def test_each_pass_has_a_new_order():
    shuffled = dnn.shuffle(lambda: range(50), 50)
    assert list(shuffled()) != list(shuffled())


@pytest.mark.parametrize("outputs, weights", [(3, [0.5, 2, 1]), (1, [1, 3])])
def test_a_training_step_follows_the_finite_difference_gradient(outputs, weights):
    layers = [dnn.Conv(2, 3, padding=1), dnn.MaxPool(), dnn.Sigmoid(), dnn.Dense(outputs)]
    network = dnn.Network(layers, (5, 4, 3), dtype="float64")
    images, labels = pictures(7, (5, 4, 3), len(weights))

    def cost(name, W):
        (nudged := deepcopy(network)).parameters[name][...] = W
        P = nudged.probabilities(images)
        return np.mean(-np.take(weights, labels) * np.log(P[labels, range(7)]))

    start = network.parameters.items()
    expected = {k: W - dnn.numerical_gradient(partial(cost, k), W) for k, W in start}
    trainer = dnn.Trainer(network, dnn.Momentum(1, 0), class_weights=weights)
    trainer.train(dnn.batch(dnn.reader(images, labels), 7), 1)
    for name, value in network.parameters.items():
        assert_allclose(value, expected[name], atol=1e-7)


@pytest.mark.parametrize("optimizer", ["momentum", "adam"])
@pytest.mark.parametrize("model", ["lenet", "catnet"])
def test_training_matches_pytorch(model, optimizer):
    torch = pytest.importorskip("torch", reason="needs PyTorch, as an independent answer")
    nn, (images, labels) = torch.nn, pictures(77)  # LeNet cuts this into unequal slices
    ours = dnn.Network(getattr(dnn, model)((28, 28), 10).layers, (28, 28), dtype="float64")
    modules, decayed = [], []
    for layer, shape in zip(ours.layers, ours.shapes, strict=False):
        if isinstance(layer, dnn.Dense):
            W = np.moveaxis(layer.parameters["W"].reshape(-1, *shape[1:], shape[0]), -1, 1)
            modules += [nn.Flatten(), nn.Linear(W[0].size, len(W))]
            W = W.reshape(len(W), -1)
        elif isinstance(layer, dnn.Conv):
            W = layer.parameters["W"]
            modules.append(nn.Conv2d(shape[0], layer.filters, layer.size, padding=layer.padding))
        else:
            twins = {"MaxPool": nn.MaxPool2d(2), "ReLU": nn.ReLU()}
            twins |= {
                "GlobalAveragePool": nn.AdaptiveAvgPool2d(1),
                "BatchNorm": nn.BatchNorm2d(shape[0]),
            }
            modules.append(twins[type(layer).__name__])
            continue
        modules[-1].weight.data, modules[-1].bias.data = torch.tensor(W), torch.zeros(len(W))
        decayed.append(modules[-1].weight)
    theirs = nn.Sequential(*modules).double()
    rest = [p for p in theirs.parameters() if not any(p is W for W in decayed)]
    groups = [{"params": decayed, "weight_decay": 0.01}, {"params": rest}]
    rule, their_rule = {
        "momentum": lambda: (dnn.Momentum(0.01, l2=0.01), torch.optim.SGD(groups, 0.01, 0.9)),
        "adam": lambda: (dnn.Adam(l2=0.01), torch.optim.Adam(groups, 1e-3, (0.9, 0.99), 1e-6)),
    }[optimizer]()
    history = dnn.Trainer(ours, rule).train(dnn.batch(dnn.reader(images, labels), 77), 6)
    for end in history:
        their_rule.zero_grad()
        scores = theirs(torch.tensor(images[:, None] / 127.5 - 1))
        cost = nn.functional.cross_entropy(scores, torch.tensor(labels))
        cost.backward()
        their_rule.step()
        assert end.cost == pytest.approx(cost.item(), abs=1e-8)


def test_the_trainer_repeats_chapter_3s_descent():
    cats = dnn.load_cats("drawn").subset(slice(40))
    start, X = dnn.initialize_parameters_deep([12288, 20, 7, 5, 1]), dnn.flatten(cats.images)
    run, network = dnn.fit(X, cats.labels, start, 0.0075, 20, every=1), dnn.from_dense(start)
    one_batch = dnn.batch(dnn.reader(cats.images, cats.labels), 40)
    history = dnn.Trainer(network, dnn.Momentum(0.0075, 0)).train(one_batch, 20)
    assert_allclose([end.cost for end in history], run.costs, atol=1e-9)
    assert_allclose(network.probabilities(cats.images)[1:], dnn.probabilities(X, run.parameters))


def test_events_and_evaluation():
    events, trainer = [], dnn.Trainer(dnn.softmax_regression(), dnn.Adam())
    trainer.train(batches(10, 4), 2, events.append, validation=batches(10, 3))
    assert [(e.pass_id, getattr(e, "batch_id", "end")) for e in events] == [
        (p, b) for p in (1, 2) for b in (1, 2, 3, "end")
    ]
    images, labels = pictures(10)
    singles = trainer.test(lambda: zip(images, labels, strict=True))
    assert singles.cost == pytest.approx(events[-1].validation.cost, rel=1e-5)
    assert singles.error_rate == np.mean(trainer.network.predict(images) != labels)


@pytest.mark.parametrize("extra", [[], [dnn.BatchNorm()], [dnn.Dropout(0.2)]], ids=str)
def test_the_number_of_cores_does_not_change_the_result(extra, monkeypatch):
    def weights(cores):
        monkeypatch.setattr(threads, "cores", lambda: cores)
        network = dnn.Network([*dnn.lenet().layers[:3], *extra, *dnn.lenet().layers[3:]], (28, 28))
        trainer = dnn.Trainer(network, dnn.Momentum())
        assert len(trainer.slices(200)) > 1
        trainer.train(batches(700, 200), 1)
        return [value.tolist() for value in network.state.values()]

    assert weights(1) == weights(2) == weights(7)


def test_reading_ahead_keeps_the_order_and_passes_errors_on():
    def numbers():
        yield from range(50)
        raise OSError("the disk is gone")

    seen, before = [], threading.active_count()
    with pytest.raises(OSError, match="disk"):
        seen.extend(read_ahead(numbers)())
    assert seen == list(range(50)) and threading.active_count() == before


@pytest.mark.parametrize("thread", ["MainThread", "dnn-team_0"])
@pytest.mark.parametrize("calls", [1, 7, 30])
def test_training_goes_on_after_an_interrupt_in_any_thread(thread, calls, monkeypatch):
    def interrupted(sums):
        if threading.current_thread().name == thread and next(counter) == calls:
            raise KeyboardInterrupt
        return teams.over_the_batch(sums)

    before, counter = threadpool_info(), count()
    monkeypatch.setattr(normalization, "over_the_batch", interrupted)
    trainer, reader = (
        dnn.Trainer(dnn.catnet((32, 32)), dnn.Adam()),
        batches(160, 32, shape=(32, 32), classes=2),
    )
    with pytest.raises(KeyboardInterrupt, match="keeps what it has learned"):
        trainer.train(reader, 1)
    assert threadpool_info() == before
    assert len(trainer.train(reader, 1)) == 1


def test_inference_needs_no_more_memory_for_more_pictures():
    def peak(m):
        images = pictures(m)[0]
        tracemalloc.start()
        dnn.lenet().probabilities(images)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(6000) < 20e6 * (os.cpu_count() + 1)  # all at once would take 600 MB


def test_an_answer_does_not_depend_on_the_rest_of_the_batch():
    network, (images, _) = dnn.catnet((16, 20, 3)), pictures(9, (16, 20, 3))
    dnn.Trainer(network, dnn.Adam()).train(batches(9, 9, shape=(16, 20, 3), classes=2), 3)
    assert_allclose(network.probabilities(images)[:, :1], network.probabilities(images[:1]), 1e-4)
    assert network.state["2.mean"].any()


@pytest.mark.parametrize(
    "reader, message",
    [
        (dnn.reader(*pictures(4)), "wrap the reader in batch"),
        (batches(4, 2, shape=(20, 20)), r"shape \(28, 28\)"),
        (batches(40, 40, classes=12), "0 to 9"),
        (dnn.batch(dnn.reader(pictures(4)[0] / 255, [0] * 4), 2), "uint8"),
        (dnn.batch(dnn.reader(pictures(4)[0], [0.5] * 4), 2), "whole numbers"),
        (lambda: [], "no examples"),
    ],
)
def test_bad_readers_are_named(reader, message):
    with pytest.raises(ValueError, match=message):
        dnn.Trainer(dnn.mlp(), dnn.Momentum()).train(reader, 1)


def test_divergence_is_an_error():
    with pytest.raises(ValueError, match="Lower the learning rate"):
        dnn.Trainer(dnn.mlp(), dnn.Momentum(1e6)).train(batches(64, 4), 3)


def test_the_schedule_warms_up_and_ends_at_zero():
    rates = [dnn.cosine_schedule(0.1, 200)(step) for step in range(201)]
    assert np.argmax(rates) == 9 and max(rates) == pytest.approx(0.1, rel=0.01)
    assert rates[100] == pytest.approx(0.05) and rates[200] == 0


@given(st.sampled_from([(5, 7), (6, 4, 3)]), st.integers(1, 12), st.integers(1, 4))
def test_a_flip_alone_gives_each_picture_or_its_mirror_image(shape, m, share):
    images = pictures(m, shape)[0]
    flipped = dnn.Distortion(flip=True, share=share)(images, np.random.default_rng(m))
    for old, new in zip(images, flipped, strict=True):
        assert np.array_equal(new, old) or np.array_equal(new, old[:, ::-1])


def test_resampling_agrees_with_loops():
    images, random = pictures(6, (5, 7))[0], np.random.default_rng(1)
    y, x = random.uniform(-1, 7, (2, 35, 3)).astype(np.float32)
    result = resample(images, y, x).reshape(6, 35)
    for k, p in np.ndindex(6, 35):
        rows = [np.interp(x[p, k // 2], range(7), row) for row in images[k]]
        assert abs(result[k, p] - np.interp(y[p, k // 2], range(5), rows)) < 1
