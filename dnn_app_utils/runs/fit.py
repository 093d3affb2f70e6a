"""Train a dense network by the fastest route that gives gradient descent's result."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ..dense import Parameters
from ..dense.descent import Report, descend, with_l2
from ..dense.propagation import L_model_forward, Model, deep_model, logistic_model, shallow_model
from ..dense.tuned import tuned_descent
from ..fast.span import Span
from ..fast.threads import one_blas_thread
from ..ops import Array
from ..ops.costs import compute_cost
from ..ops.substitution import Substitutes, pick
from .dense_checks import check_examples, check_labels, check_parameters, check_settings
from .verdicts import OVERFLOW, Verdict, judge

RELU_MODELS = (logistic_model, shallow_model, deep_model)  # each is a case of the last


@dataclass(frozen=True)
class Fit:
    parameters: Parameters = field(repr=False)  # the starting ones, if the run overflowed
    iterations: list[int] = field(repr=False)
    costs: list[float] = field(repr=False)  # before the update of each of those iterations
    verdict: Verdict


def fit(
    X: ArrayLike,
    Y: ArrayLike,
    parameters: Parameters,
    learning_rate: float,
    num_iterations: int,
    *,
    model: Model = deep_model,
    l2: float = 0.0,
    every: int = 25,
    on_cost: Callable[[int, float], object] | None = None,
    workbook: Substitutes | None = None,
) -> Fit:
    """Descend from `parameters`, which stay as they are, noting the cost `every` iterations."""
    X = check_examples(X, check_parameters(parameters, single_output=True))
    Y = check_labels(Y, X.shape[1])
    check_settings(learning_rate, num_iterations, l2)
    start = {name: np.array(value, float) for name, value in parameters.items()}
    cost_of = pick(workbook, compute_cost)
    loop, model = pick(workbook, descend), pick(workbook, model)
    iterations: list[int] = []
    costs: list[float] = []
    last_output = np.zeros(Y.shape)

    def report(i: int, AL: Array) -> None:
        if i == num_iterations - 1:
            last_output[...] = AL
        if i % every == 0:
            if np.isnan(AL).any():
                raise FloatingPointError
            iterations.append(i)
            # The clip keeps even the textbook formula finite, should a student have written it.
            costs.append(float(np.squeeze(cost_of(AL.clip(1e-15, 1 - 1e-15), Y))))
            if on_cost:
                on_cost(i, costs[-1])

    try:
        with np.errstate(all="ignore"), one_blas_thread:
            if model in RELU_MODELS and loop is descend and not l2:
                trained = tuned_descent(X, Y, start, learning_rate, num_iterations, report)
            else:
                trained = in_span(
                    loop, model, X, Y, start, learning_rate, num_iterations, report, l2
                )
            if not all(np.isfinite(value).all() for value in trained.values()):
                raise FloatingPointError
            # With one class in the labels, one answer for everything is no fault.
            alike = np.mean(abs(last_output - np.median(last_output)) < 1e-3) > 0.95
            same = bool(num_iterations and alike and np.ptp(Y))
            dead = same and has_dead_layer(X, trained) and not has_dead_layer(X, parameters)
    except FloatingPointError:
        return Fit(parameters, iterations, costs, OVERFLOW)
    verdict = judge(costs or [np.log(2)], same_answer=same, dead_layer=dead)
    return Fit(trained, iterations, costs, verdict)


def in_span(
    loop: Callable[..., Parameters],
    model: Model,
    X: Array,
    Y: Array,
    parameters: Parameters,
    learning_rate: float,
    num_iterations: int,
    report: Report,
    l2: float,
) -> Parameters:
    """Run the plain loop, in the span of the examples if that is the smaller space."""
    model = with_l2(model, l2) if l2 else model
    features, m = X.shape
    if m >= features or num_iterations * 20 < m:
        return loop(model, X, Y, parameters, learning_rate, num_iterations, report)
    span = Span(X)
    inside = span.enter(parameters["W1"])
    outside = parameters["W1"] - span.leave(inside)  # no example touches this part; L2 shrinks it
    outside *= np.float64(1 - learning_rate * l2) ** num_iterations
    start = parameters | {"W1": inside}
    trained = loop(model, span.R, Y, start, learning_rate, num_iterations, report)
    return trained | {"W1": outside + span.leave(trained["W1"])}


def has_dead_layer(X: Array, parameters: Parameters) -> bool:
    """Is there a ReLU layer whose units are off for nearly every example?"""
    _, caches = L_model_forward(X, parameters)
    return any(np.mean((Z > 0).any(axis=0)) < 0.05 for _, Z in caches[:-1])
