"""Chapter 2's playground: watch a hidden layer bend a boundary round points in a plane."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from matplotlib.figure import Figure

from ...data.points import SHAPES, load_points
from ...dense.descent import descend
from ...dense.initialization import initialize_scaled
from ...dense.propagation import linear_activation_forward, shallow_model
from ...exercises.workbook import Workbook
from ...ops import Array
from ...ops.costs import compute_cost
from ...runs.scores import score
from ...runs.verdicts import OVERFLOW
from ..pictures import draw_maps
from ..plane import GRID, PLANE, SIDE, draw_plane
from ..style import COST, RED
from .controls import LogSlider, menu, slider
from .descent import Progress, descent
from .playing import PlayingLab
from .stage import panel


class Playground(PlayingLab):
    description = "lab: a decision boundary, the hidden units' maps and the cost"
    length = 3000

    def __init__(self, *, workbook: Workbook | None = None) -> None:
        self.points = {shape: load_points(shape) for shape in SHAPES}
        super().__init__(
            workbook=workbook,
            shape=menu("points", SHAPES, "flower"),
            activation=menu("activation", ["tanh", "relu", "sigmoid"]),
            units=slider("hidden units", 1, 1, 16),
            rate=LogSlider("learning rate", 0.1, 0.001, 100),
        )

    def set_up(self, fig: Figure) -> None:
        self.plane = panel(fig, 0.06, 0.34, **PLANE)
        self.maps = panel(fig, 0.35, 0.63)
        self.curve = panel(fig, 0.715, 0.97, xlabel="iteration", ylabel=COST, xlim=(0, self.length))

    def learn(self, shape: str, activation: str, units: int, rate: float) -> Iterator[Progress]:
        X, Y, _, _ = self.points[shape]
        model = partial(shallow_model, activation=activation)
        start, relu = initialize_scaled([2, units, 1], 0.5), activation == "relu"
        return descent(model, X, Y, start, rate, self.length, self.stride, relu=relu)

    def draw(self, now: Progress, shape: str, activation: str, units: int, rate: float) -> str:
        points, p = self.points[shape], now.parameters
        self.curve.plot(now.steps, now.costs, c=RED, lw=1.6, marker="o", markevery=[-1])
        self.curve.set_ylim(0, 10 ** np.ceil(np.log10(np.nanmax(now.costs, initial=1))))
        self.outcome = (
            f"{shape}, {activation}, hidden layer of {units}, iteration {now.steps[-1]}: "
        )
        if now.verdict is OVERFLOW:
            self.outcome += "diverged"
            return str(now)

        def forward(X: Array) -> tuple[Array, Array]:
            hidden, _ = linear_activation_forward(X, p["W1"], p["b1"], activation)
            return hidden, linear_activation_forward(hidden, p["W2"], p["b2"], "sigmoid")[0]

        hidden, output = forward(GRID)
        draw_plane(self.plane, points, output, "the boundary")
        hidden = hidden / np.abs(hidden).max(axis=1, keepdims=True).clip(1)
        step = 1 if units < 5 else 2
        tiles = hidden.reshape(units, len(SIDE), -1)[:, ::-step, ::step]
        draw_maps(self.maps, tiles, int(np.ceil(np.sqrt(units))), "each hidden unit")
        held = score(forward(points.X_held)[1] > 0.5, points.Y_held)
        self.outcome += str(held)
        self.curve.set_title(f"held out: {held.correct}/{held.total} right")
        model = partial(shallow_model, activation=activation)
        self.credit(model, compute_cost, descend, key=activation)
        return str(now)
