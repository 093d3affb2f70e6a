"""The one place that decides which function runs.

It is the student's, if that has passed its check. Otherwise it is the fast equal, if there is
one. Otherwise it is the plain one, from the textbook.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from .. import fast
from ..fast.equals import equals
from ..fast.threads import one_blas_thread
from ..replaceable import STAND_INS, Functions, replaced

QUICK_ONES = equals(must_run=())


class Answers(Protocol):
    """What training needs of a `Workbook`."""

    def answers(self) -> Functions:
        """The functions that have passed, by name."""


@contextmanager
def choosing(workbook: Answers | None, *, quick: bool = True) -> Iterator[None]:
    """Inside the block, each call of a textbook function goes to the one chosen for it.

    With no workbook, the choices of any block around this one still hold.
    """
    answers = students() if workbook is None else workbook.answers()
    quick_ones = equals(must_run=answers) if quick and fast.is_on() else {}
    with replaced({**quick_ones, **answers}), one_blas_thread, fast.short_buffers():
        yield


def students() -> Functions:
    """The chosen functions that are not the library's own."""
    return {name: f for name, f in STAND_INS.get().items() if f is not QUICK_ONES.get(name)}


def may_skip(*names: str) -> bool:
    """May a quicker arrangement do without these functions? Not if one is the student's."""
    return fast.is_on() and students().keys().isdisjoint(names)
