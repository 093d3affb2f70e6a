"""Decide whether a function is right, and find the most useful thing to say if it is not."""

from dataclasses import dataclass
from inspect import isfunction, signature
from numbers import Number

import numpy as np

from .describing import crash
from .diagnosis import known_mistake, wrong_values
from .exercise import Draw, Exercise, Function
from .forms import packing_fault
from .rebinding import global_names
from .trials import Trial

BLANK = "not written yet"


@dataclass(frozen=True)
class Result:
    """True if the function passed. As a string it is the diagnosis."""

    name: str
    status: str  # "passed", "not right yet" or BLANK
    detail: str = ""

    def __bool__(self) -> bool:
        return self.status == "passed"

    def __str__(self) -> str:
        return f"{self.name}: {self.status}.\n{self.detail}".strip()

    def _ipython_display_(self) -> None:
        """Show nothing at the end of a cell, since the check has already printed."""


def judge(exercise: Exercise, function: Function) -> Result:
    trials = [Trial(exercise, function, case) for case in exercise.cases(Draw())]
    unwritten = all(isinstance(trial.error, NotImplementedError) for trial in trials)
    if unwritten and not has_variables(function):
        return Result(exercise.name, BLANK)
    fault = find_fault(exercise, function, trials)
    cautions = []
    if not fault and exercise.trap:
        extreme = Trial(exercise, function, exercise.trap.case)
        if isinstance(extreme.error, OverflowError):  # it would end a run at a high learning rate
            fault = crash(extreme.error, function.__module__)
            fault += "\nTraining can meet numbers this large. NumPy's functions survive them."
        elif extreme.warned or extreme.wrong:
            cautions.append(exercise.trap.caution)
    if fault:
        return Result(exercise.name, "not right yet", f"{fault}\n{borrowed(function)}")
    if any(trial.printed for trial in trials):
        cautions.append("it prints, and training may call it thousands of times.")
    return Result(exercise.name, "passed", "\n".join(f"Caution: {text}" for text in cautions))


def find_fault(exercise: Exercise, function: Function, trials: list[Trial]) -> str:
    """The most basic fault comes first, since it may be the cause of the others."""
    for trial in trials:
        if trial.error:
            return failed_call(exercise, function, trial.error, len(trial.case))
    if any(trial.result is None for trial in trials):
        return f"It returns nothing. End it with: return {exercise.returns}"
    for trial in trials:
        if trial.overwritten:
            return (
                f"It overwrites its argument {trial.overwritten[0]}, which the caller still needs. "
                "Build a new value, or change a copy:\n"
                "x -= y, x[...] = y and x.pop() all change the original, and y = x copies nothing."
            )
    for trial in trials:
        fault = packing_fault(trial.result, trial.expected, exercise.returns, exercise.spare_keys)
        if fault:
            return known_mistake(exercise, trials) or f"{fault}\n{exercise.layout}".strip()
    if exercise.rule:
        return next(filter(None, (exercise.rule(t.result, *t.case) for t in trials)), "")
    if any(trial.wrong for trial in trials):
        return known_mistake(exercise, trials) or wrong_values(exercise, trials)
    return ""


def failed_call(exercise: Exercise, function: Function, error: Exception, count: int) -> str:
    try:
        signature(function).bind(*range(count))
    except TypeError:
        parameters = signature(exercise.reference).parameters.values()
        arguments = [p.replace(annotation=p.empty) for p in parameters if p.kind != p.KEYWORD_ONLY]
        header = f"def {exercise.name}({', '.join(map(str, arguments))}):"
        return f"It can't be called as the course calls it. Its first line should be:\n    {header}"
    if isinstance(error, NotImplementedError):
        return f"It still reaches raise NotImplementedError. Make that: return {exercise.returns}"
    if isinstance(error, RecursionError):
        return "It calls itself without end, directly or through another function."
    return crash(error, function.__module__)


def has_variables(function: Function) -> bool:
    """Has anything been written above the blank's `raise`?"""
    return isfunction(function) and function.__code__.co_nlocals > len(
        signature(function).parameters
    )


def borrowed(function: Function) -> str:
    """Point out data that comes from the notebook, where an argument was probably meant."""
    if not isfunction(function):
        return ""
    data = np.ndarray | Number | dict | list | tuple
    names = dict.fromkeys(global_names(function.__code__))
    found = [name for name in names if isinstance(function.__globals__.get(name), data)]
    if not found:
        return ""
    return (
        f"Note: it reads {', '.join(found)} from the notebook. Whatever varies from call to call "
        f"must come from its arguments: {', '.join(signature(function).parameters)}."
    )
