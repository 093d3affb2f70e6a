"""Labs on convolution: what a filter finds, what a layer costs, and what LeNet's layers see."""

from copy import deepcopy

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from ...data.imageset import ImageSet
from ...nets.network import Network
from ...ops import Array
from ...ops.convolution import conv_forward
from ...ops.shapes import conv_arithmetic
from ..pictures import class_name, draw_maps, draw_picture
from ..style import BLUE, GREY
from .lab import Lab, menu, slider

KERNELS = {
    "vertical edges": [-1, 0, 1, -2, 0, 2, -1, 0, 1],
    "horizontal edges": [-1, -2, -1, 0, 0, 0, 1, 2, 1],
    "diagonal strokes": [-1, -1, 2, -1, 2, -1, 2, -1, -1],
    "outline": [0, -1, 0, -1, 4, -1, 0, -1, 0],
    "blur": [1, 1, 1, 1, 1, 1, 1, 1, 1],
    "copy": [0, 0, 0, 0, 1, 0, 0, 0, 0],
}


def some_pictures(data: ImageSet) -> tuple[Array, widgets.IntSlider]:
    """A lab's own copy of the first fifty pictures, and a slider to choose among them."""
    images = data.images[:50].copy()
    return images, slider("picture", 0, 0, len(images) - 1)


class KernelLab(Lab):
    """Edit the nine weights of a filter, and see its map."""

    description = "lab: a picture, a 3x3 filter and the map that it makes"
    size = (8.5, 2.9)

    def __init__(self, data: ImageSet) -> None:
        self.images, picture = some_pictures(data)
        self.cells = {
            f"w{i // 3}{i % 3}": widgets.BoundedFloatText(w, min=-99, max=99, step=1)
            for i, w in enumerate(KERNELS["vertical edges"])
        }
        for cell in self.cells.values():
            cell.layout.width = "60px"
        self.presets = menu("start from", list(KERNELS))
        self.presets.observe(self.on_preset, "value")
        super().__init__(picture=picture, **self.cells)

    def arrange(self, controls: widgets.Box) -> widgets.Box:
        columns = {"grid_template_columns": "repeat(3, 66px)"}
        editor = widgets.GridBox(list(self.cells.values()), layout=columns)
        controls.children = [widgets.VBox([self.presets, self.controls["picture"]]), editor]
        return super().arrange(controls)

    def on_preset(self, change: dict[str, str]) -> None:
        self.set(**dict(zip(self.cells, KERNELS[change["new"]], strict=True)))

    def draw(self, fig: Figure, picture: int, **weights: float) -> str:
        W = np.array([cell.value for cell in self.cells.values()]).reshape(1, 1, 3, 3)
        grey = np.atleast_3d(self.images[picture]).mean(axis=2) / 255
        Z, _ = conv_forward(grey[None, :, :, None], W, np.zeros((1, 1)))
        left, middle, right = fig.subplots(1, 3, width_ratios=[3, 2, 3])
        draw_picture(left, grey, "picture")
        draw_maps(middle, W[0], 1, "filter", colorbar=False)
        for (row, column), w in np.ndenumerate(W[0, 0]):
            middle.text(column, row, f"{w:g}", ha="center", va="center")
        draw_maps(right, Z[..., 0], 1, "map")
        return "Orange is where the picture matches the filter, and blue where it is the opposite."


class ShapeLab(Lab):
    """Work out a convolution layer's output and parameters."""

    description = "lab: the size of a convolution layer, with and without weight sharing"
    size = (10, 1.9)

    def __init__(self) -> None:
        super().__init__(
            side=slider("input side", 227, 1, 256),
            channels=slider("channels", 3, 1, 96),
            filters=slider("filters", 96, 1, 256),
            size=slider("filter side", 11, 1, 15),
            stride=slider("stride", 4, 1, 8),
            padding=slider("padding", 0, 0, 7),
        )

    def draw(
        self,
        fig: Figure,
        side: int,
        channels: int,
        filters: int,
        size: int,
        stride: int,
        padding: int,
    ) -> str:
        layer = conv_arithmetic((channels, side, side), filters, size, stride, padding)
        counts = [layer.unshared_parameters, layer.parameters]
        axes = fig.subplots()
        bars = axes.barh(["a filter for each unit", "shared filters"], counts, color=[GREY, BLUE])
        axes.bar_label(bars, [f"{count:,}" for count in counts], padding=6)
        out = layer.shape[1]
        title = f"{side}x{side}x{channels} becomes {out}x{out}x{filters}: {layer.units:,} units"
        axes.set(
            xscale="log", xlim=(1, counts[0] * 40), xlabel="parameters (log scale)", title=title
        )
        axes.xaxis.set_major_formatter("{x:.0e}")
        axes.minorticks_off()
        self.outcome = f"{title}, {counts[1]:,} parameters ({counts[0]:,} without sharing)"
        spare = (side - size + 2 * padding) % stride
        note = (
            f" The stride does not divide evenly, so the last {spare} rows and columns go unseen."
        )
        return f"({side} - {size} + 2 × {padding}) // {stride} + 1 = {out}.{note * bool(spare)}"


class FeatureLab(Lab):
    """Follow one picture through a trained network, layer by layer."""

    description = "lab: a picture and its feature maps at one layer"

    def __init__(self, network: Network, data: ImageSet) -> None:
        self.network, self.classes = deepcopy(network), list(data.classes)
        self.images, picture = some_pictures(data)
        layers = [
            (f"{i + 1}: {type(network.layers[i]).__name__}", i)
            for i, shape in enumerate(network.shapes[1:])
            if len(shape) == 3
        ]
        if not layers:
            raise ValueError("this network has no convolution, so it makes no feature maps.")
        super().__init__(picture=picture, layer=menu("after layer", layers))

    def draw(self, fig: Figure, picture: int, layer: int) -> str:
        image = self.images[picture]
        maps = self.network.activations(image)[layer]
        left, right = fig.subplots(1, 2, width_ratios=[1, 4])
        draw_picture(left, image, "picture")
        title = "{} maps of {}x{}".format(*maps.shape)
        draw_maps(right, maps, int(np.ceil(np.sqrt(2 * len(maps)))), title)
        answer = class_name(self.classes[self.network.predict(image[None])[0]])
        return f"Orange is positive, and blue negative. The network's answer is {answer}."
