"""`train`: one interface for every model, for pictures and tables, with defaults that learn."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import dnn_app_utils as dnn
from dnn_app_utils.runs import quick_descent
from dnn_app_utils.runs.building import suited
from dnn_app_utils.runs.parts import divide
from dnn_app_utils.runs.published import REFERENCE

TRAINED_FROM_SCRATCH = ["logistic", "shallow", "deep", "softmax", "mlp", "lenet", "catnet"]


def outlines(count, size=20):
    """Thin rings and crosses in dark ink on white paper, sorted by class."""
    random, (y, x) = np.random.default_rng(count), np.mgrid[:size, :size] - size / 2
    labels = np.arange(count) * 2 // count
    images = random.integers(235, 256, (count, size, size), dtype=np.uint8)
    for image, label in zip(images, labels, strict=True):
        dy, dx = abs(y - random.uniform(-1, 1)), abs(x - random.uniform(-1, 1))
        ring, cross = abs(np.hypot(dy, dx) - 6) < 0.6, (np.minimum(dy, dx) < 0.6) & (dy + dx < 7)
        image[cross if label else ring] = 60
    return dnn.ImageSet(images, labels, ["ring", "cross"])


@pytest.mark.parametrize("model", TRAINED_FROM_SCRATCH)
def test_the_defaults_learn_thin_outlines_on_white(model):
    run = dnn.train(model, replace(outlines(30), test=outlines(60)))
    assert run.test_score().accuracy > 0.9 and not run.warning


def test_training_begins_by_saying_what_it_read(capsys):
    dnn.train("softmax", outlines(30), passes=1, event_handler=lambda event: print("event"))
    said = capsys.readouterr().out.split("event")[0]
    assert all(part in said for part in ["30 ", "20x20", "ring (15)", "24 to learn", "6 to test"])


@pytest.mark.parametrize("model", REFERENCE)
def test_the_dense_models_stay_as_published_on_the_photographs(model, photographs):
    run, reference = dnn.train(model, dnn.load_cats("photos")), REFERENCE[model]
    assert [end.cost for end in run.history[::100]] == pytest.approx(reference.costs, abs=1e-6)
    assert run.test_score().correct == reference.test and not run.warning


def test_the_drawn_cats_are_the_courses_too():
    run = dnn.train("deep", dnn.load_cats("drawn"), passes=1)
    assert (run.best.settings["batch_size"], run.best.settings["learning_rate"]) == (None, 0.0075)


@pytest.mark.parametrize("few", [0, 1000])
def test_the_quick_route_gives_the_trainers_events_and_weights(few, monkeypatch):
    monkeypatch.setattr(quick_descent, "FEW", few)
    options = {"recipe": replace(dnn.RECIPES["deep"]["published"], passes=120, l2=0.01)}
    events, runs = ([], []), []
    for heard in events:
        runs.append(dnn.train("deep", outlines(30), event_handler=heard.append, **options))
        options["optimizer"] = dnn.Momentum(0.0075, momentum=0, l2=0.01)  # only a trainer takes it
    for quick, plain in zip(*events, strict=True):
        assert type(quick) is type(plain) and vars(quick) == pytest.approx(vars(plain))
    for name, value in runs[0].network.state.items():
        assert value == pytest.approx(runs[1].network.state[name], abs=1e-9)


def test_a_dense_model_follows_your_recipe():
    run = dnn.train("deep", outlines(30), recipe=dnn.Recipe(passes=2, batch_size=8, adam=True))
    assert run.best.optimizer_steps == 2 * 3 and "0.W.square" in run.best.optimizer_state


def test_the_recipes_stay_as_they_are_on_mnist():
    parts = divide(dnn.load_mnist(), dnn.Recipe(), None)
    for model in ("softmax", "mlp", "lenet"):
        assert suited(model, dnn.RECIPES[model]["best"], parts) == dnn.RECIPES[model]["best"]
    assert dnn.Recipe().adapted(55_000, 784) == dnn.Recipe()


def test_a_run_that_did_not_learn_says_so_wherever_it_is_shown(tmp_path, capsys):
    run = dnn.train("deep", outlines(30), recipe="published", learning_rate=1, out=tmp_path)
    answer = dnn.classify(tmp_path, dnn.shipped("images") / "sample_digit.png")
    shown = [capsys.readouterr().out, run, run.test_score(), answer]
    for each in [*shown, dnn.load_run(tmp_path, outlines(30))]:
        assert "did not learn" in str(each)


def test_a_run_that_only_memorised_says_so():
    noise = np.random.default_rng(0).integers(256, size=(430, 12, 12), dtype=np.uint8)
    data = dnn.ImageSet(noise, np.arange(430) % 2, ["a", "b"])
    run = dnn.train("softmax", replace(data.subset(range(30)), test=data.subset(range(30, 430))))
    assert run.history[-1].error_rate < 0.1 and "has not seen" in run.warning


def test_validation_labels_are_matched_by_name(digits):
    data, held = digits.split(60)
    held = held.subset(held.labels > 0)
    renumbered = dnn.ImageSet(held.images, 9 - held.labels, held.classes[:0:-1])
    first, second = (dnn.train("softmax", data, validation=v, passes=3) for v in (held, renumbered))
    assert first.history == second.history
    assert first.score(renumbered) == second.validation_score()


def test_no_example_is_both_learned_and_held_out():
    images = np.random.default_rng(0).integers(256, size=(500, 3, 3), dtype=np.uint8)
    data = dnn.ImageSet(images, np.arange(500) % 2, ["a", "b"])
    parts = divide(data, dnn.Recipe(), None)
    shares = [images[parts.rows], parts.validation.images, parts.test.images]
    assert list(map(len, shares)) == [360, 40, 100]
    assert len(np.unique(np.concatenate(shares), axis=0)) == 500
    assert np.array_equal(parts.test.images, data.train_test()[1].images)
    assert np.array_equal(divide(data, dnn.Recipe(), parts.validation).rows, parts.rows)


def test_dropping_copies_never_empties_a_class():
    data = outlines(30).subset([0, 0, 0, 0, 27, 28, 29])
    rows = divide(replace(data, test=data), dnn.Recipe(), data.subset([0, 6])).rows
    assert rows.tolist() == [0, 1, 2, 3, 4, 5]


def test_the_duplicate_photograph_is_kept_out_of_catnets_training(photographs):
    photos = dnn.load_cats("photos")
    assert dnn.copies(photos, photos.test) == {146: 17}
    assert 146 not in divide(photos, dnn.RECIPES["catnet"]["best"], None).rows


@pytest.mark.parametrize("model", ["softmax", "mlp", [dnn.Dense(8), dnn.Tanh(), dnn.Dense(1)]])
def test_a_quantity_is_predicted_in_its_own_units(model, tmp_path):
    penguins = dnn.load_penguins(target="body_mass_g")
    run = dnn.train(model, penguins, out=tmp_path)
    result = run.test_score()
    assert 200 < result.rmse < result.baseline / 2 and run.history[-1].error_rate is None
    values = [answer.value for answer in dnn.classify_rows(tmp_path, run.test.rows)]
    assert values == pytest.approx(run.predict(run.test))


def test_a_loss_of_your_own_learns_a_quantity_on_any_scale(tmp_path):
    class Absolute(dnn.Loss):
        def forward(self, Z, Y):
            return abs(Z - Y)[0]

        def backward(self, Z, Y):
            return np.sign(Z - Y)

    penguins = dnn.load_penguins(target="body_mass_g")
    run = dnn.train("softmax", penguins, loss=Absolute(), out=tmp_path)
    assert run.test_score().rmse < run.test_score().baseline / 2
    assert min(end.validation.cost for end in run.history) == pytest.approx(
        run.validation_score().mae, rel=1e-4
    )
    assert dnn.load_run(tmp_path, penguins, layers=[Absolute]).test_score() == run.test_score()


def test_scaling_is_learned_from_the_training_rows_alone():
    x = np.linspace(0, 1, 50)
    frames = [pd.DataFrame({"x": x + shift, "y": 3 * (x + shift)}) for shift in (0, 1000)]
    table, far = (dnn.load_table(frame, target="y") for frame in frames)
    network = dnn.Network([dnn.Dense(1)], (1,), loss=dnn.MeanSquaredError())
    run = dnn.train(network, replace(table, test=far))
    assert run.best.columns.inputs[0].mean == pytest.approx(0.5)
    assert network.loss.mean == pytest.approx(1.5)


@pytest.mark.parametrize(
    "model, options, message",
    [
        ("deep", {}, "needs 2 classes"),
        ("deep", {"recipe": "nonsense"}, "no 'nonsense' recipe"),
        ("catnet", {"recipe": "published"}, "no 'published' recipe"),
        ("mlp", {"passes": 0}, "passes must be"),
        ("mlp", {"learning_rate": -1}, "learning rate"),
        ("mlp", {"optimizer": dnn.Adam}, "expected an optimiser"),
        ("mlp", {"optimizer": dnn.Adam(), "learning_rate": 1}, "its own learning rate"),
        ("mlp", {"resume": True}, "out="),
        ("mlp", {"loss": dnn.MeanSquaredError()}, "the data has classes"),
        ("transfer", {"passes": 3}, "passes= does not apply"),
        ([dnn.Dense(10), dnn.Sigmoid()], {}, "leave out the last Sigmoid"),
        ([dnn.Dense(3)], {}, r"End with Dense\(10\)"),
        (dnn.mlp((8, 8)), {}, r"shape \(8, 8\), but the data gives \(28, 28\)"),
        (dnn.mlp, {}, "a list of layers"),
    ],
)
def test_what_cannot_be_trained_is_explained(model, options, message, digits):
    with pytest.raises(ValueError, match=message):
        dnn.train(model, digits, **options)
