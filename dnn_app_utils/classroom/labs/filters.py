"""Labs on convolution: what a filter finds, and what a layer costs."""

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from ...data.imageset import ImageSet
from ...ops import Array
from ...ops.convolution import conv_forward
from ...ops.shapes import conv_arithmetic
from ..pictures import draw_maps, draw_picture, every_class
from ..style import BLUE, GREY
from .controls import menu, slider
from .lab import Lab
from .stage import panel

KERNELS = {
    "vertical edges": [-1, 0, 1, -2, 0, 2, -1, 0, 1],
    "horizontal edges": [-1, -2, -1, 0, 0, 0, 1, 2, 1],
    "diagonal strokes": [-1, -1, 2, -1, 2, -1, 2, -1, -1],
    "outline": [0, -1, 0, -1, 4, -1, 0, -1, 0],
    "blur": [1, 1, 1, 1, 1, 1, 1, 1, 1],
    "copy": [0, 0, 0, 0, 1, 0, 0, 0, 0],
}


def some_pictures(data: ImageSet) -> tuple[Array, widgets.IntSlider]:
    """A lab's own copy of fifty pictures, and a slider to choose among them."""
    images = data.images[every_class(data.labels, 50)]
    return images, slider("picture", 0, 0, len(images) - 1)


class KernelLab(Lab):
    """Edit the nine weights of a filter, and see its map."""

    description = "lab: a picture, a 3x3 filter and the map that it makes"
    size = (10.5, 3.4)

    def __init__(self, data: ImageSet) -> None:
        self.images, picture = some_pictures(data)
        self.cells = {
            f"w{i // 3}{i % 3}": widgets.BoundedFloatText(
                w, min=-99, max=99, step=1, continuous_update=True
            )
            for i, w in enumerate(KERNELS["vertical edges"])
        }
        self.presets = menu("start from", list(KERNELS))
        self.presets.observe(self.on_preset, "value")
        super().__init__(picture=picture, **self.cells)

    def arrange(self, controls: widgets.Box) -> widgets.Box:
        columns = {"grid_template_columns": "repeat(3, auto)"}
        editor = widgets.GridBox(list(self.cells.values()), layout=columns)
        controls.children = [self.controls["picture"], editor, self.presets]
        return super().arrange(controls)

    def on_preset(self, change: dict[str, str]) -> None:
        self.move(**dict(zip(self.cells, KERNELS[change["new"]], strict=True)))

    def set_up(self, fig: Figure) -> None:
        self.panels = [
            panel(fig, *edges, 0.02) for edges in [(0.02, 0.34), (0.39, 0.59), (0.64, 0.96)]
        ]

    def draw(self, picture: int, **weights: float) -> str:
        W = np.array(list(weights.values())).reshape(1, 1, 3, 3)
        grey = np.atleast_3d(self.images[picture]).mean(axis=2) / 255
        Z, _ = conv_forward(grey[None, :, :, None], W, np.zeros((1, 1)))
        left, middle, right = self.panels
        draw_picture(left, grey, "picture")
        draw_maps(middle, W[0], 1, "filter")
        for (row, column), w in np.ndenumerate(W[0, 0]):
            middle.text(column, row, f"{w:g}", ha="center", va="center", size=16)
        draw_maps(right, Z[..., 0], 1, f"map, from {Z.min():.2g} to {Z.max():.2g}")
        return "Orange is where the picture matches the filter, and blue where it is the opposite."


class ShapeLab(Lab):
    """Work out a convolution layer's output and parameters."""

    description = "lab: the size of a convolution layer, with and without weight sharing"
    size = (10.5, 2.6)

    def __init__(self) -> None:
        super().__init__(
            side=slider("input side", 227, 1, 256),
            channels=slider("channels", 3, 1, 96),
            filters=slider("filters", 96, 1, 256),
            size=slider("filter side", 11, 1, 15),
            stride=slider("stride", 4, 1, 8),
            padding=slider("padding", 0, 0, 7),
        )

    def set_up(self, fig: Figure) -> None:
        self.axes = panel(fig, 0.2, 0.97, 0.23, 0.85, xscale="log", xlabel="parameters (log scale)")
        self.axes.set_yticks([0, 1], ["a filter for each unit", "shared filters"])
        self.axes.set(xlim=(1, 1e15), ylim=(-0.6, 1.6))
        self.axes.set_xticks([1, 1e3, 1e6, 1e9], ["1", "a thousand", "a million", "a billion"])
        self.axes.minorticks_off()

    def draw(
        self, side: int, channels: int, filters: int, size: int, stride: int, padding: int
    ) -> str:
        layer = conv_arithmetic((channels, side, side), filters, size, stride, padding)
        counts = [layer.unshared_parameters, layer.parameters]
        bars = self.axes.barh([0, 1], counts, color=[GREY, BLUE])
        self.axes.bar_label(bars, [f"{count:,}" for count in counts], padding=6)
        out = layer.shape[1]
        title = f"{side}x{side}x{channels} becomes {out}x{out}x{filters}: {layer.units:,} units"
        self.axes.set_title(title)
        self.outcome = f"{title}, {counts[1]:,} parameters ({counts[0]:,} without sharing)"
        working = f"({side} - {size} + 2 × {padding}) // {stride} + 1 = {out}."
        if spare := (side - size + 2 * padding) % stride:
            working += f" The stride does not divide evenly, so {spare} rows and columns go unseen."
        return working
