"""The one route to a verdict: freeze an answer, make it again from that, and judge the result.

The check in a notebook, bringing answers forward, and marking all come through here.
"""

import pickle
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from .answer import Answer
from .catalog import CHAPTERS, EXERCISES, taught_by
from .exercise import Exercise, Function
from .freezing import Freezer, home_of
from .judging import BLANK, WRONG, Result, failed_call, judge
from .saved import Saved
from .trials import Endless, Watch, sealed

UNKEPT = "right, but it can't be kept for later chapters or for marking"
Judged = tuple[Result, Answer]


class Examiner:
    """Judges answers to the course's exercises, and to any that are added to `exercises`."""

    def __init__(self) -> None:
        self.exercises: dict[str, Exercise] = dict(EXERCISES)

    def examine(self, name: str, function: Function, travel: bool) -> Judged:
        """Judge a live function. One that must `travel` passes only if it can be saved."""
        added = {k: e for k, e in self.exercises.items() if k not in EXERCISES}
        chapter = next((n for n, es in CHAPTERS.items() if name in [e.name for e in es]), None)
        modules = {e.reference.__module__ for e in added.values()} - {"__main__"}
        answer = Freezer([*taught_by(chapter), *added], modules, travel).freeze(name, function)
        result, used = self.judge(answer)
        if result and travel and answer.obstacles:
            return Result(name, UNKEPT, "\n".join(answer.obstacles)), answer
        if result and travel and answer.packages:
            caution = f"Caution: it needs {', '.join(answer.packages)}, wherever it is marked too."
            result = replace(result, detail=f"{result.detail}\n{caution}".strip())
        if result:
            home = home_of(function)
            logs = {name: home[name] for name in changed(self.thaw(answer), used) if name in home}
            answer = replace(answer, objects=answer.objects | logs)
        return result, answer

    def thaw(self, answer: Answer) -> Function:
        with sealed(), Watch():
            return answer.thaw(self.exercises)

    def judge(self, answer: Answer) -> tuple[Result, Any]:
        """The verdict on a frozen answer, and the function as the trials left it."""
        exercise = self.exercises[answer.name]
        try:
            function = self.thaw(answer)
        except (Exception, SystemExit, Endless) as error:
            return Result(answer.name, WRONG, failed_call(exercise, error)), None
        return judge(exercise, function), function

    def best_saved(self, name: str, notebook: Saved) -> Judged:
        """The first answer in a saved notebook that passes, or else the latest attempt."""
        failures = []
        for verdict in self.each_saved(name, notebook):
            if verdict[0]:
                return verdict
            failures.append(verdict)
        failures.append((Result(name, BLANK), Answer(name, "")))
        return next((v for v in failures if v[0].status != BLANK), failures[0])

    def each_saved(self, name: str, notebook: Saved) -> Iterator[Judged]:
        for answer in notebook.recorded(name):
            yield self.judge(answer)[0], answer
        for found in notebook.written(name, self.exercises):
            if isinstance(found, Answer):
                yield self.judge(found)[0], found
            else:
                yield self.examine(name, found, travel=True)


def changed(fresh: Function, used: Function) -> Iterator[str]:
    """The lists, sets and dictionaries that an answer writes to, such as a log of its calls.

    The student will look for what it wrote in the notebook, so those are shared and not copied.
    """
    before, after = home_of(fresh), home_of(used)
    for name, value in before.items():
        if isinstance(value, list | set | dict) and not name.startswith("__"):
            with suppress(pickle.PickleError, TypeError, AttributeError):
                if pickle.dumps(value) != pickle.dumps(after[name]):
                    yield name
