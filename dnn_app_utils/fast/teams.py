"""The slices of a batch on a thread each, meeting wherever batch normalisation needs a sum."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from functools import cache
from queue import SimpleQueue
from typing import NamedTuple

from ..ops import Array
from .threads import SHARING, Item, Result

LARGEST = 8


class Member(NamedTuple):
    number: int
    post: list[list[SimpleQueue[Array | None]]]  # post[sender][receiver]

    def send(self, message: Array | None) -> None:
        for queue in self.post[self.number]:
            queue.put(message)


class MemberLeft(Exception):
    """Another thread ended with an error, which is the one to report."""


MEMBER: ContextVar[Member | None] = ContextVar("member", default=None)


@cache
def crew(process: int) -> tuple[threading.Lock, list[ThreadPoolExecutor]]:
    """One team works at a time, and each slice keeps its own thread, whose cache knows it."""
    return threading.Lock(), [ThreadPoolExecutor(1, "dnn-team") for _ in range(LARGEST - 1)]


def together(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Like `each`, but the items are sure to run at the same time."""
    post = [[SimpleQueue[Array | None]() for _ in items] for _ in items]

    def work(number: int) -> Result:
        MEMBER.set(member := Member(number, post))
        SHARING.set(True)
        try:
            return function(items[number])
        finally:
            member.send(None)

    lock, threads = crew(os.getpid())
    with lock:
        try:
            others = [
                threads[n - 1].submit(copy_context().run, work, n) for n in range(1, len(items))
            ]
            return [copy_context().run(work, 0), *(job.result() for job in others)]
        except MemberLeft:
            errors = (job.exception() for job in others)
            raise next(e for e in errors if e and not isinstance(e, MemberLeft)) from None
        finally:
            Member(0, post).send(None)


def over_the_batch(sums: Array) -> Array:
    """These sums, plus the same ones from the other slices of the batch, if there are any."""
    if (member := MEMBER.get()) is None:
        return sums
    member.send(sums)
    total = 0 * sums
    for sender in member.post:
        if (theirs := sender[member.number].get()) is None:
            raise MemberLeft
        total += theirs
    return total


def leads() -> bool:
    """Is this the thread that does whatever must be done once for the batch?"""
    return (member := MEMBER.get()) is None or member.number == 0
