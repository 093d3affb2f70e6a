"""Source code in and out: the library's solutions, and the answers in a saved notebook."""

import ast
import inspect
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

import dnn_app_utils

from .catalog import EXERCISES, find
from .exercise import Function
from .trials import sealed


def solution(name: str | Function) -> str:
    """The reference's own source, less its type annotations, so that it runs when pasted."""
    source = inspect.getsource(find(name).reference)
    function = ast.parse(source).body[0]
    assert isinstance(function, ast.FunctionDef)
    body = "".join(source.splitlines(keepends=True)[function.body[0].lineno - 1 :])
    for node in ast.walk(function):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.AnnAssign):
            body = body.replace(f": {ast.get_source_segment(source, node.annotation)} =", " =")
    return f"def {function.name}({ast.unparse(function.args)}):\n{body}"


def saved_answers(path: Path) -> list[Function]:
    """Run the cells tagged `exercise`, skipping any that fail, and collect what they define."""
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    namespace: dict[str, Any] = {"__name__": "notebook", "np": np, "dnn": dnn_app_utils}
    for cell in cells:
        if cell["cell_type"] == "code" and "exercise" in cell["metadata"].get("tags", []):
            code = re.sub(r"(?m)^[%!].*", "", "".join(cell["source"]))  # IPython's own commands
            with sealed(), suppress(Exception, SystemExit):
                exec(compile(code, path.name, "exec"), namespace)
    found = {name: namespace.get(name) for name in EXERCISES}
    return [f for name, f in found.items() if callable(f) and getattr(f, "__name__", "") == name]
