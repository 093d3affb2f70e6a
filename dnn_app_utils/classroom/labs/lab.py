"""What every lab shares: its controls, its errors, and its picture when there is no kernel."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython import get_ipython
from IPython.display import display
from matplotlib.figure import Figure

from ...exercises.workbook import Workbook
from ...runs.choosing import choosing
from ...runs.notebook import stoppable
from ..style import bundle, encode
from .browser import Screen
from .controls import LogSlider, reading
from .stage import Stage

# A lab is three outputs: this note, its picture and its widget. A widget dies with its kernel, so
# the style shows either the widget, if it is alive, or else the other two.
NOTED = ".jp-OutputArea-child:has(.dnn-lab-note)"
NOTE = f"""<style>
{NOTED}:has(+ * + * .dnn-lab), {NOTED} + :has(+ * .dnn-lab), {NOTED} + * + :not(:has(.dnn-lab))
{{ display: none !important; }}
</style><em class="dnn-lab-note">This is a picture of a lab.
Run the cells down to this one to make it live.</em>"""

OPEN: list["Lab"] = []


class Lab:
    """A subclass passes its controls by name, and `draw` gets their values under those names."""

    description = "lab"
    size = (10.5, 3.8)
    pointing = ""  # "press" or "hover", in a lab that has a `point` method

    def __init__(
        self, *extras: widgets.Widget, workbook: Workbook | None = None, **controls: Any
    ) -> None:
        self.controls, self.workbook = controls, workbook
        self.stage = Stage(self.size, self.set_up)
        self.figure = self.stage.figure
        self.screen = Screen(self.on_request, description=self.description, pointing=self.pointing)
        self.screen.add_class("dnn-lab-screen")
        self.error: Exception | None = None
        self.outcome = ""  # a few words on the last drawing, which `set` prints
        self.changes, self.holding = 0, False
        self.answers = self.passed()
        self.credits: dict[object, str] = {}
        for control in controls.values():
            control.observe(self.on_change, "value")
        box = widgets.Box([*controls.values(), *extras]).add_class("dnn-lab-controls")
        self.view = self.arrange(box).add_class("dnn-lab")
        self.complete()
        self.made_in: Any = None  # the run of a cell
        if shell := get_ipython():
            shell.events.register("post_run_cell", self.after_cell)

    def arrange(self, controls: widgets.Box) -> widgets.Box:
        return widgets.VBox([controls, self.screen])

    def set_up(self, fig: Figure) -> None:
        """Make the axes, and draw whatever never changes."""
        raise NotImplementedError

    def draw(self, *args: Any, **values: Any) -> str:
        """Add the rest to the axes, and return a sentence about it."""
        raise NotImplementedError

    def point(self, across: float, down: float) -> None:
        """The pointer is at these fractions of the picture."""

    def passed(self) -> dict[str, Any]:
        return dict(self.workbook.answers()) if self.workbook else {}

    def credit(self, *pieces: Any, key: object = None) -> None:
        """Say, under the picture, whose code runs in these pieces. It is found once for a `key`."""
        if self.workbook and key not in self.credits:
            self.credits[key] = self.workbook.credit(*pieces)
        self.screen.credit = self.credits.get(key, "")

    def forget(self) -> None:
        """Drop whatever was worked out earlier."""

    def after_cell(self, result: Any) -> None:
        if self.made_in is None:
            self.made_in = result.info
            for earlier in [lab for lab in OPEN if self.replaces(lab)]:
                earlier.close()
            OPEN.append(self)
        if self.passed() != self.answers:
            self.screen.more = True

    def replaces(self, other: "Lab") -> bool:
        """Did an earlier run of the same cell make it?"""
        mine, theirs = self.made_in, other.made_in
        return bool(mine.cell_id) and mine.cell_id == theirs.cell_id and mine is not theirs

    def close(self) -> None:
        """Let go of everything that would keep this lab, and its runs, in memory."""
        OPEN.remove(self)
        get_ipython().events.unregister("post_run_cell", self.after_cell)
        waiting = [self.view]
        while waiting:
            waiting += getattr(widget := waiting.pop(), "children", ())
            widget.close()

    def on_request(self, request: dict[str, Any], content: bytes) -> None:
        if request["do"] == "point":
            self.point(*request["at"])
        elif self.screen.more:
            self.advance()

    def advance(self) -> None:
        self.refresh()

    def on_change(self, change: Any) -> None:
        self.changes += 1
        if not self.holding:
            self.refresh()

    @contextmanager
    def held(self) -> Iterator[None]:
        """Controls that move inside this block draw nothing."""
        before, self.holding = self.holding, True
        try:
            yield
        finally:
            self.holding = before

    def move(self, **values: Any) -> None:
        """Move several controls, and draw once if any has moved."""
        before = self.changes
        with self.held():
            for name, value in values.items():
                if isinstance(control := self.controls[name], LogSlider):
                    control.include(value)
                control.value = value
        if self.changes > before and not self.holding:
            self.refresh()

    def render(self, values: dict[str, Any], complete: bool) -> tuple[str, bool]:
        """Draw. Returns the sentence, and whether another frame is to come."""
        return self.draw(**values), False

    def refresh(self, complete: bool = False) -> None:
        """Send the browser a frame. With `complete`, do all the work for it, however long."""
        if self.passed() != self.answers:
            self.answers, self.credits = self.passed(), {}
            self.forget()
        values = {name: reading(control) for name, control in self.controls.items()}
        self.error, words, more = None, "Stopped. Move a control to try again.", False
        with self.screen.hold_sync():
            try:
                with choosing(self.workbook), np.errstate(all="ignore"), self.stage.frame():
                    words, more = self.render(values, complete)
                self.screen.frame = encode(self.stage.canvas, "jpeg")
            except Exception as error:  # raised in a callback, it would go to a log nobody reads
                kind = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
                self.error, words, more = error, f"That did not work. {kind}{error}", False
            finally:
                self.screen.words, self.screen.more = words, more
                self.screen.failed = self.error is not None

    def complete(self) -> None:
        with stoppable("Stopped. Run this cell again to use the lab."):
            self.refresh(complete=True)
        if self.error:
            raise self.error

    def set(self, **values: Any) -> None:
        """Move controls from code, by the same route as a hand does. An error here is raised."""
        if unknown := set(values) - set(self.controls):
            raise ValueError(f"this lab's controls are {list(self.controls)}, not {unknown}.")
        for name, value in values.items():
            low, high = (getattr(self.controls[name], end, None) for end in ("min", "max"))
            is_log = isinstance(self.controls[name], LogSlider)  # which makes its own check
            if low is not None and not is_log and not low <= value <= high:
                raise ValueError(f"{name} runs from {low:g} to {high:g}, but got {value}.")
        moved = {name: v for name, v in values.items() if self.controls[name].value != v}
        before = self.changes
        with self.held():
            self.move(**moved)
        if self.changes - before < len(moved):
            raise RuntimeError("a control did not respond.")
        self.complete()
        if self.outcome:
            print(self.outcome)

    def _ipython_display_(self) -> None:
        picture = bundle(encode(self.stage.canvas, "png"), self.description)
        shown_as = {"image/png": {"width": round(90 * self.size[0])}}
        live = {"text/html": "<span></span>", "text/plain": "<its controls>"}
        display({"text/html": NOTE, "text/plain": "<run the cells to make it live>"}, raw=True)
        display(picture, metadata=shown_as, raw=True)
        display(self.view._repr_mimebundle_() | live, raw=True)
