"""One look for every figure, applied only while we draw, so that your own settings stay yours."""

import io
from base64 import b64encode
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import matplotlib.style
import numpy as np
from cycler import cycler
from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from PIL import Image

from ..runs.notebook import in_notebook

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
BLUE, RED, GREEN, PINK, ORANGE, SKY = COLOURS = [
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
]
GREY = "#6B6B6B"
COST = "cost (mean loss)"  # the label of an axis
SIGNED = matplotlib.colors.LinearSegmentedColormap.from_list("signed", [BLUE, "white", RED])
# For class names in other scripts, where the computer has a font for them.
WIDE_FONTS = {"Microsoft YaHei", "Arial Unicode MS", "Noto Sans CJK JP", "WenQuanYi Zen Hei"}

STYLE: dict[Any, Any] = {
    "font.family": ["DejaVu Sans", *sorted(WIDE_FONTS & set(fontManager.get_font_names()))],
    "font.size": 13,
    "text.parse_math": False,  # a class called "$5" is text, not a formula
    "text.usetex": False,
    "axes.titlesize": 13,
    "axes.titley": 1.0,
    "figure.titlesize": 14,
    "legend.fontsize": 12,
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=COLOURS),
    "lines.linewidth": 2.2,
    "figure.facecolor": "white",  # an opaque card, which reads in a dark theme too
    "figure.dpi": 90,
    "figure.constrained_layout.use": True,
    "image.cmap": "gray",
    "image.interpolation": "nearest",
}


def styled() -> AbstractContextManager[None]:
    return matplotlib.style.context(["default", STYLE])


class Picture(Figure):
    """A figure that has already been shown, so a notebook need not show it again."""

    def _ipython_display_(self) -> None:
        pass


def encode(canvas: FigureCanvasAgg, kind: str) -> bytes:
    """What has been drawn, as a "png" to keep or as a "jpeg", which is several times quicker."""
    pixels = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    pixels.save(buffer := io.BytesIO(), kind, compress_level=4, quality=90, subsampling=0)
    return buffer.getvalue()


def png(figure: Figure) -> bytes:
    (canvas := FigureCanvasAgg(figure)).draw()
    return encode(canvas, "png")


def bundle(picture: bytes, description: str) -> dict[str, Any]:
    return {"image/png": b64encode(picture).decode(), "text/plain": f"<{description}>"}


@contextmanager
def figure(description: str, width: float = 10, height: float = 3.8) -> Iterator[Figure]:
    """A new figure, shown on leaving the block: in the notebook, or in a window from a script."""
    if in_notebook():
        with styled():
            yield (new := Picture(figsize=(width, height)))
            display(bundle(png(new), description), raw=True)
        return
    from matplotlib import pyplot

    with styled():
        yield (window := pyplot.figure(figsize=(width, height)))
        window.canvas.draw()
    if window.canvas.required_interactive_framework:
        pyplot.show()
