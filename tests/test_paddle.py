"""PaddlePaddle as an oracle for our training, and the bridge that carries weights to it."""

import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest

import dnn_app_utils as dnn
from dnn_app_utils.nets.paddle_bridge import (
    choose_device,
    copy_from_paddle,
    copy_to_paddle,
    import_paddle,
)

if find_spec("paddle") is None:
    pytest.skip("needs PaddlePaddle: python start.py install paddle", allow_module_level=True)

paddle = import_paddle()
nn, F = paddle.nn, paddle.nn.functional

OURS = {
    "deep": lambda: dnn.from_dense(dnn.initialize_parameters_deep([12288, 20, 7, 5, 1])),
    "softmax": dnn.softmax_regression,
    "mlp": dnn.mlp,
    "lenet": dnn.lenet,
    "catnet": dnn.catnet,
}


def dense(*sizes):
    layers = [nn.Flatten()]
    for n_in, n_out in zip(sizes, sizes[1:], strict=False):
        layers += [nn.Linear(n_in, n_out), nn.ReLU()]
    return nn.Sequential(*layers[:-1])


class LeNet(nn.Layer):
    """Written as a class, as many students will write it."""

    def __init__(self, classes=10):
        super().__init__()
        self.first, self.second = nn.Conv2D(1, 20, 5), nn.Conv2D(20, 50, 5)
        self.last = nn.Linear(800, classes)

    def forward(self, X):
        for conv in (self.first, self.second):
            X = F.relu(F.max_pool2d(conv(X), 2))
        return self.last(X.flatten(1))


def catnet():
    layers = []
    for n_in, n_out in [(3, 16), (16, 32), (32, 64), (64, 64)]:
        layers += [nn.Conv2D(n_in, n_out, 3, padding=1), nn.MaxPool2D(2)]
        layers += [nn.BatchNorm2D(n_out), nn.ReLU()]
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2D(1), nn.Flatten(), nn.Linear(64, 2))


THEIRS = {
    "deep": lambda: dense(12288, 20, 7, 5, 1),
    "softmax": lambda: dense(784, 10),
    "mlp": lambda: dense(784, 128, 64, 10),
    "lenet": LeNet,
    "catnet": catnet,
}


@pytest.fixture(scope="module")
def data():
    cats, digits = dnn.load_cats("drawn"), dnn.load_mnist()
    return {name: cats if name in ("deep", "catnet") else digits for name in OURS}


def scores(model, images, low):
    X = images.reshape(*images.shape[:3], -1).transpose(0, 3, 1, 2) / 255 * (1 - low) + low
    return model(paddle.to_tensor(X).astype(model.parameters()[0].dtype))


def probabilities(model, images, low):
    """(classes, m), as ours are."""
    model.eval()
    Z = scores(model, images, low)
    P = paddle.concat([F.sigmoid(-Z), F.sigmoid(Z)], axis=1) if Z.shape[1] == 1 else F.softmax(Z)
    return P.numpy().T


def momentum(model):
    # Paddle rounds these settings to float32, so both sides get numbers that it can hold.
    rate, fading, l2 = np.float32([0.01, 0.9, 0.0005]).tolist()
    groups = [
        {"params": [p for p in model.parameters() if p.ndim > 1], "weight_decay": l2},
        {"params": [p for p in model.parameters() if p.ndim == 1]},
    ]
    return dnn.Momentum(rate, fading, l2), paddle.optimizer.Momentum(rate, fading, groups)


def adam(model):
    return dnn.Adam(1e-4), paddle.optimizer.Adam(1e-4, 0.9, 0.99, 1e-6, model.parameters())


@pytest.mark.parametrize("optimizers", [momentum, adam])
@pytest.mark.parametrize("name", ["deep", "softmax", "mlp", "lenet"])
def test_fifty_steps_give_the_same_costs_and_predictions(name, optimizers, data):
    like, pictures = OURS[name](), data[name]
    low = like.pixel_range[0]
    network = dnn.Network(like.layers, like.input_shape, pixel_range=(low, 1), dtype="float64")
    network.load_state(like.state)
    model = THEIRS[name]().to(dtype="float64")
    copy_to_paddle(network, model)
    our_optimizer, optimizer = optimizers(model)
    chosen = np.random.default_rng(1).integers(len(pictures), size=50 * 32)
    batches = dnn.batch(dnn.reader(pictures.images[chosen], pictures.labels[chosen]), 32)

    events, costs = [], []
    dnn.Trainer(network, our_optimizer).train(batches, 1, events.append)
    for images, labels in batches():
        Z, Y = scores(model, images, low), paddle.to_tensor(labels)
        if Z.shape[1] == 1:
            cost = F.binary_cross_entropy_with_logits(Z[:, 0], Y.astype(Z.dtype))
        else:
            cost = F.cross_entropy(Z, Y)
        cost.backward()
        optimizer.step()
        optimizer.clear_grad()
        costs.append(cost.item())

    assert len(costs) == 50 and np.mean(costs[-10:]) < np.mean(costs[:10])
    np.testing.assert_allclose([event.cost for event in events[:-1]], costs, rtol=0, atol=1e-10)
    unseen = pictures.test.images[:200]
    P = probabilities(model, unseen, low)
    np.testing.assert_allclose(network.probabilities(unseen), P, rtol=0, atol=1e-10)
    np.testing.assert_array_equal(network.predict(unseen), P.argmax(axis=0))


@pytest.mark.parametrize("name", OURS)
def test_weights_go_to_paddle_and_come_back(name, data):
    network, model, returned = OURS[name](), THEIRS[name](), OURS[name]()
    random = np.random.default_rng(0)
    for array in network.state.values():  # so that no two biases or statistics are alike
        array += random.normal(0, 0.01, array.shape)

    copy_to_paddle(network, model)
    images = data[name].test.images[:20]
    P = probabilities(model, images, network.pixel_range[0])
    np.testing.assert_allclose(network.probabilities(images), P, atol=1e-4)

    copy_from_paddle(model, returned)
    for key, array in network.state.items():
        assert returned.state[key].dtype == array.dtype
        np.testing.assert_array_equal(returned.state[key], array.astype("float32"))


def test_a_square_layer_is_transposed_and_no_memory_is_shared():
    network, model = dnn.Network([dnn.Dense(4)], (2, 2)), nn.Linear(4, 4)
    network.parameters["0.b"][...] = 1
    W = network.parameters["0.W"].copy()
    copy_to_paddle(network, model)
    for array in network.parameters.values():
        array[...] = 0
    np.testing.assert_array_equal(model.weight.numpy(), W.T)
    np.testing.assert_array_equal(model.bias.numpy(), np.ones(4))


@pytest.mark.parametrize(
    ("name", "build", "message"),
    [
        ("mlp", THEIRS["softmax"], r"has 3 layer\(s\) with weights, but the Paddle model has 1"),
        ("lenet", THEIRS["mlp"], "layer 1 .* should be Conv2D .* has Linear"),
        ("lenet", lambda: LeNet(classes=9), r"layer 3 .*\(800, 10\).*\(800, 9\)"),
        ("softmax", lambda: nn.Linear(784, 10, bias_attr=False), "'bias'.* but"),
    ],
)
def test_a_mismatch_is_explained_and_changes_nothing(name, build, message):
    network, model = OURS[name](), build()

    def everything():
        arrays = [*network.state.values(), *(p.numpy() for p in model.parameters())]
        return np.concatenate([array.ravel() for array in arrays])

    before = everything()
    with pytest.raises(ValueError, match=message):
        copy_to_paddle(network, model)
    with pytest.raises(ValueError, match=message):
        copy_from_paddle(model, network)
    np.testing.assert_array_equal(everything(), before)


def test_swapped_arguments_are_explained():
    with pytest.raises(ValueError, match="The source comes first"):
        copy_to_paddle(LeNet(), dnn.lenet())
    with pytest.raises(ValueError, match="The source comes first"):
        copy_from_paddle(dnn.lenet(), LeNet())


def test_the_cpu_is_the_default(monkeypatch):
    monkeypatch.delenv("WITH_GPU", raising=False)
    assert choose_device() == paddle.get_device() == "cpu"


@pytest.mark.parametrize(
    ("choice", "gpu_build", "message"),
    [("1", False, "built for the CPU only"), ("1", True, "finds none"), ("yes", False, "1 for")],
)
def test_a_device_that_cannot_be_had_is_explained(monkeypatch, choice, gpu_build, message):
    monkeypatch.setenv("WITH_GPU", choice)
    monkeypatch.setattr(paddle.device, "is_compiled_with_cuda", lambda: gpu_build)
    monkeypatch.setattr(paddle.device.cuda, "device_count", lambda: 0)
    with pytest.raises(ValueError, match=message):
        choose_device()


def test_with_gpu_asks_paddle_for_the_gpu(monkeypatch):
    """The GPU is a pretence: this checks the request, and runs nothing on one."""
    asked = []
    monkeypatch.setenv("WITH_GPU", "1")
    monkeypatch.setattr(paddle.device, "is_compiled_with_cuda", lambda: True)
    monkeypatch.setattr(paddle.device.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(paddle, "set_device", asked.append)
    assert choose_device() == "gpu" and asked == ["gpu"]


def test_without_paddle_the_bridge_imports_and_says_how_to_install():
    script = (
        "import sys; sys.modules['paddle'] = None\n"
        "from dnn_app_utils.nets import paddle_bridge; print('imported')\n"
        "paddle_bridge.choose_device()"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "imported\n"
    assert "python start.py install paddle" in result.stderr
    assert "%pip install paddlepaddle setuptools" in result.stderr
