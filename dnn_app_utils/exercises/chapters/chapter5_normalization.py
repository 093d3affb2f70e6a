"""Chapter 5's exercises on batch normalisation."""

import numpy as np

from ...ops import Array
from ...ops.normalization import EPSILON, batch_norm_forward, batch_norm_inference
from ..exercise import Case, Draw, Exercise, Function, Mistake


def training_cases(draw: Draw) -> list[Case]:
    steady = np.array([[2.0, 2, 2], [1, 2, 6]])  # a unit that never varies
    batches = [draw(1, 2), draw(2, 3), draw(4, 7) * 5 + 3, steady]
    return [(A, draw(len(A), 1), draw(len(A), 1)) for A in batches]


def inference_cases(draw: Draw) -> list[Case]:
    def case(n: int, m: int, variance: Array) -> Case:
        return draw(n, m), draw(n, 1), draw(n, 1), draw(n, 1), variance.reshape(n, 1)

    return [case(1, 2, np.array(4.0)), case(3, 1, draw(3) ** 2), case(2, 5, np.array([0, 0.25]))]


def by_statistics(axis: int | None, ddof: int = 0) -> Function:
    def wrong(A: Array, gamma: Array, beta: Array) -> Array:
        mean, variance = A.mean(axis, keepdims=True), A.var(axis, ddof=ddof, keepdims=True)
        return gamma * (A - mean) / np.sqrt(variance + EPSILON) + beta

    return wrong


def with_own_statistics(formula: Function) -> Function:
    return lambda A, gamma, beta: formula(A, gamma, beta, A.mean(1)[:, None], A.var(1)[:, None])


# Wrong formulas for Z, of (A, gamma, beta, mean, variance). Both exercises can have them.
FORMULAS = [
    Mistake(
        "It divides by the variance. The spread is its square root.",
        lambda A, gamma, beta, mean, variance: gamma * (A - mean) / (variance + EPSILON) + beta,
    ),
    Mistake(
        "A unit that never varies has variance 0, and this divides by 0. Add 1e-5 to the variance, "
        "inside the square root.",
        lambda A, gamma, beta, mean, variance: gamma * (A - mean) / np.sqrt(variance) + beta,
    ),
    Mistake(
        "gamma and beta are never used. Multiply N by gamma, and then add beta.",
        lambda A, gamma, beta, *statistics: batch_norm_inference(
            A, gamma**0, 0 * beta, *statistics
        ),
    ),
    Mistake(
        "beta is multiplied by gamma. Add it last.",
        lambda A, gamma, beta, *rest: batch_norm_inference(A, gamma, gamma * beta, *rest),
    ),
    Mistake(
        "The mean is never subtracted.",
        lambda A, gamma, beta, mean, variance: gamma * A / np.sqrt(variance + EPSILON) + beta,
    ),
]

EXERCISES = [
    Exercise(
        batch_norm_forward,
        "Z, cache",
        training_cases,
        hints=[
            "Each row is one unit, and gets its own mean and variance over the examples. "
            "That is axis=1, with keepdims=True.",
            "N is (A - mean) / np.sqrt(variance + 1e-5), and Z is gamma * N + beta.",
            "Return Z and the cache, (N, gamma, mean, variance).",
        ],
        layout="Return Z, (N, gamma, mean, variance).",
        mistakes=[
            Mistake(
                "It standardises each example over its units, which is layer normalisation. "
                "Batch normalisation works along each row: use axis=1.",
                by_statistics(0),
                "Z",
            ),
            Mistake(
                "All the units share one mean and variance. Each row needs its own: use axis=1.",
                by_statistics(None),
                "Z",
            ),
            Mistake(
                "The variance divides by m - 1. Here it is the plain mean of the squares.",
                by_statistics(1, ddof=1),
                "Z",
            ),
            *[Mistake(m.message, with_own_statistics(m.wrong), "Z") for m in FORMULAS],
        ],
    ),
    Exercise(
        batch_norm_inference,
        "Z",
        inference_cases,
        hints=[
            "It is the training formula, with the mean and variance that you are given.",
            "Return gamma * (A - mean) / np.sqrt(variance + 1e-5) + beta, and no cache.",
        ],
        mistakes=[
            Mistake(
                "It uses this batch's own mean and variance, so each answer depends on the other "
                "examples. Use the ones that are passed in.",
                lambda A, gamma, beta, *statistics: batch_norm_forward(A, gamma, beta)[0],
            ),
            *FORMULAS,
        ],
    ),
]
