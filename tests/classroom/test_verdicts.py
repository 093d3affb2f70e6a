"""Sweep the labs' controls, follow each piece of advice, and see that it helps."""

from functools import cache

import numpy as np
import pytest

import dnn_app_utils as dnn
from dnn_app_utils.runs.choosing import choosing

FOLLOW = {  # advice -> factors for the settings
    "lower rate": {"rate": 0.1},
    "higher rate": {"rate": 10},
    "higher rate, or else": {"rate": 10},
    "less l2": {"l2": 0.1},
    "less l2 and lower rate": {"l2": 0.1, "rate": 0.1},
    "more units": {"units": 4},
    "smaller weights": {"scale": 0.4},
    "larger weights": {"scale": 2.5},
}


def runner(lab):
    @cache
    def run(**settings):
        with choosing(None), np.errstate(all="ignore"):
            *_, last = lab.learn(**settings)
        return getattr(last, "now", last).verdict

    return run


def follow(run, **settings):
    """The advice met on the way to a run that learns. None may be followed by its opposite."""
    met = []
    while (verdict := run(**settings)).advice:
        met.append(verdict.advice)
        assert len(met) < 6, met
        for name, factor in FOLLOW[verdict.advice].items():
            settings[name] = type(settings[name])(float(f"{settings[name] * factor:.2g}"))
    assert verdict.kind == "learning" and verdict.learned
    assert not ("lower rate" in met and any("higher" in advice for advice in met)), met
    assert not {"smaller weights", "larger weights"} <= set(met)
    return met


@pytest.fixture(scope="module")
def all_cats():
    return dnn.load_cats("drawn")


@pytest.fixture(scope="module")
def playground():
    return runner(dnn.Playground())


@pytest.mark.parametrize(
    "shape, activation, units, rates",
    [
        ("moons", "relu", 2, [0.0079, 7.9, 79]),
        ("flower", "relu", 4, [0.0032, 3.2, 32]),
        ("spiral", "tanh", 8, [0.001, 100]),
        ("flower", "sigmoid", 4, [0.001, 100]),
    ],
)
def test_the_playground(playground, shape, activation, units, rates):
    for rate in rates:
        met = follow(playground, shape=shape, activation=activation, units=units, rate=float(rate))
        assert all(("lower" if rate > 1 else "higher") in advice for advice in met)


def test_a_model_that_is_too_small_is_told_so(playground):
    settings = {"shape": "flower", "activation": "tanh", "rate": 1.0}
    assert "model" in playground(units=1, **settings).reason
    assert playground(units=4, **settings).learned


@pytest.mark.parametrize("model", ["logistic", "shallow", "deep"])
def test_the_rate_lab(model, all_cats):
    run = runner(dnn.RateLab(model, all_cats))
    assert "higher" in follow(run, rate=3e-5 if model == "logistic" else 3e-4)[0]
    assert follow(run, rate=0.3)[0] == "lower rate"


def test_the_architecture_lab(all_cats):
    run = runner(dnn.ArchitectureLab(all_cats))
    assert follow(run, layers=2, units=8, rate=0.94, l2=0.0)[0] == "lower rate"
    assert "l2" in follow(run, layers=2, units=8, rate=0.0075, l2=1.0)[0]
    assert "higher" in follow(run, layers=2, units=8, rate=1e-4, l2=0.1)[0]


def test_the_scale_lab(all_cats):
    run = runner(dnn.ScaleLab(all_cats))
    assert run(scale=1.6).failed and set(follow(run, scale=1.6)) == {"smaller weights"}
    assert set(follow(run, scale=0.016)) == {"larger weights"}


@pytest.mark.parametrize("optimizer", ["plain descent", "Adam"])
def test_the_optimizer_lab(optimizer, digits):
    run = runner(dnn.OptimizerLab(digits, digits))
    assert follow(run, optimizer=optimizer, rate=3.0)[0] == "lower rate"
    if optimizer != "Adam":
        assert "higher" in follow(run, optimizer=optimizer, rate=3e-5)[0]


def test_a_lab_tells_only_of_the_iterations_so_far():
    lab = dnn.Playground()
    lab.set(iteration=0)
    assert lab.screen.words == "Before training, the cost is 0.69."
    lab.set(iteration=100)
    assert lab.screen.words.startswith("So far")


def test_the_surface_lab_says_what_the_path_does():
    lab = dnn.SurfaceLab()
    for rate, words in [(0.005, "higher rate"), (0.47, "zigzags"), (0.49, "Lower the rate")]:
        lab.set(rate=rate)
        *_, path = lab.learn(rate, 0, 0)
        assert words in lab.screen.words and (path[-1, 2] > path[0, 2]) == (rate == 0.49)
        assert (path[1, 3] * path[2, 3] < 0) == (rate > 0.4)
