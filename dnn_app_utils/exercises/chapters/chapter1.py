"""The exercises of chapter 1: logistic regression."""

import numpy as np

from ...dense.propagation import flatten, logistic_gradients
from ...ops import Array
from ...ops.activations import sigmoid
from ...ops.costs import compute_cost
from ...ops.updates import descent_step
from ..exercise import Exercise, Mistake, Trap

CACHE_IS_Z = "The cache is Z itself, which the backward pass will need: return A, Z"
HUGE = np.array([[-1000.0, 1000.0]])


def sigmoid_caution(result: tuple[Array, Array]) -> str:
    """The plain formula needs none: its exp overflows to infinity, and 1 / infinity is 0."""
    A, cache = result
    if not np.isfinite(A).all():
        return "at scores such as 1000 it gives NaN. The form 1 / (1 + np.exp(-Z)) does not."
    if not np.array_equal(cache, HUGE):
        return "the cache holds a clipped Z. Clip a copy, and return Z as it came."
    return ""


def cost_caution(cost: float) -> str:
    if np.isfinite(cost):
        return ""
    return (
        "a sigmoid can round to exactly 0 or 1, and then this takes log(0). To be safe, take the "
        "logs of np.maximum(AL, 1e-15) and np.maximum(1 - AL, 1e-15)."
    )


EXERCISES = [
    Exercise(
        descent_step,
        "W",
        lambda draw: [
            (draw(*shape), draw(*shape), rate)
            for shape, rate in [((1, 3), 0.1), ((4, 2), 0.75), ((3, 1), 2), ((1, 1), 0.005)]
        ],
        hints=[
            "The gradient points uphill, and the learning rate says how far to go.",
            "Subtract learning_rate times dW from W, and return that as a new array.",
        ],
        mistakes=[
            Mistake(
                "The sign is wrong, so it steps uphill. Subtract the step.",
                lambda W, dW, rate: W + rate * dW,
            ),
            Mistake("The learning rate is never used.", lambda W, dW, rate: W - dW),
            Mistake("W comes back unchanged. Return the new value.", lambda W, dW, rate: W),
            *[
                Mistake(
                    "That is only the step. Return W after taking it.",
                    lambda W, dW, rate, sign=sign: sign * rate * dW,
                )
                for sign in (1, -1)
            ],
        ],
    ),
    Exercise(
        flatten,
        "X",
        lambda draw: [
            (draw.random.randint(256, size=shape).astype(np.uint8),)
            for shape in [(2, 1, 2, 3), (5, 4, 2, 3), (1, 2, 5, 3), (3, 2, 4)]
        ],
        hints=[
            "First give each picture a row of its own. In reshape, -1 means 'whatever is left'.",
            "images.reshape(m, -1) has a picture in each row, where m = len(images). "
            "Turn the rows into columns, and divide by the brightest possible pixel.",
        ],
        mistakes=[
            Mistake("The pixels still run to 255. Divide by 255.", lambda P: flatten(P) * 255),
            Mistake("The brightest pixel is 255, not 256.", lambda P: flatten(P) * 255 / 256),
            Mistake(
                "It divides by the brightest pixel it was given. Always divide by 255.",
                lambda P: flatten(P) * 255 / P.max(),
            ),
            Mistake("// rounds the pixels down. Divide with /.", lambda P: np.floor(flatten(P))),
            *[
                Mistake(
                    "The shape is right, but each column mixes pixels of different pictures, as "
                    "reshape(-1, m) does.\nGive each picture a row first, and then transpose.",
                    lambda P, scale=scale: P.reshape(-1, len(P)) / scale,
                )
                for scale in (255, 1)
            ],
            Mistake(
                "Each picture has its column, but its pixels are in reverse axis order. "
                "Reshape before you transpose.",
                lambda P: P.T.reshape(-1, len(P)) / 255,
            ),
        ],
        where=lambda P: "grey pictures, of shape (m, height, width)" if P.ndim == 3 else "",
    ),
    Exercise(
        sigmoid,
        "A, cache",
        lambda draw: [(draw(1, 3),), (draw(3, 5) * 6,), (np.array([[0.0], [20.0], [-20.0]]),)],
        hints=[
            "The sigmoid is 1 / (1 + e^-z), and np.exp works on a whole array at once.",
            "Work out A, with brackets round the whole denominator. Then return both A and Z.",
        ],
        mistakes=[
            Mistake(
                "The sign in the exponent is wrong: a large Z should give nearly 1. Use exp(-Z).",
                lambda Z: 1 / (1 + np.exp(Z)),
                "A",
            ),
            Mistake(
                "The denominator needs brackets: 1 / 1 + x means (1 / 1) + x.",
                lambda Z: 1 + np.exp(-Z),
                "A",
            ),
            Mistake(
                "The sign in the denominator is wrong: it is 1 plus exp(-Z).",
                lambda Z: 1 / (1 - np.exp(-Z)),
                "A",
            ),
            Mistake(CACHE_IS_Z, lambda Z: (sigmoid(Z)[0],) * 2),
        ],
        layout=CACHE_IS_Z,
        trap=Trap((HUGE,), sigmoid_caution),
    ),
    Exercise(
        compute_cost,
        "cost",
        lambda draw: [
            *[(draw.probabilities(m), draw.labels(m)) for m in (3, 8, 1)],
            (np.array([[0.003, 0.996]]), np.array([[1.0, 0.0]])),
        ],
        hints=[
            "An example's surprise is -log(AL) if its label is 1, and -log(1 - AL) if it is 0.",
            "Multiply the first by Y and the second by 1 - Y, so that only one of them counts. "
            "Add them, and take the mean over the examples.",
        ],
        mistakes=[
            Mistake(
                "Only the examples labelled 1 count. Add the term for the others, with 1 - Y.",
                lambda AL, Y: -np.mean(Y * np.log(AL)),
            ),
            Mistake(
                "The term for the examples labelled 0 has the wrong sign. The minus covers both.",
                lambda AL, Y: np.mean(-Y * np.log(AL) + (1 - Y) * np.log(1 - AL)),
            ),
            Mistake(
                "The labels are the wrong way round: Y goes with log(AL), 1 - Y with log(1 - AL).",
                lambda AL, Y: compute_cost(AL, 1 - Y),
            ),
            *[
                Mistake(
                    f"That is the logarithm to base {base}. Use the natural one, np.log.",
                    lambda AL, Y, base=base: compute_cost(AL, Y) / np.log(base),
                )
                for base in (2, 10)
            ],
        ],
        trap=Trap((np.array([[0.0, 1.0]]), np.array([[0.0, 1.0]])), cost_caution),
    ),
    Exercise(
        logistic_gradients,
        "dW, db",
        lambda draw: [
            (draw(n, m), draw.probabilities(m), draw.labels(m)) for n, m in [(2, 3), (7, 4), (3, 1)]
        ],
        hints=[
            "Start from each example's error, dZ = A - Y, which has shape (1, m).",
            "dW must be (1, n). Which product of dZ (1, m) and X (n, m) sums over the examples?",
            "dW is dZ @ X.T divided by m. db is the mean of dZ, with keepdims=True.",
        ],
        mistakes=[
            Mistake(
                "dW is divided by the number of features. The examples are the columns of X, so "
                "m = X.shape[1].",
                lambda X, A, Y: (A - Y) @ X.T / len(X),
                "dW",
            ),
            Mistake(
                "A - Y is already the gradient for Z. Don't multiply by the sigmoid's slope again.",
                lambda X, A, Y: ((A - Y) * A * (1 - A)) @ X.T / X.shape[1],
                "dW",
            ),
            Mistake(
                "db runs along the wrong axis. The examples are on axis 1.",
                lambda X, A, Y: A - Y,
                "db",
            ),
        ],
    ),
]
