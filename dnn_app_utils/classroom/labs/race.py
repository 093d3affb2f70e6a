"""Chapter 5's lab: three optimisers race down one surface."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ...exercises.workbook import Workbook
from ...ops import Array
from ...ops.updates import adam_step, descent_step, momentum_step
from ..curves import log_axis
from ..style import BLUE, GREEN, RED
from .controls import LogSlider, float_slider, menu
from .playing import PlayingLab
from .stage import panel
from .surface import draw_surface

RACERS = {"descent": (BLUE, "o", "-"), "momentum": (RED, "s", "--"), "Adam": (GREEN, "^", "-.")}
FINISH = 0.01  # a cost below this has arrived; the lowest is 0


@dataclass(frozen=True)
class Surface:
    cost: Callable[[Array, Array], Array]
    gradient: Callable[[Array, Array], tuple[Array, Array]]
    lowest: tuple[float, float]


def hollow(x: Array, y: Array) -> Array:
    return np.exp(-((x - 1) ** 2 + 2 * y**2) / 4)


SURFACES = {
    "valley": Surface(  # steep across, and gentle along
        lambda x, y: 0.1 * (x - 2) ** 2 + 8 * y**2,
        lambda x, y: (0.2 * (x - 2), 16 * y),
        (2, 0),
    ),
    "banana": Surface(  # a valley that bends
        lambda x, y: 0.1 * (x - 2) ** 2 + 3 * (y - x**2 / 4 + 1) ** 2,
        lambda x, y: (0.2 * (x - 2) - 3 * x * (y - x**2 / 4 + 1), 6 * (y - x**2 / 4 + 1)),
        (2, 0),
    ),
    "plateau": Surface(  # nearly flat, until the edge of a hollow
        lambda x, y: 2 - 2 * hollow(x, y),
        lambda x, y: ((x - 1) * hollow(x, y), 2 * y * hollow(x, y)),
        (1, 0),
    ),
}


class RaceLab(PlayingLab):
    """All three start at one place, with one learning rate. Press on the surface to start there."""

    description = "lab: the paths and costs of descent, momentum and Adam on one surface"
    length, stride, interval = 150, 1, 30
    pointing = "press"

    def __init__(self, *, workbook: Workbook | None = None) -> None:
        super().__init__(
            workbook=workbook,
            surface=menu("surface", list(SURFACES)),
            rate=LogSlider("learning rate", 0.05, 0.001, 1),
            momentum=float_slider("momentum", 0.9, 0, 0.98, 0.02),
            w1=float_slider("starting w₁", -3, -4, 4, 0.1),
            w2=float_slider("starting w₂", 1.5, -2, 2, 0.1),
        )

    def set_up(self, fig: Figure) -> None:
        self.map = panel(fig, 0.07, 0.6, xlabel="w₁", ylabel="w₂", xlim=(-4, 4), ylim=(-2, 2))
        self.curve = panel(
            fig, 0.71, 0.98, xlabel="iteration", ylabel="cost", xlim=(0, self.length)
        )
        log_axis(self.curve)
        self.curve.set_ylim(1e-4, 100)
        self.curve.axhline(FINISH, c="black", lw=1)
        for name, (colour, marker, dashes) in RACERS.items():
            self.curve.plot([], c=colour, marker=marker, ls=dashes, ms=9, label=name)
        fig.legend(loc="upper center", ncols=3, fontsize=14, borderaxespad=0)

    def point(self, across: float, down: float) -> None:
        if place := self.stage.locate(self.map, across, down):
            self.move(w1=round(place[0], 1), w2=round(place[1], 1))

    def learn(
        self, surface: str, rate: float, momentum: float, w1: float, w2: float
    ) -> Iterator[Array]:
        """Yields the paths so far, as (iterations, racers, 2)."""
        paths = np.zeros((self.length + 1, 3, 2))
        paths[0] = w1, w2
        velocity, mean, square = np.zeros((3, 2, 1))
        yield paths[:1]
        for step in range(1, self.length + 1):
            W = paths[step - 1, :, :, None].copy()
            dW = [np.array(SURFACES[surface].gradient(*place)) for place in W]
            W[0] = descent_step(W[0], dW[0], rate)
            W[1], velocity = momentum_step(W[1], dW[1], velocity, rate, momentum)
            W[2], mean, square = adam_step(W[2], dW[2], mean, square, step, rate, 0.9, 0.99, 1e-6)
            paths[step] = np.nan_to_num(W[..., 0]).clip(-1e6, 1e6)
            yield paths[: step + 1]

    def draw(self, paths: Array, surface: str, rate: float, **others: float) -> str:
        ground = SURFACES[surface]

        def draw_ground() -> None:
            x, y = np.meshgrid(np.linspace(-4, 4, 100), np.linspace(-2, 2, 70))
            draw_surface(self.map, x, y, ground.cost(x, y))
            self.map.plot(*ground.lowest, "*", c="black", ms=16)

        self.stage.scenery(surface, draw_ground)
        news = []
        for path, (name, (colour, marker, dashes)) in zip(
            paths.T.swapaxes(0, 1), RACERS.items(), strict=True
        ):
            costs = ground.cost(*path)
            style: dict[str, Any] = {
                "c": colour,
                "marker": marker,
                "markevery": [-1],
                "ms": 10,
                "lw": 1.8,
            }
            self.map.plot(*path, **style)
            self.curve.plot(costs, ls=dashes, **style)
            news.append(f"{name} {standing(costs)}")
        self.outcome = f"{surface}, rate {rate:g}: {'; '.join(news)}"
        self.credit(descent_step, momentum_step, adam_step)
        return f"The finish is a cost below {FINISH}. So far: {'; '.join(news)}."


def standing(costs: Array) -> str:
    if costs[-1] < FINISH:  # passing through the finish does not count: it must stay there
        return f"arrived at iteration {np.flatnonzero(costs >= FINISH).max(initial=-1) + 1}"
    return "has diverged" if costs[-1] > 1000 else f"is at {costs[-1]:.2g}"
