"""Run answers as a notebook would. The answers themselves are in answers/."""

import linecache
import re
from itertools import count
from textwrap import dedent, indent

import numpy as np

import dnn_app_utils as dnn
from dnn_app_utils.exercises import solution

CELLS = count()


def run_cell(source, name, notebook=None):
    """Run source as a notebook would, where a traceback can find it, and return a function."""
    notebook = {} if notebook is None else notebook
    notebook.update(__name__="__main__", np=np, dnn=dnn)
    file = f"/home/student/cell{next(CELLS)}.py"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    exec(compile(source, file, "exec"), notebook)
    return notebook[name]


def write(name, body, notebook=None):
    """`body` goes under the exercise's own first line, unless it has that line itself."""
    if re.search(rf"(?m)^(def|class) {name}\b", dedent(body)):
        return run_cell(dedent(body), name, notebook)
    header = solution(name).splitlines()[0]
    return run_cell(f"{header}\n{indent(dedent(body).strip(), '    ')}\n", name, notebook)


def edit(template, **defaults):
    """A body with gaps, which hold the right code unless told otherwise."""
    return lambda **changes: template.format(**defaults | changes)
