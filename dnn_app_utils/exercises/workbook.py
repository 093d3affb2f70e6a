"""A student's passed functions, with the library's standing in for the rest."""

from collections import Counter
from functools import partial, wraps
from inspect import isfunction, signature, unwrap
from pathlib import Path
from typing import Any, cast

import dnn_app_utils

from ..replaceable import F, Functions
from ..runs.choosing import choosing
from .catalog import CHAPTERS, EXERCISES, find, taught_by
from .credit import Rehearsal
from .exercise import Function
from .freezing import freeze
from .judging import Result, judge
from .source import saved_answers, solution


class Workbook:
    """Check your functions with it, then pass it to training as `workbook=book`.

    `book.sigmoid` is your sigmoid once that has passed, and the reference until then.
    `version` changes whenever the passed functions do.
    """

    def __init__(self, chapter: int | str | None = None) -> None:
        if chapter is not None and chapter not in CHAPTERS:
            raise ValueError(f"chapter must be one of {list(CHAPTERS)}, but got {chapter!r}.")
        self.chapter, self.version = chapter, 0
        self._names = [e.name for e in CHAPTERS[chapter]] if chapter else list(EXERCISES)
        self._passed: dict[str, Function] = {}
        self._hints_given: Counter[str] = Counter()

    def check(self, fn: Function, strict: bool = False) -> Result:
        """Judge a function, known by its name. From now on it is used only if it passed."""
        result = self._enter(fn)
        advice = f'Until it passes, the reference stands in. For a hint: book.hint("{result.name}")'
        return announce(result, strict, advice)

    def _enter(self, fn: Function) -> Result:
        if not callable(fn):
            raise ValueError(
                f"check takes a function, as in check(sigmoid), but got a {type(fn).__name__}. "
                "Write its name without quotes or brackets."
            )
        exercise, answer = find(fn), freeze(fn)
        result = judge(exercise, answer)
        withdrawn = self._passed.pop(exercise.name, None)
        if result:
            self._passed[exercise.name] = standing_in(answer, exercise.reference)
        self.version += bool(result or withdrawn)
        return result

    def answers(self) -> Functions:
        """The functions that have passed, by name. Training calls these in the library's place."""
        return {name: f for name, f in self._passed.items() if not isinstance(f, type)}

    def pick(self, function: F) -> F:
        """A library function that runs on your passed pieces. It still checks its input."""
        if not self._passed:
            return function
        book = self.copy()
        for name, answer in self._passed.items():
            if function is EXERCISES[name].reference and not hasattr(function, "__wrapped__"):
                return cast(F, answer)  # a class, or a function that the library never calls
        if isinstance(function, type):
            return function
        if isfunction(function) and "workbook" in signature(function).parameters:
            return cast(F, partial(function, workbook=book))

        @wraps(function)
        def picked(*args: Any, **options: Any) -> Any:
            with choosing(book):
                return function(*args, **options)

        return cast(F, picked)

    def __getattr__(self, name: str) -> Function:
        if name not in EXERCISES:
            raise AttributeError(f"a Workbook has no method or exercise called {name!r}")
        reference = EXERCISES[name].reference
        public = getattr(dnn_app_utils, name, reference)  # the form that checks its input
        return self.pick(public if unwrap(public) is unwrap(reference) else reference)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *EXERCISES]

    def __repr__(self) -> str:
        return f"<Workbook; passed: {', '.join(self._passed) or 'nothing yet'}>"

    def copy(self) -> "Workbook":
        """A snapshot, which later checks leave alone."""
        book = Workbook(self.chapter)
        book.version, book._passed = self.version, self._passed.copy()
        book._hints_given = self._hints_given.copy()
        return book

    def hint(self, exercise: str | Function) -> None:
        """Print the next hint, and after the last one, the solution."""
        name, hints = find(exercise).name, find(exercise).hints
        self._hints_given[name] += 1
        number = self._hints_given[name]
        if number > len(hints):
            print(f"The solution, from the library's own source:\n\n{solution(name)}", end="")
        else:
            print(f"Hint {number} of {len(hints)} for {name}: {hints[number - 1]}")
            print(f"Ask again for {'another' if number < len(hints) else 'the solution'}.")

    def credit(self, *functions: Function) -> str:
        """Say whose code runs inside these library functions."""
        passed = self._passed
        rehearsal = Rehearsal(self.answers())
        for function in functions:
            rehearsal.run(function)
        running = rehearsal.called
        groups = {
            "Yours": [name for name in EXERCISES if name in running and name in passed],
            "The reference stands in for": [
                name for name in taught_by(self.chapter) if name in running and name not in passed
            ],
        }
        sentences = [f"{whose}: {', '.join(names)}." for whose, names in groups.items() if names]
        return " ".join(sentences) or "This runs on the library's code alone."

    def progress(self) -> None:
        """Print which of the chapter's exercises have passed."""
        passed = [name for name in self._names if name in self._passed]
        for name in self._names:
            print(f"{'[x] passed ' if name in passed else '[ ] not yet'}  {name}")
        where = f" in chapter {self.chapter}" if self.chapter else ""
        print(f"{len(passed)} of {len(self._names)} exercises passed{where}.")

    def bring_forward(self, *notebook_paths: str | Path) -> None:
        """Take in the answers from your saved earlier notebooks, if they pass."""
        brought = []
        for path in map(Path, notebook_paths):
            try:
                answers = saved_answers(path)
            except FileNotFoundError:
                print(f"{path.name} was not found, so nothing comes from it.")
            except (OSError, ValueError, KeyError, TypeError):
                print(f"{path.name} could not be read as a notebook, so nothing comes from it.")
            else:
                # Try each on a copy, so that an old blank never withdraws a newer pass.
                brought += [f.__name__ for f in answers if self.copy()._enter(f) and self._enter(f)]
        if brought:
            print(f"Brought forward: {', '.join(dict.fromkeys(brought))}.")
        else:
            print("No saved answer passes yet, so the reference stands in for the earlier pieces.")


def standing_in(answer: Function, reference: Function) -> Function:
    """An answer may lack an option, such as a seed. A call that sets it gets the reference."""
    plain = unwrap(reference)
    options = getattr(plain, "__kwdefaults__", None) or {}
    left_out = {k: v for k, v in options.items() if k not in signature(answer).parameters}

    def call(*args: Any, **given: Any) -> Any:
        if any(given.get(name, default) != default for name, default in left_out.items()):
            return plain(*args, **given)
        return answer(*args, **{k: v for k, v in given.items() if k not in left_out})

    return call if left_out else answer


def check(fn: Function, strict: bool = False) -> Result:
    """Judge a function, known by its name, and print the verdict. `strict` raises if it fails."""
    result = Workbook()._enter(fn)
    advice = (
        "In a Workbook the reference stands in until it passes, "
        f'and book.hint("{result.name}") gives a hint.'
    )
    return announce(result, strict, advice)


def announce(result: Result, strict: bool, advice: str) -> Result:
    if strict and not result:
        raise AssertionError(str(result))
    print(result if result else f"{result}\n{advice}")
    return result
