"""Draw frames quickly: what has not changed is kept as pixels, and only the rest is drawn again."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from ..style import styled


class Stage:
    """A figure in three layers: the axes that `set_up` makes, the scenery, and one frame."""

    def __init__(self, size: tuple[float, float], set_up: Callable[[Figure], None]) -> None:
        with styled():
            self.figure = Figure(figsize=size, dpi=110)
            self.figure.set_layout_engine("none")
            self.canvas = FigureCanvasAgg(self.figure)
            set_up(self.figure)
        self.fixed: set[Artist] = set()
        self.fixed.update(self.added())
        self.scene: list[Artist] = []
        self.key: object = None
        self.limits: object = None
        self.with_scenery: object = None

    def added(self, *but: Artist) -> list[Artist]:
        artists = [artist for axes in self.figure.axes for artist in axes.get_children()]
        return [artist for artist in artists if artist not in self.fixed and artist not in but]

    def scenery(self, key: object, draw: Callable[[], object]) -> None:
        """Call this first in a frame. What `draw` adds is kept for as long as `key` is the same."""
        if key != self.key:
            for artist in self.scene:
                artist.remove()
            self.scene, self.key, self.with_scenery = [], None, None
            draw()
            self.scene, self.key = self.added(), key

    @contextmanager
    def frame(self) -> Iterator[None]:
        """What is added inside the block, titles too, lasts until the next frame."""
        for artist in self.added(*self.scene):
            artist.remove()
        for axes in self.figure.axes:
            axes.containers.clear()
            axes.title.set_text("")
        with styled():
            yield
            moving = self.added(*self.scene) + [axes.title for axes in self.figure.axes]
            limits = [(a.get_xlim(), a.get_ylim()) for a in self.figure.axes if a.axison]
            if limits != self.limits:
                self.bare = self.without(self.scene + moving)
                self.limits, self.with_scenery = limits, None
            if self.with_scenery is None:
                self.paint(self.bare, self.scene)
                self.with_scenery = self.canvas.copy_from_bbox(self.figure.bbox)
            self.paint(self.with_scenery, moving)

    def without(self, artists: list[Artist]) -> Any:
        for artist in artists:
            artist.set_visible(False)
        try:
            self.canvas.draw()
        finally:
            for artist in artists:
                artist.set_visible(True)
        return self.canvas.copy_from_bbox(self.figure.bbox)

    def paint(self, background: Any, artists: Iterable[Artist]) -> None:
        self.canvas.restore_region(background)
        for axes in self.figure.axes:
            axes.apply_aspect()
        for artist in sorted(artists, key=Artist.get_zorder):
            self.figure.draw_artist(artist)

    def locate(self, axes: Axes, across: float, down: float) -> tuple[float, float] | None:
        """From fractions of the whole picture to the coordinates of these axes, if it is inside."""
        pixel = self.figure.transFigure.transform((across, 1 - down))
        if not axes.bbox.contains(*pixel):
            return None
        x, y = axes.transData.inverted().transform(pixel)
        return float(x), float(y)


def panel(
    fig: Figure, left: float, right: float, bottom: float = 0.16, top: float = 0.9, **labels: Any
) -> Axes:
    """Axes between these fractions of the figure. Without labels or limits, they are invisible."""
    axes = fig.add_axes((left, bottom, right - left, top - bottom), **labels)
    if not labels:
        axes.set_axis_off()
    return axes
