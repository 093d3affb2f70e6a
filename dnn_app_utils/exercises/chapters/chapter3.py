"""The exercises of chapter 3: any number of layers."""

from collections.abc import Callable, Sequence

import numpy as np

from ...dense import Parameters
from ...dense.descent import update_parameters
from ...dense.initialization import initialize_parameters_deep
from ...dense.propagation import (
    Cache,
    L_model_backward,
    L_model_forward,
    linear_activation_backward,
    linear_activation_forward,
)
from ...ops import Array
from ..exercise import Case, Draw, Exercise, Function, Mistake, Trap
from .weights import judge_weights, repeated_weights


def networks(draw: Draw) -> list[tuple[Array, Array, Parameters]]:
    """X, Y and parameters. One layer is among the depths, since chapter 1's model has only one."""
    made = []
    for sizes, m in [([2, 3, 1], 4), ([4, 6, 5, 3, 1], 7), ([3, 1], 2), ([3, 5, 4, 1], 1)]:
        parameters = initialize_parameters_deep(sizes)
        parameters = {name: draw(*value.shape) / 2 for name, value in parameters.items()}
        for name in list(parameters)[1::2]:
            parameters[name] += 0.3013  # keeps most units on, and every Z clear of ReLU's corner
        made.append((draw(sizes[0], m), draw.labels(m), parameters))
    return made


def backward_cases(draw: Draw) -> list[Case]:
    runs = [(L_model_forward(X, parameters), Y) for X, Y, parameters in networks(draw)]
    return [(AL, Y, caches) for (AL, caches), Y in runs]


def update_cases(draw: Draw) -> list[Case]:
    cases = []
    for (_, _, parameters), rate in zip(networks(draw), [0.1, 0.5, 2, 0.03], strict=True):
        grads = {"d" + name: draw(*value.shape) for name, value in reversed(parameters.items())}
        if len(parameters) > 4:  # only L_model_backward gives the dA as well
            grads |= {f"dA{l}": draw(2, 3) for l in range(len(parameters) // 2)}
        cases.append((parameters, grads, rate))
    return cases


def forward_with(hidden: str, last: str) -> Function:
    def forward(A: Array, parameters: Parameters) -> Array:
        L = len(parameters) // 2
        for l in range(1, L + 1):
            W, b = parameters[f"W{l}"], parameters[f"b{l}"]
            A, _ = linear_activation_forward(A, W, b, last if l == L else hidden)
        return A

    return forward


def backward_with(hidden: str, slope_twice: bool = False) -> Function:
    def backward(AL: Array, Y: Array, caches: Sequence[Cache]) -> Array:
        dA = AL - Y if slope_twice else (AL - Y) / (AL * (1 - AL))
        for i, cache in enumerate(reversed(caches)):
            dA, dW, _ = linear_activation_backward(dA, cache, hidden if i else "sigmoid")
        return dW

    return backward


def misnumbered(AL: Array, Y: Array, caches: list[Cache]) -> Parameters:
    grads = L_model_backward(AL, Y, caches)
    return {f"dA{l + 1}": grads[f"dA{l}"] for l in range(len(caches))}


def frozen(skipped: Callable[[str, int], bool]) -> Function:
    """An update that leaves out some parameters, chosen by name and the number of layers."""
    return lambda parameters, grads, rate: {
        name: parameters[name] if skipped(name, len(parameters) // 2) else value
        for name, value in update_parameters(parameters, grads, rate).items()
    }


ONE_LAYER = "a network of one layer, in which a loop over the hidden layers never runs"
SATURATED = L_model_forward(np.array([[50.0]]), {"W1": np.ones((1, 1)), "b1": np.zeros((1, 1))})

EXERCISES = [
    Exercise(
        initialize_parameters_deep,
        "parameters",
        lambda draw: [([500, 120, 40, 200],), ((900, 30),), ([12, 7, 5, 3, 1],), ([6, 1],)],
        hints=[
            "Layer l has layer_dims[l] units and layer_dims[l - 1] inputs. l starts at 1.",
            'Store f"W{l}", of shape (units, inputs), and f"b{l}", zeros of shape (units, 1).',
            "Make one generator before the loop, random = np.random.RandomState(1). Each W is "
            "random.randn(units, inputs) divided by np.sqrt(inputs). That is Xavier's scale.",
        ],
        layout='The keys are f"W{l}" and f"b{l}", for l from 1 to len(layer_dims) - 1.',
        rule=judge_weights,
        trap=Trap(([4, 4, 4],), repeated_weights),
    ),
    Exercise(
        L_model_forward,
        "AL, caches",
        lambda draw: [(X, parameters) for X, _, parameters in networks(draw)],
        hints=[
            "There are L = len(parameters) // 2 layers. Each one's output is the next one's input.",
            "A, cache = linear_activation_forward(A, W, b, activation) does one layer. "
            'The activation is "sigmoid" for layer L, and "relu" before it.',
            "Start with A = X and an empty list. Loop over range(1, L + 1), appending each cache.",
        ],
        mistakes=[
            Mistake(
                "The last layer uses ReLU. It needs the sigmoid.",
                forward_with("relu", "relu"),
                "AL",
            ),
            Mistake(
                "The hidden layers use the sigmoid. They need ReLU.",
                forward_with("sigmoid", "sigmoid"),
                "AL",
            ),
            Mistake(
                "The hidden layers use tanh. They need ReLU.", forward_with("tanh", "sigmoid"), "AL"
            ),
            Mistake(
                "The caches are in reverse order. The first layer's comes first.",
                lambda X, parameters: L_model_forward(X, parameters)[1][::-1],
                "caches",
            ),
        ],
        layout="Every layer, the last included, adds one cache to the list: ((A_prev, W, b), Z).",
        where=lambda X, parameters: ONE_LAYER if len(parameters) == 2 else "",
    ),
    Exercise(
        L_model_backward,
        "grads",
        backward_cases,
        hints=[
            "Go from layer L down to 1. Layer l's cache is caches[l - 1], a pair: the linear "
            "step's cache, and Z.",
            "In the last layer dZ is simply AL - Y, so call linear_backward with its linear cache.",
            'For the rest, call linear_activation_backward(dA, cache, "relu") with the dA from the '
            'layer above. Layer l gives f"dA{l - 1}", f"dW{l}" and f"db{l}".',
        ],
        mistakes=[
            Mistake(
                "The dA keys are numbered one too high. Layer l gives the gradient for its input, "
                "dA(l-1), so they run from dA0.",
                misnumbered,
            ),
            Mistake(
                "The sigmoid's slope is applied twice. AL - Y is already dZ for the last layer, "
                "so it goes straight to linear_backward.",
                backward_with("relu", slope_twice=True),
                "dW1",
            ),
            Mistake(
                "The hidden layers use the sigmoid's slope. They need ReLU's.",
                backward_with("sigmoid"),
                "dW1",
            ),
        ],
        layout="Each layer l, from L down to 1, gives dA(l-1), dWl and dbl.",
        trap=Trap(
            (SATURATED[0], np.zeros((1, 1)), SATURATED[1]),
            "going through dAL fails once AL rounds to 0 or 1. Starting from dZ = AL - Y is safe.",
        ),
        spare_keys=True,
        where=lambda AL, Y, caches: ONE_LAYER if len(caches) == 1 else "",
    ),
    Exercise(
        update_parameters,
        "parameters",
        update_cases,
        hints=[
            'Every parameter has a gradient with "d" before its name: "W2" has grads["dW2"].',
            "Loop over parameters.items(), give each one a descent_step, and return a dictionary "
            "with the same names.",
        ],
        mistakes=[
            Mistake(
                "The sign is wrong, so it steps uphill. Subtract the step.",
                lambda parameters, grads, rate: update_parameters(parameters, grads, -rate),
            ),
            Mistake(
                "The learning rate is never used.",
                lambda parameters, grads, rate: update_parameters(parameters, grads, 1),
            ),
            Mistake(
                "Nothing is updated. Store each new value under its name.",
                frozen(lambda name, L: True),
            ),
            Mistake(
                "The last layer is never updated. Note that range(1, L) stops at L - 1.",
                frozen(lambda name, L: name[1:] == str(L)),
            ),
            Mistake("The first layer is never updated.", frozen(lambda name, L: name[1:] == "1")),
            *[
                Mistake("Only the first layer is updated. Is the return inside the loop?", wrong)
                for wrong in (
                    frozen(lambda name, L: name[1:] != "1"),
                    frozen(lambda name, L: name != "W1"),
                )
            ],
            Mistake("The biases are never updated.", frozen(lambda name, L: name[0] == "b")),
        ],
        layout="After the loop, return every W and b, for layers 1 to L, and no more.",
        may_overwrite="parameters",
    ),
]
