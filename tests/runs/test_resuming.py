"""A run's folder: stopping, going on, and running a cell again, edited or not."""

from collections import defaultdict

import numpy as np
import pytest

import dnn_app_utils as dnn
from dnn_app_utils.runs.notebook import Stopped

SLOPE = {"value": 0.1}  # a constant from another cell, which the layer's code reads


class Leaky(dnn.Layer):
    def forward(self, A, mode):
        return np.where(A > 0, A, SLOPE["value"] * A), A

    def backward(self, dZ, cache):
        return dZ * np.where(cache > 0, 1, SLOPE["value"]), {}


class Averaging(dnn.Optimizer):
    """It remembers some things where it is asked to, and others in attributes."""

    def __init__(self, learning_rate):
        super().__init__(learning_rate)
        self.calls, self.latest = 0, defaultdict(float)

    def update(self, W, dW, memory, rate):
        self.calls += 1
        dW = self.latest[W.shape] = dW + self.latest[W.shape] / (4 + self.calls % 3)
        memory["sum"], memory["count"] = memory.get("sum", 0) + dW, memory.get("count", 0) + 1
        return W - rate * (dW + memory["sum"] / memory["count"])


def own_network(units=16, seed=1):
    layers = [dnn.Dense(units), dnn.BatchNorm(), Leaky(), dnn.Dropout(0.1), dnn.Dense(10)]
    return dnn.Network(layers, (28, 28), seed=seed)


def names(folder):
    return sorted(path.name for path in folder.glob("*.h5"))


@pytest.mark.parametrize("model", ["lenet", "catnet", "mlp"])
def test_resuming_ends_exactly_where_an_unbroken_run_does(
    model, digits, tmp_path, stop_after, weights
):
    data, cut = digits.subset(slice(60)), tmp_path / "cut"
    options = {"passes": 3, "recipe": "published" if model == "mlp" else "best"}
    whole = dnn.train(model, data, out=tmp_path / "whole", **options)
    with pytest.raises(Stopped, match="after 2 of 3 passes"):
        dnn.train(model, data, out=cut, event_handler=stop_after(2), **options)
    resumed = dnn.train(model, data, out=cut, resume=True, **options)
    assert resumed.history == whole.history and names(cut) == ["best.h5", "pass_00003.h5"]
    assert weights(cut) == weights(tmp_path / "whole") == weights(resumed.network)


@pytest.mark.parametrize("lost", ["best.h5", "pass_00002.h5"])
def test_a_crash_between_the_two_writes_is_mended(lost, digits, tmp_path, stop_after, weights):
    options = {"passes": 4, "out": tmp_path, "resume": True, "keep": "all"}
    with pytest.raises(Stopped):
        dnn.train("softmax", digits, event_handler=stop_after(2), **options)
    (tmp_path / lost).unlink()
    dnn.train("softmax", digits, **options)
    assert weights(tmp_path) == weights(dnn.train("softmax", digits, passes=4).network)


@pytest.mark.parametrize("stop", [0, 2])
@pytest.mark.parametrize("restart", [False, True])
def test_a_stopped_cell_is_usable_and_goes_on(stop, restart, digits, tmp_path, stop_after, weights):
    options = {"passes": 4, "optimizer": Averaging(0.1)}
    whole = dnn.train(own_network(), digits, **options)
    network, events = own_network(), []
    options |= {"out": tmp_path, "resume": "auto"}
    with pytest.raises(Stopped, match="Run the cell again to go on"):
        dnn.train(network, digits, event_handler=stop_after(stop), **options)
    stopped = dnn.load_run(tmp_path, digits, layers=[Leaky])
    assert len(stopped.history) == stop and not stopped.finished
    assert "unfinished" in str(stopped.test_score())
    assert not stop or weights(network) == weights(stopped.network)

    network = own_network() if restart else network
    run = dnn.train(network, digits, event_handler=events.append, **options)
    assert events[0].pass_id == stop + 1 and run.history == whole.history and run.finished
    assert weights(network) == weights(whole.network)

    events.clear()
    again = dnn.train(network, digits, event_handler=events.append, name="renamed", **options)
    assert not events and again.history == whole.history
    assert weights(network) == weights(whole.network) and not (tmp_path / "earlier").exists()
    assert dnn.load_run(tmp_path, digits, layers=[Leaky]).name == "renamed"


@pytest.mark.parametrize(
    "edit", ["layers", "weights", "code", "seed", "data", "rate", "optimizer", "passes", "damage"]
)
def test_an_edited_cell_starts_afresh_and_loses_nothing(edit, digits, tmp_path, monkeypatch):
    cell = {"model": own_network(), "data": digits, "passes": 2}
    dnn.train(**cell, out=tmp_path, resume="auto")
    if edit == "code":
        monkeypatch.setitem(SLOPE, "value", 0.11)
    if edit == "damage":
        (tmp_path / "pass_00002.h5").write_bytes(b"")
    before = (tmp_path / "best.h5").read_bytes()
    cell |= {
        "layers": {"model": own_network(units=17)},
        "weights": {"model": own_network(seed=2)},
        "seed": {"seed": 2},
        "data": {"data": digits.subset(slice(280))},
        "rate": {"learning_rate": 0.001},
        "optimizer": {"optimizer": Averaging(0.1)},
        "passes": {"passes": 1},
    }.get(edit, {})
    run = dnn.train(**cell, out=tmp_path, resume="auto")
    cell["model"] = own_network(17 if edit == "layers" else 16, 2 if edit == "weights" else 1)
    assert run.history == dnn.train(**cell).history
    assert (tmp_path / "earlier" / "run" / "best.h5").read_bytes() == before


def test_a_newly_passed_answer_retrains_only_the_runs_that_call_it(digits, tmp_path):
    class Book:
        passed = {}

        def answers(self):
            return self.passed

    def passes_made():
        events, options = [], {"out": tmp_path, "resume": "auto", "workbook": Book()}
        dnn.train("softmax", digits, passes=1, event_handler=events.append, **options)
        return sum(isinstance(event, dnn.EndPass) for event in events)

    assert passes_made() == 1
    Book.passed["conv_forward"] = dnn.conv_forward
    assert passes_made() == 0
    Book.passed["mini_batches"] = dnn.mini_batches
    assert (passes_made(), passes_made()) == (1, 0)


def test_a_second_stage_begins_from_the_first_however_often_they_run(digits, tmp_path, weights):
    network, ends = own_network(), []
    for stage in ["first", "second", "second", "first", "second"]:
        dnn.train(network, digits, passes=1, out=tmp_path / stage, resume="auto")
        ends.append(weights(network))
    assert ends[0] == ends[3] != ends[1] == ends[2] == ends[4]


def test_a_distortion_of_your_own_can_be_used_and_edited(digits, tmp_path):
    for distortion in (lambda images, random: images // 2, lambda images, random: images // 3):
        recipe = dnn.Recipe(passes=1, distortion=distortion)
        run = dnn.train("softmax", digits, recipe=recipe, out=tmp_path, resume="auto")
    assert (tmp_path / "earlier").exists() and dnn.load_run(tmp_path, digits).history == run.history


def test_a_run_that_overflows_leaves_the_network_as_it_was(digits, weights):
    network = dnn.mlp()
    with pytest.raises(ValueError, match="diverged"):
        dnn.train(network, digits, recipe="published", learning_rate=1e12)
    assert weights(network) == weights(dnn.mlp())


def test_an_old_run_is_never_overwritten(digits, tmp_path):
    dnn.train("softmax", digits, passes=1, out=tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    same = {"model": "softmax", "data": digits, "passes": 1, "out": tmp_path, "resume": True}
    for change, message in [
        ({"resume": False}, "already holds a run"),
        ({"seed": 2}, "seed 1, not 2"),
        ({"model": "mlp"}, "model softmax"),
        ({"passes": 2}, "passes 1"),
        ({"learning_rate": 0.5}, "learning rate .*, not 0.5"),
        ({"data": digits.subset(slice(280))}, "other data"),
    ]:
        with pytest.raises(ValueError, match=message):
            dnn.train(**same | change)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    with pytest.raises(ValueError, match="other data"):
        dnn.load_run(tmp_path, digits.subset(slice(280)))


@pytest.mark.parametrize("resume", [False, True, "auto"])
def test_a_second_run_into_a_busy_folder_is_refused(resume, digits, tmp_path):
    def intrude(event):
        with pytest.raises(ValueError, match="another run is training"):
            dnn.train("softmax", digits, passes=1, out=tmp_path, resume=resume)

    dnn.train("softmax", digits.subset(slice(40)), passes=1, out=tmp_path, event_handler=intrude)
    assert names(tmp_path) == ["best.h5", "pass_00001.h5"]


def test_the_best_pass_is_chosen_on_validation_and_is_the_one_saved(digits, tmp_path, weights):
    recipe = dnn.Recipe(passes=12, batch_size=32, learning_rate=0.01, adam=True, l2=0)
    run = dnn.train("mlp", digits, recipe=recipe, out=tmp_path, keep="all")
    best = int(np.argmin([end.validation.cost for end in run.history])) + 1
    assert best < 12 and len(names(tmp_path)) == 13
    assert weights(tmp_path) == weights(tmp_path / f"pass_{best:05}.h5") == weights(run.network)
    assert weights(dnn.load_run(tmp_path, digits).network) == weights(run.network)
