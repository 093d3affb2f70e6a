"""The solutions, made from the library's own source."""

import ast
import inspect
from typing import Any

import dnn_app_utils

from .catalog import COURSE_FUNCTIONS, find
from .exercise import Function


def solution(name: str | Function) -> str:
    """The reference's own source, less its type annotations, so that it runs when pasted."""
    reference = find(name).reference
    source = with_prefixes(inspect.getsource(reference), vars(inspect.getmodule(reference)))
    lines = source.splitlines(keepends=True)
    nodes = sorted(ast.walk(ast.parse(source)), key=lambda node: -getattr(node, "lineno", 0))
    for node in nodes:  # from the bottom up, so that a shorter header moves nothing still to come
        if isinstance(node, ast.AnnAssign) and node.value:
            annotation = f": {ast.get_source_segment(source, node.annotation)} ="
            lines[node.lineno - 1] = lines[node.lineno - 1].replace(annotation, " =")
        elif isinstance(node, ast.FunctionDef):
            for argument in ast.walk(node.args):
                if isinstance(argument, ast.arg):
                    argument.annotation = None
            end = node.lineno
            while not lines[end - 1].partition("#")[0].rstrip().endswith(":"):
                end += 1
            comment = "".join(lines[end - 1].partition("  #")[1:]) or "\n"
            header = f"def {node.name}({ast.unparse(node.args)}):{comment}"
            lines[node.lineno - 1 : end] = [" " * node.col_offset + header]
    return "".join(lines).removeprefix("@replaceable\n")


def with_prefixes(source: str, module: dict[str, Any]) -> str:
    """Write `Dense` as `dnn.Dense`, as a notebook does. The textbook's functions need no prefix."""
    public = set(module) & set(dir(dnn_app_utils)) - set(COURSE_FUNCTIONS)
    lines = source.encode().splitlines(keepends=True)  # ast counts columns in bytes
    names = [n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Name) and n.id in public]
    for name in sorted(names, key=lambda name: -name.col_offset):
        line = lines[name.lineno - 1]
        lines[name.lineno - 1] = line[: name.col_offset] + b"dnn." + line[name.col_offset :]
    return b"".join(lines).decode()
