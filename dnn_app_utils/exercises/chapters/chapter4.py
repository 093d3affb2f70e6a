"""The exercises of chapter 4, on softmax, mini-batches, momentum and sizes."""

from copy import deepcopy
from typing import Any

import numpy as np

from ...nets.readers import mini_batches
from ...ops import Array
from ...ops.activations import softmax
from ...ops.shapes import output_size
from ...ops.updates import momentum_step
from ..describing import describe
from ..exercise import Exercise, Fault, Function, Mistake


def shares(E: Array, axis: int | None = 0) -> Array:
    return E / E.sum(axis=axis, keepdims=True)


def batches_fault(batches: list[Any], m: int, batch_size: int, random: np.random.Generator) -> str:
    """Any shuffle will do, if every example comes once and the batches are full."""
    for batch in batches:
        if np.ndim(batch) != 1 or len(batch) and np.asarray(batch).dtype.kind not in "iu":
            return f"Each batch should be a flat array of ints, but one is {describe(batch)}."
    sizes, order = [len(batch) for batch in batches], [i for batch in batches for i in batch]
    wanted = [len(batch) for batch in mini_batches(m, batch_size, random)]
    if sizes != wanted:
        advice = "Start a batch at every batch_size-th position."
        if 0 in sizes:
            advice = "An empty batch has no mean, so leave it out."
        elif sizes == wanted[:-1]:
            advice = "The examples that are left over make a smaller batch of their own."
        return (
            f"With m = {m} and batch_size = {batch_size}, the batches' sizes should be {wanted}, "
            f"but are {sizes}. {advice}"
        )
    if sorted(order) != list(range(m)):
        return (
            f"Each position from 0 to {m - 1} should come exactly once. Shuffle once, before the "
            "loop, and cut that one order into pieces."
        )
    if m > 20 and sorted(batches[0]) == list(range(batch_size)):
        return "The first batch is always the first examples. Shuffle them all before you cut."
    return ""


def two_epochs(answer: Function, m: int, batch_size: int, random: np.random.Generator) -> Any:
    """The first epoch's batches, if the next epoch's differ and the same seed repeats them."""
    twin = deepcopy(random)
    first, second, again = (answer(m, batch_size, source) for source in (random, random, twin))
    sound = m > 20 and isinstance(first, list) and not batches_fault(first, m, batch_size, twin)
    if sound and (np.array_equal(first[0], second[0]) or not np.array_equal(first[0], again[0])):
        raise Fault(
            "Shuffle with the argument random. Then each epoch gets a new order, and the same "
            "seed gives the same run."
        )
    return first


EXERCISES = [
    Exercise(
        softmax,
        "P",
        lambda draw: [
            (draw(3, 2),),
            (draw(10, 7).astype("float32") * 3,),
            (draw(2, 1),),
            (np.array([[20000.0, -20000.0], [20001.0, -20002.0], [0.0, -20001.0]]),),
            (np.array([[120, 1, -120], [121, 2, -122]], "float32"),),
        ],
        hints=[
            "Take exp of every score, and divide by the sum of its column: that is axis 0.",
            "exp(1000) overflows. But subtracting one number from a whole column changes none of "
            "its probabilities.",
            "Subtract Z.max(axis=0) first. Then each column's largest exp is exactly 1.",
        ],
        mistakes=[
            Mistake(
                "The formula is right, but large scores overflow exp and give NaN.\n"
                "Subtract each column's largest score first: that cancels in the ratio.",
                lambda Z: shares(np.exp(Z)),
            ),
            Mistake(
                "It subtracts one maximum from all the columns, so a column of much lower scores "
                "becomes 0 / 0.\nSubtract each column's own, along axis 0.",
                lambda Z: shares(np.exp(Z - Z.max())),
            ),
            *[
                Mistake(
                    message, lambda Z, axis=axis, shift=shift: shares(np.exp(Z - shift(Z)), axis)
                )
                for axis, message in [
                    (1, "It works along the wrong axis. Each column is an example: use axis=0."),
                    (None, "The whole array sums to 1, but each column should. Sum along axis=0."),
                ]
                for shift in (
                    np.zeros_like,
                    np.max,
                    lambda Z: Z.max(axis=0),
                    lambda Z: Z.max(axis=1, keepdims=True),
                )
            ],
            Mistake(
                "The sign is wrong: the highest score should get the highest probability.",
                lambda Z: softmax(-Z),
            ),
        ],
    ),
    Exercise(
        mini_batches,
        "batches",
        lambda draw: [(*sizes, draw.generator()) for sizes in [(5, 2), (6, 3), (2, 4), (50, 16)]],
        probe=two_epochs,
        rule=batches_fault,
        layout="Collect the batches in a list, and return that.",
        hints=[
            "Call random.permutation(m) once. Each batch is a slice of that order.",
            "The slices start at range(0, m, batch_size). A slice that runs past the end is "
            "simply shorter, so the last batch needs no special care.",
        ],
    ),
    Exercise(
        momentum_step,
        "W, velocity",
        lambda draw: [
            (*(draw(*shape).astype("float32") for _ in range(3)), rate, momentum)
            for shape, rate, momentum in [
                ((1, 3), 0.1, 0.8),
                ((4, 2, 3, 3), 0.5, 0.9),
                ((5, 1), 0.25, 0.0),
            ]
        ],
        hints=[
            "The velocity is a fading sum: shrink the old one by momentum, and add the gradient.",
            "Then take a plain descent step with the new velocity in place of dW. Return both.",
        ],
        mistakes=[
            Mistake(
                "W steps with the old velocity. Update the velocity first.",
                lambda W, dW, v, rate, momentum: W - rate * v,
                "W",
            ),
            Mistake(
                "W steps with the gradient. It should step with the new velocity.",
                lambda W, dW, v, rate, momentum: W - rate * dW,
                "W",
            ),
            Mistake(
                "The sign is wrong, so it steps uphill. Subtract the step.",
                lambda W, dW, v, rate, momentum: momentum_step(W, dW, v, -rate, momentum),
            ),
            Mistake(
                "That is a fading average, which some books use. Ours is a fading sum, with no "
                "(1 - momentum) on dW.",
                lambda W, dW, v, rate, momentum: momentum * v + (1 - momentum) * dW,
                "velocity",
            ),
            *[
                Mistake(
                    "Some books put the learning rate inside the velocity. Ours sums plain "
                    "gradients, and the rate comes in when W moves.",
                    lambda W, dW, v, rate, momentum, sign=sign: momentum * v + sign * rate * dW,
                    "velocity",
                )
                for sign in (1, -1)
            ],
            Mistake(
                "It returns the old velocity. Return the new one, for the next step to build on.",
                lambda W, dW, v, rate, momentum: v,
                "velocity",
            ),
        ],
    ),
    Exercise(
        output_size,
        "size",
        lambda draw: [
            (7, 3),
            (9, 3, 2),
            (6, 3, 1, 1),
            (8, 3, 2),
            (227, 11, 4, 0),
            (13, 4, 3, 4),
            (10, 3, 4),
            (5, 5),
        ],
        hints=[
            "Padding widens the picture on both sides. How far can the filter's left edge travel?",
            "It travels size + 2 * padding - filter_size. Count the whole strides in that with //, "
            "and add 1 for the place where it started.",
        ],
        mistakes=[
            Mistake(
                "It is 1 too small. Count the place where the filter starts, too.",
                lambda *arguments: output_size(*arguments) - 1,
            ),
            Mistake(
                "The padding counts once, but it is on both sides.",
                lambda n, f, stride=1, padding=0: output_size(n + padding, f, stride),
            ),
            Mistake("The padding is never used.", lambda *arguments: output_size(*arguments[:3])),
            Mistake(
                "The stride is never used.",
                lambda n, f, stride=1, padding=0: output_size(n, f, 1, padding),
            ),
            Mistake(
                "The + 1 belongs after the division.",
                lambda n, f, stride=1, padding=0: output_size(n, f, 1, padding) // stride,
            ),
            Mistake(
                "It rounds up, but a filter that hangs over the edge doesn't count. Round down.",
                lambda n, f, stride=1, padding=0: output_size(n + stride - 1, f, stride, padding),
            ),
        ],
    ),
]
