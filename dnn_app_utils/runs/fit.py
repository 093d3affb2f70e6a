"""Full-batch descent for users: check the input, train, keep the costs and judge the run."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from inspect import unwrap

import numpy as np
from numpy.typing import ArrayLike

from .. import fast
from ..dense import Parameters
from ..dense.descent import Report, descend, with_l2
from ..dense.propagation import L_model_forward, Model, deep_model, logistic_model, shallow_model
from ..fast.descent import descend_quickly
from ..ops import Array
from ..ops.costs import compute_cost
from .choosing import Answers, choosing, students
from .dense_checks import check_examples, check_labels, check_parameters, check_settings
from .notebook import stoppable
from .verdicts import OVERFLOW, Verdict, baseline_cost, judge, one_answer


@dataclass(frozen=True)
class Fit:
    parameters: Parameters = field(repr=False)  # the starting ones, if the run overflowed
    iterations: list[int] = field(repr=False)
    costs: list[float] = field(repr=False)  # before the update of each of those iterations
    verdict: Verdict
    curve: list[float] = field(repr=False)  # the cost at every iteration


class Curve:
    """The cost at every iteration. It works them out many at a time, which is much quicker."""

    def __init__(self, Y: Array) -> None:
        self.Y, self.costs, self.count = Y, list[float](), 0
        self.outputs = np.zeros((max(1, 2**15 // Y.size), Y.size))

    def add(self, AL: Array) -> None:
        if self.count == len(self.outputs):
            self.catch_up()
        self.outputs[self.count] = AL
        self.count += 1

    def catch_up(self) -> None:
        right = abs(1 - self.Y - self.outputs[: self.count])  # the right answer's probability
        costs, self.count = -np.log(np.maximum(right, 1e-15)).mean(axis=1), 0
        self.costs += costs[np.isfinite(costs)].tolist()


def fit(
    X: ArrayLike,
    Y: ArrayLike,
    parameters: Parameters,
    learning_rate: float,
    num_iterations: int,
    *,
    model: Model = deep_model,
    l2: float = 0.0,
    centre: bool = False,
    every: int = 25,
    on_cost: Callable[[int, float], object] | None = None,
    report: Report | None = None,
    workbook: Answers | None = None,
) -> Fit:
    """Descend from `parameters`, which stay as they are, noting the cost `every` iterations.

    `on_cost` hears each of those costs, and `report` hears every iteration's predictions.
    `centre` trains on X minus its mean, at a standard size, which suits light pictures as well
    as dark ones. The parameters that come back are for X as it is.
    """
    X = check_examples(X, check_parameters(parameters, single_output=True))
    Y = check_labels(Y, X.shape[1])
    check_settings(learning_rate, num_iterations, l2)
    X, mean, spread = centred(X) if centre else (X, np.zeros((len(X), 1)), 1.0)
    start = {name: np.array(value, float) for name, value in parameters.items()}
    iterations: list[int] = []
    costs: list[float] = []
    curve, last_output = Curve(Y), np.zeros(Y.shape)

    def note(i: int, AL: Array) -> None:
        nonlocal last_output
        curve.add(last_output := AL)
        if i % every == 0:
            if np.isnan(AL).any():
                raise FloatingPointError
            iterations.append(i)
            # The clip keeps even the textbook formula finite, should a student have written it.
            costs.append(float(np.squeeze(compute_cost(AL.clip(1e-15, 1 - 1e-15), Y))))
            if on_cost:
                on_cost(i, costs[-1])
        if report:
            report(i, AL)

    job = (X, Y, start, learning_rate, num_iterations, note)
    stopped = "Stopped. Run the cell again to train from the start."
    with stoppable(stopped), np.errstate(all="ignore"), choosing(workbook):
        try:
            if fast.is_on() and is_course_model(model):
                trained = descend_quickly(model, *job, l2, may_fold=not students())
            else:
                trained = descend(with_l2(model, l2) if l2 else model, *job)
            overflowed = not all(np.isfinite(value).all() for value in trained.values())
        except FloatingPointError:
            overflowed = True
        curve.catch_up()
        if overflowed:
            return Fit(parameters, iterations, costs, OVERFLOW, curve.costs)
        same = bool(num_iterations) and one_answer(last_output > 0.5, Y)
        dead = same and has_dead_layer(X, trained) and not has_dead_layer(X, parameters)
    if centre:
        W1 = trained["W1"] / spread
        trained = trained | {"W1": W1, "b1": trained["b1"] - W1 @ mean}
    seen, decay = curve.costs or [np.log(2)], l2 * learning_rate * num_iterations
    verdict = judge(seen, same_answer=same, baseline=baseline_cost(Y), dead_layer=dead, decay=decay)
    return Fit(trained, iterations, costs, verdict, curve.costs)


def centred(X: Array) -> tuple[Array, Array, float]:
    """The published rates suit the cats, whose centred pictures have a squared length near 800."""
    mean = X.mean(axis=1, keepdims=True)
    X = X - mean
    spread = float(np.linalg.norm(X) / np.sqrt(800 * X.shape[1])) or 1.0
    X /= spread
    return X, mean, spread


def is_course_model(model: Model) -> bool:
    """A model of your own may use X and W1 in any way, so it runs exactly as it is written."""
    function = unwrap(model.func if isinstance(model, partial) else model)
    return any(function is unwrap(known) for known in (logistic_model, shallow_model, deep_model))


def has_dead_layer(X: Array, parameters: Parameters) -> bool:
    """Is there a ReLU layer whose units are off for nearly every example?"""
    _, caches = L_model_forward(X, parameters)
    return any(np.mean((Z > 0).any(axis=0)) < 0.05 for _, Z in caches[:-1])
