"""Reverse-mode automatic differentiation: write the forward pass, and get the backward one.

Each operation returns a `Node`, which records its inputs and its step of the chain rule.
`backward` goes through that record from the cost to the parameters.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..ops import Array
from ..ops.activations import sigmoid
from ..replaceable import replaceable
from . import Parameters

Rule = Callable[[Array], Sequence[Array]]  # a result's gradient -> one gradient for each input


class Node:
    """An array that remembers how it was computed."""

    def __init__(self, value: ArrayLike, inputs: Sequence["Node"] = (), rule: Rule | None = None):
        self.value = np.asarray(value, float)
        self.inputs = inputs  # the nodes that it was computed from
        self.rule = rule  # turns its gradient into a list of gradients, one for each input
        self.grad = np.zeros(self.value.shape)  # backward fills this in

    def __add__(self, other: "Node") -> "Node":  # Python calls this for self + other
        return add(self, other)

    def __mul__(self, other: "Node") -> "Node":
        return multiply(self, other)

    def __matmul__(self, other: "Node") -> "Node":
        return matmul(self, other)


def add(left: Node, right: Node) -> Node:
    """A sum moves as much as either term does, so both get the gradient unchanged."""

    def rule(grad: Array) -> list[Array]:
        return [grad, grad]

    return Node(left.value + right.value, [left, right], rule)


@replaceable
def multiply(left: Node, right: Node) -> Node:
    """The product, entry by entry. The slope for each factor is the other factor."""

    def rule(grad: Array) -> list[Array]:
        return [grad * right.value, grad * left.value]

    return Node(left.value * right.value, [left, right], rule)


@replaceable
def matmul(W: Node, A: Node) -> Node:
    """The matrix product. Its rule is linear_backward's, without the 1/m."""

    def rule(grad: Array) -> list[Array]:
        return [grad @ A.value.T, W.value.T @ grad]

    return Node(W.value @ A.value, [W, A], rule)


@replaceable
def rectify(Z: Node) -> Node:
    """ReLU."""

    def rule(grad: Array) -> list[Array]:
        return [grad * (Z.value > 0)]

    return Node(np.maximum(Z.value, 0), [Z], rule)


@replaceable
def logit_cost(Z: Node, Y: Array) -> Node:
    """The sigmoid and the mean cross-entropy in one step. The logits Z and labels Y are (1, m)."""

    def rule(grad: Array) -> list[Array]:
        A, _ = sigmoid(Z.value)
        return [grad * (A - Y) / Y.shape[1]]

    losses = np.logaddexp(0, Z.value) - Y * Z.value  # logaddexp(0, z) is ln(1 + e^z)
    return Node(losses.mean(), [Z], rule)


@replaceable
def in_order(result: Node) -> list[Node]:
    """List `result` and every node behind it once, each after all of its inputs."""
    order: list[Node] = []

    def visit(node: Node) -> None:
        if node not in order:
            for source in node.inputs:
                visit(source)
            order.append(node)

    visit(result)
    return order


@replaceable
def unbroadcast(grad: Array, shape: tuple[int, ...]) -> Array:
    """Sum a gradient down to `shape`, over every axis along which NumPy repeated the value."""
    while grad.ndim > len(shape):
        grad = grad.sum(axis=0)
    for axis, length in enumerate(shape):
        if length == 1:
            grad = grad.sum(axis=axis, keepdims=True)
    return grad


@replaceable
def backward(cost: Node) -> None:
    """Set `grad` in every node behind `cost` to the derivative of the cost for that node."""
    order = in_order(cost)
    for node in order:
        node.grad = np.zeros(node.value.shape)
    cost.grad = np.ones(cost.value.shape)
    for node in reversed(order):
        if node.rule:
            for source, grad in zip(node.inputs, node.rule(node.grad), strict=True):
                source.grad = source.grad + unbroadcast(grad, source.value.shape)


def autodiff_model(X: Array, Y: Array, parameters: Parameters) -> tuple[Array, Parameters]:
    """Chapter 3's network. Only the forward pass is written out."""
    nodes = {name: Node(value) for name, value in parameters.items()}
    Z = nodes["W1"] @ Node(X) + nodes["b1"]
    for l in range(2, len(parameters) // 2 + 1):
        Z = nodes[f"W{l}"] @ rectify(Z) + nodes[f"b{l}"]
    backward(logit_cost(Z, Y))
    AL, _ = sigmoid(Z.value)
    return AL, {"d" + name: node.grad for name, node in nodes.items()}
