"""Read Python: the names that some code uses, and the source of a function or a class."""

import ast
import dis
import linecache
from collections.abc import Iterator
from inspect import isfunction, unwrap
from textwrap import dedent
from types import CodeType, FunctionType
from typing import Any


def names_read(code: CodeType, how: str = "LOAD_GLOBAL") -> Iterator[str]:
    """The globals that code reads when it is called, or with "LOAD_NAME", when it is defined.

    `dnn.relu` reads only `dnn`.
    """
    steps = list(dis.get_instructions(code))
    own: set[str] = set()  # in the body of a class, its attributes
    for step in steps:
        if step.opname == "STORE_NAME":
            own.add(step.argval)
        elif step.opname == how and step.argval not in own:
            yield step.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_read(constant, how)


def methods(cls: type) -> dict[str, FunctionType]:
    """The functions in a class, with any decorators taken off."""
    inner = {name: getattr(value, "fget", value) for name, value in vars(cls).items()}
    return {name: unwrap(value) for name, value in inner.items() if isfunction(unwrap(value))}


def first_line(node: Any) -> int:
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])


def definitions(function: FunctionType) -> Iterator[tuple[Any, str]]:
    """Each def and class in the function's cell or file that holds it, with its source."""
    code = function.__code__
    lines = linecache.getlines(code.co_filename, function.__globals__)
    for node in ast.walk(ast.parse("".join(lines))):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            first, last = first_line(node), node.end_lineno or 0
            if first <= code.co_firstlineno <= last:
                source = "".join(lines[first - 1 : last]).rstrip()
                yield node, ast.unparse(node) if dedent(source)[0].isspace() else dedent(source)


def lambda_source(function: FunctionType) -> str:
    """A line may hold several lambdas, so find the one whose body covers this one's code."""
    code = function.__code__
    starts = [(line, column) for line, _, column, end in code.co_positions() if column or end]
    for node in ast.walk(ast.parse("".join(linecache.getlines(code.co_filename)))):
        if isinstance(node, ast.Lambda) and starts:
            first, last = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
            if all(first <= start <= last for start in starts):
                return ast.unparse(node)
    return ""


def function_source(function: FunctionType, name: str) -> str:
    """A statement that defines the function under this name, or "" if there is none."""
    code = function.__code__
    if code.co_freevars:  # it was made by another function, and holds that one's variables
        return ""
    if code.co_name == "<lambda>":
        source = lambda_source(function)
        return source and f"{name} = {source}"
    for node, source in definitions(function):
        if node.name == code.co_name and first_line(node) == code.co_firstlineno:
            return source.replace(f"def {node.name}(", f"def {name}(", node.name != name)
    return ""


def known(function: FunctionType) -> bool:
    """Was it written by hand? The methods that a dataclass generates have no source."""
    return bool(linecache.getlines(function.__code__.co_filename))


def class_source(cls: type) -> tuple[str, dict[str, FunctionType]]:
    """The class's source, or "", and the methods that were attached to it afterwards."""
    functions = {
        k: f for k, f in methods(cls).items() if known(f) and f.__module__ == cls.__module__
    }
    if any(set(f.__code__.co_freevars) - {"__class__"} for f in functions.values()):
        return "", {}
    for function in functions.values():
        for node, source in definitions(function):
            if isinstance(node, ast.ClassDef) and node.name == cls.__name__:
                inside = f"{cls.__qualname__}."
                return source, {
                    k: vars(cls)[k] for k, f in functions.items() if inside not in f.__qualname__
                }
    return "", {}
