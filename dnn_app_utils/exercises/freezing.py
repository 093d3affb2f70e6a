"""Write out an answer with all that it uses: helpers, classes, constants and imports.

The result is what gets judged, trained with, brought forward and marked. So nothing that happens
in the notebook afterwards can change it.
"""

import ast
import io
import pickle
import sys
from collections.abc import Collection
from contextlib import suppress
from inspect import isfunction, ismodule, unwrap
from numbers import Number
from typing import Any

import numpy as np

import dnn_app_utils

from .answer import Answer, compiled
from .catalog import COURSE_FUNCTIONS
from .exercise import Function
from .reading import class_source, function_source, methods, names_read

LARGEST = 200_000  # characters of source for one value: an array of about 7,000 numbers
DATA = Number | str | np.ndarray | np.generic | list | tuple | dict | set
COURSE_PACKAGES = {"numpy", "dnn_app_utils", *sys.stdlib_module_names}


class Obstacle(Exception):
    """A value that can't be written out. The message says why, and what to do."""


def module_of(value: Any) -> str:
    return getattr(value, "__module__", None) or ""


def in_library(value: Any) -> bool:
    return module_of(value).startswith("dnn_app_utils.")


def home_of(answer: Function) -> dict[str, Any]:
    """The namespace that the answer was written in."""
    functions = methods(answer).values() if isinstance(answer, type) else [unwrap(answer)]
    homes = (f.__globals__ for f in functions if isfunction(f) and not in_library(f))
    return next(homes, {})


class Freezer:
    """`exercises` keep their meaning, whatever the notebook now holds under their names.

    `modules` are local files that marking has too. Unless the answer must `travel`, as one in a
    notebook must, objects that are more than plain data are shared with it, and not copied.
    """

    def __init__(self, exercises: Collection[str], modules: Collection[str], travel: bool) -> None:
        self.exercises, self.modules, self.travel = exercises, modules, travel
        self.statements: list[str] = []
        self.seen: set[str] = set()
        self.objects: dict[str, Any] = {}
        self.functions: dict[str, Any] = {}
        self.obstacles: list[str] = []
        self.packages: set[str] = set()

    def freeze(self, name: str, answer: Function) -> Answer:
        self.name, self.home = name, home_of(answer)
        self.values = self.home | {name: answer}
        self.add(name)
        source = "\n\n".join(self.statements) + "\n"
        extras = tuple(self.obstacles), tuple(sorted(self.packages - COURSE_PACKAGES))
        return Answer(name, source, self.objects, self.functions, *extras)

    def add(self, name: str) -> None:
        """Add the statement that defines a name, after those that it needs in order to run."""
        if name in self.seen or name not in self.values or name.startswith("__"):
            return
        self.seen.add(name)
        value = self.values[name]
        is_course = name in self.exercises or name in COURSE_FUNCTIONS and in_library(value)
        if name != self.name and callable(value) and (is_course or name in ("exit", "quit")):
            return
        try:
            statement = self.statement(name, value)
        except Obstacle as obstacle:
            self.obstacles.append(f"It uses {name}, {obstacle}")
            statement = ""
            is_own = isfunction(value) and value.__globals__ is self.home
            (self.functions if is_own else self.objects)[name] = value
        code = value.__code__ if name in self.functions else compiled(statement)
        for needed in names_read(code, "LOAD_NAME"):
            self.add(needed)
        self.statements += filter(None, [statement])
        for needed in names_read(code):
            self.add(needed)

    def is_own(self, value: Any) -> bool:
        """Is it a function or a class that was written beside the answer?"""
        return callable(value) and bool(self.home) and home_of(value) is self.home

    def statement(self, name: str, value: Any) -> str:
        if ismodule(value):
            return f"import {self.importable(value.__name__)} as {name}"
        if not self.is_own(value) or self.is_wrapped_later(value):
            return f"{name} = {self.expression(value)}"
        if not isinstance(value, type):
            source = function_source(unwrap(value), name)
        elif (parts := class_source(value))[0]:
            added = [f"{name}.{key} = {self.reference(f)}" for key, f in parts[1].items()]
            alias = [f"{name} = {value.__name__}"] * (name != value.__name__)
            source = "\n".join([parts[0], *alias, *added])
        else:
            source = ""
        if not source:
            raise Obstacle(
                "which has no source of its own. Define it directly, in an ordinary cell."
            )
        return source

    def is_wrapped_later(self, value: Any) -> bool:
        """As in g = np.vectorize(f), where the source of f does not give g."""
        plain = unwrap(value)
        return plain is not value and not function_source(plain, "_").startswith("@")

    def expression(self, value: Any) -> str:
        if type(value) in (bool, int, float, str, tuple, list, dict, type(None)):
            with suppress(ValueError, SyntaxError):
                if len(text := repr(value)) < 1000 and repr(ast.literal_eval(text)) == text:
                    return text
        if known := self.known_name(value):
            return known
        if not self.travel and not isinstance(value, DATA):
            raise Obstacle("which is not plain data.")
        data, named = self.pickled(value)
        if len(repr(data)) > LARGEST:
            raise Obstacle("which is too large to keep. Data should come from its arguments.")
        return f"unpickle({', '.join([repr(data), *named])})"

    def known_name(self, value: Any) -> str:
        """How an answer can name one of the course's or NumPy's own things, or else ""."""
        name = getattr(value, "__name__", "")
        if in_library(type(value)) and hasattr(type(value), "bring_forward"):
            return "book"
        if not callable(value) or not isinstance(name, str):
            return ""
        if in_library(value) and name in COURSE_FUNCTIONS:
            return f"book.{name}"
        places = {"dnn": dnn_app_utils, "np": np, "np.random": np.random}
        return next((f"{k}.{name}" for k, m in places.items() if vars(m).get(name) is value), "")

    def reference(self, value: Any) -> str:
        """A name for a function or class of the notebook's, which is new if it has none."""
        names = (name for name, other in self.values.items() if other is value and name[0] != "_")
        name = next(names, f"_helper{len(self.values)}")
        self.values[name] = value
        return name

    def pickled(self, value: Any) -> tuple[bytes, list[str]]:
        """A value as bytes, and the names of the functions and classes in it."""
        freezer, named, file = self, [], io.BytesIO()

        class Writer(pickle.Pickler):
            def persistent_id(self, part: Any) -> int | None:
                is_code = isfunction(part) or isinstance(part, type)
                if is_code and freezer.is_own(part) and part is not value:
                    named.append(freezer.reference(part))
                elif name := freezer.known_name(part):
                    named.append(name)
                else:
                    if is_code:
                        freezer.importable(module_of(part))
                    return None
                return len(named) - 1

        try:
            Writer(file, protocol=4).dump(value)
        except (pickle.PickleError, TypeError, AttributeError, ValueError) as error:
            kind = type(value).__name__
            raise Obstacle(f"a {kind}, which can't be saved. Do without it.") from error
        return file.getvalue(), named

    def importable(self, module: str) -> str:
        """A module that will be there wherever the answer goes."""
        package = module.partition(".")[0]
        if package in COURSE_PACKAGES or module in self.modules:
            return module
        if "-packages" in (getattr(sys.modules.get(package), "__file__", None) or ""):
            self.packages.add(package)
            return module
        if package == "__main__":
            raise Obstacle("which has no source of its own. Define it directly, with def.")
        raise Obstacle(
            f"which comes from your file {package}.py. Copy that code into the notebook."
        )
