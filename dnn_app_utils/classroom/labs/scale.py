"""Chapter 3's lab on the size of the starting weights."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import inf
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ...data.imageset import ImageSet
from ...dense.descent import descend
from ...dense.initialization import initialize_scaled
from ...dense.propagation import L_model_backward, L_model_forward, deep_model
from ...exercises.workbook import Workbook
from ...ops import Array
from ...ops.costs import compute_cost
from ...runs.published import DENSE_RECIPES
from ..curves import log_axis
from ..style import BLUE, COST, GREY, RED
from .controls import LogSlider
from .descent import FlatSet, Progress, descent
from .playing import PlayingLab
from .stage import panel

RECIPE = DENSE_RECIPES["deep"]
RULES = {"Xavier: √(1 / inputs)": (1, GREY, "--"), "He: √(2 / inputs)": (2, RED, ":")}


@dataclass(frozen=True)
class Start:
    signal: Array  # the typical size of Z in each layer, before training
    gradient: Array  # and of dW
    now: Progress


class ScaleLab(PlayingLab):
    """One scale for every layer, against Xavier's and He's, which depend on a layer's inputs."""

    description = "lab: activations and gradients by layer, and the cost"
    length = RECIPE.iterations

    def __init__(
        self, data: ImageSet, *, centre: bool = False, workbook: Workbook | None = None
    ) -> None:
        self.data = FlatSet(data, centre)
        self.dims = np.array([self.data.features, *RECIPE.hidden, 1])
        self.unscaled = self.data.enter(initialize_scaled(self.dims.tolist(), 1))
        super().__init__(workbook=workbook, scale=LogSlider("initial scale", 0.1, 0.001, 3))

    def set_up(self, fig: Figure) -> None:
        layers: dict[str, Any] = {
            "xlabel": "layer",
            "xticks": range(1, len(self.dims)),
            "xlim": (0.7, 4.3),
        }
        self.signals = panel(fig, 0.07, 0.3, top=0.8, **layers)
        self.gradients = panel(fig, 0.39, 0.62, top=0.8, **layers)
        for axes, name in [(self.signals, "Z"), (self.gradients, "dW")]:
            log_axis(axes)
            axes.set_ylim(1e-10, 1e6)
            axes.set_yticks(
                [1e-9, 1e-6, 1e-3, 1, 1e3, 1e6], ["10⁻⁹", "10⁻⁶", "10⁻³", "1", "10³", "10⁶"]
            )
            axes.text(
                0.5, 1.04, f"size of {name} at the start", ha="center", transform=axes.transAxes
            )
        limits: dict[str, Any] = {"xlim": (0, self.length), "ylim": (0, 1.2)}
        self.curve = panel(fig, 0.7, 0.97, top=0.8, xlabel="iteration", ylabel=COST, **limits)
        lines = [self.curve.plot([], c=BLUE, label="your scale in every layer")[0]]
        for name, (_, colour, dashes) in RULES.items():
            lines += self.curve.plot([], c=colour, ls=dashes, label=name)
        fig.legend(handles=lines, loc="upper center", ncols=3, fontsize=13, borderaxespad=0)

    def learn(self, scale: float | str) -> Iterator[Start]:
        X, Y, inputs = self.data.X, self.data.Y, self.dims[:-1]
        scales = np.sqrt(RULES[scale][0] / inputs) if isinstance(scale, str) else [scale] * 4
        start = {name: value * scales[int(name[1:]) - 1] for name, value in self.unscaled.items()}
        AL, caches = L_model_forward(X, start)
        grads = L_model_backward(AL, Y, caches)
        signal = np.array([np.sqrt(np.mean(Z**2)) for _, Z in caches])
        lengths = [np.linalg.norm(grads[f"dW{l}"]) for l in range(1, len(self.dims))]
        gradient = lengths / np.sqrt(inputs * self.dims[1:])
        for now in descent(deep_model, X, Y, start, RECIPE.learning_rate, self.length, self.stride):
            if now.verdict and now.verdict.advice:  # the rate is fixed, so advise on the weights
                advice = "smaller weights" if signal[-1] > 1 else "larger weights"
                now = replace(now, verdict=replace(now.verdict, advice=advice))
            yield Start(signal, gradient, replace(now, parameters={}))

    def draw(self, start: Start, scale: float) -> str:
        def draw_rules() -> None:
            for name, (_, colour, dashes) in RULES.items():
                film = self.film(scale=name)
                self.draw_run(film.moments[film.reach(self.length, inf)], c=colour, ls=dashes)

        self.stage.scenery(self.answers, draw_rules)
        self.draw_run(start, c=BLUE)
        now = start.now
        kind = f"{now.verdict.kind}, " if now.verdict else ""
        self.outcome = f"scale {scale:g}: {kind}at a cost of {now.costs[-1]:.2f}"
        self.credit(deep_model, compute_cost, descend)
        return str(now)

    def draw_run(self, start: Start, c: str, ls: str = "-") -> None:
        layers = range(1, len(self.dims))
        self.signals.plot(layers, start.signal, "o", c=c, ls=ls)
        self.gradients.plot(layers, start.gradient, "o", c=c, ls=ls)
        self.curve.plot(start.now.steps, start.now.costs, c=c, ls=ls, lw=2 if ls == "-" else 1.2)
