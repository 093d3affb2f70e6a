import io

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot
from PIL import Image

import dnn_app_utils as dnn


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


@pytest.fixture(scope="module")
def cats():
    return dnn.load_cats("drawn").subset(slice(40))


@pytest.fixture(scope="module")
def digits():
    return dnn.load_mnist().subset(slice(300))


def titles(figure):
    return [axes.get_title() for axes in figure.axes if axes.get_title()]


def test_mistakes_come_most_confident_first_and_names_stay_text(cats):
    data = dnn.ImageSet(cats.images[:4], np.array([1, 0, 1, 0]), ["$a_{", "<b>$x$"])
    before = dict(matplotlib.rcParams) | {"backend": None}
    figure = dnn.show_mistakes(data, [[0.4, 0.95, 0.9, 0.1]])
    assert titles(figure) == ["said <b>$x$\ntruly $a_{", "said $a_{\ntruly <b>$x$"]
    assert np.array_equal(figure.axes[0].images[0].get_array(), cats.images[1])
    assert dict(matplotlib.rcParams) | {"backend": None} == before


@pytest.mark.parametrize("classes", [["no", "yes"], np.array([b"no", b"yes"])])
def test_print_mislabeled_images(classes, cats, capsys):
    X, y = dnn.flatten(cats.images[:3]), np.array([[1.0, 0, 1]])
    figure = dnn.print_mislabeled_images(classes, X, y, np.array([[1.0, 0, 0]]))
    assert titles(figure) == ["said no\ntruly yes"]
    assert np.array_equal(figure.axes[0].images[0].get_array(), cats.images[2])
    assert dnn.print_mislabeled_images(classes, X, y.T, y) is None
    assert "no mistakes" in capsys.readouterr().out


def test_live_curves_show_both_measures_for_both_sets(digits):
    with dnn.LiveCurves(3) as curves:
        run = dnn.train("softmax", digits, passes=3, event_handler=curves)
    cost, error = pyplot.gcf().axes
    assert list(cost.lines[0].get_ydata()) == [end.cost for end in run.history]
    assert list(error.lines[1].get_ydata()) == [end.validation.error_rate for end in run.history]


LABS = {
    "rate": lambda cats, digits: dnn.RateLab("deep", cats),
    "architecture": lambda cats, digits: dnn.ArchitectureLab(cats),
    "scale": lambda cats, digits: dnn.ScaleLab(cats),
    "playground": lambda cats, digits: dnn.Playground(),
    "optimizer": lambda cats, digits: dnn.OptimizerLab(digits, digits),
    "kernel": lambda cats, digits: dnn.KernelLab(cats),
    "shape": lambda cats, digits: dnn.ShapeLab(),
    "features": lambda cats, digits: dnn.FeatureLab(dnn.lenet(), digits),
    "confusion": lambda cats, digits: dnn.ConfusionLab(
        digits, dnn.mlp().probabilities(digits.images)
    ),
}


@pytest.mark.parametrize("name", LABS)
def test_every_control_changes_the_picture(name, cats, digits):
    lab = LABS[name](cats, digits)
    for control in lab.controls.values():
        before = bytes(lab.image.value)
        if hasattr(control, "options"):
            control.index = (control.index + 1) % len(control.options)
        elif hasattr(control, "base"):
            control.value /= 2
        else:
            control.value += 8 * control.step * (1 if control.value < control.max else -1)
        assert lab.error is None and bytes(lab.image.value) != before, control
    assert {"image/png", "application/vnd.jupyter.widget-view+json"} < set(lab._repr_mimebundle_())


def test_a_rate_lab_keeps_curves_names_outcomes_and_remembers(capsys):
    lab = dnn.RateLab("deep", dnn.load_cats("drawn"))
    capsys.readouterr()
    for rate in (2e-5, 1, 0.0075):
        lab.set(rate=rate)
    assert (
        capsys.readouterr().out == "rate 2e-05: stalled\nrate 1: collapsed\nrate 0.0075: learning\n"
    )
    assert len(lab.figure.axes[0].lines) == len(lab.trials) == 3


def test_a_function_answers_the_slider_once_it_passes_and_its_crash_shows(cats):
    book, calls = dnn.Workbook(1), []
    lab = dnn.RateLab("logistic", cats, workbook=book)

    def descent_step(W, dW, learning_rate):
        calls.append(learning_rate)
        assert learning_rate != 0.0012, "<boom>"
        return W - learning_rate * dW

    assert book.check(descent_step)
    lab.set(rate=0.002)
    assert calls.count(0.002) == 4000 and "Yours: descent_step" in lab.status.value
    lab.controls["rate"].value = 0.0012
    assert "AssertionError: &lt;boom&gt;" in lab.status.value


def test_a_lab_is_busy_while_it_works_and_has_its_own_data(cats):
    data, said = cats.subset(np.arange(40)), []
    lab = dnn.RateLab("logistic", data)
    data.images[:], data.labels[:] = 0, 0
    lab.status.observe(lambda change: said.append(change["new"]), "value")
    lab.set(rate=0.004)
    assert "Working" in said[0] and "Learning" in said[1]


def test_an_upload_arrives_in_pieces_and_a_bad_one_is_explained():
    lab = dnn.UploadLab(dnn.Checkpoint(dnn.catnet(), ["<i>", "<i>"]))

    def upload(content, size):
        for start, piece in enumerate([content[:20], content[20:]]):
            message = {"name": "<b>.png", "size": size, "first": not start, "last": bool(start)}
            lab.receive(lab.source, message, [memoryview(piece)])
        return lab.status.value

    Image.new("RGB", (90, 70), "red").save(file := io.BytesIO(), "png")
    assert "That did not work" in upload(b"text" * 20, 80)
    assert "over the limit" in upload(b"", 10**9)
    assert "&lt;b&gt;.png, the network says &lt;i&gt;" in upload(file.getvalue(), 300)
    assert (lab.figure.axes[0].images[0].get_array() == (255, 0, 0)).all()
