"""A white card, 140 units wide with y running downwards, and the marks that go on it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyArrowPatch, FancyBboxPatch, Polygon, Rectangle
from PIL import Image

# Okabe and Ito's colours, which stay distinct for colour-blind readers.
BLUE, VERMILLION, GREEN = "#0072B2", "#D55E00", "#009E73"
ORANGE, PURPLE = "#E69F00", "#CC79A7"
INK, GREY = "#1f2328", "#5c6570"
WIDTH = 140

Point = tuple[float, float]


def tint(colour: str, strength: float = 0.15) -> str:
    return to_hex(1 - strength * (1 - np.array(to_rgb(colour))))


class Card:
    def __init__(self, height: int) -> None:
        self.figure = Figure(figsize=(WIDTH / 10, height / 10), dpi=100, facecolor="white")
        self.axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(height, 0))
        self.axes.set_axis_off()

    def text(
        self, x: float, y: float, words: str, size: float = 19, colour: str = INK, **style: Any
    ) -> None:
        anchor = "center" if "\n" in words else "center_baseline"
        style = {"ha": "center", "va": anchor, "linespacing": 1.35} | style
        self.axes.text(x, y, words, size=size, color=colour, **style)

    def note(self, x: float, y: float, words: str, colour: str = GREY, **style: Any) -> None:
        self.text(x, y, words, 17, colour, **style)

    def title(self, x: float, y: float, words: str, colour: str = INK) -> None:
        self.text(x, y, words, 19, colour, weight="bold")

    def line(self, *path: Point, colour: str = GREY, width: float = 2, **style: Any) -> None:
        self.axes.plot(*zip(*path, strict=True), color=colour, lw=width, **style)

    def arrow(self, *path: Point, colour: str = BLUE, gap: float = 0, width: float = 2.5) -> None:
        """An arrow along the path. A straight one can stop `gap` units short at both ends."""
        if len(path) > 2:
            self.line(*path[:-1], colour=colour, width=width)
        style = {"arrowstyle": "-|>", "mutation_scale": 9 * width, "lw": width, "color": colour}
        short = 7.2 * gap  # in points
        self.axes.add_patch(FancyArrowPatch(*path[-2:], shrinkA=short, shrinkB=short, **style))

    def box(
        self, x: float, y: float, w: float, h: float, words: str = "", colour: str = BLUE
    ) -> None:
        """A rounded box, centred on (x, y)."""
        corner, style = (x - w / 2, y - h / 2), "round,pad=0,rounding_size=1"
        self.axes.add_patch(FancyBboxPatch(corner, w, h, style, fc=tint(colour), ec=colour, lw=2))
        self.text(x, y, words)

    def unit(self, x: float, y: float, radius: float, words: str = "", colour: str = BLUE) -> None:
        self.axes.add_patch(Circle((x, y), radius, fc=tint(colour), ec=colour, lw=2, zorder=2.5))
        self.text(x, y, words, 21)

    def polygon(self, *corners: Point, colour: str) -> None:
        self.axes.add_patch(Polygon(corners, fc=tint(colour, 0.1), ec=colour, lw=1.5))

    def patch(self, x: float, y: float, w: float, h: float, fill: str, edge: str = GREY) -> None:
        """A rectangle, from its top left corner."""
        self.axes.add_patch(Rectangle((x, y), w, h, fc=fill, ec=edge, lw=1.2))

    def frame(self, x: float, y: float, w: float, h: float, colour: str) -> None:
        self.axes.add_patch(Rectangle((x, y), w, h, fill=False, ec=colour, lw=3.5, zorder=2))

    def grid(
        self,
        x: float,
        y: float,
        values: np.ndarray,
        cell: Point,
        fills: np.ndarray | Sequence[str] | str = "white",
    ) -> None:
        """A table of numbers, from its top left corner. The fills broadcast against them."""
        w, h = cell
        for (i, j), fill in np.ndenumerate(np.broadcast_to(fills, values.shape)):
            self.patch(x + j * w, y + i * h, w, h, fill)
            self.text(x + (j + 0.5) * w, y + (i + 0.45) * h, str(values[i, j]), min(20, 4.6 * h))

    def picture(self, x: float, y: float, side: float, pixels: np.ndarray) -> None:
        extent = (x, x + side, y + side, y)
        self.axes.imshow(pixels, extent=extent, aspect="auto")

    def save(self, path: Path) -> None:
        canvas = FigureCanvasAgg(self.figure)
        canvas.draw()
        image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        # A palette makes the file a third of the size, and this method keeps white exact.
        palette = image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1)
        palette.save(path, optimize=True)
