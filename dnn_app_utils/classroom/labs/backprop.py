"""Chapter 2's lab: one example goes forward and backward through a network, number by number."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch
from numpy.typing import ArrayLike

from ...dense import Parameters
from ...exercises.workbook import Workbook
from ...ops import Array
from ...ops.activations import relu, relu_backward, sigmoid
from ...ops.costs import compute_cost
from ...ops.linear import linear_backward, linear_forward
from ..style import BLUE, GREY, RED
from .controls import float_slider, menu
from .playing import PlayingLab
from .stage import panel

EXAMPLE: dict[str, Any] = {
    "W1": [[1, 0.5], [1, -1]],
    "b1": [[0], [0]],
    "W2": [[0.5, 3]],
    "b2": [[-1]],
}
SHAPES = {name: np.shape(value) for name, value in EXAMPLE.items()}
# Where the numbers of each array go. A value is in a box, with its gradient underneath.
BOXES = {
    "x": [(0.6, 2.85), (0.6, 0.85)],
    "z1": [(4.0, 2.85), (4.0, 0.85)],
    "a1": [(5.6, 2.85), (5.6, 0.85)],
    "z2": [(8.3, 1.85)],
    "a2": [(9.8, 1.85)],
}
LABELS = {
    "W1": [(2.5, 3.05), (1.65, 1.6), (1.65, 2.4), (2.5, 0.65)],
    "b1": [(4.0, 3.3), (4.0, 1.3)],
    "W2": [(7.1, 2.6), (7.1, 1.1)],
    "b2": [(8.3, 2.3)],
}
WIRES = [("x", "z1", [(0, 0), (1, 0), (0, 1), (1, 1)]), ("z1", "a1", [(0, 0), (1, 1)])]
WIRES += [("a1", "z2", [(0, 0), (1, 0)]), ("z2", "a2", [(0, 0)])]


@dataclass(frozen=True)
class Step:
    found: dict[str, Array]  # the arrays that this step works out
    known: dict[str, Array]  # those of the steps before it
    working: str


def n(value: float) -> str:
    return f"{value + 0.0:.3g}".replace("-", "−")


def raised(text: str) -> str:
    """Write a layer's number as the chapter does: z1 becomes z⁽¹⁾."""
    return re.sub(r"(?<=[Wabz])[12]", lambda digit: "⁽¹⁾" if digit[0] == "1" else "⁽²⁾", text)


def row(values: Array) -> str:
    return n(values.item()) if values.size == 1 else f"({', '.join(map(n, values.flat))})"


def times(a: float, b: float) -> str:
    return " × ".join(f"({n(v)})" if v < 0 else n(v) for v in (a, b))


def sums(W: Array, A: Array, b: Array, Z: Array) -> str:
    return ", and ".join(
        " + ".join([*map(times, weights, A.flat), n(bias)]).replace("+ −", "− ") + f" = {n(z)}"
        for weights, bias, z in zip(W, b.flat, Z.flat, strict=True)
    )


def round_trip(x: Array, y: Array, p: Parameters) -> Iterator[tuple[dict[str, Array], str]]:
    """Each step's results, and its working in words."""
    yield {"x": x}, f"The example is x = {row(x)}, with the label y = {row(y)}."
    z1, cache1 = linear_forward(x, p["W1"], p["b1"])
    yield {"z1": z1}, f"Forward. z1 = W1 x + b1: {sums(p['W1'], x, p['b1'], z1)}."
    a1, gate = relu(z1.copy())
    yield {"a1": a1}, f"ReLU keeps what is positive, and makes the rest 0: a1 = {row(a1)}."
    z2, cache2 = linear_forward(a1, p["W2"], p["b2"])
    yield {"z2": z2}, f"z2 = W2 a1 + b2: {sums(p['W2'], a1, p['b2'], z2)}."
    a2, _ = sigmoid(z2.copy())
    loss = np.array(compute_cost(a2.clip(1e-15, 1 - 1e-15), y))
    formula = f"−ln({'a2' if y.item() else '1 − a2'}) = {row(loss)}"
    yield {"a2": a2, "loss": loss}, f"a2 = sigmoid({row(z2)}) = {row(a2)}. The loss is {formula}."
    dz2 = a2 - y
    yield {"dz2": dz2}, f"Backward. dz2 = a2 − y = {row(a2)} − {row(y)} = {row(dz2)}."
    da1, dW2, db2 = linear_backward(dz2, cache2)
    working = f"dW2 = dz2 × a1 = {row(dz2)} × {row(a1)} = {row(dW2)}, and db2 = dz2"
    yield {"dW2": dW2, "db2": db2}, f"A weight's gradient is the error times its input: {working}."
    working = f"da1 = dz2 × W2 = {row(dz2)} × {row(p['W2'])} = {row(da1)}"
    yield {"da1": da1}, f"An input's gradient is the error times its weight: {working}."
    dz1 = relu_backward(da1.copy(), gate)
    yield {"dz1": dz1}, f"ReLU passes a gradient back only where z1 was positive: dz1 = {row(dz1)}."
    _, dW1, db1 = linear_backward(dz1, cache1)
    rows = [f"{n(dz)} × {row(x)} = {row(dW)}" for dz, dW in zip(dz1.flat, dW1, strict=True)]
    yield {"dW1": dW1, "db1": db1}, f"Each row of dW1 is dz1 × x: {', and '.join(rows)}. db1 = dz1."


class BackpropLab(PlayingLab):
    """Two inputs, two ReLU units and a sigmoid. Values are blue, and gradients are orange."""

    description = "lab: a small network, with the values and gradients of one example"
    unit, length, stride, interval = "step", 9, 1, 2000

    def __init__(
        self,
        x: ArrayLike = (1, 2),
        y: ArrayLike = 1,
        parameters: Parameters | None = None,
        *,
        workbook: Workbook | None = None,
    ) -> None:
        self.parameters = {k: np.array(v, float) for k, v in (parameters or EXAMPLE).items()}
        shapes = {name: value.shape for name, value in self.parameters.items()}
        if shapes != SHAPES or np.size(x) != 2 or np.ravel(y).tolist() not in ([0], [1]):
            raise ValueError(
                f"this lab draws two inputs, a label of 0 or 1, and parameters of shapes {SHAPES}, "
                f"but got {np.size(x)} inputs, the label {np.ravel(y).tolist()} and {shapes}."
            )
        (x1, x2), limit = np.ravel(x).tolist(), float(np.ceil(np.abs(x).max(initial=3)))
        super().__init__(
            workbook=workbook,
            x1=float_slider("x₁", x1, -limit, limit, 0.25),
            x2=float_slider("x₂", x2, -limit, limit, 0.25),
            label=menu("label y", [0, 1], int(np.ravel(y)[0])),
        )

    def set_up(self, fig: Figure) -> None:
        self.axes = axes = panel(fig, 0, 1, 0, 1)
        axes.set(xlim=(0, self.size[0]), ylim=(0, self.size[1]))
        for left, right, pairs in WIRES:
            for i, j in pairs:
                (x1, y1), (x2, y2) = BOXES[left][i], BOXES[right][j]
                axes.plot([x1 + 0.45, x2 - 0.45], [y1, y2], c="#BBBBBB", lw=1.6, zorder=0)
        for name, places in BOXES.items():
            self.write(places[0][0], 3.62, raised(name), weight="bold")
            for x, y in places:
                style: dict[str, Any] = {"boxstyle": "round,pad=0.08", "fc": "white", "ec": "black"}
                axes.add_patch(FancyBboxPatch((x - 0.38, y - 0.14), 0.76, 0.28, **style))
        for x, name in [(2.3, "W1"), (4.8, "ReLU"), (7.0, "W2"), (9.05, "sigmoid")]:
            self.write(x, 3.62, raised(name), c=GREY, size=14)
        key = [(7.4, "values", BLUE), (8.45, "weights", "black"), (9.7, "gradients", RED)]
        for x, name, colour in key:
            self.write(x, 0.2, name, c=colour)
        for name, places in LABELS.items():
            for (x, y), value in zip(places, self.parameters[name].flat, strict=True):
                self.write(
                    x, y, f"b = {n(value)} " if name[0] == "b" else f"{n(value)} ", ha="right"
                )

    def write(self, x: float, y: float, text: str, **style: object) -> None:
        self.axes.text(x, y, text, {"size": 15, "ha": "center", "va": "center_baseline"} | style)

    def learn(self, x1: float, x2: float, label: int) -> Iterator[Step]:
        known: dict[str, Array] = {}
        x, y = np.array([[x1], [x2]], float), np.array([[label]], float)
        for found, working in round_trip(x, y, self.parameters):
            yield Step(found, known, working)
            known = known | found

    def draw(self, step: Step, **example: float) -> str:
        for name, values in (step.known | step.found).items():
            marked = {"fc": "#FFF3B0", "lw": 0, "pad": 2} if name in step.found else None
            style: dict[str, Any] = {
                "c": RED if name[0] == "d" else BLUE,
                "bbox": marked,
                "weight": "bold",
            }
            for i, value in enumerate(values.flat):
                if name == "loss":
                    self.write(9.7, 1.0, f"loss {n(value)}", **style)
                elif name in BOXES:
                    self.write(*BOXES[name][i], n(value), **style)
                elif name[1:] in BOXES:
                    x, y = BOXES[name[1:]][i]
                    self.write(x, y - 0.43, n(value), **style)
                else:
                    x, y = LABELS[name[1:]][i]
                    self.write(x + 0.03, y, n(value), ha="left", **style)
        self.outcome = "; ".join(f"{name} = {row(values)}" for name, values in step.found.items())
        self.credit(linear_forward, relu, sigmoid, compute_cost, linear_backward, relu_backward)
        return raised(step.working)
