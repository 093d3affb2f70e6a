"""A student's answer, as source code that needs nothing from the notebook it was written in."""

import __future__

import io
import linecache
import pickle
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from inspect import signature, unwrap
from types import CodeType, FunctionType
from typing import Any

import numpy as np

import dnn_app_utils

from .catalog import COURSE_FUNCTIONS
from .exercise import Exercise, Function


@dataclass(frozen=True)
class Answer:
    name: str
    source: str
    # What has no source: the objects themselves, and functions to copy. Only a script needs them.
    objects: dict[str, Any] = field(default_factory=dict)
    functions: dict[str, FunctionType] = field(default_factory=dict)
    obstacles: tuple[str, ...] = ()  # why it needs them, in words
    packages: tuple[str, ...] = ()  # those that it imports, and the course does not

    def thaw(self, exercises: Mapping[str, Exercise]) -> Function:
        """Run the source in a namespace of its own, and return the function or the class."""
        namespace = new_namespace(exercises) | self.objects
        for name, f in self.functions.items():
            copy = FunctionType(f.__code__, namespace, f.__name__, f.__defaults__, f.__closure__)
            copy.__kwdefaults__, namespace[name] = f.__kwdefaults__, copy
        exec(compiled(self.source), namespace)
        namespace.update(self.objects)
        return namespace[self.name]


class Course:
    """What `book` means inside an answer. In training, its functions lead to the passed ones."""

    def __init__(self, functions: Mapping[str, Function]) -> None:
        vars(self).update(functions)

    def pick(self, function: Function) -> Function:
        return function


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


def new_namespace(exercises: Mapping[str, Exercise]) -> dict[str, Any]:
    """The names that an answer can use without defining them."""
    functions = COURSE_FUNCTIONS | {name: e.reference for name, e in exercises.items()}
    tools = {"np": np, "dnn": dnn_app_utils, "book": Course(functions), "unpickle": unpickle}
    return {**functions, **tools, "__name__": "__main__", "exit": sys.exit, "quit": sys.exit}


def compiled(source: str) -> CodeType:
    """Compile source so that a traceback can quote it. Its annotations are never evaluated."""
    file = f"answer-{sha256(source.encode()).hexdigest()[:12]}.py"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    return compile(source, file, "exec", __future__.annotations.compiler_flag)


def unpickle(data: bytes, *named: Any) -> Any:
    """A value that has no literal, such as an array. `named` are the functions that it holds."""

    class Reader(pickle.Unpickler):
        def persistent_load(self, number: int) -> Any:
            return named[number]

    return Reader(io.BytesIO(data)).load()
