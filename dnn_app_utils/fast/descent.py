"""Wrap the textbook's `descend`, so that it runs in a smaller space, or on several cores."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

import numpy as np

from ..dense import Parameters
from ..dense.descent import Report, descend, with_l2
from ..dense.propagation import Model
from ..ops import Array
from .blocks import even
from .first_layer import first_layer
from .slices import Outcome, in_slices
from .span import Folded, Span, span_pays
from .threads import slices

SHARED_WORK = 6e6  # multiplications in an iteration; less is not worth waking a thread for


def descend_quickly(
    model: Model,
    X: Array,
    Y: Array,
    parameters: Parameters,
    learning_rate: float,
    num_iterations: int,
    report: Report,
    l2: float,
    may_fold: bool,
) -> Parameters:
    """For a model whose first step is W1 @ X + b1, and which takes each example by itself."""

    def plain(model: Model, X: Array, start: Parameters) -> Parameters:
        model = with_l2(model, l2) if l2 else model
        return descend(model, X, Y, start, learning_rate, num_iterations, report)

    def run(X: Array, start: Parameters) -> Parameters:
        with shared(model, X, Y, start) as quick:
            return plain(quick, X, start)

    W1 = parameters["W1"]
    if not span_pays(len(X), X.shape[1], len(W1), num_iterations):
        return run(X, parameters)
    span = Span(X)
    inside = span.enter(W1)
    if may_fold and len(W1) * X.shape[1] ** 2 < SHARED_WORK:
        folded, start = cast(Array, Folded(span.R)), parameters | {"W1": inside @ span.R}
        with first_layer(folded):
            trained = plain(model, folded, start)
        trained["W1"] = trained["W1"] @ span.mix
    else:
        trained = run(span.R, parameters | {"W1": inside.copy()})
    # No example touches the rest of W1, so L2 alone shrinks it.
    decay = np.float64(1 - learning_rate * l2) ** num_iterations
    return trained | {"W1": decay * W1 + span.leave(trained["W1"] - decay * inside)}


@contextmanager
def shared(model: Model, X: Array, Y: Array, parameters: Parameters) -> Iterator[Model]:
    """The same model for this X and Y, in slices if there is enough work to wake a thread for."""
    m, weights = X.shape[1], sum(value.size for value in parameters.values())
    units = sum(map(len, parameters.values())) // 2
    work = m * (weights + 8 * len(X) + 40 * units)
    parts = slices(m, 1 if work < SHARED_WORK else max(2, even(min(m / 1024, work / 1e7))))
    columns = {part.start: X[:, part] for part in parts}

    def in_parts(X: Array, Y: Array, parameters: Parameters) -> Outcome:
        def learn(part: slice) -> Outcome:
            AL, grads = model(columns[part.start], Y[:, part], parameters)
            return AL, {"d" + name: grads["d" + name] for name in parameters}

        return in_slices(learn, parts)

    with first_layer(X, *columns.values()):
        yield model if len(parts) == 1 else in_parts
