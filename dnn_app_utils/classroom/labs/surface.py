"""Chapter 1's first lab: fit a line, and watch descent cross the cost's surface."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ...dense.descent import update_parameters
from ...dense.line import line_cost, line_model
from ...exercises.workbook import Workbook
from ...ops import Array
from ..curves import log_axis, log_limits
from ..style import BLUE, COST, GREY, RED
from .controls import LogSlider, float_slider
from .playing import PlayingLab
from .stage import panel


def draw_surface(axes: Axes, xs: Array, ys: Array, heights: Array) -> None:
    """A map with contour lines, which is darker where it is higher."""
    heights = np.log(heights - heights.min() + 0.003 * np.ptp(heights))
    axes.contourf(xs, ys, heights, 12, cmap="Greys", vmax=heights.max() + 1.6 * np.ptp(heights))
    axes.contour(xs, ys, heights, 12, colors=GREY, linewidths=0.5, linestyles="solid")


class SurfaceLab(PlayingLab):
    """Fit a = w x + b to the points (X, Y). Press on the surface to start from there."""

    description = "lab: a line through points, the path of descent on the cost, and the cost"
    length, stride, interval = 60, 1, 55
    pointing = "press"

    def __init__(
        self,
        X: ArrayLike = (0, 1, 2, 3),
        Y: ArrayLike = (2, 2, 4, 8),
        *,
        workbook: Workbook | None = None,
    ) -> None:
        self.X, self.Y = (np.array(values, float).reshape(1, -1) for values in (X, Y))
        finite = np.isfinite(self.X).all() and np.isfinite(self.Y).all()
        if self.X.size != self.Y.size or len(np.unique(self.X)) < 2 or not finite:
            raise ValueError(
                "a line needs one y for each x, no gaps, and at least two different xs, "
                f"but got {self.X.size} xs and {self.Y.size} ys."
            )
        self.best = np.polyfit(self.X[0], self.Y[0], 1)
        self.lowest = line_cost(np.polyval(self.best, self.X), self.Y)
        # Along the steepest direction, a rate of 1 / curvature goes straight to the bottom.
        inputs = np.vstack([self.X, np.ones_like(self.X)])
        self.curvature = np.linalg.eigvalsh(inputs @ inputs.T / self.X.size)[-1]
        self.ranges = [(round(v) - r, round(v) + r) for v in self.best for r in [round(abs(v)) + 2]]
        rate = float(f"{0.2 / self.curvature:.1g}")
        super().__init__(
            workbook=workbook,
            rate=LogSlider("learning rate", rate, rate / 50, rate * 20),
            w=float_slider("starting w", 0, *self.ranges[0], 0.1),
            b=float_slider("starting b", 0, *self.ranges[1], 0.1),
        )

    def set_up(self, fig: Figure) -> None:
        self.line = panel(fig, 0.06, 0.29, xlabel="x", ylabel="y")
        self.line.plot(self.X[0], self.Y[0], "o", c=BLUE, ms=9, zorder=3)
        self.line.margins(0.1, 0.35)
        self.line.set(xlim=self.line.get_xlim(), ylim=self.line.get_ylim())
        ws, bs = self.ranges
        self.surface = panel(fig, 0.36, 0.67, xlabel="w", ylabel="b", xlim=ws, ylim=bs)
        w, b = np.meshgrid(np.linspace(*ws, 90), np.linspace(*bs, 90))
        squares = sum((w * x + b - y) ** 2 for x, y in zip(self.X[0], self.Y[0], strict=True))
        draw_surface(self.surface, w, b, np.asarray(squares))
        self.surface.plot(*self.best, "*", c=BLUE, ms=16)
        self.curve = panel(fig, 0.77, 0.98, xlabel="iteration", ylabel=COST, xlim=(0, self.length))
        self.curve.axhline(self.lowest, c=BLUE, ls="--", lw=1.2)
        log_axis(self.curve)

    def point(self, across: float, down: float) -> None:
        if place := self.stage.locate(self.surface, across, down):
            self.move(w=round(place[0], 1), b=round(place[1], 1))

    def learn(self, rate: float, w: float, b: float) -> Iterator[Array]:
        """Yields the path so far, with a row of w, b, cost, dw and db for each iteration."""
        parameters = {"W1": np.full((1, 1), float(w)), "b1": np.full((1, 1), float(b))}
        path = np.zeros((self.length + 1, 5))
        for i in range(self.length + 1):
            A, grads = line_model(self.X, self.Y, parameters)
            place = parameters["W1"].item(), parameters["b1"].item()
            path[i] = *place, line_cost(A, self.Y), grads["dW1"].item(), grads["db1"].item()
            yield path[: i + 1]
            parameters = update_parameters(parameters, grads, rate)

    def draw(self, path: Array, rate: float, **start: float) -> str:
        w, b, cost, dw, db = path[-1]
        xs = np.array(self.line.get_xlim())
        self.line.plot(xs, w * xs + b, c=RED)
        errors = (self.Y[0], (w * self.X[0] + b).clip(-1e6, 1e6))
        self.line.vlines(self.X[0], *errors, colors=GREY, lw=1.2)
        self.line.set_title(f"a = {w:.3g} x {'−' if b < 0 else '+'} {abs(b):.3g}")
        self.surface.plot(*path[:, :2].T.clip(-1e6, 1e6), ".-", c=RED, lw=1.4)
        self.surface.plot(w, b, "o", c=RED, mec="black", ms=10)
        self.surface.set_title("the cost for each w and b")
        self.curve.plot(path[:, 2], c=RED, marker="o", markevery=[-1])
        ends = np.clip([self.lowest, path[0, 2], cost], path[0, 2] / 1e4, path[0, 2] * 100)
        self.curve.set(ylim=log_limits(ends), title=f"cost {cost:.3g}")
        self.outcome = f"rate {rate:g}, iteration {len(path) - 1}: w = {w:.3g}, b = {b:.3g}, "
        self.outcome += f"cost {cost:.3g}"
        self.credit(update_parameters)
        return f"The gradient is dw = {dw:.3g}, db = {db:.3g}. {self.remark(path, rate)}"

    def remark(self, path: Array, rate: float) -> str:
        """On this bowl, the rate times the curvature says exactly how descent behaves."""
        above = path[:, 2] - self.lowest
        if above[-1] <= 1e-3 * above[0] + 1e-12:
            return "That is nearly flat: the line is close to the best one."
        if len(path) == 1:
            return "A step goes the opposite way."
        if rate * self.curvature > 2:
            return "Each step overshoots the valley by more than the last. Lower the rate."
        if rate * self.curvature > 1:
            return "Each step overshoots the valley, so the path zigzags."
        slow = len(path) > self.length and rate * self.curvature < 0.5
        return "The cost is still falling." + (" A higher rate would be quicker." if slow else "")
