"""Tell the user how far a run has come: through a progress bar, and their event handler."""

from collections.abc import Sequence
from typing import Any, Self

from tqdm import tqdm

from ..nets.events import EndBatch, EndPass, Handler


class Reporter:
    """The bar shows unless there is a handler, or `progress` says otherwise."""

    def __init__(self, name: str, handler: Handler | None, progress: bool | None) -> None:
        self.name, self.handler, self.talks = name, handler, progress is not False
        self.shows_bar = handler is None if progress is None else progress
        self.bar: tqdm | None = None
        self.passes = self.batches = self.done = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self.bar is not None:
            self.bar.close()

    def begin(self, passes: int, batches: int, history: Sequence[EndPass]) -> None:
        self.passes, self.batches, self.done = passes, batches, len(history)
        if begin := getattr(self.handler, "begin", None):
            begin(passes, list(history))

    def tell(self, event: EndBatch | EndPass) -> None:
        if isinstance(event, EndPass):
            self.done = event.pass_id
        else:
            self.move(self.done * self.batches + event.batch_id, self.passes * self.batches)
        if self.handler:
            self.handler(event)

    def move(self, done: int, total: int) -> None:
        if self.bar is None:
            delay = 0 if self.handler else 1  # or else a handler's tqdm.write would leave a trace
            style: dict[str, Any] = {"unit": " steps", "leave": False, "mininterval": 0.5}
            hidden = not self.shows_bar
            self.bar = tqdm(
                desc=self.name, total=total, initial=done, delay=delay, disable=hidden, **style
            )
        self.bar.update(done - self.bar.n)

    def say(self, text: str) -> None:
        if self.talks:
            print(text)

    def where(self) -> str:
        return f" after {self.done:,} of {self.passes:,} passes" if self.passes else ""
