"""The appendix's operations. Each must make a node with the right value, inputs and rule."""

from typing import Any

import numpy as np

from ...dense.autodiff import Node, logit_cost, matmul, multiply, rectify
from ...ops import Array
from ...ops.activations import sigmoid
from ..describing import describe
from ..exercise import Exercise, Fault, Function, Mistake, Trap

RETURNS = "Node(value, inputs, rule)"


def examine(node: Any, inputs: dict[str, Node], grad: Array) -> dict[str, Any]:
    """The node's value, and what its rule makes of `grad`, by the name of each input."""
    names = f"[{', '.join(inputs)}]"
    if not isinstance(node, Node):
        raise Fault(f"It should return {RETURNS}, but returns {describe(node)}.")
    listed = list(node.inputs) if isinstance(node.inputs, list | tuple) else []
    by_identity = {id(source): name for name, source in inputs.items()}
    if sorted(map(id, listed)) != sorted(by_identity):
        raise Fault(f"The node's inputs should be {names}: a list of the nodes, not their values.")
    if not callable(node.rule):
        raise Fault("The node's rule should be a function. Pass rule itself, with no brackets.")
    grads = node.rule(grad)
    if not isinstance(grads, list | tuple) or len(grads) != len(listed):
        raise Fault(
            f"The rule should return a list with one gradient for each of {names}, "
            f"but returns {describe(grads)}."
        )
    if any(isinstance(each, Node) or np.asarray(each).dtype == object for each in grads):
        raise Fault("The rule works on plain arrays. Use each node's .value in it.")
    found = {f"d{by_identity[id(s)]}": each for s, each in zip(listed, grads, strict=True)}
    return {"value": node.value} | found


def use_multiply(operation: Function, left: Array, right: Array, grad: Array) -> dict[str, Any]:
    nodes = {"left": Node(left), "right": Node(right)}
    return examine(operation(*nodes.values()), nodes, grad)


def use_matmul(operation: Function, W: Array, A: Array, grad: Array) -> dict[str, Any]:
    nodes = {"W": Node(W), "A": Node(A)}
    return examine(operation(*nodes.values()), nodes, grad)


def use_rectify(operation: Function, Z: Array, grad: Array) -> dict[str, Any]:
    return examine(operation(node := Node(Z)), {"Z": node}, grad)


def use_cost(operation: Function, Z: Array, Y: Array, grad: Array) -> dict[str, Any]:
    return examine(operation(node := Node(Z), Y), {"Z": node}, grad)


NO_CHAIN = "The rule gives only the slope. The chain rule multiplies it by grad."

EXERCISES = [
    Exercise(
        multiply,
        RETURNS,
        lambda draw: [(draw(*s), draw(*s), draw(*s)) for s in [(1, 2), (3, 2), (1, 1)]],
        hints=[
            "The value is left.value * right.value, and the inputs are [left, right].",
            "Inside multiply, define rule(grad). It returns a list of two gradients: for each "
            "factor, grad times the value of the other factor.",
        ],
        mistakes=[
            Mistake(
                "Each factor gets its own value. The slope for one factor is the other factor.",
                lambda left, right, grad: {"dleft": grad * left, "dright": grad * right},
            ),
            Mistake(NO_CHAIN, lambda left, right, grad: {"dleft": right, "dright": left}),
            Mistake(
                "That is the rule for a sum. In a product, multiply grad by the other factor.",
                lambda left, right, grad: {"dleft": grad, "dright": grad},
            ),
        ],
        probe=use_multiply,
    ),
    Exercise(
        matmul,
        RETURNS,
        lambda draw: [
            (draw(k, n), draw(n, m), draw(k, m)) for k, n, m in [(1, 2, 3), (4, 3, 2), (2, 2, 2)]
        ],
        hints=[
            "The value is W.value @ A.value. Each gradient has the shape of the input it is for.",
            "The rule returns [grad @ A.value.T, W.value.T @ grad].",
        ],
        mistakes=[
            Mistake(
                "W's gradient is divided by m. Here the 1/m belongs to the cost's rule alone.",
                lambda W, A, grad: {"dW": grad @ A.T / A.shape[1]},
            ),
            Mistake(
                "The two gradients are swapped. They go in the same order as the node's inputs.",
                lambda W, A, grad: {"dW": W.T @ grad, "dA": grad @ A.T},
            ),
        ],
        probe=use_matmul,
    ),
    Exercise(
        rectify,
        RETURNS,
        lambda draw: [(draw(1, 3), draw(1, 3)), (draw(4, 5), draw(4, 5))],
        hints=[
            "The value is np.maximum(Z.value, 0). There is one input, so the inputs are [Z].",
            "The rule is relu_backward's: it returns [grad * (Z.value > 0)].",
        ],
        mistakes=[
            Mistake(NO_CHAIN, lambda Z, grad: {"dZ": Z > 0}),
            Mistake(
                "The rule tests the sign of grad. Whether a unit was on depends on Z.value.",
                lambda Z, grad: {"dZ": grad * (grad > 0)},
            ),
            Mistake(
                "The rule multiplies by ReLU's value. Multiply by its slope, which is 0 or 1.",
                lambda Z, grad: {"dZ": grad * np.maximum(Z, 0)},
            ),
        ],
        probe=use_rectify,
    ),
    Exercise(
        logit_cost,
        RETURNS,
        lambda draw: [
            (draw(1, m) * 2, draw.labels(m), np.array(grad)) for m, grad in [(3, 1.0), (5, -0.5)]
        ],
        hints=[
            "The value is the mean of np.logaddexp(0, Z.value) - Y * Z.value. Y is not a node, so "
            "the inputs are [Z].",
            "In the rule, A, _ = sigmoid(Z.value). Return [grad * (A - Y) / m], where m is "
            "Y.shape[1].",
        ],
        mistakes=[
            Mistake(NO_CHAIN, lambda Z, Y, grad: {"dZ": (sigmoid(Z)[0] - Y) / Y.size}),
            Mistake(
                "The rule uses the logits where it needs their sigmoid.",
                lambda Z, Y, grad: {"dZ": grad * (Z - Y) / Y.size},
            ),
            Mistake(
                "sigmoid returns a pair, the value and a cache. Write A, _ = sigmoid(Z.value).",
                lambda Z, Y, grad: {"dZ": grad * (np.array(sigmoid(Z)) - Y) / Y.size},
            ),
        ],
        trap=Trap(
            (np.array([[-100.0, 100.0]]), np.array([[1.0, 0.0]]), np.array(1.0)),
            "it goes wrong for logits such as 100. The formula with np.logaddexp does not.",
        ),
        probe=use_cost,
    ),
]
