"""A student's passed functions, with the library's standing in for the rest."""

from collections import Counter
from functools import partial
from inspect import signature
from pathlib import Path

from ..ops.substitution import F
from .catalog import CHAPTERS, EXERCISES, find
from .exercise import Function
from .judging import Result, judge
from .rebinding import Rebinder, plain
from .source import saved_answers, solution


class Workbook:
    """Check your functions with it, then pass it to training as `workbook=book`.

    `book.sigmoid` is your sigmoid once that has passed, and the reference until then.
    `version` changes whenever the passed functions do.
    """

    def __init__(self, chapter: int | None = None) -> None:
        if chapter is not None and chapter not in CHAPTERS:
            raise ValueError(f"chapter must be one of {list(CHAPTERS)}, but got {chapter!r}.")
        self.chapter, self.version = chapter, 0
        self._names = [e.name for e in CHAPTERS[chapter]] if chapter else list(EXERCISES)
        self._rebinder = Rebinder({})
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
        exercise, before = find(fn), self._rebinder.answers
        others = {name: answer for name, answer in before.items() if name != exercise.name}
        result = None
        # It is judged in place, exactly as training would call it.
        self._rebinder = Rebinder(others | {exercise.name: plain(fn)})
        try:
            result = judge(exercise, self.pick(exercise.reference))
        finally:
            if not result:
                self._rebinder = Rebinder(others)
            self.version += self._rebinder.answers != before
        return result

    def pick(self, function: F) -> F:
        """Your version of a library function, or a copy that calls your pieces, or else itself."""
        return self._rebinder.pick(function)

    def __getattr__(self, name: str) -> Function:
        if name not in EXERCISES:
            raise AttributeError(f"a Workbook has no method or exercise called {name!r}")
        return self.pick(EXERCISES[name].reference)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *EXERCISES]

    def __repr__(self) -> str:
        return f"<Workbook; passed: {', '.join(self._rebinder.answers) or 'nothing yet'}>"

    def copy(self) -> "Workbook":
        """A snapshot, which later checks leave alone."""
        book = Workbook(self.chapter)
        book.version, book._rebinder = self.version, self._rebinder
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
        passed = self._rebinder.answers
        running = set().union(*map(self._exercises_in, functions))
        groups = {
            "Yours": [name for name in EXERCISES if name in running and name in passed],
            "The reference stands in for": [
                name for name in self._names if name in running and name not in passed
            ],
        }
        sentences = [f"{whose}: {', '.join(names)}." for whose, names in groups.items() if names]
        return " ".join(sentences) or "This runs on the library's code alone."

    def _exercises_in(self, function: Function) -> set[str]:
        options = signature(function).parameters
        if "workbook" in options:  # what it runs depends on its other arguments
            raise ValueError(
                "credit takes the pieces that a run is made of, not the function that starts it: "
                "credit(dnn.deep_model, dnn.descend, dnn.compute_cost)."
            )
        # A layer's code names every activation, but runs only the one that it is asked for.
        option = options.get("activation")
        activation = option.default if option else "relu"
        idle = {"relu": {"tanh_backward"}, "tanh": {"relu", "relu_backward"}}.get(activation, set())
        root = function.func if isinstance(function, partial) else function
        reached = self._rebinder.reach(root)
        names = {name for name, exercise in EXERCISES.items() if exercise.reference in reached}
        return names - (idle - {getattr(root, "__name__", "")})

    def progress(self) -> None:
        """Print which of the chapter's exercises have passed."""
        passed = [name for name in self._names if name in self._rebinder.answers]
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
