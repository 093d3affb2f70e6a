"""A student's passed answers, with the library's standing in for the rest."""

from collections import Counter
from collections.abc import Mapping, Sequence
from copy import copy
from functools import partial, wraps
from inspect import isfunction, signature, unwrap
from pathlib import Path
from typing import Any, cast

import dnn_app_utils

from ..replaceable import F, Functions
from ..runs.choosing import choosing
from ..runs.notebook import in_notebook
from .answer import Answer, standing_in
from .catalog import CHAPTERS, EXERCISES, find, taught_by
from .credit import Rehearsal
from .examiner import Examiner
from .exercise import Function
from .forward import answers_in
from .judging import Result
from .own import own_exercise
from .saved import record
from .source import solution

OPEN_BOOKS: dict[int | str, dict[str, Any]] = {}  # each chapter's state, while a kernel lives


class Workbook:
    """Check your functions with it, then pass it to training as `workbook=book`.

    `book.sigmoid` is your sigmoid once that has passed, and the reference until then.
    `version` changes whenever the passed answers do. In a notebook, making a chapter's workbook
    again gives back its passes. A lecturer's own notebook takes any name, such as "week 7".
    """

    def __init__(self, chapter: int | str | None = None) -> None:
        if chapter is not None and chapter not in CHAPTERS and not str(chapter)[:1].isalpha():
            raise ValueError(f"chapter must be one of {list(CHAPTERS)}, but got {chapter!r}.")
        self.chapter, self.version, self.examiner = chapter, 0, Examiner()
        exercises = EXERCISES.values() if chapter is None else CHAPTERS.get(chapter, [])
        self._names = [exercise.name for exercise in exercises]
        self._passed: dict[str, Function] = {}  # replaced, never changed: a lab may be reading it
        self._sources: dict[str, Answer] = {}
        self._checked: set[str] = set()
        self._hints_given: Counter[str] = Counter()
        if chapter is not None and in_notebook():
            self.__dict__ = OPEN_BOOKS.setdefault(chapter, self.__dict__)

    def check(self, fn: Function, strict: bool = False) -> Result:
        """Judge an answer, known by its name. If it passes, it is kept exactly as it is now."""
        result, answer = verdict_on(fn, self.examiner)
        self._checked = self._checked | {result.name}
        self._keep(answer, bool(result))
        advice = f'Until it passes, the reference stands in. For a hint: book.hint("{result.name}")'
        announce(result, strict, advice)
        if result and in_notebook():
            record(answer)
        return result

    def _keep(self, answer: Answer, passed: bool) -> None:
        name, before = answer.name, self._sources.get(answer.name)
        is_source_alone = not (answer.objects or answer.functions)
        if passed and is_source_alone and before and before.source == answer.source:
            return
        others = {key: f for key, f in self._passed.items() if key != name}
        self._sources = {key: self._sources[key] for key in others}
        if passed:
            reference = self.examiner.exercises[name].reference
            others[name] = standing_in(self.examiner.thaw(answer), reference)
            self._sources[name] = answer
        self._passed = others
        self.version += bool(passed or before)

    def add(
        self,
        reference: Function,
        cases: Sequence[Any],
        *,
        hints: Sequence[str] = (),
        mistakes: Mapping[str, Function] | None = None,
        returns: str = "the result",
        probe: Function | None = None,
    ) -> None:
        """Set an exercise of your own. Each case is a tuple of arguments for `reference`."""
        exercise = own_exercise(reference, cases, hints, mistakes or {}, returns, probe)
        name = exercise.name
        if name in EXERCISES:
            raise ValueError(f"the course has an exercise called {name}. Give yours another name.")
        self.examiner.exercises[name] = exercise
        self._names = list(dict.fromkeys([*self._names, name]))
        if answer := self._sources.get(name):  # the cases may have changed
            self._keep(answer, bool(self.examiner.judge(answer)[0]))

    def answers(self) -> Functions:
        """The course's functions that have passed. Training calls these in the library's place."""
        passed = self._passed.items()
        return {name: f for name, f in passed if name in EXERCISES and not isinstance(f, type)}

    def pick(self, function: F) -> F:
        """A library function that runs on your passed pieces. It still checks its input."""
        if not self._passed:
            return function
        book, name, run = self.copy(), getattr(function, "__name__", ""), cast(Function, function)
        if name in self._passed and function is self.examiner.exercises[name].reference:
            is_replaceable = name in EXERCISES and hasattr(function, "__wrapped__")
            run = function if is_replaceable else self._passed[name]
        if isinstance(run, type):
            return cast(F, run)
        if isfunction(run) and "workbook" in signature(run).parameters:
            return cast(F, partial(run, workbook=book))

        @wraps(run)
        def picked(*args: Any, **options: Any) -> Any:
            with choosing(book):
                return run(*args, **options)

        return cast(F, picked)

    def __getattr__(self, name: str) -> Function:
        if name.startswith("_") or name not in self.examiner.exercises:
            raise AttributeError(f"a Workbook has no method or exercise called {name!r}")
        reference = self.examiner.exercises[name].reference
        public = getattr(dnn_app_utils, name, reference)  # the form that checks its input
        return self.pick(public if unwrap(public) is unwrap(reference) else reference)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.examiner.exercises]

    def __repr__(self) -> str:
        return f"<Workbook; passed: {', '.join(self._passed) or 'nothing yet'}>"

    def copy(self) -> "Workbook":
        """A snapshot, which later checks leave alone."""
        book = copy(self)
        book._hints_given = self._hints_given.copy()
        return book

    def hint(self, exercise: str | Function) -> None:
        """Print the next hint, and after the last one, the solution."""
        found = find(exercise, self.examiner.exercises)
        name, hints = found.name, found.hints
        self._hints_given[name] += 1
        number = self._hints_given[name]
        if number <= len(hints):
            print(f"Hint {number} of {len(hints)} for {name}: {hints[number - 1]}")
            if number < len(hints) or name in EXERCISES:
                print(f"Ask again for {'another' if number < len(hints) else 'the solution'}.")
        elif name in EXERCISES:
            print(f"The solution, from the library's own source:\n\n{solution(name)}", end="")
        else:  # a lecturer's reference is not ours to show
            print(f"There are no more hints for {name}.", *hints, sep="\n")

    def credit(self, *pieces: Any) -> str:
        """Say whose code runs inside these library functions, networks, optimisers or trainers."""
        rehearsal = Rehearsal(self._passed)
        for piece in pieces:
            rehearsal.run(piece)
        groups = {
            "Yours": [name for name in EXERCISES if name in rehearsal.yours],
            "The reference stands in for": [
                name for name in taught_by(self.chapter) if name in rehearsal.references
            ],
        }
        sentences = [f"{whose}: {', '.join(names)}." for whose, names in groups.items() if names]
        return " ".join(sentences) or "This runs on the library's code alone."

    def progress(self) -> None:
        """Print which of the chapter's exercises have passed."""
        passed = [name for name in self._names if name in self._passed]
        for name in self._names:
            print(f"{'[x] passed ' if name in passed else '[ ] not yet'}  {name}")
        where = f" in chapter {self.chapter}" if isinstance(self.chapter, int) else ""
        print(f"{len(passed)} of {len(self._names)} exercises passed{where}.")

    def bring_forward(self, *notebook_paths: str | Path) -> None:
        """Take in the answers from your saved earlier notebooks, or copies of them, that pass."""
        checked_here = self._checked & set(self._passed)
        for answer in answers_in(map(Path, notebook_paths), self.examiner, skip=checked_here):
            self._keep(answer, passed=True)


def verdict_on(fn: Function, examiner: Examiner) -> tuple[Result, Answer]:
    if not callable(fn):
        raise ValueError(
            f"check takes a function, as in check(sigmoid), but got a {type(fn).__name__}. "
            "Write its name without quotes or brackets."
        )
    return examiner.examine(find(fn, examiner.exercises).name, fn, travel=in_notebook())


def check(fn: Function, strict: bool = False) -> Result:
    """Judge a function, known by its name, and print the verdict. `strict` raises if it fails."""
    result, _ = verdict_on(fn, Examiner())
    advice = (
        "In a Workbook the reference stands in until it passes, "
        f'and book.hint("{result.name}") gives a hint.'
    )
    announce(result, strict, advice)
    return result


def announce(result: Result, strict: bool, advice: str) -> None:
    if strict and not result:
        raise AssertionError(str(result))
    print(result if result else f"{result}\n{advice}")
