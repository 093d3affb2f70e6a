"""What an exercise consists of."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from inspect import signature
from typing import Any

import numpy as np

from ..ops import Array

Function = Callable[..., Any]
Case = tuple[Any, ...]  # the arguments of one call


class Fault(Exception):
    """A probe found something wrong with the answer. The message is the whole diagnosis."""


class Draw:
    """Seeded input, in tenths so that it can be worked by hand: `draw(2, 3)` is a 2 x 3 array."""

    def __init__(self) -> None:
        self.random = np.random.RandomState(1)

    def __call__(self, *shape: int) -> Array:
        """Numbers of alternating sign, shuffled. None is 0 or 1, which would hide mistakes."""
        sizes = self.random.choice([*range(2, 10), *range(11, 20)], np.prod(shape)) / 10
        sizes[::2] *= -1
        return self.random.permutation(sizes).reshape(shape)

    def distinct(self, *shape: int) -> Array:
        """Whole numbers, all different."""
        return self.random.permutation(int(np.prod(shape))).reshape(shape) + 1.0

    def generator(self) -> np.random.Generator:
        """For a function that draws. The student's and the reference each get their own copy."""
        return np.random.default_rng(self.random.randint(1000))

    def probabilities(self, m: int) -> Array:
        return self.random.choice([0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9], (1, m))

    def labels(self, m: int) -> Array:
        return self.random.permutation(np.arange(m) % 2 == 0).reshape(1, m).astype(float)


@dataclass(frozen=True)
class Mistake:
    """A known wrong answer. It is named only if the student's matches it on every case."""

    message: str
    wrong: Function  # takes a case's arguments; or a wrong class, which goes through the probe
    part: str = ""  # which of the returned values `wrong` gives, if not all of them

    def run(self, exercise: "Exercise", case: Case) -> Any:
        if isinstance(self.wrong, type):
            return exercise.run(self.wrong, deepcopy(case))
        return self.wrong(*deepcopy(case))


@dataclass(frozen=True)
class Trap:
    """Extreme input. A formula that is right on paper but trips here passes, with a caution."""

    case: Case
    caution: str | Callable[[Any], str]  # or, given the result, the caution or ""


@dataclass(frozen=True, eq=False)
class Exercise:
    reference: Function  # a function or a class
    returns: str  # names for the returned values, such as "dW, db"
    cases: Callable[[Draw], list[Case]]  # the smallest first, since a failing one may be shown
    hints: Sequence[str]
    mistakes: Sequence[Mistake] = ()  # `diagnosis` already knows signs, 1/m, shapes and swaps
    layout: str = ""  # said when the returned values are packed wrongly
    trap: Trap | None = None
    may_overwrite: str = ""  # an argument that may be changed in place
    spare_keys: bool = False  # may a returned dictionary hold more than was asked for?
    # Where there are many right answers. Each takes the student's result, then the arguments.
    nearest: Function | None = None  # gives the right answer to compare with
    rule: Callable[..., str] | None = None  # gives a complaint or "", in place of comparing
    # Where a plain call won't do: probe(answer, *case) uses it, and returns the values to compare.
    probe: Function | None = None
    # Names a case's kind, such as "grey pictures". It is said if only that kind fails.
    where: Callable[..., str] | None = None
    twins: Sequence[Function] = ()  # library functions that do the same job as the reference

    @property
    def name(self) -> str:
        return self.reference.__name__

    @property
    def is_class(self) -> bool:
        return isinstance(self.reference, type)

    @property
    def arguments(self) -> list[str]:
        """The names of the values in a case."""
        return list(signature(self.probe or self.reference).parameters)[bool(self.probe) :]

    def run(self, answer: Function, case: Case) -> Any:
        return self.probe(answer, *case) if self.probe else answer(*case)
