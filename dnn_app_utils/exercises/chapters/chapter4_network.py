"""Chapter 4's exercises on the parts of a network: a layer class, and LeNet's list of layers."""

from typing import Any

import numpy as np

from ...nets.layer import Layer, Mode
from ...nets.lessons import Linear, lenet_layers
from ...ops import Array
from ..describing import describe
from ..exercise import Exercise, Fault, Function, Mistake
from ..trials import same


def pair(result: Any, method: str, names: str) -> tuple[Any, Any]:
    if not isinstance(result, tuple | list) or len(result) != 2:
        raise Fault(f"{method} should return 2 values ({names}), but returns {describe(result)}.")
    return result[0], result[1]


def built(answer: Function, n_in: int, units: int) -> Layer:
    layer = answer(units)
    shape = layer.build((n_in,), np.random.default_rng(1))
    if not isinstance(shape, tuple | list) or tuple(shape) != (units,):
        raise Fault(
            f"With {units} units, build should return the output's shape, ({units},), but returns "
            f"{describe(shape)}. A tuple of one number needs its comma."
        )
    if set(layer.parameters) != {"W", "b"}:
        raise Fault('build should set self.parameters = {"W": ..., "b": ...}, for descent to find.')
    for name, wanted in [("W", (units, n_in)), ("b", (units, 1))]:
        if np.shape(layer.parameters[name]) != wanted:
            raise Fault(
                f"With {n_in} inputs and {units} units, build should make {name} of shape "
                f"{wanted}, but it is {describe(layer.parameters[name])}."
            )
    return layer


def check_start(answer: Function) -> None:
    """On a layer that is large enough for its weights' mean and spread to be measured."""
    first, second = (built(answer, 200, 50).parameters for _ in range(2))
    W = first["W"]
    if abs(W.mean()) > 0.2 * W.std():
        raise Fault("W should have both signs. Draw it with random.standard_normal(shape).")
    if not 0.9 < W.std() / np.sqrt(2 / 200) < 1.1:
        raise Fault(
            f"With 200 inputs and 50 units, W's spread is {W.std():.2g}. "
            "He's scale is np.sqrt(2 / n_in), which is 0.1 here."
        )
    if not np.array_equal(W, second["W"]):
        raise Fault("Draw W from the argument random, so that a network's seed fixes its weights.")
    if np.any(first["b"]):
        raise Fault("b should start as zeros.")


def use_linear(answer: Function, A: Array, W: Array, b: Array, dZ: Array) -> tuple[Array, ...]:
    check_start(answer)
    layer, mode = built(answer, len(A), len(W)), Mode(training=True)
    before, _ = pair(layer.forward(A, mode), "forward", "Z, cache")
    layer.parameters.update(W=W, b=b)
    Z, cache = layer.forward(A, mode)
    if isinstance(Z, np.ndarray) and same(Z, before):
        raise Fault(
            'forward should read self.parameters["W"] and self.parameters["b"] on every call, '
            "because training changes those."
        )
    dA, grads = pair(layer.backward(dZ, cache), "backward", "dA, a dictionary")
    if not isinstance(grads, dict) or set(grads) != {"W", "b"}:
        raise Fault(
            "Each gradient goes under its parameter's name. backward should return "
            f'dA, {{"W": dW, "b": db}}, but its second value is {describe(grads)}.'
        )
    layer.forward(A + 1, mode)
    if not same(layer.backward(dZ, cache)[1]["W"], grads["W"]):
        raise Fault(
            "forward keeps its input in self, where another batch can replace it. "
            "Return it as the cache, and let backward read it from there."
        )
    return Z, dA, grads["W"], grads["b"]


def lenet_fault(layers: list[Any], classes: int) -> str:
    for layer in layers:
        if isinstance(layer, type):
            return f"The list holds the class {layer.__name__}. Call it, with (), to make a layer."
        if not isinstance(layer, Layer):
            return f"The list should hold only layers, but holds {describe(layer)}."
    wanted = lenet_layers(classes)
    kinds = [type(layer).__name__ for layer in layers]
    if kinds[-1:] == ["ReLU"] and "Dense" in kinds:
        return "It ends in a ReLU. The last layer gives the logits, which may be negative."
    if len(layers) != len(wanted):
        return (
            f"LeNet has 7 layers, but yours has {len(layers)}: {', '.join(kinds)}.\n"
            "It is convolution, pooling and ReLU, twice, and then dnn.Dense, which flattens."
        )
    for first in (1, 4):  # ReLU and pooling give the same result in either order
        if kinds[first] == "ReLU":
            wanted[first], wanted[first + 1] = wanted[first + 1], wanted[first]
    for number, (layer, right) in enumerate(zip(layers, wanted, strict=True), 1):
        if type(layer) is not type(right):
            return f"Layer {number} should be a {type(right).__name__}, not a {kinds[number - 1]}."
        for name, value in right.settings.items():
            if value is not None and getattr(layer, name) != value:
                return (
                    f"With {classes} classes, layer {number}, a {kinds[number - 1]}, should have "
                    f"{name}={value}, but has {name}={getattr(layer, name)}."
                )
        if getattr(layer, "stride", None) != getattr(right, "stride", None):
            return f"Layer {number} needs no stride of its own. Leave that out."
    return ""


EXERCISES = [
    Exercise(
        Linear,
        "Z, dA, dW, db",
        lambda draw: [
            (draw(n_in, m), draw(units, n_in), draw(units, 1), draw(units, m))
            for n_in, units, m in [(3, 1, 2), (2, 3, 4), (4, 4, 4), (5, 2, 1)]
        ],
        probe=use_linear,
        hints=[
            "In build, n_in is shape[0]. W is random.standard_normal((self.units, n_in)) times "
            "He's scale, and b is np.zeros((self.units, 1)).",
            'In forward, read self.parameters["W"] and self.parameters["b"]. Backward needs the '
            "input, so return Z, A.",
            "In backward, the cache is that A, and m is dZ.shape[1]. The three formulas are those "
            "of chapter 2's linear_backward.",
        ],
        mistakes=[
            Mistake("forward never adds the bias.", lambda A, W, b, dZ: W @ A, "Z"),
            Mistake(
                "db is one number for the whole layer. Each unit has its own: sum along axis=1, "
                "with keepdims=True.",
                lambda A, W, b, dZ: dZ.sum() / dZ.shape[1],
                "db",
            ),
        ],
    ),
    Exercise(
        lenet_layers,
        "layers",
        lambda draw: [(10,), (3,)],
        rule=lenet_fault,
        hints=[
            "Follow the diagram from left to right. Each step in blue is a layer or two, but "
            "flattening and softmax need none.",
            "The first round is dnn.Conv(20, 5), dnn.MaxPool(2), dnn.ReLU(). The second has 50 "
            "filters, and the last layer has one unit for each class.",
        ],
    ),
]
