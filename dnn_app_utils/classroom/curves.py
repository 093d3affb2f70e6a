"""Curves of cost and error, after a run."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import Locator, MaxNLocator, NullLocator
from numpy.typing import ArrayLike

from ..ops import Array
from ..runs.fit import Fit
from .style import COLOURS, COST, figure

DASHES = ["-", "--", "-.", ":"]  # so that curves differ by more than colour


class RoundNumbers(Locator):
    """Ticks for a logarithmic axis: a handful of round numbers, however wide the range is."""

    def __call__(self) -> Sequence[float]:
        assert self.axis
        low, high = self.axis.get_view_interval()
        powers = 10.0 ** np.arange(np.floor(np.log10(low)), np.log10(high) + 1)
        steps = (1,) if high > 300 * low else (1, 2, 5) if high > 5 * low else range(1, 10)
        ticks = [p * k for p in powers for k in steps if 0.999 * low <= p * k <= 1.001 * high]
        return ticks[:: 1 + len(ticks) // 9]


def log_axis(axes: Axes) -> None:
    """A logarithmic y axis, labelled in plain numbers."""
    axes.set_yscale("log")
    axes.yaxis.set_major_locator(RoundNumbers())
    axes.yaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter("{x:g}")


def log_limits(values: Array) -> tuple[float, float]:
    """The powers of ten on either side of these values."""
    powers = np.log10(values[np.isfinite(values) & (values > 0)])
    low, high = (powers.min(), powers.max()) if len(powers) else (-1, 0)
    return 10.0 ** (np.ceil(low) - 1), 10.0 ** np.ceil(high)


def plot_curves(
    curves: Mapping[str, tuple[ArrayLike, ArrayLike]],
    *,
    xlabel: str,
    ylabel: str,
    title: str = "",
    log: bool = False,
    points: tuple[ArrayLike, ArrayLike] | None = None,
) -> Figure:
    """One line for each name, through its (xs, ys). `points` are (xs, ys) to mark with dots."""
    with figure(f"figure: {ylabel} against {xlabel}", 10, 3.7) as fig:
        axes = fig.subplots(subplot_kw={"xlabel": xlabel, "ylabel": ylabel, "title": title})
        lines = []
        for i, (xs, ys) in enumerate(curves.values()):
            marker = "o" if np.size(xs) < 12 and points is None else ""
            style: dict[str, Any] = {
                "c": COLOURS[i % len(COLOURS)],
                "lw": 1.4 if np.size(xs) > 500 else 2.2,
            }
            lines += axes.plot(np.ravel(xs), np.ravel(ys), DASHES[i % 4], marker=marker, **style)
        if points is not None:
            axes.plot(*map(np.ravel, points), "o", c="black", ms=8)
        if all(np.asarray(xs).dtype.kind == "i" for xs, _ in curves.values()):
            axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes.grid(alpha=0.25)
        if lines:
            axes.legend(lines, list(curves), loc="center left", bbox_to_anchor=(1, 0.5))
        if log:
            log_axis(axes)
    return fig


def plot_costs(runs: Any, title: str = "", *, log: bool = False) -> Figure:
    """The cost curves of a list of runs, or of a dictionary from names to runs.

    A run is what `fit` or `train` returns, a trainer, a checkpoint, a history or a list of costs.
    """
    curves: dict[str, tuple[ArrayLike, ArrayLike]] = {}
    units: set[str] = set()
    for name, run in named(runs).items():
        history: Any = run.curve if isinstance(run, Fit) else getattr(run, "history", run)
        if not hasattr(history, "__len__"):
            raise ValueError(
                f"{name} is a {type(run).__name__}, which keeps no costs. Give what fit or train "
                "returned, a Trainer, its history, or a list of costs."
            )
        label = f"{name} (did not learn)" if did_not_learn(run) else name
        if len(history) and hasattr(history[0], "pass_id"):
            units.add("epoch")
            curves[label] = ([end.pass_id for end in history], [end.cost for end in history])
            if held := {end.pass_id: end.validation.cost for end in history if end.validation}:
                curves[f"{name}, validation"] = (list(held), list(held.values()))
        else:
            units.add("iteration")
            curves[label] = (range(np.size(history)), history)
    xlabel = " or ".join(sorted(units))
    return plot_curves(curves, xlabel=xlabel, ylabel=COST, title=title, log=log)


def named(runs: Any) -> dict[str, Any]:
    """A dictionary from names to runs, given that, or a list of runs, or a single one."""
    if isinstance(runs, Mapping):
        return {str(name): run for name, run in runs.items()}
    several = isinstance(runs, Sequence) and not any(
        np.isscalar(item) or hasattr(item, "pass_id") for item in runs
    )
    runs = runs if several else [runs]
    names = [getattr(run, "name", "run") for run in runs]
    numbered = [
        f"{n} {names[: i + 1].count(n)}" if names.count(n) > 1 else n for i, n in enumerate(names)
    ]
    return dict(zip(numbered, runs, strict=True))


def did_not_learn(run: Any) -> bool:
    if isinstance(run, Fit):
        return run.verdict.failed
    return bool(getattr(run, "warning", "")) and getattr(run, "finished", True)
