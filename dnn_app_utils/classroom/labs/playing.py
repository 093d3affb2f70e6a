"""Labs that run in time: play, pause, step, reset, and a slider to any moment."""

from collections.abc import Iterator
from functools import lru_cache
from math import inf
from time import perf_counter
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython

from ...exercises.workbook import Workbook
from .controls import button, slider
from .lab import Lab

WORK = 0.015  # the least seconds of training between two frames


class Film:
    """The moments of one run, worked out only as far as someone has asked."""

    def __init__(self, source: Iterator[Any]) -> None:
        self.source, self.ended = source, False
        self.moments = [next(source)]

    def reach(self, index: int, seconds: float) -> int:
        """Work toward a moment for at most this long. Returns the nearest one that there is."""
        deadline = perf_counter() + seconds
        while len(self.moments) <= index and not self.ended and perf_counter() < deadline:
            try:
                self.moments.append(next(self.source))
            except StopIteration:
                self.ended = True
        return min(index, len(self.moments) - 1)


def running_cell() -> str | None:
    request = getattr(get_ipython(), "parent_header", None) or {}
    return request.get("metadata", {}).get("cellId")


class PlayingLab(Lab):
    """`learn` yields a moment at the start and after each `stride` steps, and `draw` shows one."""

    unit = "iteration"  # the name of the slider for time
    length, stride = 2500, 25
    interval = 40  # milliseconds from one frame to the next, while it plays
    films = 32  # it remembers this many runs

    def __init__(
        self, *extras: widgets.Widget, workbook: Workbook | None = None, **controls: Any
    ) -> None:
        self.film = lru_cache(self.films)(lambda **settings: Film(self.learn(**settings)))
        self.playing, self.behind, self.cell = False, False, running_cell()
        self.work, self.drawn_at = WORK, perf_counter()
        self.time = slider(self.unit, self.length, 0, self.length, self.stride)
        self.play_button = button("Play", lambda: self.pause() if self.playing else self.play())
        super().__init__(*extras, workbook=workbook, **controls, **{self.unit: self.time})

    def arrange(self, controls: widgets.Box) -> widgets.Box:
        buttons = [self.play_button, button("Step", self.step), button("Reset", self.reset)]
        player = widgets.HBox([*buttons, self.time]).add_class("dnn-lab-player")
        controls.children = [*(c for c in controls.children if c is not self.time), player]
        return super().arrange(controls)

    def learn(self, *args: Any, **settings: Any) -> Iterator[Any]:
        raise NotImplementedError

    def forget(self) -> None:
        self.film.cache_clear()

    def render(self, values: dict[str, Any], complete: bool) -> tuple[str, bool]:
        wanted = values.pop(self.unit) // self.stride
        try:
            film = self.film(**values)
            self.at = film.reach(wanted, inf if complete else self.work)
        except BaseException:  # a run that has raised cannot go on, so it must not be kept
            self.film.cache_clear()
            self.set_playing(False)
            raise
        self.behind = self.at < wanted and not film.ended
        if self.at * self.stride >= self.length or film.ended and self.at < wanted:
            self.set_playing(False)
        self.screen.interval = 0 if self.behind else self.interval
        return self.draw(film.moments[self.at], **values), self.playing or self.behind

    def set_playing(self, playing: bool) -> None:
        self.playing, self.play_button.description = playing, "Pause" if playing else "Play"

    def go_to(self, index: int) -> None:
        with self.held():
            self.time.value = index * self.stride
        self.refresh()

    def advance(self) -> None:
        if self.behind:  # where frames are slow to travel, do more for each
            self.work = min(0.2, max(WORK, (perf_counter() - self.drawn_at) / 2))
        self.go_to(self.time.value // self.stride + (self.playing and not self.behind))

    def refresh(self, complete: bool = False) -> None:
        super().refresh(complete)
        self.work, self.drawn_at = WORK, perf_counter()
        if self.error:
            self.set_playing(False)

    def play(self) -> None:
        """Play on from here, or from the start if the run is over."""
        self.set_playing(True)
        over = self.at * self.stride >= self.length or self.at < self.time.value // self.stride
        self.go_to(0 if over and not self.behind else self.at)

    def pause(self) -> None:
        self.set_playing(False)
        self.go_to(self.at)

    def step(self) -> None:
        """Take one step, or go back to the start if the run is over."""
        self.set_playing(False)
        self.go_to(0 if self.at * self.stride >= self.length else self.at + 1)

    def reset(self) -> None:
        self.set_playing(False)
        self.go_to(0)

    def on_change(self, change: Any) -> None:
        if change["owner"] is self.time and not self.holding:
            self.set_playing(False)
        super().on_change(change)

    def after_cell(self, result: Any) -> None:
        if self.playing and result and result.info.cell_id == self.cell:
            self.pause()
        super().after_cell(result)

    def set(self, **values: Any) -> None:
        """Move controls from code, and run to the end, or to the moment that is given."""
        self.set_playing(False)
        super().set(**{self.unit: self.length} | values)

    def _ipython_display_(self) -> None:
        if self.playing:
            self.pause()
        super()._ipython_display_()
