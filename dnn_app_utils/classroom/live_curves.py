"""Curves of cost and error that grow while a cell trains."""

from collections.abc import Sequence
from time import monotonic
from typing import Any, Self

from IPython.display import DisplayHandle
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ..nets.events import EndBatch, EndPass, best_pass
from ..runs.notebook import in_notebook
from .style import BLUE, COST, GREY, RED, bundle, figure, png, styled


class LiveCurves:
    """An event handler that redraws one figure as training goes, with a bar for its progress.

    with LiveCurves(passes=10) as curves:
        trainer.train(batches, 10, curves, validation=held_out)

    `passes` is the number of epochs to come, which `train` fills in itself. `history` holds
    earlier epochs to draw as well.
    """

    def __init__(self, passes: int | None = None, history: Sequence[EndPass] = ()) -> None:
        self.passes, self.history = passes, list(history)
        self.earlier = self.history[-1].pass_id if self.history else 0  # epochs before this run
        self.starting, self.stopped = True, False
        self.handle = DisplayHandle()
        self.drawn_at = monotonic()

    def begin(self, passes: int, history: Sequence[EndPass]) -> None:
        """`train` calls this, with the epochs of the whole run and those that are done already."""
        self.passes, self.history, self.earlier, self.starting = passes, list(history), 0, False

    def __enter__(self) -> Self:
        self.starting, self.stopped = True, False
        if in_notebook():
            self.handle = DisplayHandle()
            self.handle.display(self.picture(), raw=True)
        return self

    def __call__(self, event: EndBatch | EndPass) -> None:
        over = self.passes is not None and event.pass_id > self.earlier + self.passes
        back = bool(self.history) and event.pass_id <= self.history[-1].pass_id
        if self.starting or over or back:  # a trainer counts on from where it was
            self.history = [end for end in self.history if end.pass_id < event.pass_id]
            self.earlier, self.starting = event.pass_id - 1, False
        if isinstance(event, EndPass):
            self.history.append(event)
            if in_notebook() and monotonic() - self.drawn_at > 1.5:  # drawing delays training
                self.handle.update(self.picture(), raw=True)

    def __exit__(self, kind: type | None, *error: object) -> None:
        self.stopped = kind is not None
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
        return bundle(picture, "figure: cost and error rate at each epoch")

    def draw(self, fig: Figure) -> None:
        done = self.history[-1].pass_id if self.history else self.earlier
        total = max(1, done, self.earlier + (self.passes or 0))
        filled = 20 * done // total
        title = f"epoch {done}"
        if self.passes:
            title = f"{'■' * filled}{'□' * (20 - filled)}  {title} of {total}"
        fig.suptitle(f"{title}: stopped" if self.stopped else title)
        held = {end.pass_id: end.validation for end in self.history if end.validation}
        lines: list[tuple[str, str, str, dict[int, Any]]] = [
            ("training", BLUE, "-", {end.pass_id: end for end in self.history}),
            ("validation", RED, "--", held),
        ]
        measures = {"cost": COST, "error_rate": "error rate"}
        if any(end.error_rate is None for end in self.history):  # the target is a quantity
            del measures["error_rate"]
        for i, (measure, label) in enumerate(measures.items(), 1):
            axes = fig.add_subplot(1, len(measures), i, xlabel="epoch", ylabel=label)
            for name, colour, dashes, ends in lines:
                if values := [getattr(end, measure) for end in ends.values()]:
                    marker = "o" if total <= 30 else ""
                    axes.plot(list(ends), values, dashes, c=colour, marker=marker, ms=4, label=name)
            if held:
                axes.axvline(best_pass(self.history).pass_id, c=GREY, lw=1, label="lowest cost")
            axes.set(xlim=(0, total * 1.03), ylim=(0, None))
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
            axes.grid(alpha=0.25)
            if measure == "error_rate":
                axes.yaxis.set_major_formatter(PercentFormatter(1))
        if self.history:
            axes.legend()
