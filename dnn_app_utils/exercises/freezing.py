"""Keep an answer as it was when it was checked."""

import dis
from collections.abc import Iterator
from inspect import isfunction
from types import CodeType, FunctionType

from .catalog import COURSE_FUNCTIONS, EXERCISES
from .exercise import Function


def global_names(code: CodeType) -> Iterator[str]:
    """The globals that some code reads, also in its comprehensions. `dnn.relu` reads only `dnn`."""
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from global_names(constant)


def freeze(function: Function) -> Function:
    """A copy with globals of its own, in which an exercise's name means the exercise."""
    if not isfunction(function) or function.__module__.startswith("dnn_app_utils."):
        return function
    home = function.__globals__
    namespace = COURSE_FUNCTIONS | home

    def copy(f: FunctionType) -> Function:
        new = FunctionType(f.__code__, namespace, f.__name__, f.__defaults__, f.__closure__)
        new.__kwdefaults__ = f.__kwdefaults__
        return new

    namespace |= {k: copy(f) for k, f in home.items() if isfunction(f) and f.__globals__ is home}
    namespace |= {name: exercise.reference for name, exercise in EXERCISES.items()}
    namespace[function.__name__] = copy(function)
    return namespace[function.__name__]
