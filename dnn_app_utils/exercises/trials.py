"""Call a student's function on one case, and record all that happens."""

import dis
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from io import StringIO
from time import perf_counter
from types import FrameType
from typing import Any

import numpy as np

from ..replaceable import replaced
from ..runs.layer_checks import numpy_seeded
from .exercise import Case, Exercise, Function
from .forms import leaves

PATIENCE = 2.0  # seconds for one call on a tiny case, which takes a right answer milliseconds
JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])  # `while True: pass` starts no new line


class Endless(BaseException):
    """The time ran out. It is no Exception, so that the student's own `except` lets it through."""


class Watch:
    """Follows code line by line, as a debugger does: it ends a loop, and notes what was called."""

    def __enter__(self) -> "Watch":
        self.called: set[int] = set()  # the ids of code objects
        self.spent, self.last, self.debugger = 0.0, perf_counter(), sys.gettrace()
        sys.settrace(self.trace)
        return self

    def __exit__(self, *_: object) -> None:
        sys.settrace(self.debugger)

    def trace(self, frame: FrameType, event: str, _: Any) -> Any:
        self.called.add(id(frame.f_code))
        if frame.f_globals.get("__name__") != "__main__":  # only the student's lines are followed
            return None
        if event == "call":
            frame.f_trace_opcodes = JUMP_TO_ITSELF in frame.f_code.co_code
        now = perf_counter()
        # One slow step, such as an import or a pause on a busy machine, is no endless loop.
        self.spent, self.last = self.spent + min(now - self.last, 0.02), now
        if self.spent > PATIENCE:
            raise Endless
        return self.trace


@contextmanager
def sealed() -> Iterator[tuple[StringIO, list[warnings.WarningMessage]]]:
    """Catch prints and warnings, and seed NumPy's global generator for the time being.

    Inside, the library's functions are the plain ones, so each answer is judged on its own.
    """
    printed = StringIO()
    with (
        numpy_seeded(1),
        replaced({}),
        redirect_stdout(printed),
        redirect_stderr(printed),
        warnings.catch_warnings(record=True) as warned,
        np.errstate(all="warn", under="ignore"),
    ):
        warnings.simplefilter("always")
        yield printed, warned


class Trial:
    def __init__(self, exercise: Exercise, function: Function, case: Case) -> None:
        self.case = case
        self.arguments = dict(zip(exercise.arguments, case, strict=False))
        self.result: Any = None
        self.error: BaseException | None = None
        lent, lent_to_reference = deepcopy(case), deepcopy(case)
        with sealed():
            self.expected = exercise.run(exercise.reference, lent_to_reference)
        with sealed() as (printed, warned):
            try:
                with Watch() as watch:
                    self.result = exercise.run(function, lent)
            except (Exception, SystemExit, Endless) as error:
                self.error = error
        self.called = watch.called
        # Did the reference draw from a generator that the answer left alone?
        self.never_drew = states(lent) == states(case) != states(lent_to_reference)
        self.printed = bool(printed.getvalue())
        self.warnings = [str(w.message) for w in warned if w.category is RuntimeWarning]
        self.overwritten = [
            name
            for (name, before), after in zip(self.arguments.items(), lent, strict=True)
            if name != exercise.may_overwrite and changed(before, after)
        ]
        # Every array by name, such as "dW" or "cache[0]".
        self.got = leaves(self.result, exercise.returns)
        self.want = leaves(self.expected, exercise.returns)
        if exercise.nearest and shapes(self.got) == shapes(self.want):
            self.want = leaves(exercise.nearest(self.result, *deepcopy(case)), exercise.returns)

    @property
    def wrong(self) -> list[str]:
        """The names of the returned values that are missing or differ from the reference's."""
        return [name for name, want in self.want.items() if not same(self.got.get(name), want)]


def same(got: Any, want: Any) -> bool:
    """Equal in shape, and in value to within float32's rounding or a small added epsilon."""
    if got is None or np.shape(got) != np.shape(want):
        return False
    return np.allclose(got, want, rtol=1e-4, atol=1e-6, equal_nan=True)


def states(case: Case) -> list[Any]:
    return [value.bit_generator.state for value in case if isinstance(value, np.random.Generator)]


def shapes(arrays: dict[str, Any]) -> dict[str, tuple[int, ...]]:
    return {name: array.shape for name, array in arrays.items()}


def changed(before: Any, after: Any) -> bool:
    old, new = leaves(before, "it"), leaves(after, "it")
    return old.keys() != new.keys() or not all(np.array_equal(old[k], new[k]) for k in old)
