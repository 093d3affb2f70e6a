"""Use the cores by giving each a slice of the examples.

NumPy's matrix library has threads of its own, but they leave element-wise work on one core, and
they spin while they wait, which slows everyone on a shared machine. So while we train, it is
held to one thread. Results come back in order, so scheduling never changes a sum.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from functools import cache
from time import perf_counter, process_time
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

Map = Callable[[Callable[[Any], Any], Sequence[Any]], list[Any]]


def slices(m: int, count: int) -> list[slice]:
    """Cut m examples into at most `count` nearly equal slices."""
    count = max(1, min(count, m))
    return [slice(m * k // count, m * (k + 1) // count) for k in range(count)]


class OneBlasThread:
    """Holds the limit from the first caller's entry to the last one's exit, in any thread."""

    def __init__(self) -> None:
        self.lock, self.callers, self.limit = threading.Lock(), 0, ExitStack()
        self.controller = cache(ThreadpoolController)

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


one_blas_thread = OneBlasThread()


class Crowding:
    """Notices when other programs leave us less than one core, so that sharing would only cost."""

    def __init__(self) -> None:
        self.crowded, self.wall, self.cpu = False, perf_counter(), process_time()

    def __call__(self) -> bool:
        if (elapsed := perf_counter() - self.wall) > 0.2:
            self.crowded = process_time() - self.cpu < 0.75 * elapsed
            self.wall, self.cpu = perf_counter(), process_time()
        return self.crowded


@contextmanager
def parallel() -> Iterator[Map]:
    """Yield a function like `map` that shares its items among the cores."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # Once it has seen a block this large freed, Linux's allocator keeps smaller ones for reuse.
    # Otherwise every step would fetch its arrays from the operating system afresh.
    np.empty(30 * 2**20, np.uint8)
    crowded = Crowding()

    def each(function: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
        if len(items) == 1 or crowded():
            return [function(item) for item in items]

        def work(share: slice) -> list[Any]:
            return [function(item) for item in items[share]]

        mine, *others = slices(len(items), cores or 1)
        futures = [pool.submit(copy_context().run, work, share) for share in others]
        return work(mine) + [result for future in futures for result in future.result()]

    with one_blas_thread, ThreadPoolExecutor(max(1, (cores or 1) - 1)) as pool:
        yield each
