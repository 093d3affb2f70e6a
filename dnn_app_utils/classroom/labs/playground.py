"""Chapter 2's playground: watch a hidden layer bend a boundary round points in a plane."""

from functools import lru_cache, partial

import numpy as np
from matplotlib.figure import Figure

from ...data.points import SHAPES, load_points
from ...dense import Parameters
from ...dense.descent import descend
from ...dense.initialization import initialize_scaled
from ...dense.propagation import linear_activation_forward, shallow_model
from ...exercises.workbook import Workbook
from ...ops import Array
from ...ops.costs import compute_cost
from ...ops.substitution import pick
from ...runs.scores import score
from ...runs.verdicts import judge
from ..pictures import draw_maps
from ..plane import GRID, SIDE, draw_plane
from ..style import RED
from .lab import Lab, log_slider, menu, slider

ITERATIONS, EVERY = 3000, 25


class Playground(Lab):
    description = "lab: a decision boundary, the hidden units' maps and the cost"
    size = (10.5, 3.5)

    def __init__(self, *, workbook: Workbook | None = None) -> None:
        self.workbook = workbook
        self.film = lru_cache(64)(self.train)
        super().__init__(
            shape=menu("points", SHAPES, "flower"),
            activation=menu("activation", ["tanh", "relu", "sigmoid"]),
            units=slider("hidden units", 4, 1, 16),
            rate=log_slider("learning rate", 0.1, 0.001, 100),
            iteration=slider("after iteration", ITERATIONS, 0, ITERATIONS, EVERY),
        )

    def train(
        self, shape: str, activation: str, units: int, rate: float, version: int | None
    ) -> tuple[list[Parameters], list[float]]:
        """The parameters and cost at every frame. `version` only keeps the cache up to date."""
        X, Y, _, _ = load_points(shape)
        model = partial(pick(self.workbook, shallow_model), activation=activation)
        loop = pick(self.workbook, descend)
        frames = [initialize_scaled([2, units, 1], 0.5)]
        for _ in range(ITERATIONS // EVERY):
            start = {name: value.copy() for name, value in frames[-1].items()}
            frames.append(loop(model, X, Y, start, rate, EVERY, lambda i, AL: None))
        costs = [compute_cost(model(X, Y, frame)[0], Y) for frame in frames]
        if not np.isfinite(costs).all():
            raise ValueError("The run diverged: its weights overflowed. Lower the learning rate.")
        return frames, costs

    def draw(
        self, fig: Figure, shape: str, activation: str, units: int, rate: float, iteration: int
    ) -> str:
        with np.errstate(all="ignore"):
            version = self.workbook.version if self.workbook else None
            frames, costs = self.film(shape, activation, units, rate, version)
        points, now = load_points(shape), iteration // EVERY

        def forward(X: Array, p: Parameters = frames[now]) -> tuple[Array, Array]:
            hidden, _ = linear_activation_forward(X, p["W1"], p["b1"], activation)
            return hidden, linear_activation_forward(hidden, p["W2"], p["b2"], "sigmoid")[0]

        plane, maps, curve = fig.subplots(1, 3)
        hidden, output = forward(GRID)
        draw_plane(plane, points, output, "the boundary")
        hidden = hidden / np.abs(hidden).max(axis=1, keepdims=True).clip(1)
        tiles = hidden.reshape(units, len(SIDE), -1)[:, ::-2, ::2]
        draw_maps(maps, tiles, int(np.ceil(np.sqrt(units))), "each hidden unit")
        curve.plot(range(0, ITERATIONS + 1, EVERY), costs)
        curve.plot(iteration, costs[now], "o", c=RED, ms=9)
        curve.set(xlabel="iteration", ylabel="training cost", ylim=(0, None))

        answers = forward(points.X, frames[-1])[1] > 0.5
        verdict = judge(costs, same_answer=len(np.unique(answers)) == 1)
        held = score(forward(points.X_held)[1] > 0.5, points.Y_held)
        self.outcome = f"{shape}, {units} {activation} units, iteration {iteration}: {held}"
        model = partial(shallow_model, activation=activation)
        credit = self.workbook.credit(model) if self.workbook else ""
        return f"Held-out points: {held}. {verdict}\n{credit}"
