"""The last exercises of chapter 3: a gradient check, and L2."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...dense import Parameters
from ...dense.checking import numerical_gradient
from ...dense.descent import l2_gradients
from ...ops import Array
from ..exercise import Case, Draw, Exercise, Fault, Function, Mistake
from .chapter3 import networks

Cost = Callable[[Array], float]


def cubes(W: Array) -> float:
    return float(np.sum(W**3))


def tangled(W: Array) -> float:
    """Each slope depends on every entry, so a nudge that is left in place shows."""
    return float(np.sum(np.sin(W)) * np.sum(W**2))


def estimate(function: Function, cost: Cost, W: Array, h: float) -> Any:
    """Nudging W itself is allowed, if it is put back to within rounding."""
    lent = W.copy()
    dW = function(cost, lent, h)
    if not np.allclose(lent, W, rtol=0, atol=1e-12):
        raise Fault(
            "W is not left as it was. Put each entry back before you move to the next, or "
            "nudge a copy. Note that V = W copies nothing: use W.copy()."
        )
    return dW


def one_sided(cost: Cost, W: Array, h: float) -> Array:
    nudges = np.eye(W.size).reshape(-1, *W.shape) * h
    return np.reshape([(cost(W + nudge) - cost(W)) / h for nudge in nudges], W.shape)


def piled_up(cost: Cost, W: Array, h: float) -> Array:
    nudges = np.tri(W.size).reshape(-1, *W.shape) * h
    return np.reshape([(cost(W + each) - cost(W - each)) / (2 * h) for each in nudges], W.shape)


def l2_cases(draw: Draw) -> list[Case]:
    return [
        ({"d" + name: draw(*value.shape) for name, value in parameters.items()}, parameters, l2)
        for (_, _, parameters), l2 in zip(networks(draw), [0.1, 0.5, 3, 0.03], strict=True)
    ]


def changing(new: Function, kinds: str = "W") -> Function:
    """An answer whose gradient for each parameter of these kinds is new(dW, W, l2)."""
    return lambda grads, parameters, l2: (
        grads
        | {f"d{k}": new(grads[f"d{k}"], W, l2) for k, W in parameters.items() if k[0] in kinds}
    )


def without_last_layer(grads: Parameters, parameters: Parameters, l2: float) -> Parameters:
    return l2_gradients(grads, dict(list(parameters.items())[:-2]), l2)


EXERCISES = [
    Exercise(
        numerical_gradient,
        "dW",
        lambda draw: [
            (cubes, draw(1, 2), 0.1),
            (tangled, draw(2, 3), 0.2),
            (tangled, draw(4), 1e-6),
            (tangled, draw(2, 1, 2), 0.01),
        ],
        hints=[
            "Start with dW = np.zeros(W.shape), and fill in one entry for each index.",
            "For each index, make nudge = np.zeros(W.shape), and set nudge[index] = h. "
            "Compare cost(W + nudge) with cost(W - nudge), which are 2 * h apart.",
        ],
        mistakes=[
            Mistake(
                "It has the wrong sign. Subtract the cost at W - nudge from the cost at W + nudge.",
                lambda cost, W, h: -numerical_gradient(cost, W, h),
            ),
            Mistake(
                "It divides by h, but the two points are 2 * h apart.",
                lambda cost, W, h: numerical_gradient(cost, W, h) * 2,
            ),
            Mistake(
                "Brackets are missing: / 2 * h multiplies by h. Write / (2 * h).",
                lambda cost, W, h: numerical_gradient(cost, W, h) * h**2,
            ),
            *[
                Mistake(
                    "It nudges in one direction only, which is less exact. Go up by h and down "
                    "by h, both from the entry's own value.",
                    lambda cost, W, h, sign=sign, share=share: one_sided(cost, W, sign * h) * share,
                )
                for sign in (1, -1)
                for share in (1, 0.5)
            ],
            Mistake(
                "It nudges every entry at once. A partial derivative holds the others still.",
                lambda cost, W, h: np.full(W.shape, (cost(W + h) - cost(W - h)) / (2 * h)),
            ),
            Mistake(
                "The nudges pile up. Start again from zeros, or from W, for each entry.", piled_up
            ),
            Mistake(
                "Every estimate is 0, so both costs come from the same numbers. "
                "Is one array changed twice? V = W copies nothing: use W.copy().",
                lambda cost, W, h: np.zeros(W.shape),
            ),
            Mistake(
                "It uses a nudge of its own. Use the argument h.",
                lambda cost, W, h: numerical_gradient(cost, W),
            ),
        ],
        probe=estimate,
        where=lambda cost, W, h: "" if W.ndim == 2 else "arrays that do not have two axes",
    ),
    Exercise(
        l2_gradients,
        "grads",
        l2_cases,
        hints=[
            "Begin with a copy, result = dict(grads), so that the other gradients are kept.",
            'Loop over parameters.items(). If name.startswith("W"), its gradient "d" + name '
            "gains l2 times that weight matrix.",
        ],
        mistakes=[
            Mistake("Nothing is added. Store each new dW.", lambda grads, parameters, l2: grads),
            Mistake(
                'The biases get the L2 term too. Only the names that start with "W" should.',
                changing(lambda dW, W, l2: dW + l2 * W, "Wb"),
            ),
            Mistake(
                "The sign is wrong, so the weights would grow. Add the term: the descent step "
                "does the subtracting.",
                changing(lambda dW, W, l2: dW - l2 * W),
            ),
            *[
                Mistake(
                    "The slope of (l2 / 2) * w**2 is l2 * w: the half cancels the 2.",
                    changing(lambda dW, W, l2, factor=factor: dW + factor * l2 * W),
                )
                for factor in (2, 0.5)
            ],
            *[
                Mistake(
                    "That adds the squares, which belong in the cost. Add their slope, l2 * W.",
                    changing(lambda dW, W, l2, factor=factor: dW + factor * l2 * W**2),
                )
                for factor in (1, 0.5)
            ],
            Mistake("The L2 term replaces dW. Add it to dW.", changing(lambda dW, W, l2: l2 * W)),
            Mistake(
                "It adds l2 times the gradient. The term is l2 times the weights.",
                changing(lambda dW, W, l2: dW + l2 * dW),
            ),
            Mistake(
                "The last layer gets no L2 term. Note that range(1, L) stops at L - 1.",
                without_last_layer,
            ),
        ],
        layout="Keep every gradient that came in, changed or not. dict(grads) makes a copy.",
        may_overwrite="grads",
    ),
]
