"""Call a student's function on one case, and record all that happens."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from io import StringIO
from typing import Any

import numpy as np

from .exercise import Case, Exercise, Function
from .forms import leaves


@contextmanager
def sealed() -> Iterator[tuple[StringIO, list[warnings.WarningMessage]]]:
    """Catch prints and warnings, and lend out NumPy's global generator, seeded."""
    state, printed = np.random.get_state(), StringIO()
    np.random.seed(1)
    try:
        with (
            redirect_stdout(printed),
            redirect_stderr(printed),
            warnings.catch_warnings(record=True) as warned,
            np.errstate(all="warn", under="ignore"),
        ):
            warnings.simplefilter("always")
            yield printed, warned
    finally:
        np.random.set_state(state)


class Trial:
    def __init__(self, exercise: Exercise, function: Function, case: Case) -> None:
        self.case = case
        self.arguments = dict(zip(exercise.arguments, case, strict=False))
        self.expected = exercise.run(exercise.reference, deepcopy(case))
        self.result: Any = None
        self.error: Exception | None = None
        lent = deepcopy(case)
        with sealed() as (printed, warned):
            try:
                self.result = exercise.run(function, lent)
            except Exception as error:
                self.error = error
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


def shapes(arrays: dict[str, Any]) -> dict[str, tuple[int, ...]]:
    return {name: array.shape for name, array in arrays.items()}


def changed(before: Any, after: Any) -> bool:
    old, new = leaves(before, "it"), leaves(after, "it")
    return old.keys() != new.keys() or not all(np.array_equal(old[k], new[k]) for k in old)
