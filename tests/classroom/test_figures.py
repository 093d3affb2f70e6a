import matplotlib
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import pyplot

import dnn_app_utils as dnn
from dnn_app_utils.classroom import reports
from dnn_app_utils.classroom.pictures import short_names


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


def test_a_preview_shows_every_class_of_a_sorted_set(digits):
    in_order = digits.subset(np.argsort(digits.labels))
    assert set(titles(dnn.show_examples(in_order))) == set(digits.classes)


@given(st.lists(st.text("ab", min_size=9, max_size=20), max_size=12, unique=True))
def test_different_classes_keep_different_names(names):
    short = short_names(names)
    assert len(set(short)) == len(names) and all(len(name) <= 12 for name in short)


def test_a_long_name_keeps_the_part_that_differs():
    names = ["golden_retriever_adult", "golden_retriever_puppy", "bernese_mountain_dog"]
    assert short_names(names) == ["gol…er_adult", "gol…er_puppy", "bernese_mou…"]


def heading():
    return pyplot.gcf().get_suptitle().split("  ")[-1]


def test_live_curves_show_both_measures_for_both_sets(digits):
    with dnn.LiveCurves() as curves:
        run = dnn.train("softmax", digits, passes=3, event_handler=curves)
    cost, error = pyplot.gcf().axes
    assert list(cost.lines[0].get_ydata()) == [end.cost for end in run.history]
    assert list(error.lines[1].get_ydata()) == [end.validation.error_rate for end in run.history]
    assert heading() == "epoch 3 of 3"


def test_live_curves_count_rightly_after_stop_and_on_a_second_run(digits):
    trainer = dnn.Trainer(dnn.mlp(), dnn.Momentum())
    batches = dnn.batch(dnn.reader(digits.images, digits.labels), 150)

    def stop_in_the_third(event):
        if event.pass_id == 3:
            raise KeyboardInterrupt
        curves(event)

    with pytest.raises(KeyboardInterrupt), dnn.LiveCurves(4) as curves:
        trainer.train(batches, 4, stop_in_the_third)
    assert heading() == "epoch 2 of 4: stopped"
    with dnn.LiveCurves(4) as curves:
        trainer.train(batches, 4, curves)
    assert heading() == "epoch 6 of 6"
    with curves:
        dnn.Trainer(dnn.mlp(), dnn.Momentum()).train(batches, 4, curves)
    assert heading() == "epoch 4 of 4" and len(curves.history) == 4


def test_live_curves_of_a_resumed_run_and_of_a_quantity(tmp_path):
    table = dnn.load_penguins(target="body_mass_g")

    def stop_in_the_third(event):
        if event.pass_id == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        dnn.train("mlp", table, passes=4, out=tmp_path, event_handler=stop_in_the_third)
    with dnn.LiveCurves(4) as curves:
        dnn.train("mlp", table, passes=4, out=tmp_path, resume=True, event_handler=curves)
    (cost,) = pyplot.gcf().axes
    assert heading() == "epoch 4 of 4" and list(cost.lines[0].get_xdata()) == [1, 2, 3, 4]


def test_plot_costs_draws_every_iteration_of_anything_with_costs(cats, digits):
    X, start = dnn.flatten(cats.images), dnn.initialize_parameters_deep([12288, 1])
    zigzag = dnn.fit(X, cats.labels, start, 0.05, 60)
    failed = dnn.train("softmax", digits, passes=2, learning_rate=1e-9, name="_slow")
    runs = {"fit": zigzag, "_slow": failed, "history": failed.history, "list": [3, 2]}
    axes = dnn.plot_costs(runs).axes[0]
    assert len(costs := axes.lines[0].get_ydata()) == 60 and np.diff(costs).max() > 0
    names = [text.get_text() for text in axes.get_legend().get_texts()]
    assert "_slow (did not learn)" in names and {"history, validation", "list"} < set(names)
    assert len(dnn.plot_costs([failed, failed]).axes[0].lines) == 4
    with pytest.raises(ValueError, match="keeps no costs"):
        dnn.plot_costs({"bare": dnn.mlp()})


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    monkeypatch.setattr(reports, "display", lambda output, raw: outputs.append(output))
    return outputs


def test_the_scoreboard_takes_runs_networks_and_quantities(digits, shown, capsys):
    run = dnn.train("softmax", digits, passes=5, name="<mine>")
    mass = dnn.train("mlp", dnn.load_penguins(target="body_mass_g"), passes=5, name="mass")
    dnn.scoreboard([run, mass])
    classes, quantities = (output["text/plain"] for output in shown)
    assert f"{run.test_score().correct}/{len(run.test)}" in classes
    assert f"{mass.test_score().rmse:.1f}" in quantities and "baseline RMSE" in quantities
    assert "&lt;mine&gt;" in shown[0]["text/html"]

    capsys.readouterr()
    dnn.scoreboard({"net": run.network, "saved": run.best, "untrained": dnn.mlp()}, run.test)
    assert shown[-1]["text/plain"].count(f"{run.test_score().correct}/{len(run.test)}") == 2
    assert "training" not in shown[-1]["text/plain"]  # no network has a time
    assert capsys.readouterr().out.startswith("* untrained: This did not learn")
    with pytest.raises(ValueError, match="no test set of its own"):
        dnn.scoreboard([run.network])


def test_show_source_takes_functions_classes_and_methods(shown):
    dnn.show_source(dnn.sigmoid, dnn.ReLU, dnn.Dense.forward)
    text = shown[0]["text/plain"]
    assert text.startswith("def sigmoid(") and "@replaceable" not in text
    assert "\nclass ReLU(" in text and "\ndef forward(" in text
