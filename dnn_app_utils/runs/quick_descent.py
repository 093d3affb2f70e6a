"""Plain descent on one batch is what `fit` does, many times quicker than a trainer would."""

from dataclasses import replace
from typing import Any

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

MOST = 1000  # pictures; `fit` has no checkpoints, so it only gets runs that are soon over


def is_quick(plan: Plan, network: Network) -> bool:
    recipe, parts = plan.recipe, plan.parts
    plain = replace(DESCENT, passes=recipe.passes, learning_rate=recipe.learning_rate, l2=recipe.l2)
    few_pictures = not parts.columns and len(parts.rows) <= MOST and not parts.validation
    textbook = plan.model in DENSE_RECIPES and type(network.loss) is CrossEntropy
    return textbook and recipe == plain and few_pictures and not plan.optimizer


def descend_quickly(plan: Plan, network: Network, history: list[EndPass], tell: Handler) -> None:
    """Do a trainer's work: change the network, add to the history, and tell of each event."""
    recipe, parts = plan.recipe, plan.parts
    X, Y = flatten(parts.examples[parts.rows]), parts.data.labels[parts.rows]
    # The network's "0.W" is the textbook's "W1", its "2.W" is "W2", and so on.
    arrays = {f"{k[-1]}{int(k[:-2]) // 2 + 1}": value for k, value in network.parameters.items()}
    iterations = recipe.passes - len(history)
    waiting: list[Array] = []

    def report(i: int, AL: Array) -> None:
        waiting.append(AL.copy())
        if len(waiting) < 100 and i < iterations - 1:  # one at a time, this would halve the speed
            return
        P = np.vstack(waiting).clip(1e-15, 1 - 1e-15)
        waiting.clear()
        costs, errors = -np.log(np.where(Y, P, 1 - P)).mean(axis=1), ((P > 0.5) != Y).mean(axis=1)
        for cost, error_rate in zip(costs.tolist(), errors.tolist(), strict=True):
            history.append(EndPass(len(history) + 1, cost, error_rate, None))
            tell(EndBatch(len(history), 1, cost, error_rate))
            tell(history[-1])

    options: dict[str, Any] = {"model": DENSE_RECIPES[plan.model].model, "l2": recipe.l2}
    result = fit(
        X,
        Y,
        arrays,
        recipe.learning_rate,
        iterations,
        report=report,
        workbook=plan.workbook,
        **options,
    )
    if result.verdict is OVERFLOW:
        raise Diverged(f"training diverged: {OVERFLOW.reason}")
    for name, value in result.parameters.items():
        arrays[name][...] = value
