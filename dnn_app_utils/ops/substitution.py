"""How training finds a student's functions without knowing about exercises."""

from collections.abc import Callable
from typing import Protocol, TypeVar

F = TypeVar("F", bound=Callable)


class Substitutes(Protocol):
    """What training needs of a `Workbook`."""

    def pick(self, function: F) -> F:
        """The student's version of `function`, or a copy of it that calls the student's pieces.

        Where none of the student's work is involved, the result is `function` itself.
        """


def pick(workbook: Substitutes | None, function: F) -> F:
    return function if workbook is None else workbook.pick(function)
