"""The chapters as nbgrader assignments: the same lessons, with each check worth one mark."""

import ast
import re
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from ..exercises import solution
from .folders import with_diagrams, write_new
from .notebooks import blank, chapters, exercise_names, has_tag, read, without_notes

CONFIG = """\
c = get_config()  # noqa: F821
c.CourseDirectory.course_id = "dnn"
c.CourseDirectory.ignore = [".ipynb_checkpoints", "__pycache__", "feedback", "runs"]
c.ClearSolutions.code_stub = {
    "python": "raise NotImplementedError  # replace this line with your code"
}
c.OverwriteCells.add_missing_cells = True  # a deleted check is put back
"""

NOTICE = """\
**This notebook is marked.** Each exercise is worth one mark, and is judged on its own by the check
below it. Marking runs only the first code cell, the exercises, their checks and any cells that you
add, so keep an answer's imports and helper functions in its own cell."""


def marked_solution(stub: str, name: str) -> str:
    """The stub, with the library's code where its `raise` was, between nbgrader's markers."""
    source = solution(name)
    function = ast.parse(source).body[0]
    assert isinstance(function, ast.FunctionDef)
    header = function.args
    lines = [  # an option that the library has and the exercise leaves out, such as a seed
        f"    {option.arg} = {ast.unparse(default)}"
        for option, default in zip(header.kwonlyargs, header.kw_defaults, strict=True)
        if default
    ]
    after = function.body[0].end_lineno if ast.get_docstring(function) else 1
    lines = ["    ### BEGIN SOLUTION", *lines, *source.splitlines()[after:], "    ### END SOLUTION"]
    marked, blanks = re.subn(
        r"(?m)^ +raise NotImplementedError.*", lambda _: "\n".join(lines), stub
    )
    if blanks != 1:
        raise ValueError(
            f"the exercise {name} should be blank, but has been worked on. "
            "Make the assignments from a fresh copy of the course."
        )
    return marked


def mark(cell: NotebookNode, name: str, **role: int) -> None:
    plain = {"grade": False, "solution": False, "locked": True, "task": False}
    cell.metadata.nbgrader = {"schema_version": 3, "grade_id": name, **plain, **role}


def assignment(notebook: NotebookNode) -> NotebookNode:
    """The instructor's version, from which nbgrader makes the student's."""
    notebook = without_notes(notebook)
    names, name = exercise_names(notebook), ""
    for position, cell in enumerate(notebook.cells):
        if cell.cell_type != "code":  # an assignment is alone in its folder, so unlink the others
            cell.source = re.sub(r"\[([^]]+)\]\(\w+\.ipynb\)", r"\1", cell.source)
            continue
        cell.outputs, cell.execution_count = [], None
        if position in names:
            name = names[position]
            cell.source = marked_solution(cell.source, name)
            mark(cell, name, solution=True, locked=False)
        elif has_tag(cell, "check"):
            cell.source = f"book.check({name}, strict=True)"
            cell.metadata.tags.append("raises-exception")  # Run All goes on past a wrong answer
            mark(cell, f"check_{name}", grade=True, points=1)
        elif "dnn.Workbook(" in cell.source:
            cell.source = re.sub(r"\nbook\.bring_forward\([^)]*\)", "", cell.source)
            mark(cell, "setup")
        else:  # nbgrader leaves out a cell with this tag, while JupyterLab runs it
            cell.metadata.setdefault("tags", []).append("skip-execution")
    notebook.cells.insert(1, new_markdown_cell(NOTICE, id="marking"))
    return notebook


def write_assignments(folder: Path) -> str:
    files = {Path("nbgrader_config.py"): CONFIG.encode()}
    for number, path in chapters().items():
        if exercise_names(notebook := blank(read(path))):
            for name, content in with_diagrams(path.name, assignment(notebook)).items():
                files[Path("source", f"chapter{number}", name)] = content
    return write_new(folder, files)
