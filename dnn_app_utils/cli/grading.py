"""The chapters as nbgrader assignments: the same lessons, with each check worth one mark."""

import ast
import re
from collections.abc import Sequence
from pathlib import Path
from textwrap import dedent, indent

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from ..exercises import solution
from ..exercises.catalog import EXERCISES
from .folders import with_diagrams, write_new
from .notebooks import blank, chapters, exercise_names, has_tag, read, without_notes

CONFIG = """\
from dnn_app_utils.cli.autograde import configure

c = get_config()  # noqa: F821
c.CourseDirectory.course_id = "dnn"
c.CourseDirectory.ignore = [".ipynb_checkpoints", "__pycache__", "feedback", "runs"]
c.ClearSolutions.code_stub = {
    "python": "raise NotImplementedError  # replace this line with your code"
}
configure(c)  # marks each check as the student's notebook judged it
"""

NOTICE = """\
**This notebook is marked.** Each exercise is worth one mark. An answer earns it if the check below
it says "passed". Save the notebook before you hand it in."""


def solution_bodies(name: str) -> dict[str, str]:
    """The library's code for the function, or for each method of the class, less docstrings."""
    source, bodies = solution(name), {}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef):
            options = zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True)
            # The library may have an option that the exercise leaves out, such as a seed.
            lines = [f"{option.arg} = {ast.unparse(value)}" for option, value in options if value]
            start = node.body[0].end_lineno if ast.get_docstring(node) else node.lineno
            body = dedent("\n".join(source.splitlines()[start : node.end_lineno]))
            bodies[node.name] = "\n".join([*lines, body])
    return bodies


def marked_solution(stub: str, name: str) -> str:
    """The stub, with the library's code where each `raise` was, between nbgrader's markers."""
    bodies = solution_bodies(name) if name in EXERCISES else {}

    def fill(blank: re.Match[str]) -> str:
        function = re.findall(r"def (\w+)", stub[: blank.start()])[-1]
        body = bodies.get(function, "raise NotImplementedError")
        return indent(f"### BEGIN SOLUTION\n{body}\n### END SOLUTION", blank[1])

    marked, blanks = re.subn(r"(?m)^( +)raise NotImplementedError.*", fill, stub)
    if not blanks:
        raise ValueError(f"the exercise {name} should be blank, with raise NotImplementedError.")
    return marked


def set_role(cell: NotebookNode, name: str, **role: int) -> None:
    plain = {"grade": False, "solution": False, "locked": True, "task": False}
    cell.metadata.nbgrader = {"schema_version": 3, "grade_id": name, **plain, **role}


def assignment(notebook: NotebookNode) -> NotebookNode:
    """The instructor's version, from which nbgrader makes the student's."""
    notebook = without_notes(notebook)
    names, name = exercise_names(notebook), ""
    has_own = not set(names.values()) <= set(EXERCISES)
    for position, cell in enumerate(notebook.cells):
        if cell.cell_type != "code":  # an assignment is alone in its folder, so unlink the others
            cell.source = re.sub(r"\[([^]]+)\]\(\w+\.ipynb(#[^)]*)?\)", r"\1", cell.source)
            continue
        cell.outputs, cell.execution_count = [], None
        if position in names:
            name = names[position]
            cell.source = marked_solution(cell.source, name)
            set_role(cell, name, solution=True, locked=False)
        elif has_tag(cell, "check"):
            cell.source = f"book.check({name}, strict=True)"
            cell.metadata.tags.append("raises-exception")  # Run All goes on past a wrong answer
            set_role(cell, f"check_{name}", grade=True, points=1)
        elif re.search(r"dnn\.Workbook\(|book\.add\(", cell.source) or has_own and not name:
            cell.source = re.sub(r"\nbook\.bring_forward\((?:[^()]|\([^()]*\))*\)", "", cell.source)
            set_role(cell, f"setup_{position}")
        else:  # nbgrader leaves out a cell with this tag, while JupyterLab runs it
            cell.metadata.setdefault("tags", []).append("skip-execution")
    notebook.cells.insert(1, new_markdown_cell(NOTICE, id="marking"))
    return notebook


def own_files(path: Path) -> dict[Path, bytes]:
    """A lecturer's notebook as an assignment, with the modules beside it that it imports."""
    notebook = blank(read(path))
    if not exercise_names(notebook):
        raise ValueError(
            f"{path} has no exercise. Tag each blank's cell exercise, and its check's cell check."
        )
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    modules = [path.with_name(f"{m}.py") for m in re.findall(r"(?m)^(?:from|import) (\w+)", code)]
    files = {Path(module.name): module.read_bytes() for module in modules if module.is_file()}
    return files | with_diagrams(path.name, assignment(notebook))


def write_assignments(folder: Path, own: Sequence[Path] = ()) -> str:
    """Assignments of the lecturer's `own` notebooks, or if there are none, of the chapters."""
    sets = {path.stem: own_files(path) for path in own}
    for key, path in ({} if own else chapters()).items():
        if exercise_names(notebook := blank(read(path))):
            name = f"chapter{key}" if key.isdigit() else key
            sets[name] = with_diagrams(path.name, assignment(notebook))
    files = {Path("nbgrader_config.py"): CONFIG.encode()}
    for name, contents in sets.items():
        files |= {Path("source", name, file): content for file, content in contents.items()}
    first = f"nbgrader generate_assignment {next(iter(sets))}"
    return f"{write_new(folder, files)}\nNext, there, with the environment activated: {first}"
