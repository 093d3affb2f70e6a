"""Decide whether a function is right, and find the most useful thing to say if it is not."""

import dis
import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from inspect import isfunction, signature, unwrap
from numbers import Number
from traceback import extract_tb

import numpy as np

from .describing import crash
from .diagnosis import known_mistake, wrong_values
from .exercise import Draw, Exercise, Fault, Function
from .forms import packing_fault
from .reading import methods, names_read
from .trials import Endless, Trial

PASSED, WRONG, BLANK = "passed", "not right yet", "not written yet"


@dataclass(frozen=True)
class Result:
    """True if the function passed. As a string it is the diagnosis."""

    name: str
    status: str
    detail: str = ""
    borrowed: bool = False  # does it hand the work to the library's own function?

    def __bool__(self) -> bool:
        return self.status == PASSED

    def __str__(self) -> str:
        return f"{self.name}: {self.status}.\n{self.detail}".strip()

    def _ipython_display_(self) -> None:
        """Show nothing at the end of a cell, since the check has already printed."""

    @property
    def mistake(self) -> str:
        """The diagnosis in one line that is the same for all who made this mistake."""
        if self.status in (PASSED, BLANK):
            return ""
        lines = self.detail.splitlines()
        line = " ".join(lines[: 2 if lines[0].startswith("It fails only") else 1])
        line = re.sub(r"(It stopped with \w+).*", r"\1.", line)  # the rest is the student's text
        return re.sub(r"(?<=\.) [^.]*:$", "", line)


def judge(exercise: Exercise, function: Function) -> Result:
    trials: list[Trial] = []
    for case in exercise.cases(Draw()):
        trials.append(Trial(exercise, function, case))
        if isinstance(trials[-1].error, Endless):  # once is enough
            return Result(exercise.name, WRONG, failed_call(exercise, trials[-1].error))
    unwritten = all(isinstance(trial.error, NotImplementedError) for trial in trials)
    if unwritten and not has_variables(function):
        left = exercise.is_class and trials[0].error and failed_call(exercise, trials[0].error)
        return Result(exercise.name, BLANK, left or "")
    fault = header_fault(exercise, function) or find_fault(exercise, trials)
    cautions: list[str] = []
    if not fault and exercise.trap:
        extreme = Trial(exercise, function, exercise.trap.case)
        if isinstance(extreme.error, OverflowError):  # it would end a run at a high learning rate
            fault = crash(extreme.error)
            fault += "\nTraining can meet numbers this large. NumPy's functions survive them."
        elif callable(exercise.trap.caution):
            cautions += filter(None, [exercise.trap.caution(extreme.result)])
        elif extreme.warnings or extreme.wrong:
            cautions.append(exercise.trap.caution)
    if fault:
        lines = [*only(exercise, trials), fault, *notes(function, trials)]
        return Result(exercise.name, WRONG, "\n".join(lines))
    if any(trial.printed for trial in trials):
        cautions.append("it prints, and training may call it thousands of times.")
    detail = "\n".join(f"Caution: {text}" for text in cautions)
    return Result(exercise.name, PASSED, detail, is_borrowed(exercise, trials))


def is_borrowed(exercise: Exercise, trials: list[Trial]) -> bool:
    """Did the reference's own code run whenever the answer did?"""
    reference = exercise.reference
    parts = methods(reference).values() if isinstance(reference, type) else [reference]
    codes = {id(getattr(unwrap(f), "__code__", None)) for f in [*parts, *exercise.twins]}
    return all(codes & trial.called for trial in trials)


def find_fault(exercise: Exercise, trials: list[Trial]) -> str:
    """The most basic fault comes first, since it may be the cause of the others."""
    for trial in trials:
        if trial.error:
            return failed_call(exercise, trial.error)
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
        if exercise.rule and isinstance(trial.expected, list) and isinstance(trial.result, list):
            continue  # the rule says what the list must hold
        fault = packing_fault(trial.result, trial.expected, exercise.returns, exercise.spare_keys)
        if fault:
            return known_mistake(exercise, trials) or f"{fault}\n{exercise.layout}".strip()
    complaint = ""
    if exercise.rule:
        complaints = (exercise.rule(t.result, *deepcopy(t.case)) for t in trials)
        complaint = next(filter(None, complaints), "")
    if not complaint and any(trial.never_drew for trial in trials):
        complaint = (
            "It never draws from the generator that it is given, so a run can't be repeated.\n"
            "Use that argument, and not np.random or a new generator."
        )
    if complaint or exercise.rule:
        return complaint and (known_mistake(exercise, trials) or complaint)
    if any(trial.wrong for trial in trials):
        return known_mistake(exercise, trials) or wrong_values(exercise, trials)
    return ""


def only(exercise: Exercise, trials: list[Trial]) -> Iterator[str]:
    """If the cases that fail are all of one kind, and the others pass, say which kind."""
    if exercise.where:
        failing = {exercise.where(*t.case) for t in trials if find_fault(exercise, [t])}
        if (
            len(failing) == 1
            and all(failing)
            and {exercise.where(*t.case) for t in trials} != failing
        ):
            yield f"It fails only for {failing.pop()}."


def header_fault(exercise: Exercise, function: Function) -> str:
    """Arguments may be renamed, except the optional ones, which a caller may name or leave out."""
    if exercise.is_class:
        return ""
    parameters = signature(exercise.reference).parameters.values()
    wanted = [p.replace(annotation=p.empty) for p in parameters if p.kind != p.KEYWORD_ONLY]
    optional = {p.name: p.default for p in wanted if p.default is not p.empty}
    required = wanted[: len(wanted) - len(optional)]
    try:
        signature(function).bind(*required)
        signature(function).bind(*required, **optional)
    except TypeError:
        header = f"def {exercise.name}({', '.join(map(str, wanted))}):"
        return f"It can't be called as the course calls it. Its first line should be:\n    {header}"
    return ""


def failed_call(exercise: Exercise, error: BaseException) -> str:
    if isinstance(error, Fault):
        return str(error)
    if isinstance(error, Endless):
        return crash(error, "It never finishes. Is there a loop whose condition never changes?")
    if isinstance(error, SystemExit):
        return f"It calls exit(), which ends Python. Use: return {exercise.returns}"
    if isinstance(error, NotImplementedError) and exercise.is_class:
        return f"Its method {extract_tb(error.__traceback__)[-1].name} is still to be written."
    if isinstance(error, NotImplementedError):
        return f"It still reaches raise NotImplementedError. Make that: return {exercise.returns}"
    if isinstance(error, RecursionError):
        return "It calls itself without end, directly or through another function."
    return crash(error)


def has_variables(function: Function) -> bool:
    """Has anything been written above the blank's `raise`?"""
    return isfunction(function) and function.__code__.co_nlocals > len(
        signature(function).parameters
    )


def notes(function: Function, trials: list[Trial]) -> Iterator[str]:
    """Facts about a wrong function that often explain it: where its data comes from."""
    if not isfunction(function):
        return
    code, arguments = function.__code__, list(signature(function).parameters)
    data = np.ndarray | Number | dict | list | tuple
    names = dict.fromkeys(names_read(code))
    if borrowed := [name for name in names if isinstance(function.__globals__.get(name), data)]:
        yield (
            f"Note: it reads {', '.join(borrowed)} from the notebook. Whatever varies from call "
            f"to call must come from its arguments: {', '.join(arguments)}."
        )
    elif any(isinstance(trial.error, NameError) for trial in trials):
        yield f"Note: it starts with only its arguments ({', '.join(arguments)}) and np."
    elif not any(trial.error for trial in trials):
        steps = [step.argval for step in dis.get_instructions(code) if "LOAD" in step.opname]
        read = {name for step in steps for name in (step if isinstance(step, tuple) else [step])}
        if unused := [name for name in arguments if name not in read | set(code.co_cellvars)]:
            yield f"Note: it never reads {', '.join(unused)}."
