"""Share jobs among the cores.

NumPy's matrix library has threads of its own, but they leave element-wise work on one core, and
they spin while they wait, which slows everyone on a shared machine. So while we compute, it is
held to one thread. Jobs are cut by the size of the problem alone, and their results come back in
order, so neither scheduling nor the number of cores ever changes a sum.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from contextvars import ContextVar, copy_context
from functools import cache
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from . import memory

SHARING = ContextVar("sharing", default=False)  # is this one of several jobs?
Item = TypeVar("Item")
Result = TypeVar("Result")


def slices(m: int, count: float) -> list[slice]:
    """Cut m things into about `count` nearly equal slices."""
    parts = max(1, min(round(count), m))
    return [slice(m * k // parts, m * (k + 1) // parts) for k in range(parts)]


@cache
def cores() -> int:
    """How many we may use, given this process's affinity and any container's quota."""
    import loky

    limit = os.environ.get("OMP_NUM_THREADS", "")  # the usual way to ask a library for fewer
    return max(1, min(loky.cpu_count(), int(limit))) if limit.isdecimal() else loky.cpu_count()


@cache
def helpers(process: int, count: int) -> ThreadPoolExecutor:
    """A process that was forked from this one has none of its threads, and so needs its own."""
    return ThreadPoolExecutor(count, "dnn")


def each(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Like `map`. This thread works through the items, and the other cores join in."""
    if len(items) == 1 or SHARING.get():
        return [function(item) for item in items]
    results: list[Any] = [None] * len(items)
    waiting = enumerate(items)

    def work() -> None:
        SHARING.set(True)
        try:
            for i, item in waiting:
                results[i] = function(item)
        finally:
            deque(waiting, maxlen=0)  # after an error or a Stop, leave nothing for the others

    pool, wanted = helpers(os.getpid(), max(1, cores() - 1)), min(len(items), cores()) - 1
    invitations = [pool.submit(copy_context().run, work) for _ in range(wanted)]
    try:
        copy_context().run(work)
    finally:
        for accepted in [job for job in invitations if not job.cancel()]:
            accepted.result()
    return results


def read_ahead(reader: Callable[[], Iterable[Any]]) -> Callable[[], Iterator[Any]]:
    """Prepare each batch on another core, while the one before it is being learned."""

    def batches() -> Iterator[Any]:
        source = iter(reader())
        with ThreadPoolExecutor(1) as helper:
            coming = helper.submit(next, source, None)
            while (ready := coming.result()) is not None:
                coming = helper.submit(next, source, None)
                yield ready

    return batches


class OneBlasThread:
    """Holds the limit from the first caller's entry to the last one's exit, in any thread."""

    def __init__(self) -> None:
        self.lock, self.callers, self.limit = threading.Lock(), 0, ExitStack()
        self.controller = cache(ThreadpoolController)
        # Once it has seen a block this large freed, Linux's allocator keeps smaller ones for reuse.
        # Otherwise every step would fetch its arrays from the operating system afresh.
        np.empty(31 * 2**20, np.uint8)

    def __enter__(self) -> None:
        with self.lock:
            if not self.callers:
                self.limit.enter_context(self.controller().limit(limits=1, user_api="blas"))
            self.callers += 1

    def __exit__(self, *error: object) -> None:
        with self.lock:
            self.callers -= 1
            if not self.callers:
                self.limit.close()
                memory.release()


one_blas_thread = OneBlasThread()
