"""Grids of pictures: examples, mistakes, weights and feature maps."""

from collections.abc import Sequence
from math import ceil, isqrt
from os.path import commonprefix
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from numpy.typing import ArrayLike

from ..data.imageset import ImageSet
from ..ops import Array
from ..runs.dense_checks import check_labels, check_probabilities
from .style import SIGNED, figure


def as_text(name: Any) -> str:
    return " ".join((name.decode() if isinstance(name, bytes) else str(name)).split())


def short_names(classes: Sequence[Any] | Array, width: int = 12) -> list[str]:
    """Names that fit above a picture. A long one keeps the part that tells it from the others."""
    names = [as_text(name) for name in classes]

    def shorten(name: str) -> str:
        if len(name) <= width:
            return name
        shared = max((len(commonprefix([name, n])) for n in names if n != name), default=0)
        if shared < width - 3:
            return name[: width - 1] + "…"
        start = min(shared, len(name) - width + 4)
        return f"{name[:3]}…{name[start : start + width - 4]}"

    short = [shorten(name) for name in names]
    clash = {s for s, name in zip(short, names, strict=True) if names[short.index(s)] != name}
    return [f"{s[:-3]}#{k}" if s in clash else s for k, s in enumerate(short)]


def every_class(labels: Array, count: int) -> Array:
    """The positions of the first example of each class, then of the second, and so on."""
    order = np.argsort(labels, kind="stable")
    rank = np.empty(len(labels), int)
    rank[order] = np.arange(len(labels)) - np.searchsorted(labels[order], labels[order])
    return np.argsort(rank, kind="stable")[:count]


def draw_picture(axes: Axes, image: Array, title: str = "") -> None:
    axes.imshow(image, vmin=0, vmax=255 if image.dtype == np.uint8 else 1)
    axes.set_title(title)
    axes.set_axis_off()


def grid(fig: Figure, count: int, columns: int) -> list[Axes]:
    places = fig.add_gridspec(max(1, ceil(count / columns)), columns)
    return [fig.add_subplot(places[i]) for i in range(count)]


def show_pictures(images: Sequence[Array] | Array, titles: Sequence[str] | None = None) -> Figure:
    """Pictures in rows of eight, each with its title. Fewer than eight come out larger."""
    height = (
        1.6 * ceil(len(images) / 8) if len(images) > 7 else min(4, 0.5 + 9.5 / max(1, len(images)))
    )
    with figure(f"figure: {len(images)} pictures", 10, height) as fig:
        cells = grid(fig, len(images), min(8, len(images)) or 1)
        for axes, image, title in zip(cells, images, titles or [""] * len(images), strict=True):
            draw_picture(axes, image, title)
            axes.title.set_fontsize(11.5 if len(images) > 7 else 13)
    return fig


def show_examples(data: ImageSet) -> Figure:
    """Sixteen pictures of a set with their classes, or up to 48, so as to show every class."""
    chosen = every_class(data.labels, 8 * min(6, max(2, ceil(len(data.classes) / 8))))
    names = short_names(data.classes)
    return show_pictures(data.images[chosen], [names[k] for k in data.labels[chosen]])


def class_probabilities(probabilities: ArrayLike, data: ImageSet) -> Array:
    """(classes, m), from that or from the (1, m) probabilities of class 1."""
    P = np.atleast_2d(np.asarray(probabilities, float))
    P = np.vstack([1 - P, P]) if len(P) == 1 else P
    if P.shape != (len(data.classes), len(data)):
        raise ValueError(
            f"expected probabilities of {len(data.classes)} classes for {len(data)} pictures, "
            f"in columns, but got shape {np.shape(probabilities)}."
        )
    return P


def mistakes(data: ImageSet, P: Array) -> Array:
    """The positions of the mislabeled pictures, most confident first."""
    order = np.argsort(-P.max(axis=0), kind="stable")
    return order[(P.argmax(axis=0) != data.labels)[order]]


def draw_mistakes(
    cells: list[Axes], data: ImageSet, P: Array, chosen: Array, sure: bool = True
) -> None:
    names = short_names(data.classes)
    for axes, i in zip(cells, chosen, strict=False):
        title = f"said {names[P[:, i].argmax()]}\ntruly {names[data.labels[i]]}"
        draw_picture(axes, data.images[i])
        room = 110 * axes.get_position().width * axes.figure.bbox.width / axes.figure.dpi
        axes.set_title(title, size=min(12, room / max(map(len, title.split("\n")))))
        badge = f"{min(0.99, P[:, i].max()):.0%} sure" if sure else ""
        box = {"facecolor": "white", "linewidth": 0, "pad": 1}
        axes.text(1, 0, badge, transform=axes.transAxes, size=10, ha="right", va="bottom", bbox=box)


def show_mistakes(data: ImageSet, probabilities: ArrayLike, *, most: int = 12) -> Figure | None:
    """The pictures that a model gets wrong, with its prediction and the truth."""
    P = class_probabilities(probabilities, data)
    wrong = mistakes(data, P)
    if not len(wrong):
        print(f"There are no mistakes: {len(data)} of {len(data)} got the right label.")
        return None
    graded = not np.isin(P, (0, 1)).all()  # bare 0/1 predictions have no confidence to show
    rows = ceil(min(most, len(wrong)) / 6)
    with figure("figure: mislabeled pictures", 10, 0.4 + 1.95 * rows) as fig:
        which = f"; the first {most}" if len(wrong) > most else ""
        fig.suptitle(
            f"{len(wrong)} of {len(data)} mislabeled{which}{', most confident first' * graded}"
        )
        draw_mistakes(grid(fig, len(wrong[:most]), 6), data, P, wrong[:most], graded)
    return fig


def print_mislabeled_images(
    classes: Sequence[str | bytes] | Array,
    X: ArrayLike,
    y: ArrayLike,
    p: ArrayLike,
    *,
    shape: tuple[int, ...] | None = None,
    most: int = 36,
) -> Figure | None:
    """Draw the columns of X that `p` gets wrong. Give `shape` for pictures that are not square.

    `p` holds 0/1 predictions, or probabilities, which put the most confident mistakes first.
    """
    X, p = np.asarray(X), check_probabilities(p)
    if X.ndim != 2 or X.shape[1] != p.size:
        raise ValueError(
            f"expected a column of X for each of {p.size} predictions, but X has shape {X.shape}. "
            "Did you mean X.T, or dnn.flatten(X)?"
        )
    side = isqrt(len(X))
    shape = shape or ((side, side) if side**2 == len(X) else (isqrt(len(X) // 3),) * 2 + (3,))
    if np.prod(shape) != len(X):
        raise ValueError(f"{len(X)} features are not a square picture. Give its shape=(h, w, 3).")
    pixels = np.rint(X.T * (255 if X.max() <= 1 else 1)).clip(0, 255).astype(np.uint8)
    labels = check_labels(y, p.size)[0].astype(np.int64)
    data = ImageSet(pixels.reshape(-1, *shape), labels, [as_text(name) for name in classes])
    return show_mistakes(data, p, most=most)


def draw_maps(axes: Axes, maps: Array, columns: int, title: str) -> AxesImage:
    """Tile (count, height, width) signed values in one picture: blue below 0, orange above."""
    count, height, width = maps.shape
    rows = ceil(count / columns)
    tiles = np.full((rows * columns, height + 1, width + 1), np.nan)
    tiles[:count, :-1, :-1] = maps
    mosaic = tiles.reshape(rows, columns, height + 1, -1).swapaxes(1, 2)
    limit = float(np.nanmax(np.abs(maps))) or 1
    image = axes.imshow(
        mosaic.reshape(rows * (height + 1), -1)[:-1, :-1],
        cmap=SIGNED.with_extremes(bad="#BBBBBB"),
        vmin=-limit,
        vmax=limit,
    )
    axes.set_title(title)
    axes.set_axis_off()
    return image


def show_weights(W: Array, title: str, *, shape: tuple[int, ...] | None = None) -> Figure:
    """Filters (filters, channels, size, size), averaged over channels; or rows of a dense W.

    A dense row is folded back into pictures of `shape`, one for each colour channel.
    """
    if shape:
        maps = np.moveaxis(W.reshape(len(W), *shape[:2], -1), 3, 1).reshape(-1, *shape[:2])
    else:
        maps = W.mean(axis=1)
    columns = min(10, len(maps))
    height = min(3.6, 0.7 + 8.5 * ceil(len(maps) / columns) / columns)
    with figure("figure: weights as pictures", 10, height) as fig:
        image = draw_maps(axes := fig.subplots(), maps, columns, title)
        fig.colorbar(image, cax=axes.inset_axes((1.02, 0, 0.03, 1)), format="{x:.2g}")
    return fig
