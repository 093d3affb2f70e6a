"""Layers, losses and optimisers as students write them, rightly and wrongly."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import dnn_app_utils as dnn
from dnn_app_utils.fast import threads
from dnn_app_utils.ops import activations

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(120, 4))
CLASSES, QUANTITY = (X[:, 0] * X[:, 1] > 0).astype(int), X[:, 0] * X[:, 1]


class Drop(dnn.Layer):
    """Keeps its mask on itself, and not its argument under the argument's name."""

    def __init__(self, p=0.5):
        self.keep = 1 - p

    def forward(self, A, mode):
        self.mask = (mode.random.random(A.shape) < self.keep) / self.keep if mode.training else 1
        return A * self.mask, None

    def backward(self, dZ, cache):
        return dZ * self.mask, {}


class Scale(dnn.Layer):
    def build(self, shape, random):
        self.parameters = {"s": np.ones((*shape, 1))}
        return shape

    def forward(self, A, mode):
        return A * self.parameters["s"], A

    def backward(self, dZ, cache):
        return dZ * self.parameters["s"], {"s": (dZ * cache).mean(axis=-1, keepdims=True)}


class Block(dnn.Layer):
    """No build, and inner layers both in an attribute and in a list."""

    def __init__(self, units):
        self.body = dnn.Sequential([dnn.Dense(units), dnn.Tanh()])
        self.after = [Scale()]

    def forward(self, A, mode):
        Z, first = self.body.forward(A, mode)
        Z, second = self.after[0].forward(Z, mode)
        return A + Z, (first, second)

    def backward(self, dZ, cache):
        dA, after = self.after[0].backward(dZ, cache[1])
        dA, body = self.body.backward(dA, cache[0])
        return dZ + dA, {"body": body, "after": [after]}


class Absolute(dnn.Loss):
    def forward(self, Z, Y):
        return abs(Z - Y).sum(axis=0)

    def backward(self, Z, Y):
        return np.sign(Z - Y)


def train(layers, optimizer=None, labels=CLASSES, loss=None, passes=40):
    network = dnn.Network(layers, (4,), loss=loss)
    reader = dnn.batch(dnn.reader(X, labels), 30)
    return network, dnn.Trainer(network, optimizer or dnn.Adam(0.02)).train(reader, passes)


def test_an_ordinary_class_keeps_its_settings_and_repeats_on_any_number_of_cores(monkeypatch):
    images = RANDOM.integers(256, size=(256, 28, 28), dtype=np.uint8)

    def costs(p, cores):
        monkeypatch.setattr(threads, "cores", lambda: cores)
        network = dnn.Network([*dnn.lenet().layers[:3], Drop(p), *dnn.lenet().layers[3:]], (28, 28))
        assert network.layers[3].keep == 1 - p and repr(network.layers[3]) == f"Drop(p={p})"
        reader = dnn.batch(dnn.reader(images, np.arange(256) % 10), 128)
        return dnn.Trainer(network, dnn.Momentum()).train(reader, 1)

    assert costs(0.1, 1) == costs(0.1, 2) == costs(0.1, 5) != costs(0.5, 2)


def test_every_inner_weight_is_listed_checked_and_learned():
    layers = [dnn.Dense(8), dnn.Residual([Block(8), Drop(0.1)]), dnn.BatchNorm(), dnn.Dense(2)]
    start, (network, history) = dnn.Network(layers, (4,)), train(layers)
    inner = {"1.layers.0.body.layers.0.W", "1.layers.0.after.0.s"}
    assert inner < set(network.parameters) == set(gaps := dnn.gradient_check(network))
    assert max(gaps.values()) < 1e-6 and history[-1].error_rate < 0.2
    assert not any(np.allclose(network.parameters[k], start.parameters[k]) for k in inner)


def test_a_layer_listed_twice_is_two_layers():
    network, _ = train([dnn.Dense(4), dnn.Tanh()] * 2 + [dnn.Dense(2)], passes=1)
    assert not np.allclose(network.parameters["0.W"], network.parameters["2.W"])


def test_gradient_check_finds_a_wrong_layer_and_a_wrong_loss():
    class Summing(Scale):
        def backward(self, dZ, cache):
            return dZ * self.parameters["s"], {"s": (dZ * cache).sum(axis=-1, keepdims=True)}

    class Halved(dnn.MeanSquaredError):
        def backward(self, Z, Y):
            return Z - Y

    gaps = dnn.gradient_check(Summing(), shape=(2, 3, 3))
    assert gaps["input"] < 1e-6 < 0.1 < gaps["s"]
    for loss, right in [(Absolute(), True), (dnn.MeanSquaredError(3, 2), True), (Halved(), False)]:
        network = dnn.Network([dnn.Dense(1)], (4,), loss=loss)
        assert (max(dnn.gradient_check(network, X, QUANTITY).values()) < 1e-6) == right


def test_gradient_check_takes_any_cost_for_a_function():
    def line(X, Y, parameters):
        AL = parameters["W"] @ X
        return AL, {"dW": 2 * (AL - Y) @ X.T / Y.size}

    job = (line, X.T, QUANTITY[None], {"W": np.ones((1, 4))})
    for cost in (dnn.MeanSquaredError(), lambda AL, Y: np.mean((AL - Y) ** 2)):
        assert dnn.gradient_check(*job, cost=cost)["dW"] < 1e-6
    with pytest.raises(ValueError, match="cost="):
        dnn.gradient_check(*job)


@pytest.mark.parametrize("loss", [dnn.MeanSquaredError(5000, 1000), Absolute()], ids=repr)
def test_regression(loss):
    target = QUANTITY if isinstance(loss, Absolute) else 5000 + 1000 * QUANTITY
    network, history = train([dnn.Dense(16), dnn.Tanh(), dnn.Dense(1)], None, target, loss, 100)
    assert np.std(network.predict(X) - target) < 0.4 * np.std(target)
    assert history[-1].error_rate is None


def optimizer(**methods):
    return type("Mine", (dnn.Optimizer,), {"__init__": lambda self: None, **methods})()


def assign(self, parameters, grads):
    for k, W in parameters.items():
        parameters[k] = W - 0.01 * grads[k]


def in_place(self, parameters, grads):
    for k, W in parameters.items():
        W -= 0.01 * grads[k]


def forgetful(self, parameters, grads):
    for k, W in parameters.items():
        W = W - 0.01 * grads[k]


@pytest.mark.parametrize(
    "methods",
    [
        {"step": assign},
        {"step": in_place},
        {"step": lambda self, p, grads: {k: W - 0.01 * grads[k] for k, W in p.items()}},
        {"update": lambda self, W, dW, memory, rate: W - rate * dW},
    ],
)
def test_every_way_to_write_descent_is_descent(methods):
    layers = [dnn.Dense(3), dnn.ReLU(), dnn.Dense(2)]
    mine, ours = (
        train(layers, rule, passes=3)[0] for rule in (optimizer(**methods), dnn.Momentum(0.01, 0))
    )
    assert_allclose(mine.parameters["0.W"], ours.parameters["0.W"], rtol=1e-5)


@pytest.mark.parametrize(
    "methods, message",
    [
        ({"step": forgetful}, "changed no parameter"),
        ({"update": lambda *_: None}, "return the new"),
    ],
)
def test_an_optimiser_that_cannot_learn_is_named(methods, message):
    with pytest.raises(ValueError, match=f"Mine.*{message}"):
        train([dnn.Dense(2)], optimizer(**methods))


def overwrite(self, A, mode):
    A[A < 0] = 0
    return A, A


@pytest.mark.parametrize(
    "base, methods, message",
    [
        (Scale, {"forward": lambda self, A, mode: (A.T, A)}, "should give"),
        (Scale, {"forward": lambda self, A, mode: A}, "must return a pair"),
        (Scale, {"forward": lambda self, A: (A, A)}, r"forward\(self, A, mode\)"),
        (Scale, {"forward": overwrite}, "changes the array"),
        (Scale, {"build": lambda self, shape, random: None}, "must return the shape"),
        (Scale, {"backward": lambda self, dZ, cache: (dZ, {})}, "no gradient for s"),
        (Scale, {"backward": lambda self, dZ, cache: (dZ, {"s": dZ})}, "must have shape"),
        (Scale, {"backward": lambda self, dZ, cache: (dZ[:1], {})}, "the input's shape"),
        (Drop, {"backward": lambda self, dZ, cache: (dZ, {"W": dZ})}, "no such parameter"),
        (Block, {"backward": lambda self, dZ, cache: (dZ, {})}, "inner layers' gradients"),
    ],
)
def test_a_broken_layer_is_named(base, methods, message):
    broken = type("Broken", (base,), methods)(*[4] * (base is Block))
    with pytest.raises(ValueError, match=f"layer 1.layers.0, Broken.*{message}"):
        train([dnn.Dense(4), dnn.Residual([broken]), dnn.Dense(2)])


@pytest.mark.parametrize(
    "name", ["relu", "relu_backward", "patches", "conv_backward", "max_pool_backward"]
    + ["batch_norm_forward", "linear_backward", "softmax", "dropout_forward", "adam_step"],
)  # fmt: skip
def test_a_students_function_runs_at_every_step_and_gives_the_same_weights(name):
    calls = []

    class Book:
        def answers(self):
            return {name: lambda *args: calls.append(1) or getattr(dnn, name)(*args)}

    layers = [dnn.Conv(16, 5), dnn.BatchNorm(), dnn.ReLU(), dnn.MaxPool(), dnn.Dense(3)]
    layers.insert(4, dnn.Dropout(0))
    images = RANDOM.integers(256, size=(64, 28, 28), dtype=np.uint8)
    mine, ours = (dnn.Network(layers, (28, 28), dtype="float64") for _ in "12")
    for network, book in [(ours, None), (mine, Book())]:
        trainer = dnn.Trainer(network, dnn.Adam(), workbook=book)
        seen = []
        reader = dnn.batch(dnn.reader(images, np.arange(64) % 3), 64)
        trainer.train(reader, 4, lambda event, seen=seen: seen.append(len(calls)))
    assert len(set(seen)) == 4
    for key, value in ours.state.items():
        assert_allclose(mine.state[key], value, atol=1e-7)


def test_with_fast_off_an_edit_to_the_textbook_takes_effect(monkeypatch):
    network, image = dnn.lenet(), RANDOM.integers(256, size=(1, 28, 28), dtype=np.uint8)
    monkeypatch.setenv("DNN_APP_FAST", "0")
    monkeypatch.setattr(activations, "relu", lambda Z: (0 * Z, Z))
    assert not network.scores(image).any()


def test_changing_a_built_networks_list_of_layers_is_an_error():
    network, _ = train([dnn.Dense(3), dnn.ReLU(), dnn.Dense(2)], passes=1)
    network.layers[1] = dnn.Tanh()
    with pytest.raises(ValueError, match="Make a new one"):
        network.predict(X)


class Habits(dnn.Layer):
    """A parameter in an attribute, a bare number for another, and NumPy's global generator."""

    def __init__(self, n, noise=0.1):
        self.gain, self.noise = np.ones((n, 1)), noise
        self.parameters = {"gain": self.gain, "shift": 0.0}

    def forward(self, A, mode):
        noise = self.noise * np.random.randn(*A.shape) * mode.training
        return A * self.gain + self.parameters["shift"] + noise, A

    def backward(self, dZ, A):
        return dZ * self.gain, {"gain": (dZ * A).mean(1, keepdims=True), "shift": dZ.sum(0).mean()}


def test_habits_from_other_libraries_learn_and_repeat(tmp_path):
    assert max(dnn.gradient_check(Habits(6)).values()) < 1e-6
    layer, before = Habits(4), np.random.get_state()[1].tolist()
    layer.noise = 0.2
    (network, history), (_, again) = (train([layer, dnn.Dense(2)], passes=3) for _ in "12")
    assert history == again and np.random.get_state()[1].tolist() == before
    assert (network.layers[0].gain != 1).all() and network.parameters["0.shift"] != 0
    dnn.save_checkpoint(tmp_path / "a.h5", dnn.Checkpoint(network, ["no", "yes"]))
    loaded = dnn.load_checkpoint(tmp_path / "a.h5", layers=[Habits]).network
    assert loaded.layers[0].noise == 0.2 and np.array_equal(loaded.scores(X), network.scores(X))
