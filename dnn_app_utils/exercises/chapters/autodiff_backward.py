"""The appendix's backward pass: the order of the nodes, broadcasting, and the loop."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ...dense.autodiff import Node, backward, in_order, logit_cost, unbroadcast
from ...ops import Array
from ..describing import describe
from ..exercise import Draw, Exercise, Fault, Function, Mistake
from ..trials import same

Graph = tuple[Node, dict[str, Node]]  # the cost, and the nodes whose gradients are compared


def chain() -> Graph:
    w, x, b, c = Node(3), Node(2), Node(-1), Node(4)
    return (w * x + b) * c, {"w": w, "x": x, "b": b}


def square() -> Graph:
    w, x, b = Node(3), Node(2), Node(-1)
    z = w * x + b
    return z * z, {"w": w, "x": x, "b": b}


def long_and_short() -> Graph:
    w, b = Node(2), Node(3)
    z = w * b
    return z * ((z + b) * z + w), {"w": w, "b": b}


def layer() -> Graph:
    draw = Draw()
    W, b = Node(draw(1, 2)), Node(draw(1, 1))
    return logit_cost(W @ Node(draw(2, 3)) + b, draw.labels(3)), {"W": W, "b": b}


GRAPHS: dict[str, Callable[[], Graph]] = {
    "J = (w * x + b) * 4, with w = 3, x = 2, b = -1": chain,
    "J = z * z, with z = w * x + b and w = 3, x = 2, b = -1": square,
    "J = z * ((z + b) * z + w), with z = w * b and w = 2, b = 3": long_and_short,
    "J = logit_cost(W @ X + b, Y), with three examples": layer,
}
REUSE = "graphs that use a node more than once"
KINDS = {square: REUSE, long_and_short: REUSE, layer: "graphs of arrays"}


def behind(node: Node) -> set[Node]:
    return {node}.union(*map(behind, node.inputs))


def use_order(function: Function, graph: str) -> int:
    """Many orders are right, so this tests the order, and gives only its length to compare."""
    result, _ = GRAPHS[graph]()
    order = function(result)
    if not isinstance(order, list | tuple):
        raise Fault(f"It should return a list of nodes, but returns {describe(order)}.")
    if not all(isinstance(node, Node) for node in order):
        raise Fault("The list should hold the nodes themselves, not their values.")
    if set(order) - behind(result):
        raise Fault("It lists nodes of an earlier call. Start a new, empty list in every call.")
    if result not in order:
        raise Fault("The result itself is missing. It belongs at the end of the list.")
    if behind(result) - set(order):
        raise Fault("Some nodes are missing. Visit the inputs, and their inputs too, and so on.")
    if len(order) > len(set(order)):
        raise Fault("A node that is used twice is listed twice. Skip a node that is in the list.")
    for place, node in enumerate(order):
        if not set(node.inputs) <= set(order[:place]):
            raise Fault("A node comes before one of its inputs. Append it after visiting them.")
    return len(order)


def use_backward(function: Function, graph: str) -> dict[str, Any]:
    cost, nodes = GRAPHS[graph]()
    function(cost)
    grads = {f"{name}.grad": np.array(node.grad) for name, node in nodes.items()}
    for name, node in nodes.items():
        if np.shape(node.grad) != node.value.shape:
            raise Fault(
                f"{name} has shape {node.value.shape}, but its grad has shape "
                f"{np.shape(node.grad)}. Unbroadcast each gradient to its input's shape."
            )
    function(cost)
    if not all(same(node.grad, grads[f"{name}.grad"]) for name, node in nodes.items()):
        raise Fault(
            "A second call changes the gradients. Set every grad to zeros before the loop, "
            "and go through the list backward."
        )
    return grads


def overwriting(cost: Node) -> None:
    cost.grad = np.ones(cost.value.shape)
    for node in reversed(in_order(cost)):
        if node.rule:
            for source, grad in zip(node.inputs, node.rule(node.grad), strict=True):
                source.grad = unbroadcast(grad, source.value.shape)


def averaged(grad: Array, shape: tuple[int, ...]) -> Array:
    return unbroadcast(grad, shape) * np.prod(shape) / grad.size


def one_axis_removed(grad: Array, shape: tuple[int, ...]) -> Array:
    return grad.sum(axis=0) if grad.ndim > len(shape) + 1 else unbroadcast(grad, shape)


EXERCISES = [
    Exercise(
        in_order,
        "order",
        lambda draw: [(graph,) for graph in GRAPHS],
        hints=[
            "Start with order = []. Define visit(node) inside in_order, call visit(result), and "
            "return order.",
            "In visit: if node not in order, call visit on each of node.inputs, and after that "
            "loop, call order.append(node).",
        ],
        probe=use_order,
    ),
    Exercise(
        unbroadcast,
        "grad",
        lambda draw: [
            *[(draw(2, 3), shape) for shape in [(2, 1), (1, 3), (2, 3), (1, 1), (3,), ()]],
            (draw(4, 2, 3), (2, 1)),
        ],
        hints=[
            "First remove the extra axes at the front: while grad.ndim > len(shape), sum over "
            "axis 0.",
            "Then go through enumerate(shape). Where the length is 1, sum over that axis, with "
            "keepdims=True.",
        ],
        mistakes=[
            Mistake("It takes the mean. Paths add up, so take the sum.", averaged),
            Mistake("grad comes back unchanged. Keep the result of each sum.", lambda g, shape: g),
            Mistake("There may be several extra axes. Use while, and not if.", one_axis_removed),
        ],
        where=lambda grad, shape: (
            "shapes with fewer axes than grad" if len(shape) < grad.ndim else ""
        ),
    ),
    Exercise(
        backward,
        "None",
        lambda draw: [(graph,) for graph in GRAPHS],
        hints=[
            "With order = in_order(cost), set each node.grad to np.zeros(node.value.shape). "
            "Then set cost.grad to np.ones(cost.value.shape).",
            "Loop over reversed(order), and skip the nodes whose rule is None. "
            "zip(node.inputs, node.rule(node.grad)) pairs each input with its gradient.",
            "For each pair: source.grad = source.grad + unbroadcast(grad, source.value.shape).",
        ],
        mistakes=[
            Mistake(
                "Each path replaces the gradient of the one before. Add to each input's grad.",
                partial(use_backward, overwriting),
            ),
            Mistake(
                "The gradients stay at 0. Set the cost's own grad to 1, after the zeros, and "
                "start from the cost, which is at the end of the list.",
                partial(use_backward, lambda cost: None),
            ),
        ],
        probe=use_backward,
        where=lambda graph: KINDS.get(GRAPHS[graph], ""),
    ),
]
