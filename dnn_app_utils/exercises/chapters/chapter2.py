"""The exercises of chapter 2: one layer, forward and backward."""

import numpy as np

from ...ops.activations import relu, relu_backward, tanh_backward
from ...ops.linear import linear_backward, linear_forward
from ..exercise import Exercise, Mistake, Trap
from .chapter1 import CACHE_IS_Z

SIZES = [(2, 3, 4), (5, 2, 3), (3, 1, 6), (4, 2, 1)]  # n_in, n_out, m
NO_CHAIN = "That is only the slope. The chain rule multiplies it by dA."
CACHE_ORDER = "The cache holds the three arguments in their own order: return Z, (A, W, b)"

EXERCISES = [
    Exercise(
        linear_forward,
        "Z, cache",
        lambda draw: [(draw(n, m), draw(k, n), draw(k, 1)) for n, k, m in SIZES],
        hints=[
            "W is (n_out, n_in) and A is (n_in, m). Which matrix product is (n_out, m)?",
            "Z is W @ A plus b, which NumPy repeats for every column. Return Z, (A, W, b).",
        ],
        mistakes=[
            Mistake("The bias b is never added.", lambda A, W, b: W @ A, "Z"),
            Mistake("The bias has the wrong sign. Add it.", lambda A, W, b: W @ A - b, "Z"),
            Mistake(CACHE_ORDER, lambda A, W, b: (W, A, b), "cache"),
        ],
        layout=CACHE_ORDER,
    ),
    Exercise(
        relu,
        "A, cache",
        lambda draw: [(draw(2, 3),), (draw(5, 4) * 9,), (np.array([[0.0, 0.001, -0.001, 900]]),)],
        hints=[
            "Each entry of A is the larger of 0 and that entry of Z.",
            "np.maximum compares entry by entry, whereas np.max finds one largest. Return A, Z.",
        ],
        mistakes=[
            Mistake(
                "That is ReLU's slope, 0 or 1. ReLU itself keeps the positive values.",
                lambda Z: Z > 0,
                "A",
            ),
            Mistake("It keeps the negative scores, not the positive.", lambda Z: Z * (Z < 0), "A"),
            Mistake("Negative scores should become 0, not positive.", np.abs, "A"),
            Mistake(
                "np.max(Z, 0) is the largest entry along axis 0. You want np.maximum.",
                lambda Z: Z.max(axis=0),
                "A",
            ),
            Mistake(CACHE_IS_Z, lambda Z: (relu(Z)[0],) * 2),
        ],
        layout=CACHE_IS_Z,
    ),
    Exercise(
        relu_backward,
        "dZ",
        lambda draw: [
            (draw(2, 3), draw(2, 3)),
            (draw(5, 4), draw(5, 4) / 100),
            (np.array([[0.0, 2.0]]), np.array([[0.0, 30.0]])),  # at Z = 0, any finite slope will do
        ],
        hints=[
            "ReLU's slope is 1 where Z is positive, and 0 elsewhere. The cache is Z.",
            "Z > 0 is an array of True and False, which multiply as 1 and 0.",
        ],
        mistakes=[
            *[
                Mistake(NO_CHAIN, lambda dA, Z, on=on: on(Z, 0))
                for on in (np.greater, np.greater_equal)
            ],
            Mistake(
                "It tests the sign of dA. Whether a unit was on depends on Z, the cache.",
                lambda dA, Z: dA * (dA > 0),
            ),
            Mistake(
                "The test is backwards: it blocks the units that were on.",
                lambda dA, Z: dA * (Z < 0),
            ),
            Mistake(
                "It multiplies by ReLU's value. Multiply by its slope, which is 0 or 1.",
                lambda dA, Z: dA * np.maximum(Z, 0),
            ),
            Mistake("Nothing is blocked. dZ must be 0 where Z is negative.", lambda dA, Z: dA),
            Mistake(
                "Brackets are missing: dA * Z > 0 means (dA * Z) > 0.", lambda dA, Z: dA * Z > 0
            ),
        ],
        trap=Trap(
            (np.ones((1, 1)), np.zeros((1, 1))),
            "at Z = 0 exactly, the course takes the slope as 0. Yours will learn too, but to get "
            "chapter 3's published costs, test Z > 0 and not Z >= 0.",
        ),
    ),
    Exercise(
        tanh_backward,
        "dZ",
        lambda draw: [(draw(1, 3), draw(1, 3)), (draw(4, 5), draw(4, 5) * 2)],
        hints=[
            "By the chain rule, dZ is dA times the slope of tanh at Z, entry by entry.",
            "The cache is Z. With A = np.tanh(Z), the slope is 1 - A**2.",
        ],
        mistakes=[
            Mistake(NO_CHAIN, lambda dA, Z: 1 - np.tanh(Z) ** 2),
            Mistake(
                "The cache is Z, not A. Take its tanh before you square it.",
                lambda dA, Z: dA * (1 - Z**2),
            ),
            Mistake("The square is missing from tanh(Z).", lambda dA, Z: dA * (1 - np.tanh(Z))),
            *[
                Mistake("The square is misplaced. It belongs on tanh(Z) alone.", wrong)
                for wrong in (
                    lambda dA, Z: dA * (1 - np.tanh(Z)) ** 2,
                    lambda dA, Z: dA * (1 - np.tanh(Z**2)),
                )
            ],
            Mistake(
                "Brackets are missing: dA must multiply the whole slope.",
                lambda dA, Z: dA - np.tanh(Z) ** 2,
            ),
        ],
    ),
    Exercise(
        linear_backward,
        "dA_prev, dW, db",
        lambda draw: [(draw(k, m), (draw(n, m), draw(k, n), draw(k, 1))) for n, k, m in SIZES],
        hints=[
            "Unpack A_prev, W, b = cache. Each gradient has the shape of the thing it is for.",
            "dW comes from dZ and A_prev, and dA_prev from W and dZ. In each product, only one "
            "order and one transpose fit the shapes.",
            "dW is dZ @ A_prev.T over m, and db is each row's mean of dZ, kept as a column. "
            "dA_prev is W.T @ dZ, with no 1/m.",
        ],
        mistakes=[
            Mistake(
                "dA_prev should have no 1/m: it stays per example. Only dW and db are means.",
                lambda dZ, cache: cache[1].T @ dZ / dZ.shape[1],
                "dA_prev",
            ),
            *[
                Mistake(
                    "dW is divided by a number of units. The examples are the columns, so "
                    "m = A_prev.shape[1].",
                    lambda dZ, cache, axis=axis: dZ @ cache[0].T / cache[1].shape[axis],
                    "dW",
                )
                for axis in (0, 1)
            ],
            *[
                Mistake("db runs along the wrong axis. The examples are on axis 1.", wrong, "db")
                for wrong in (
                    lambda dZ, cache: dZ.sum(axis=0, keepdims=True) / dZ.shape[1],
                    lambda dZ, cache: dZ.mean(axis=0, keepdims=True),
                    lambda dZ, cache: dZ.sum(axis=0) / dZ.shape[1],
                    lambda dZ, cache: dZ.mean(axis=0),
                )
            ],
            *[
                Mistake(
                    "db lumps all the units together. Each has its own bias: use axis=1, and "
                    "keepdims=True.",
                    wrong,
                    "db",
                )
                for wrong in (lambda dZ, cache: dZ.sum() / dZ.shape[1], lambda dZ, cache: dZ.mean())
            ],
        ],
    ),
]
