"""Sliders, menus and buttons. lab.css gives them their sizes."""

from collections.abc import Callable
from math import floor, log10
from typing import Any

import ipywidgets as widgets

STOPS = (1, 1.3, 1.6, 2, 2.5, 3, 4, 5, 6, 7.5)


def slider(label: str, value: int, low: int, high: int, step: int = 1) -> widgets.IntSlider:
    return widgets.IntSlider(value, low, high, step, description=label)


def float_slider(
    label: str, value: float, low: float, high: float, step: float
) -> widgets.FloatSlider:
    return widgets.FloatSlider(
        value, min=low, max=high, step=step, readout_format=".2f", description=label
    )


class LogSlider(widgets.SelectionSlider):
    """Ten round numbers to each factor of ten. Code may put a stop between them."""

    options: Any

    def __init__(self, label: str, value: float, low: float, high: float) -> None:
        powers = range(floor(log10(low)), floor(log10(high)) + 1)
        stops = {float(f"{stop}e{power}") for power in powers for stop in STOPS}
        stops = {stop for stop in stops if low <= stop <= high} | {value}
        self.start = value
        super().__init__(options=labelled(stops), value=value, description=label)

    def include(self, value: float) -> None:
        stops = [stop for _, stop in self.options]
        if not stops[0] <= value <= stops[-1]:
            raise ValueError(
                f"the {self.description} goes from {stops[0]:g} to {stops[-1]:g}, but got {value}."
            )
        if value not in stops:  # it takes a neighbour's place, as the browser keeps the old count
            movable = set(stops[1:-1]) - {self.start}
            stops.remove(min(movable, key=lambda stop: abs(log10(stop / value))))
            with self.hold_sync():
                self.options = labelled({*stops, value})
                self.value = value


def labelled(stops: set[float]) -> list[tuple[str, float]]:
    return [(f"{stop:g}", stop) for stop in sorted(stops)]


def menu(label: str, options: list[Any], value: Any = None) -> widgets.Dropdown:
    control = widgets.Dropdown(options=options, description=label)
    if value is not None:
        control.value = value
    return control


def button(label: str, action: Callable[[], object]) -> widgets.Button:
    control = widgets.Button(description=label)
    control.on_click(lambda _: action())
    return control


def reading(control: widgets.ValueWidget) -> Any:
    """A control's value, as it shows it."""
    return round(control.value, 12) if isinstance(control.value, float) else control.value
