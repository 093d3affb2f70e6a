"""Put a student's functions to work without changing the library's.

A Python function looks up the functions it calls in its `__globals__`. So a copy with the same
code and other globals calls other pieces, and the original stays as it was.
"""

import dis
from collections.abc import Iterator
from functools import partial, update_wrapper
from inspect import isfunction, signature, unwrap
from types import CodeType, FunctionType
from typing import Any

from .catalog import COURSE_FUNCTIONS, EXERCISES
from .exercise import Function

PACKAGE = __name__.partition(".")[0]


def global_names(code: CodeType) -> Iterator[str]:
    """The globals that some code reads, also in its comprehensions. `dnn.relu` reads only `dnn`."""
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from global_names(constant)


def in_library(function: object) -> bool:
    return isfunction(function) and function.__globals__.get("__name__", "").startswith(
        PACKAGE + "."
    )


def plain(function: Function) -> Function:
    """The function inside one of the library's input-checking wrappers."""
    return unwrap(function) if in_library(function) else function


def callees(function: Function) -> dict[str, Function]:
    """The course functions and the student's own helpers that a function calls, by name.

    An exercise's name always means the exercise, whatever the notebook now holds under it.
    """
    if not isfunction(function):
        return {}
    found: dict[str, Any] = {}
    for name in global_names(function.__code__):
        value = function.__globals__.get(name, COURSE_FUNCTIONS.get(name))
        if in_library(function):
            if in_library(value):
                found[name] = value
        elif name in EXERCISES or name in COURSE_FUNCTIONS and in_library(value):
            found[name] = COURSE_FUNCTIONS[name]
        elif isfunction(value) and value.__globals__ is function.__globals__:
            found[name] = value
    return found


class Rebinder:
    """Picks functions for one fixed set of answers, and remembers what it picked."""

    def __init__(self, answers: dict[str, Function]) -> None:
        self.answers = answers
        self.standing_for = {EXERCISES[name].reference: f for name, f in answers.items()}
        self.picked: dict[Function, Function] = {}

    def pick(self, function: Any) -> Any:
        if not isfunction(function) or not self.answers:
            return function
        if function not in self.picked:
            if not in_library(function):
                return function
            if "workbook" in signature(function).parameters:  # it does its own picking
                self.picked[function] = partial(function, workbook=self)
            else:
                rebound = self.rebind(plain(function), {})
                self.picked[function] = function if rebound is plain(function) else rebound
        return self.picked[function]

    def reach(self, function: Function) -> set[Function]:
        """The function and all that it leads to, following the student's version of each."""
        reached, waiting = set(), [function]
        while waiting:
            if (function := plain(waiting.pop())) not in reached:
                reached.add(function)
                waiting += callees(self.standing_for.get(function, function)).values()
        return reached

    def rebind(self, function: Function, copies: dict[Function, Function]) -> Function:
        """`copies` holds those begun so far, so that functions may call each other."""
        if in_library(function) and self.reach(function).isdisjoint(self.standing_for):
            return function
        function = self.standing_for.get(plain(function), function)
        if not isfunction(function) or not (pieces := callees(function)):
            return function
        if function not in copies:
            namespace = dict(function.__globals__)
            copy = FunctionType(
                function.__code__, namespace, None, function.__defaults__, function.__closure__
            )
            copy.__kwdefaults__ = function.__kwdefaults__
            copies[function] = update_wrapper(copy, function)
            namespace.update({name: self.rebind(piece, copies) for name, piece in pieces.items()})
        return copies[function]
