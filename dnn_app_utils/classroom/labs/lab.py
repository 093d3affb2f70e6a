"""What every lab shares: its layout, its busy sign, its errors and its picture when saved."""

from html import escape
from math import floor, log10
from typing import Any

import ipywidgets as widgets
from matplotlib.figure import Figure

from ..style import bundle, png, styled

LABELLED = {"style": {"description_width": "initial"}, "layout": {"margin": "2px 24px 2px 0"}}


def slider(label: str, value: int, low: int, high: int, step: int = 1) -> widgets.IntSlider:
    options = {"description": label, "continuous_update": False, **LABELLED}
    return widgets.IntSlider(value, low, high, step, **options)


def log_slider(label: str, value: float, low: float, high: float) -> widgets.FloatLogSlider:
    """Ten stops to each factor of ten, placed so that the starting value is one of them."""
    below, above = (floor(10 * log10(ratio) + 1e-9) / 10 for ratio in (value / low, high / value))
    control = widgets.FloatLogSlider(
        value=value,
        min=log10(value) - below,
        max=log10(value) + above,
        step=0.1,
        readout_format=".2g",
        description=label,
        continuous_update=False,
        **LABELLED,
    )
    control.layout.width = "400px"
    return control


def menu(label: str, options: list[Any], value: Any = None) -> widgets.Dropdown:
    control = widgets.Dropdown(options=options, description=label, **LABELLED)
    control.layout.width = "auto"
    if value is not None:
        control.value = value
    return control


class Lab:
    """A subclass passes its controls by name, and `draw` gets their values under those names."""

    description = "lab"
    size = (10.0, 3.8)

    def __init__(self, *extras: widgets.Widget, **controls: widgets.ValueWidget) -> None:
        self.controls = controls
        self.figure = Figure(figsize=self.size, dpi=90, facecolor="white", layout="constrained")
        self.image = widgets.Image(format="png", layout={"max_width": "100%", "flex": "none"})
        self.status = widgets.HTML()
        self.error: Exception | None = None
        self.outcome = ""  # a few words on the last drawing, which `set` prints
        self.changes, self.waiting = 0, False
        for control in controls.values():
            control.observe(self.on_change, "value")
        self.view = self.arrange(widgets.Box([*extras, *controls.values()]))
        self.refresh()
        self.raise_error()

    def arrange(self, controls: widgets.Box) -> widgets.Box:
        controls.layout.flex_flow = "row wrap"
        layout = {"align_items": "flex-start"}
        return widgets.VBox([controls, self.status, self.image], layout=layout)

    def draw(self, fig: Figure, *args: Any, **values: Any) -> str:
        """Fill the empty figure, and return a sentence about it."""
        raise NotImplementedError

    def on_change(self, change: object = None) -> None:
        self.changes += 1
        if not self.waiting:
            self.refresh()

    def refresh(self) -> None:
        self.say("Working…")
        self.image.layout.border = "3px dashed #E69F00"
        values = {name: control.value for name, control in self.controls.items()}
        values |= {name: float(f"{v:.2g}") for name, v in values.items() if type(v) is float}
        self.error = None
        try:
            with styled():
                self.figure.clear()
                message = self.draw(self.figure, **values)
                self.image.value = png(self.figure)
            self.say(message)
        except KeyboardInterrupt:
            self.say("Stopped. Move a control to try again.")
            raise
        except Exception as error:  # raised in a callback, it would go to a log that nobody reads
            self.error = error
            kind = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
            self.say(f"That did not work. {kind}{error}", "var(--jp-error-color1, #D55E00)")
        finally:
            stale = self.error is not None
            self.image.layout.border = "3px solid transparent"
            self.image.layout.visibility = "hidden" if stale else "visible"

    def say(self, message: str, colour: str = "inherit") -> None:
        style = f"font-size: 15px; line-height: 1.4; min-height: 2.8em; color: {colour}"
        lines = escape(message).replace("\n", "<br>")
        self.status.value = f'<div role="status" style="{style}">{lines}</div>'

    def raise_error(self) -> None:
        if self.error:
            raise self.error

    def set(self, **values: Any) -> None:
        """Move controls from code, by the same route as a hand does. An error here is raised."""
        if unknown := set(values) - set(self.controls):
            raise ValueError(f"this lab's controls are {list(self.controls)}, not {unknown}.")
        moved = {name: v for name, v in values.items() if self.controls[name].value != v}
        before, self.waiting = self.changes, len(moved) > 1  # for several, draw once, at the end
        try:
            for name, value in moved.items():
                self.controls[name].value = value
        finally:
            self.waiting = False
        if self.changes - before < len(moved):
            raise RuntimeError("a control did not respond. It may be at the end of its range.")
        if len(moved) > 1:
            self.refresh()
        self.raise_error()
        if self.outcome:
            print(self.outcome)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The live widget where there is a kernel, and its present picture everywhere else."""
        picture = bundle(bytes(self.image.value), self.description)
        return self.view._repr_mimebundle_() | picture
