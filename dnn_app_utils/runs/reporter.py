"""Tell the user how far a run has come: through a progress bar, and their event handler."""

from collections.abc import Sequence
from typing import Self

from tqdm import tqdm

from ..nets.events import EndBatch, EndPass, Handler


class Reporter:
    """The bar shows unless there is a handler, or `progress` says otherwise."""

    def __init__(self, name: str, handler: Handler | None, progress: bool | None) -> None:
        quiet = not (handler is None if progress is None else progress)
        self.bar = tqdm(
            desc=name, unit=" steps", leave=False, delay=1, mininterval=0.5, disable=quiet
        )
        self.handler = handler
        self.passes = self.batches = self.done = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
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
        self.bar.total = total
        self.bar.update(done - self.bar.n)

    def where(self) -> str:
        return f" after {self.done:,} of {self.passes:,} passes" if self.passes else ""
