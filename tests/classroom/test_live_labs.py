"""The labs without a browser. `pump` asks for frames as the browser would."""

import io
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

import dnn_app_utils as dnn

LABS = {
    "surface": lambda cats, digits: dnn.SurfaceLab(),
    "backprop": lambda cats, digits: dnn.BackpropLab(),
    "rate": lambda cats, digits: dnn.RateLab("logistic", cats, centre=True),
    "architecture": lambda cats, digits: dnn.ArchitectureLab(cats),
    "scale": lambda cats, digits: dnn.ScaleLab(cats),
    "playground": lambda cats, digits: dnn.Playground(),
    "optimizer": lambda cats, digits: dnn.OptimizerLab(digits, digits),
    "race": lambda cats, digits: dnn.RaceLab(),
    "kernel": lambda cats, digits: dnn.KernelLab(cats),
    "shape": lambda cats, digits: dnn.ShapeLab(),
    "features": lambda cats, digits: dnn.FeatureLab(dnn.lenet(), digits),
    "confusion": lambda cats, digits: dnn.ConfusionLab(
        digits, dnn.mlp().probabilities(digits.images)
    ),
}


def pump(lab):
    said = []
    while lab.screen.more:
        lab.on_request({"do": "next"}, b"")
        said.append(lab.screen.words)
    return said


def point(lab, axes, x, y):
    across, up = lab.figure.transFigure.inverted().transform(axes.transData.transform((x, y)))
    lab.on_request({"do": "point", "at": [across, 1 - up]}, b"")


@pytest.mark.parametrize("name", LABS)
def test_every_control_changes_the_picture(name, cats, digits):
    lab = LABS[name](cats, digits)
    if hasattr(lab, "time"):
        lab.time.value = 5 * lab.stride
    for control in reversed(lab.controls.values()):
        before = lab.screen.frame
        if hasattr(control, "options"):
            control.index = (control.index + 1) % len(control.options)
        else:
            control.value += 3 * control.step * (1 if control.value < control.max else -1)
        pump(lab)
        assert lab.error is None and lab.screen.frame != before, control


def test_a_frame_does_not_depend_on_the_frames_before_it():
    fresh, used = dnn.RaceLab(), dnn.RaceLab()
    used.set(surface="banana", rate=1)
    used.set(surface="valley", rate=0.05)
    assert used.screen.frame == fresh.screen.frame


def test_play_pause_step_and_reset():
    lab = dnn.SurfaceLab()
    finished = lab.screen.frame
    assert not lab.screen.more
    lab.reset()
    assert "dw = -8.5, db = -4" in lab.screen.words
    lab.step()
    assert "iteration 1: w = 0.425, b = 0.2" in lab.outcome and not lab.screen.more
    lab.play()
    lab.on_request({"do": "next"}, b"")
    lab.pause()
    lab.on_request({"do": "next"}, b"")  # one that was already on its way
    assert lab.time.value == 2 and not lab.screen.more
    lab.play()
    assert len(pump(lab)) == 58 and lab.screen.frame == finished
    assert lab.play_button.description == "Play"


def test_a_lab_trains_as_fit_does_on_its_own_copy_and_keeps_its_curves(cats, capsys):
    data = cats.subset(np.arange(40))
    lab = dnn.RateLab("logistic", data)
    data.images[:], data.labels[:] = 0, 0
    lab.set(rate=2)
    lab.controls["rate"].value = 0.002
    pump(lab)
    assert capsys.readouterr().out == "rate 2: unstable\n"
    assert list(lab.finished) == ["rate 0.005", "rate 2", "rate 0.002"]
    start = {"W1": np.zeros((1, 12288)), "b1": np.zeros((1, 1))}
    run = dnn.fit(dnn.flatten(cats.images), cats.labels, start, 0.002, 2000)
    assert np.allclose(lab.finished["rate 0.002"][0].costs[:-1], run.curve)
    costs = lab.finished["rate 2"][0].costs
    assert lab.axes.get_ylim()[0] < costs[costs > 0].min() < 1e-4


def test_a_lab_follows_the_workbook_and_shows_a_crash():
    book = dnn.Workbook(1)
    lab = dnn.SurfaceLab(workbook=book)
    assert "stands in for: descent_step" in lab.screen.credit

    def descent_step(W, dW, learning_rate):
        assert learning_rate != 0.013, "<boom>"
        return W - learning_rate * dW

    assert book.check(descent_step)
    lab.after_cell(SimpleNamespace(info=SimpleNamespace(cell_id=None)))
    assert pump(lab) and "Yours: descent_step" in lab.screen.credit
    lab.controls["rate"].value = 0.013
    assert lab.screen.failed and "AssertionError: <boom>" in lab.screen.words
    lab.set(rate=0.02)
    assert not lab.screen.failed


def test_every_rate_starts_from_one_draw_of_an_unseeded_initialiser(cats):
    def initialize_parameters_deep(layer_dims):
        parameters = {}
        for l in range(1, len(layer_dims)):
            n_out, n_in = layer_dims[l], layer_dims[l - 1]
            parameters[f"W{l}"] = np.random.randn(n_out, n_in) / np.sqrt(n_in)
            parameters[f"b{l}"] = np.zeros((n_out, 1))
        return parameters

    assert (book := dnn.Workbook(3)).check(initialize_parameters_deep)
    lab = dnn.RateLab("deep", cats, workbook=book)
    assert len({next(lab.learn(rate)).costs[0] for rate in (0.001, 0.01)}) == 1
    assert "Yours: initialize_parameters_deep" in lab.screen.credit


def test_backpropagation_ends_at_the_gradients_of_finite_differences():
    lab = dnn.BackpropLab()
    *_, last = lab.learn(x1=1.5, x2=0.25, label=0)

    def loss(p):
        hidden = np.maximum(0, p["W1"] @ [[1.5], [0.25]] + p["b1"])
        return np.log1p(np.exp(p["W2"] @ hidden + p["b2"])).item()

    for name, W in lab.parameters.items():
        for nudge, found in zip(
            np.eye(W.size), (last.known | last.found)[f"d{name}"].flat, strict=True
        ):
            nudged = lab.parameters | {name: W + 1e-6 * nudge.reshape(W.shape)}
            assert found == pytest.approx((loss(nudged) - loss(lab.parameters)) / 1e-6, abs=1e-4)


def test_the_race_follows_true_gradients_from_where_one_points():
    from dnn_app_utils.classroom.labs.race import SURFACES

    for ground in SURFACES.values():
        x, y, h = 0.7, -0.4, 1e-6
        slopes = [(ground.cost(*at) - ground.cost(x, y)) / h for at in [(x + h, y), (x, y + h)]]
        assert ground.gradient(x, y) == pytest.approx(slopes, abs=1e-4)
        assert ground.cost(*ground.lowest) == 0
    lab = dnn.RaceLab()
    point(lab, lab.map, 2, 0)
    pump(lab)
    assert lab.outcome.count("arrived at iteration 0") == 3


def test_pointing_at_a_map_shows_the_sum_and_the_pixels_behind_it(digits):
    layers = [dnn.Conv(3, 3, padding=1), dnn.MaxPool(2), dnn.ReLU(), dnn.Conv(4, 3, 2, 1)]
    network = dnn.Network([*layers, dnn.Dense(10)], (28, 28))
    lab = dnn.FeatureLab(network, digits)
    for layer in (1, 2, 3):
        lab.set(layer=layer)
    point(lab, lab.maps, 8 + 2, 3)  # maps are 7 wide, with a line between them
    assert [lab.controls[name].value for name in ("map", "row", "column")] == [1, 3, 2]
    value = network.activations(digits.images[0])[3][1, 3, 2]
    assert lab.terms[2].images[0].get_array().sum() == pytest.approx(value, abs=1e-4)
    assert lab.words.texts[0].get_text().endswith(f"= {value:.2f}")

    (field,) = lab.picture.patches
    left, top, side = round(field.get_x() + 0.5), round(field.get_y() + 0.5), field.get_width()
    only = np.zeros((28, 28), np.uint8) + 99
    only[top : top + side, left : left + side] = digits.images[
        0, top : top + side, left : left + side
    ]
    assert side == 8 and network.activations(only)[3][1, 3, 2] == pytest.approx(value, abs=1e-5)


def test_the_confusion_lab_says_how_many_it_shows(digits):
    said = np.where(digits.labels == 1, 7, digits.labels)
    lab = dnn.ConfusionLab(digits, np.eye(10)[:, said])
    point(lab, lab.matrix, 7, 1)
    assert f"holds {np.sum(digits.labels == 1)} of" in lab.screen.words
    assert "the 10 most" in lab.screen.words and sum(len(c.images) for c in lab.cells) == 10


def send(lab, content, name="your drawing", size=None):
    for start, piece in enumerate([content[:20], content[20:]]):
        request = {"name": name, "size": size or len(content), "first": not start, "last": start}
        lab.receive(request, piece)
    return lab.screen.words


def test_an_upload_arrives_in_pieces_and_a_bad_one_is_explained():
    lab = dnn.UploadLab(dnn.Checkpoint(dnn.catnet(), ["ant", "bee"]))
    assert lab.screen.words == "Choose a picture."  # neither of our samples is an ant or a bee
    Image.new("RGB", (90, 70), "red").save(file := io.BytesIO(), "png")
    assert "That did not work" in send(lab, b"text" * 20, "a.png")
    assert "over the limit" in send(lab, b"", "a.png", 10**9)
    assert "For a.png, the network says" in send(lab, file.getvalue(), "a.png")
    assert (lab.picture.images[0].get_array() == (255, 0, 0)).all()


def test_clearing_the_pad_clears_its_answer(digits):
    lab = dnn.DrawingLab(dnn.Checkpoint(dnn.mlp(), digits.classes, "digit"))
    assert "our sample digit" in lab.screen.words
    assert send(lab, b"") == "Draw on the pad." and not lab.picture.images


def test_teaching_changes_a_copy_and_mnist_in_the_batches_stops_it_forgetting(digits):
    checkpoint = dnn.train("softmax", digits, passes=10).best
    before = checkpoint.network.predict(digits.images)
    lab, sample = dnn.TeachLab(checkpoint), dnn.shipped("images") / "sample_digit.png"
    lab.receive({}, sample.read_bytes())
    lab.digit.value = 8
    lab.keep()
    pump(lab)
    assert "Your drawings: 0 of 1 right before, 1 now" in lab.outcome
    assert dnn.classify(lab.taught, sample).label == "8"
    kept = np.mean(lab.taught.network.predict(digits.images) == digits.labels)
    lab.set(mnist=0)
    assert np.mean(lab.taught.network.predict(digits.images) == digits.labels) < kept - 0.1
    assert np.array_equal(checkpoint.network.predict(digits.images), before)
    lab.undo()
    assert lab.outcome.startswith("The samples")


def test_running_a_labs_cell_again_frees_the_lab_that_it_made_before():
    script = """
import gc, weakref
from IPython.core.interactiveshell import InteractiveShell
shell, made = InteractiveShell.instance(), []
for cell in "aab":
    shell.run_cell("import dnn_app_utils as dnn; lab = dnn.ShapeLab()", cell_id=cell)
    made.append(weakref.ref(shell.user_ns["lab"]))
gc.collect()
print([lab() is not None for lab in made])
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.splitlines()[-1] == "[False, True, True]"


def test_a_value_past_a_sliders_end_is_refused():
    with pytest.raises(ValueError, match="stride runs from 1 to 8"):
        dnn.ShapeLab().set(stride=9)
