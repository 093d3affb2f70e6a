"""Chapter 5's exercises on Adam and dropout."""

from copy import deepcopy
from typing import Any

import numpy as np

from ...ops import Array
from ...ops.dropout import dropout_backward, dropout_forward
from ...ops.updates import adam_step
from ..exercise import Case, Draw, Exercise, Fault, Function, Mistake
from ..trials import same


def adam_cases(draw: Draw) -> list[Case]:
    """Epsilon is large, so that it shows where it was put."""
    settings = [
        ((1, 2), 2, 0.1, 0.5, 0.8, 0.1),
        ((3, 1), 1, 0.5, 0.9, 0.99, 0.2),
        ((4, 2, 3, 3), 7, 0.25, 0.8, 0.9, 1e-6),
    ]
    return [
        (draw(*shape), draw(*shape), draw(*shape), abs(draw(*shape)), *rest)
        for shape, *rest in settings
    ]


def adam_with(direction: Function) -> Function:
    """Adam's new W, with direction(mean, square, their two corrections, epsilon) for its step."""

    def wrong(W: Array, *arguments: Any) -> Array:
        _, mean, square = adam_step(W, *arguments)
        *_, step, rate, beta1, beta2, epsilon = arguments
        return W - rate * direction(mean, square, 1 - beta1**step, 1 - beta2**step, epsilon)

    return wrong


def corrected(W: Array, *arguments: Any) -> tuple[Array, Array, Array]:
    W, mean, square = adam_step(W, *arguments)
    *_, step, _, beta1, beta2, _ = arguments
    return W, mean / (1 - beta1**step), square / (1 - beta2**step)


def dropout_cases(draw: Draw) -> list[Case]:
    """Large, so that the share of units that is dropped is close to p."""
    settings = [((50, 60), 0.2), ((40, 70), 0.7), ((4, 6, 6, 20), 0.4), ((3, 4), 0.0)]
    return [(draw(*shape), p, draw.generator()) for shape, p in settings]


def two_batches(answer: Function, A: Array, p: float, random: np.random.Generator) -> Any:
    """The first batch's result, if the next batch's mask differs and the same seed repeats it."""
    twin = deepcopy(random)
    first, second, again = (answer(A, p, source) for source in (random, random, twin))
    sound = isinstance(first, tuple) and len(first) == 2 and not dropout_fault(first, A, p, twin)
    if p and sound and (same(first[1], second[1]) or not same(first[1], again[1])):
        raise Fault(
            "Draw from the argument random. Then each batch gets a new mask, and the same seed "
            "gives the same run."
        )
    return first


def dropout_fault(result: tuple[Array, Array], A: Array, p: float, _: object) -> str:
    Z, mask = map(np.asarray, result)
    if mask.shape != A.shape:
        return (
            f"The mask should have A's shape, {A.shape}, but has {mask.shape}. "
            "Every unit of every example gets a draw of its own."
        )
    dropped, kept = np.mean(mask == 0), mask[mask != 0]
    if abs(dropped - p) > 0.05:
        if abs(dropped - (1 - p)) < 0.05:
            return "It keeps a unit with probability p, but p is the probability of dropping it."
        return (
            f"With p = {p}, it drops {dropped:.0%} of the units. Draw with "
            "random.random(A.shape), which is even between 0 and 1, and compare that with p."
        )
    if not np.allclose(kept, 1 / (1 - p), rtol=1e-4):
        if np.all(kept == 1) and same(Z, A * mask / (1 - p)):
            return (
                "Z is right, but the backward pass needs the 1 / (1 - p) too. Put it in the mask."
            )
        if np.all(kept == 1):
            return "The units that stay are not scaled up. Divide the mask by 1 - p."
        return f"With p = {p}, the mask holds {kept[0]:.4g} where it should hold 1 / (1 - p)."
    return "" if same(Z, A * mask) else "The mask is right, but Z should be A times that same mask."


EXERCISES = [
    Exercise(
        adam_step,
        "W, mean, square",
        adam_cases,
        hints=[
            "First update both averages: mean with dW and beta1, and square with dW**2 and beta2. "
            "These two are what you return, after W.",
            "Under two new names, divide mean by 1 - beta1**step, and square by 1 - beta2**step.",
            "W moves down by learning_rate times the first of those, divided by the square root "
            "of the second. Add epsilon after taking the root.",
        ],
        mistakes=[
            Mistake(
                "It returns the corrected averages. The correction is for this step alone: "
                "return the averages from before it.",
                corrected,
            ),
            Mistake(
                "mean is a fading sum, as in momentum. Adam's is an average: multiply dW by "
                "1 - beta1.",
                lambda W, dW, mean, square, step, rate, beta1, *rest: beta1 * mean + dW,
                "mean",
            ),
            Mistake(
                "square fades by beta1. It has its own number, beta2.",
                lambda W, dW, mean, square, t, rate, b1, *rest: b1 * square + (1 - b1) * dW**2,
                "square",
            ),
            Mistake(
                "square averages dW itself. It should average dW**2.",
                lambda W, dW, mean, square, t, rate, b1, b2, e: b2 * square + (1 - b2) * dW,
                "square",
            ),
            Mistake(
                "The sign is wrong, so it steps uphill. Subtract the step.",
                lambda W, *arguments: 2 * W - adam_step(W, *arguments)[0],
                "W",
            ),
            Mistake(
                "The averages are not corrected for their start at zero. Divide each by "
                "1 - beta**step, with its own beta.",
                adam_with(lambda mean, square, c1, c2, e: mean / (np.sqrt(square) + e)),
                "W",
            ),
            Mistake(
                "Only mean is corrected. square started at zero too.",
                adam_with(lambda mean, square, c1, c2, e: mean / c1 / (np.sqrt(square) + e)),
                "W",
            ),
            Mistake(
                "epsilon is inside the square root. Adam adds it after the root.",
                adam_with(lambda mean, square, c1, c2, e: mean / c1 / np.sqrt(square / c2 + e)),
                "W",
            ),
            Mistake(
                "The square root is missing. It brings square back to the size of a gradient.",
                adam_with(lambda mean, square, c1, c2, e: mean / c1 / (square / c2 + e)),
                "W",
            ),
            Mistake(
                "epsilon is never added, so a weight whose gradient is always 0 gives 0 / 0.",
                adam_with(lambda mean, square, c1, c2, e: mean / c1 / np.sqrt(square / c2)),
                "W",
            ),
            Mistake(
                "step already counts from 1, so don't add 1 to it.",
                lambda W, dW, mean, square, t, *rest: adam_step(W, dW, mean, square, t + 1, *rest),
            ),
        ],
    ),
    Exercise(
        dropout_forward,
        "Z, mask",
        dropout_cases,
        hints=[
            "random.random(A.shape) gives each entry a number between 0 and 1. It is below p "
            "with probability p.",
            "Keep the entries whose number is at least p. Divide that array of True and False by "
            "1 - p to get the mask, and return A * mask and the mask.",
        ],
        probe=two_batches,
        rule=dropout_fault,
    ),
    Exercise(
        dropout_backward,
        "dA",
        lambda draw: [
            (draw(*shape), (draw(*shape) > 0) / (1 - p))
            for shape, p in [((2, 3), 0.5), ((5, 4), 0.2), ((2, 3, 3, 4), 0.75)]
        ],
        hints=[
            "Each output was one input times one entry of the mask. What is its slope?",
            "The slope is that entry of the mask, so multiply dZ by the mask, entry by entry.",
        ],
        mistakes=[
            Mistake(
                "Dropped units get gradient too, although they had no effect on the loss.",
                lambda dZ, mask: dZ,
            ),
            Mistake(
                "The units that stayed were scaled up, so their gradient is scaled up too. "
                "Use the mask as it is.",
                lambda dZ, mask: dZ * (mask > 0),
            ),
            Mistake(
                "The gradient is scaled twice. The mask already holds the 1 / (1 - p).",
                lambda dZ, mask: dZ * mask * mask.max(),
            ),
        ],
    ),
]
