"""The one place that decides which function runs.

It is the student's, if that has passed its check. Otherwise it is the fast equal, if there is
one. Otherwise it is the plain one, from the textbook.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, Protocol

from ..replaceable import STAND_INS, Functions, replaced


class Answers(Protocol):
    """What training needs of a `Workbook`."""

    def answers(self) -> Functions:
        """The functions that have passed, by name."""


@contextmanager
def choosing(workbook: Answers | None) -> Iterator[None]:
    """Inside the block, each call of a textbook function goes to the one chosen for it."""
    if workbook is None:
        yield
        return
    chosen: dict[str, Callable[..., Any]] = {}
    chosen |= {name: once(name, answer, chosen) for name, answer in workbook.answers().items()}
    with replaced(chosen):
        yield


def once(name: str, answer: Callable[..., Any], chosen: Functions) -> Callable[..., Any]:
    """An answer may call the library's function of its own name, and must not get itself."""

    @wraps(answer)
    def call(*args: Any, **options: Any) -> Any:
        token = STAND_INS.set({key: f for key, f in chosen.items() if key != name})
        try:
            return answer(*args, **options)
        finally:
            STAND_INS.reset(token)

    return call
