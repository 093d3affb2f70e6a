"""Sliders, menus and buttons. lab.css gives them their sizes."""

from collections.abc import Callable
from math import floor, log10
from typing import Any

import ipywidgets as widgets


def slider(label: str, value: int, low: int, high: int, step: int = 1) -> widgets.IntSlider:
    return widgets.IntSlider(value, low, high, step, description=label)


def float_slider(
    label: str, value: float, low: float, high: float, step: float
) -> widgets.FloatSlider:
    return widgets.FloatSlider(
        value, min=low, max=high, step=step, readout_format=".2f", description=label
    )


def log_slider(label: str, value: float, low: float, high: float) -> widgets.FloatLogSlider:
    """Ten stops to each factor of ten, placed so that the starting value is one of them."""
    below, above = (floor(10 * log10(ratio) + 1e-9) / 10 for ratio in (value / low, high / value))
    return widgets.FloatLogSlider(
        value=value,
        min=log10(value) - below,
        max=log10(value) + above,
        step=0.1,
        readout_format=".2g",
        description=label,
    )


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
    if isinstance(control, widgets.FloatLogSlider):
        return float(f"{control.value:.2g}")
    return round(control.value, 6) if isinstance(control.value, float) else control.value
