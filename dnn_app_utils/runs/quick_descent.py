"""Plain descent on one batch is what `fit` does, many times quicker than a trainer would."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ..dense.propagation import flatten
from ..nets import CrossEntropy
from ..nets.events import EndBatch, EndPass, Handler
from ..ops import Array
from .fit import fit
from .network import Network
from .plan import Plan
from .published import DENSE_RECIPES
from .recipes import DESCENT
from .trainer import Diverged
from .verdicts import OVERFLOW

FEW = 1000  # pictures; with more, a run is long enough to need checkpoints on the way


def suits_fit(plan: Plan, network: Network) -> bool:
    recipe, parts = plan.recipe, plan.parts
    plain = replace(DESCENT, passes=recipe.passes, learning_rate=recipe.learning_rate, l2=recipe.l2)
    textbook = plan.model in DENSE_RECIPES and type(network.loss) is CrossEntropy
    extras = parts.columns or parts.validation or plan.optimizer
    return textbook and recipe == plain and not extras


def train_by_fit(
    plan: Plan, network: Network, so_far: list[EndPass], tell: Handler
) -> Iterator[list[EndPass]]:
    """Train in place, with a trainer's events. Yields the history whenever it can be saved."""
    recipe, parts, history = plan.recipe, plan.parts, list(so_far)
    X, Y = flatten(parts.examples[parts.rows]), parts.data.labels[parts.rows]
    # The network's "0.W" is the textbook's "W1", its "2.W" is "W2", and so on.
    arrays = {f"{k[-1]}{int(k[:-2]) // 2 + 1}": value for k, value in network.parameters.items()}
    outputs: list[Array] = []

    def report(i: int, AL: Array) -> None:
        outputs.append(AL.copy())
        if len(outputs) == 100 or i == iterations - 1:  # one at a time would halve the speed
            for cost, error_rate in measured(np.vstack(outputs), Y):
                history.append(EndPass(len(history) + 1, cost, error_rate, None))
                tell(EndBatch(len(history), 1, cost, error_rate))
                tell(history[-1])
            outputs.clear()

    model = DENSE_RECIPES[plan.model].model
    descend = partial(fit, X, Y, model=model, l2=recipe.l2, report=report, workbook=plan.workbook)
    while left := recipe.passes - len(history):
        iterations = left if len(Y) <= FEW else min(left, 50)
        result = descend(arrays, recipe.learning_rate, iterations)
        if result.verdict is OVERFLOW:
            raise Diverged(f"training diverged: {OVERFLOW.reason}")
        if len(history) != recipe.passes - left + iterations:
            raise ValueError("descend must call report(t, AL) once in every iteration.")
        for name, value in result.parameters.items():
            arrays[name][...] = value
        yield history


def measured(outputs: Array, Y: Array) -> Iterator[tuple[float, float]]:
    """The cost and the error rate of each row of probabilities."""
    P = outputs.clip(1e-15, 1 - 1e-15)
    costs, errors = -np.log(np.where(Y, P, 1 - P)).mean(axis=1), ((P > 0.5) != Y).mean(axis=1)
    return zip(costs.tolist(), errors.tolist(), strict=True)
