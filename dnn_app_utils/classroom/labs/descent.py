"""Full-batch descent a few iterations at a time, so that a lab can draw in between."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...data.imageset import ImageSet
from ...dense import Parameters
from ...dense.descent import descend, with_l2
from ...dense.propagation import Model
from ...fast.first_layer import first_layer
from ...fast.span import Span
from ...ops import Array
from ...ops.costs import compute_cost
from ...runs.dense import flatten
from ...runs.fit import centred, has_dead_layer
from ...runs.verdicts import OVERFLOW, Verdict, baseline_cost, judge, one_answer

MOST_PICTURES = 600  # with more, a lab could not keep up with its sliders


@dataclass(frozen=True)
class Progress:
    steps: Array
    costs: Array  # at each of the steps so far
    parameters: Parameters
    verdict: Verdict | None = None  # once the run is over
    result: str = ""

    def __str__(self) -> str:
        if self.verdict:
            return str(self.verdict)
        if len(self.costs) == 1:
            return f"Before training, the cost is {self.costs[0]:.2g}."
        return f"So far the cost has gone from {self.costs[0]:.2g} to {self.costs[-1]:.2g}."


def descent(
    model: Model,
    X: Array,
    Y: Array,
    start: Parameters,
    rate: float,
    length: int,
    stride: int,
    l2: float = 0.0,
    relu: bool = True,
) -> Iterator[Progress]:
    """The progress at the start, and after every `stride` iterations."""
    steps, costs, done = np.arange(length + 1), np.zeros(length + 1), 0
    parameters, trained = start, with_l2(model, l2) if l2 else model

    def note(i: int, AL: Array) -> None:
        # The clip keeps even the textbook formula finite, should a student have written it.
        costs[done + i] = np.squeeze(compute_cost(AL.clip(1e-15, 1 - 1e-15), Y))

    while True:
        note(0, AL := model(X, Y, parameters)[0])
        so_far = (steps[: done + 1], costs[: done + 1], parameters)
        if not all(np.isfinite(value).all() for value in [AL, *parameters.values()]):
            yield Progress(*so_far, OVERFLOW)
            return
        if done >= length:
            break
        yield Progress(*so_far)
        copy = {name: value.copy() for name, value in parameters.items()}
        with first_layer(X):
            parameters = descend(trained, X, Y, copy, rate, stride, note)
        done += stride
    same = one_answer(AL > 0.5, Y)
    dead, decay = relu and same and has_dead_layer(X, parameters), l2 * rate * length
    verdict = judge(
        costs, same_answer=same, baseline=baseline_cost(Y), dead_layer=dead, decay=decay
    )
    if dead and has_dead_layer(X, start):
        verdict = Verdict("stalled", "every example gets the same class", "more units")
    yield Progress(*so_far, verdict)


class FlatSet:
    """A lab's own copy of some pictures, in the smallest space that holds them (fast/span.py)."""

    def __init__(self, data: ImageSet, centre: bool, held_out: float = 0.0) -> None:
        if len(data.classes) != 2:
            raise ValueError(f"this lab needs two classes, but the data has {len(data.classes)}.")
        data = data.sample(MOST_PICTURES)
        parts = data.split(held_out) if held_out else (data,)
        X, m = np.hstack([flatten(part.images) for part in parts]), len(parts[0])
        if centre:
            _, mean, spread = centred(X[:, :m])
            X = (X - mean) / spread
        self.features = len(X)
        self.span = Span(X) if X.shape[1] < len(X) else None
        X = self.span.R if self.span else X
        Y = np.hstack([part.labels for part in parts])[None].astype(float)
        self.X, self.Y, self.X_held, self.Y_held = X[:, :m].copy(), Y[:, :m], X[:, m:], Y[:, m:]

    def enter(self, parameters: Parameters) -> Parameters:
        """Parameters for the pixels -> parameters that give the same answers on these columns."""
        return parameters | {"W1": self.span.enter(parameters["W1"])} if self.span else parameters
