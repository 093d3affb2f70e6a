"""Follow a picture through a trained network, and point at any number to see where it came from."""

from copy import deepcopy
from functools import lru_cache
from math import ceil, sqrt

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ...data.imageset import ImageSet
from ...exercises.workbook import Workbook
from ...nets import Conv, Layer, MaxPool
from ...ops import Array
from ...runs.network import Network
from ..pictures import draw_maps, draw_picture
from ..style import GREEN
from .controls import menu, slider
from .filters import some_pictures
from .lab import Lab
from .stage import panel

MOST_MAPS = 128


def receptive_field(layers: list[Layer], position: int) -> tuple[int, int] | None:
    """The first pixel that a row or column of the last layer depends on, and how many there are."""
    first, count = position, 1
    for layer in reversed(layers):
        if isinstance(layer, Conv | MaxPool):
            first = first * layer.stride - layer.padding
            count = (count - 1) * layer.stride + layer.size
        elif layer.inner_layers():
            return None
    return first, count


def outline(axes: Axes, top: float, left: float, side: int, **style: object) -> None:
    style = {"fill": False, "ec": GREEN, "lw": 2.5} | style
    axes.add_artist(Rectangle((left - 0.5, top - 0.5), side, side)).set(**style)


class FeatureLab(Lab):
    description = "lab: a picture, its feature maps at one layer, and the sum behind one number"
    pointing = "hover"

    def __init__(
        self, network: Network, data: ImageSet, *, workbook: Workbook | None = None
    ) -> None:
        self.network, self.classes = deepcopy(network), list(data.classes)
        self.images, picture = some_pictures(data)
        self.follow = lru_cache(1)(self.forward)
        layers = [
            (f"{i + 1}: {type(network.layers[i]).__name__}", i)
            for i, shape in enumerate(network.shapes[1:])
            if len(shape) == 3
        ]
        if not layers:
            raise ValueError("this network has no convolution, so it makes no feature maps.")
        count, height, width = network.shapes[layers[0][1] + 1]
        super().__init__(
            workbook=workbook,
            picture=picture,
            layer=menu("after layer", layers),
            map=slider("map", 0, 0, min(count, MOST_MAPS) - 1),
            row=slider("row", height // 2, 0, height - 1),
            column=slider("column", width // 2, 0, width - 1),
        )

    def on_change(self, change: dict) -> None:
        if change["owner"] is self.controls["layer"]:  # keep to the same part of the picture
            count, height, width = self.network.shapes[change["new"] + 1]
            with self.held():
                self.controls["map"].max = min(count, MOST_MAPS) - 1
                for name, size in [("row", height), ("column", width)]:
                    control = self.controls[name]
                    place = control.value * size // (control.max + 1)
                    control.max, control.value = size - 1, place
        super().on_change(change)

    def set_up(self, fig: Figure) -> None:
        self.picture, self.maps = panel(fig, 0.005, 0.165, 0.02), panel(fig, 0.18, 0.62, 0.02)
        self.terms = [panel(fig, left, left + 0.115, 0.45) for left in (0.635, 0.757, 0.879)]
        self.words = panel(fig, 0.635, 0.995, 0.02, 0.42)

    def forget(self) -> None:
        self.follow.cache_clear()
        self.stage.key = None

    def forward(self, picture: int) -> list[Array]:
        """The input, and then each layer's output."""
        image = self.images[picture]
        return [self.network.inputs(image[None])[..., 0], *self.network.activations(image)]

    def point(self, across: float, down: float) -> None:
        if place := self.stage.locate(self.maps, across, down):
            height, width = (self.controls[name].max + 1 for name in ("row", "column"))
            i, row = divmod(max(0, round(place[1])), height + 1)
            j, column = divmod(max(0, round(place[0])), width + 1)
            self.move(map=i * self.columns + j, row=row, column=column)  # each stops at its end

    def draw(self, picture: int, layer: int, map: int, row: int, column: int) -> str:
        arrays = self.follow(picture)
        maps, before = arrays[layer + 1], self.network.layers[: layer + 1]
        shown = maps[:MOST_MAPS]
        self.columns = min(len(shown), ceil(sqrt(1.2 * len(shown) * maps.shape[1] / maps.shape[2])))

        def draw_scenery() -> None:
            draw_picture(self.picture, self.images[picture])
            draw_maps(self.maps, shown, self.columns, "")

        self.stage.scenery((picture, layer), draw_scenery)
        count, height, width = maps.shape
        cut = f", the first {MOST_MAPS}" if count > MOST_MAPS else ""
        self.maps.set_title(f"{count} maps of {height}x{width}{cut}: point at one")
        top, left = map // self.columns * (height + 1), map % self.columns * (width + 1)
        outline(self.maps, top, left, 0, width=width, height=height, ec="black", lw=1.5)
        outline(self.maps, top + row, left + column, 1)
        down, across = receptive_field(before, row), receptive_field(before, column)
        if down and across:
            outline(self.picture, down[0], across[0], down[1])
        self.picture.set_title("receptive field" if down else "picture")
        working = self.explain(before[-1], arrays[layer], map, row, column)
        text = f"{working}\n= {maps[map, row, column]:.2f}"
        self.words.text(0.5, 0.95, text, ha="center", va="top", size=14, linespacing=1.5)
        answer = self.classes[self.network.loss.predict(arrays[-1][:, None])[0]]
        return f"Orange is positive, and blue negative. The network's answer is {answer}."

    def explain(self, layer: Layer, A: Array, map: int, row: int, column: int) -> str:
        """Draw the numbers that make one output, and say what is done with them."""
        if not isinstance(layer, Conv | MaxPool):
            name = type(layer).__name__
            return name if layer.inner_layers() else f"{name}({A[map, row, column]:.2f})"
        border = [(0, 0), *[(layer.padding, layer.padding)] * 2]
        A = np.pad(A, border, constant_values=0 if isinstance(layer, Conv) else np.nan)
        patch = A[:, row * layer.stride :, column * layer.stride :][:, : layer.size, : layer.size]
        if isinstance(layer, MaxPool):
            draw_maps(self.terms[1], patch[map, None], 1, "window")
            if layer.size <= 3:
                for (u, v), value in np.ndenumerate(patch[map]):
                    number = "" if np.isnan(value) else f"{value:.2f}"
                    self.terms[1].text(v, u, number, ha="center", va="center", size=24 / layer.size)
            return "the largest in the window"
        W, bias = layer.parameters["W"][map], layer.parameters["b"].flat[map]
        terms = {"patch": patch, "× filter": W, "= products": patch * W}
        for axes, (title, values) in zip(self.terms, terms.items(), strict=True):
            draw_maps(axes, values, max(1, round(sqrt(len(values) / 1.4))), title)
        return f"sum of {W.size} products: {np.sum(patch * W):.2f}\n+ bias: {bias:.2f}"
