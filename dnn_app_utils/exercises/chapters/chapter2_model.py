"""The last exercise of chapter 2: a two-layer network, forward and backward."""

from ...dense import Parameters
from ...dense.propagation import (
    linear_activation_backward,
    linear_activation_forward,
    shallow_model,
)
from ...ops import Array
from ...ops.linear import linear_backward
from ..exercise import Case, Draw, Exercise, Function, Mistake


def cases(draw: Draw) -> list[Case]:
    made = []
    for n, units, m, activation in [(2, 3, 4, "relu"), (4, 2, 3, "tanh"), (3, 5, 2, "sigmoid")]:
        parameters = {"W1": draw(units, n), "b1": draw(units, 1) + 0.3013}  # off ReLU's corner
        parameters |= {"W2": draw(1, units), "b2": draw(1, 1)}
        made.append((draw(n, m), draw.labels(m), parameters, activation))
    return made


def faulty(
    hidden: str = "", output: str = "sigmoid", back: str = "", error: Function = lambda A, Y: A - Y
) -> Function:
    """The model with one part changed. "" is the activation that was asked for."""

    def model(X: Array, Y: Array, p: Parameters, activation: str) -> tuple[Array, Parameters]:
        A1, cache1 = linear_activation_forward(X, p["W1"], p["b1"], hidden or activation)
        A2, cache2 = linear_activation_forward(A1, p["W2"], p["b2"], output or activation)
        dA1, dW2, db2 = linear_backward(error(A2, Y), cache2[0])
        if back == "none":
            _, dW1, db1 = linear_backward(dA1, cache1[0])
        else:
            _, dW1, db1 = linear_activation_backward(dA1, cache1, back or hidden or activation)
        return A2, {"dW1": dW1, "db1": db1, "dW2": dW2, "db2": db2}

    return model


EXERCISES = [
    Exercise(
        shallow_model,
        "A2, grads",
        cases,
        hints=[
            "Call linear_activation_forward twice: on X with W1, b1 and activation, and then on "
            'its result with W2, b2 and "sigmoid". Keep both caches.',
            "The second cache is a pair. Give its first item, and A2 - Y, to linear_backward. "
            "That returns dA1, dW2 and db2.",
            "linear_activation_backward(dA1, cache1, activation) returns dA0, dW1 and db1. "
            'Return A2, and a dictionary with the keys "dW1", "db1", "dW2" and "db2".',
        ],
        mistakes=[
            Mistake(
                "The hidden layer always uses ReLU. Pass on the argument called activation.",
                faulty(hidden="relu"),
            ),
            Mistake(
                "The backward pass always uses ReLU's slope. Pass activation to it too.",
                faulty(back="relu"),
            ),
            Mistake(
                'The output layer uses the hidden activation. It always needs "sigmoid".',
                faulty(output=""),
            ),
            Mistake(
                "The hidden activation's slope is left out, so dW1 and db1 are wrong. "
                "Go back through that layer with linear_activation_backward.",
                faulty(back="none"),
            ),
            Mistake(
                "The sigmoid's slope is applied twice. A2 - Y is already dZ for the output, "
                "so it goes straight to linear_backward.",
                faulty(error=lambda A, Y: (A - Y) * A * (1 - A)),
            ),
            Mistake(
                "Every gradient has the wrong sign. The error is A2 - Y.",
                faulty(error=lambda A, Y: Y - A),
            ),
            Mistake(
                "The gradients are divided by m twice. linear_backward already takes the mean.",
                faulty(error=lambda A, Y: (A - Y) / Y.size),
            ),
        ],
        layout='Return A2, {"dW1": dW1, "db1": db1, "dW2": dW2, "db2": db2}',
        spare_keys=True,
    ),
]
