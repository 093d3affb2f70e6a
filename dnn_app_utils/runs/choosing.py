"""The one place that decides which function runs.

It is the student's, if that has passed its check. Otherwise it is the fast equal, if there is
one. Otherwise it is the plain one, from the textbook.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol

from .. import fast
from ..fast.equals import equals
from ..fast.threads import one_blas_thread
from ..replaceable import STAND_INS, Functions, replaced


class Answers(Protocol):
    """What training needs of a `Workbook`."""

    def answers(self) -> Functions:
        """The functions that have passed, by name."""


@contextmanager
def choosing(workbook: Answers | None, *, quick: bool = True) -> Iterator[None]:
    """Inside the block, each call of a textbook function goes to the one chosen for it.

    With no workbook, the choices of any block around this one still hold.
    """
    if workbook is None:
        answers = STAND_INS.get()
    else:
        answers = {name: once(name, answer) for name, answer in workbook.answers().items()}
    quick_ones = equals(must_run=answers) if quick and fast.is_on() else {}
    with replaced({**quick_ones, **answers}), one_blas_thread:
        yield


def may_skip(*names: str) -> bool:
    """May a quicker arrangement do without these functions? Not if one is the student's."""
    return fast.is_on() and STAND_INS.get().keys().isdisjoint(names)


def only_ours() -> bool:
    """Are all the chosen functions the library's own?"""
    return STAND_INS.get() == equals(must_run=())


def once(name: str, answer: Callable[..., Any]) -> Callable[..., Any]:
    """An answer may call the library's function of its own name, and must not get itself."""

    def call(*args: Any, **options: Any) -> Any:
        others = dict(STAND_INS.get())
        others.pop(name, None)
        token = STAND_INS.set(others)
        try:
            return answer(*args, **options)
        finally:
            STAND_INS.reset(token)

    return call
