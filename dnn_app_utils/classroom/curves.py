"""Curves of cost and error: after a run, or live during one."""

from collections.abc import Mapping
from time import monotonic
from typing import Any, Self

import numpy as np
from IPython.display import DisplayHandle
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, PercentFormatter
from numpy.typing import ArrayLike

from ..nets.events import EndBatch, EndPass, best_pass
from ..runs.fit import Fit
from ..runs.notebook import in_notebook
from .style import BLUE, GREY, RED, bundle, figure, png, styled

DASHES = ["-", "--", "-.", ":"]  # so that curves differ by more than colour


def log_scale(axes: Axes) -> None:
    """A logarithmic y axis, labelled in plain numbers. Call it after plotting."""
    axes.set_yscale("log")
    low, high = axes.get_ylim()
    steps = (1,) if high > 300 * low else (1, 2, 5) if high > 5 * low else range(1, 10)
    axes.yaxis.set_major_locator(LogLocator(subs=list(steps), numticks=7))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter(NullFormatter())


def plot_curves(
    curves: Mapping[str, tuple[ArrayLike, ArrayLike]],
    *,
    xlabel: str,
    ylabel: str,
    title: str = "",
    log: bool = False,
) -> Figure:
    """One line for each name, through its (xs, ys)."""
    with figure(f"figure: {ylabel} against {xlabel}", 9, 3.6) as fig:
        axes = fig.subplots()
        for i, (name, (xs, ys)) in enumerate(curves.items()):
            axes.plot(xs, ys, DASHES[i % 4], label=name, marker="o" if np.size(xs) < 12 else "")
        axes.set(xlabel=xlabel, ylabel=ylabel, title=title)
        axes.grid(alpha=0.25)
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
        if log:
            log_scale(axes)
    return fig


def plot_costs(fits: Mapping[str, Fit], title: str = "") -> Figure:
    """The cost curve of each named run of `fit`."""
    curves = {name: (run.iterations, run.costs) for name, run in fits.items()}
    return plot_curves(curves, xlabel="iteration", ylabel="training cost", title=title)


class LiveCurves:
    """An event handler that redraws one figure as training goes, with a bar for its progress.

    with LiveCurves(passes=10) as curves:
        trainer.train(batches, 10, curves, validation=held_out)
    """

    def __init__(self, passes: int) -> None:
        self.passes = passes
        self.history: list[EndPass] = []
        self.handle = DisplayHandle()
        self.drawn_at = monotonic()

    def __enter__(self) -> Self:
        if in_notebook():
            self.handle.display(self.picture(), raw=True)
        return self

    def __call__(self, event: EndBatch | EndPass) -> None:
        if isinstance(event, EndPass):
            self.history.append(event)
            if in_notebook() and monotonic() - self.drawn_at > 1.5:  # drawing delays training
                self.handle.update(self.picture(), raw=True)

    def __exit__(self, *error: object) -> None:
        if in_notebook():
            self.handle.update(self.picture(), raw=True)
        else:
            with figure("figure: training curves") as fig:
                self.draw(fig)

    def picture(self) -> dict[str, Any]:
        with styled():
            self.draw(fig := Figure(figsize=(10, 3.8)))
            picture = png(fig)
        self.drawn_at = monotonic()
        return bundle(picture, "figure: cost and error rate at each pass")

    def draw(self, fig: Figure) -> None:
        done = self.history[-1].pass_id if self.history else 0
        filled = min(20, 20 * done // self.passes)
        fig.suptitle(f"{'■' * filled}{'□' * (20 - filled)}  pass {done} of {self.passes}")
        held = {end.pass_id: end.validation for end in self.history if end.validation}
        lines: list[tuple[str, str, dict[int, Any]]] = [
            ("training", BLUE, {end.pass_id: end for end in self.history}),
            ("held out", RED, held),
        ]
        for axes, measure in zip(fig.subplots(1, 2), ["cost", "error_rate"], strict=True):
            for (name, colour, ends), dashes in zip(lines, DASHES, strict=False):
                values = [getattr(end, measure) for end in ends.values()]
                if values:
                    marker = "o" if self.passes <= 30 else ""
                    axes.plot(list(ends), values, dashes, c=colour, marker=marker, ms=4, label=name)
            if held:
                axes.axvline(best_pass(self.history).pass_id, c=GREY, lw=1, label="lowest cost")
            axes.set(xlabel="pass", ylabel=measure.replace("_", " "), xlim=(0, self.passes * 1.03))
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
            axes.set_ylim(bottom=0)
            axes.grid(alpha=0.25)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        if self.history:
            axes.legend()
