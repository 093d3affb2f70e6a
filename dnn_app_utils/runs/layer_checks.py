"""Try a student's layers and loss on a tiny batch, and name the one that breaks a rule.

It is done once, on copies, so the textbook's loops need no checks of their own.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from ..nets import Layer, Loss, Sequential, are_ours
from ..nets.layer import Mode, Shape, flattened, walk
from ..ops import Array

M = 11  # examples; few layers have this many units, so a transposed array shows


class LayerFault(ValueError):
    """Its message already names the layer, so the blocks around it leave it alone."""


@contextmanager
def numpy_seeded(seed: Any) -> Iterator[None]:
    """Inside the block, np.random.rand and the like repeat. Afterwards they go on as before."""
    before = np.random.get_state()
    np.random.seed(seed)
    try:
        yield
    finally:
        np.random.set_state(before)


def check_kinds(layers: Sequence[Any]) -> None:
    for layer in layers:
        if not isinstance(layer, Layer):
            is_class = isinstance(layer, type) and issubclass(layer, Layer)
            fix = f"Write {layer.__name__}()." if is_class else "Its class must inherit dnn.Layer."
            raise ValueError(f"expected a list of layers, but it holds {layer!r}. {fix}")


def check_loss(loss: object) -> None:
    if loss is not None and not isinstance(loss, Loss):
        raise ValueError(f"loss must be one such as dnn.MeanSquaredError(), but got {loss!r}.")


def rehearse(layers: Sequence[Layer], shape: Shape, *, backward: bool) -> None:
    """Build copies of the layers, and run them forward and perhaps backward."""
    if are_ours(layers):
        return
    body, random, seen = Sequential(layers), np.random.default_rng(0), set()
    for path, layer in walk(flattened(body.layers)):
        if id(layer) in seen and type(layer).build is not Layer.build:
            raise LayerFault(f"layer {path}, {layer}, is listed twice. Make a new one each time.")
        seen.add(id(layer))
        Watcher(path, layer)
    with np.errstate(all="ignore"), numpy_seeded(0):
        body.build(shape, random)
        Z, _ = body.forward(A := random.random((*shape, M)), Mode(training=False))
        if backward:
            Z, caches = body.forward(A, Mode(training=True))
            body.backward(np.ones_like(Z), caches)


class Watcher:
    """Puts checked methods in place of one layer's own."""

    def __init__(self, path: str, layer: Layer) -> None:
        self.layer, self.name = layer, f"layer {path}, {layer}"
        self.own = {name: getattr(layer, name) for name in ("build", "forward", "backward")}
        self.promised: Shape | None = None
        self.input_shape: Shape = ()
        for name in self.own:
            setattr(layer, name, getattr(self, name))

    def fault(self, problem: str) -> LayerFault:
        return LayerFault(f"{self.name}: {problem}")

    def call(self, method: str, *args: Any) -> Any:
        try:
            return self.own[method](*args)
        except LayerFault:
            raise
        except Exception as error:
            tip = ""
            if isinstance(error, TypeError) and "positional argument" in str(error):
                tip = (
                    " The methods are build(self, shape, random), forward(self, A, mode) and "
                    "backward(self, dZ, cache)."
                )
            elif isinstance(error, KeyError) and not self.layer.parameters:
                tip = " It has no parameters yet. Was its build called, by the block that holds it?"
            problem = f"{method} stopped with {type(error).__name__}: {str(error).rstrip('. ')}."
            raise self.fault(problem + tip) from error

    def build(self, shape: Shape, random: np.random.Generator) -> Shape:
        output = self.call("build", shape, random)
        if not isinstance(output, tuple | list):
            raise self.fault(
                f"build must return the shape of one example's output, such as {shape}, "
                f"but returned {output!r}."
            )
        self.promised = tuple(output)
        return self.promised

    def step(self, method: str, array: Array, other: Any, returns: str) -> tuple[Array, Any]:
        lent = np.array(array)
        result = self.call(method, lent, other)
        if not (isinstance(result, tuple) and len(result) == 2):
            raise self.fault(f"{method} must return a pair: {returns}.")
        if not isinstance(result[0], np.ndarray):
            raise self.fault(f"{method} must return {returns}, but the first is not an array.")
        if not np.array_equal(lent, array, equal_nan=True):
            raise self.fault(
                f"{method} changes the array that it is given, which other layers still need. "
                "Make a new array, or change a copy."
            )
        return result

    def forward(self, A: Array, mode: Mode) -> tuple[Array, Any]:
        Z, cache = self.step("forward", A, mode, "the output and a cache")
        self.input_shape = A.shape
        wanted = (*(Z.shape[:-1] if self.promised is None else self.promised), A.shape[-1])
        if Z.shape != wanted:
            raise self.fault(
                f"for an input of shape {A.shape}, forward should give {wanted}, but gave "
                f"{Z.shape}. Examples go on the last axis, and build returns the shape without it."
            )
        return Z, cache

    def backward(self, dZ: Array, cache: Any) -> tuple[Array, Any]:
        returns = "the input's gradient and a dictionary of the parameters' gradients, or {}"
        dA, nested = self.step("backward", dZ, cache, returns)
        if not isinstance(nested, dict):
            raise self.fault(f"backward must return {returns}, but the second is no dictionary.")
        if dA.shape != self.input_shape:
            raise self.fault(
                f"the gradient for its input must have the input's shape, {self.input_shape}, "
                f"but backward gave {dA.shape}."
            )
        inner = {path: layer.parameters for path, layer in walk(self.layer.inner_layers())}
        self.check_gradients(self.layer.parameters | flattened(inner), flattened(nested))
        return dA, nested

    def check_gradients(self, parameters: dict[str, Array], gradients: dict[str, Array]) -> None:
        for name, value in parameters.items():
            if name not in gradients:
                holder = name.partition(".")[0]
                fix = f'Return it under the name "{name}".'
                if holder != name:
                    fix = (
                        f'Return the inner layers\' gradients too: {{"{holder}": gradients}}, '
                        "with a list of them for a list of layers."
                    )
                raise self.fault(f"backward gave no gradient for {name}. {fix}")
            one_number = np.ndim(gradients[name]) == 0 and np.size(value) == 1
            if np.shape(gradients[name]) != np.shape(value) and not one_number:
                raise self.fault(
                    f"the gradient for {name} must have shape {np.shape(value)}, but has shape "
                    f"{np.shape(gradients[name])}. Take the mean over the examples, with keepdims."
                )
        if spare := [name for name in gradients if name not in parameters]:
            raise self.fault(
                f"backward gave a gradient for {spare[0]}, but there is no such parameter. "
                "Keep every array that should learn in the dictionary self.parameters."
            )


def rehearse_loss(loss: Loss, outputs: int) -> None:
    Z = np.random.default_rng(0).random((outputs, M))
    Y = np.arange(M) % max(2, outputs) if loss.classifies else Z[:, ::-1].copy()
    steps: list[tuple[Callable[..., Any], list[Shape], str]] = [
        (loss.forward, [(M,), (1, M), ()], "each example's loss"),
        (loss.backward, [Z.shape], "a gradient for each score"),
    ]
    for method, shapes, what in steps:
        with np.errstate(all="ignore"):
            result = method(Z.copy(), Y.copy())
        if result is None or np.shape(result) not in shapes:
            got = "nothing" if result is None else f"shape {np.shape(result)}"
            raise ValueError(
                f"the loss {loss}: for scores of shape {Z.shape}, {method.__name__} must return "
                f"{what}, of shape {shapes[0]}, but returned {got}."
            )
