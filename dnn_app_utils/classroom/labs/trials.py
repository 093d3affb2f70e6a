"""Labs that retrain a model, and keep the earlier cost curves for comparison."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..curves import DASHES, log_axis, log_limits
from ..style import COLOURS, COST
from .descent import Progress
from .playing import PlayingLab
from .stage import panel


class TrialLab(PlayingLab):
    xlabel = "iteration"
    right = 0.7  # the axes end here, and the legend follows

    def name(self, *args: Any, **settings: Any) -> str:
        """A few words for the legend."""
        raise NotImplementedError

    def give_credit(self, *args: Any, **settings: Any) -> None:
        raise NotImplementedError

    def set_up(self, fig: Figure) -> None:
        self.axes = panel(
            fig, 0.1, self.right, top=0.89, xlabel=self.xlabel, ylabel=COST, xlim=(0, self.length)
        )
        self.room = 1200 * (0.95 - self.right)  # in the legend, as letters times their size
        self.axes.grid(alpha=0.25)
        log_axis(self.axes)
        self.finished: dict[str, tuple[Progress, str]] = {}  # with its colour; the oldest first

    def forget(self) -> None:
        super().forget()
        self.finished.clear()

    def draw(self, now: Progress, **settings: Any) -> str:
        name, axes = self.name(**settings), self.axes
        others = {key: run for key, run in self.finished.items() if key != name}
        others = dict(list(others.items())[1 - len(COLOURS) :])
        free = [c for c in COLOURS if c not in [colour for _, colour in others.values()]]
        colour = self.finished[name][1] if name in self.finished else free[0]
        if now.verdict:
            self.finished = others | {name: (now, colour)}

        def label(name: str, run: Progress) -> str:
            return f"{name}: {run.verdict.kind}" if run.verdict else name

        def draw_others() -> None:
            for row, (key, dashes) in enumerate(zip(reversed(others), cycle(DASHES[1:])), 1):
                run, colour = others[key]
                self.draw_curve(run, row, label(key, run), c=colour, lw=1.4, ls=dashes)

        self.stage.scenery(list(others), draw_others)
        self.draw_curve(now, 0, label(name, now), c=colour, lw=2.6)
        curves = [now.costs, *(run.costs for run, _ in others.values())]
        axes.set(
            ylim=log_limits(np.hstack(curves)),
        )
        axes.set_title(now.result, pad=11)
        self.outcome = label(name, now)
        self.give_credit(**settings)
        return str(now)

    def draw_curve(self, run: Progress, row: int, label: str, **style: Any) -> None:
        """The curve, and its line in the legend."""
        self.axes.plot(run.steps, run.costs, marker="o", markevery=[-1], **style)
        y = 0.95 - 0.14 * row
        place: dict[str, Any] = {"transform": self.axes.transAxes, "clip_on": False}
        self.axes.plot([1.025, 1.075], [y, y], **style, **place)
        self.axes.text(1.09, y, label, va="center", size=min(13, self.room / len(label)), **place)
