"""Find the answers in a saved notebook, without running the notebook.

A check that passes leaves the frozen answer in its output. Outputs may have been cleared, or an
answer never checked, so the code cells are read too.
"""

import ast
import json
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from .answer import Answer, compiled, new_namespace
from .exercise import Exercise, Function
from .reading import names_read
from .trials import Endless, Watch, sealed

RECORD = "dnn_answer"  # the key in an output's metadata
DEFINITION = ast.FunctionDef | ast.ClassDef
IPYTHON_LINE = re.compile(r"(?m)^([ \t]*)(?:[%!?].*|[\w.]+\?\??[ \t]*)$")


def record(answer: Answer) -> None:
    """Leave an answer, unseen, in the output of the cell that is running."""
    from IPython.display import display

    note = {"name": answer.name, "source": answer.source, "time": time.time()}
    display({"text/plain": ""}, raw=True, metadata={RECORD: note})


class Statement:
    """One top-level statement of a cell, with the names that it sets and those that it reads."""

    def __init__(self, node: ast.stmt, cell: str) -> None:
        self.source = ast.get_source_segment(cell, node) or ""
        for decorator in reversed(getattr(node, "decorator_list", [])):
            self.source = f"@{ast.unparse(decorator)}\n{self.source}"
        code = compiled(self.source)
        self.reads = {*names_read(code), *names_read(code, "LOAD_NAME")}
        self.sets = set(names_set(node))
        parts = list(ast.walk(node))
        self.defines = self.sets & {part.name for part in parts if isinstance(part, DEFINITION)}
        calls = [ast.unparse(part.func) for part in parts if isinstance(part, ast.Call)]
        self.checks = self.reads if any(call.endswith(".check") for call in calls) else set()
        # Loading data, training and drawing are slow, and no answer should depend on them.
        self.is_run = not self.defines and any(re.match(r"(dnn|book|plt)\.", c) for c in calls)


def names_set(node: ast.AST) -> Iterator[str]:
    """The globals that a statement binds or changes. `x[0] = 1` and `x.append(1)` change x."""
    if isinstance(node, DEFINITION):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(getattr(node, "ctx", None), ast.Store) and not isinstance(node, ast.Tuple):
        yield re.split(r"[.[]", ast.unparse(node).lstrip("*"))[0]
    elif isinstance(node, ast.Expr):
        yield from re.findall(r"^(\w+)\.(?:append|extend|update|add)\(", ast.unparse(node))
    elif not isinstance(node, ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from names_set(child)


class Saved:
    def __init__(self, cells: list[Any]) -> None:
        code = [cell for cell in cells if cell["cell_type"] == "code"]
        self.sources = ["".join(cell["source"]) for cell in code]
        outputs = [output for cell in code for output in cell.get("outputs", [])]
        notes = [output.get("metadata", {}).get(RECORD) for output in outputs]
        self.records = sorted(filter(None, notes), key=lambda note: -note["time"])

    @classmethod
    def read(cls, path: Path) -> "Saved":
        try:
            return cls(json.loads(path.read_text(encoding="utf-8-sig"))["cells"])
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ValueError(f"{path.name} could not be read as a notebook") from error

    @property
    def chapter(self) -> str:
        """The chapter that its Workbook names, whatever the file is now called."""
        match = re.search(r"""Workbook\((?:chapter *= *)?["']?(\w+)""", "\n".join(self.sources))
        return match[1] if match else ""

    def names(self, exercises: Iterable[str]) -> list[str]:
        """Those of the exercises that it has an answer or a blank for."""
        defined = set(re.findall(r"(?m)^\s*(?:def|class) +(\w+)", "\n".join(self.sources)))
        defined |= {note["name"] for note in self.records}
        return [name for name in exercises if name in defined]

    def recorded(self, name: str) -> list[Answer]:
        """The answers that a check has passed, the newest first."""
        return [Answer(name, note["source"]) for note in self.records if note["name"] == name]

    def written(self, name: str, exercises: Mapping[str, Exercise]) -> Iterator[Function | Answer]:
        """Each definition of the name in the cells, the last first. Broken ones come as source."""
        statements = [statement for cell in self.sources for statement in statements_in(cell)]
        for position, statement in reversed(list(enumerate(statements))):
            if name in statement.defines:
                namespace = new_namespace(exercises)
                for needed in needed_by(name, position, statements):
                    with suppress(Exception, SystemExit, Endless), sealed(), Watch():
                        exec(compiled(needed.source), namespace)
                defined = namespace.get(name)
                ran = defined is not exercises[name].reference
                yield defined if ran and callable(defined) else Answer(name, statement.source)
        for cell in self.sources:
            if re.search(rf"(?m)^\s*(def|class) {name}\b", cell) and not statements_in(cell):
                yield Answer(name, cell)


@cache
def statements_in(cell: str) -> list[Statement]:
    """A cell's statements, less IPython's own commands. A cell with a syntax error has none."""
    for source in cell, IPYTHON_LINE.sub(r"\1pass", cell):
        with suppress(SyntaxError, ValueError):
            return [Statement(node, source) for node in ast.parse(source).body]
    return []


def needed_by(name: str, position: int, statements: list[Statement]) -> list[Statement]:
    """The definition at this position, and what Run All would have run for it before its check.

    A name that is first set further down is taken from there, since cells run in any order.
    """
    checks = (k for k in range(position, len(statements)) if name in statements[k].checks)
    end = next(checks, len(statements))
    usable = [
        k
        for k, statement in enumerate(statements)
        if not statement.is_run and name not in statement.defines
    ]
    chosen, seen = {position}, {"book"}
    waiting = {"*", name} | statements[position].reads - seen
    while waiting:
        seen.add(wanted := waiting.pop())
        setters = [k for k in usable if wanted in statements[k].sets]
        if wanted == name:
            setters = [k for k in setters if position < k < end]
        for k in [k for k in setters if k < end] or setters[:1]:
            chosen.add(k)
            waiting |= statements[k].reads
        waiting -= seen
    return [statements[k] for k in sorted(chosen)]
