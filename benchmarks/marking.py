"""Time the marking and the report for a class: `python benchmarks/marking.py [STUDENTS] [FOLDER]`.

Each made-up student hands in chapter 1, with a seeded mix of the tests' right and wrong answers.
It needs the grade extra, with the environment activated. Give a folder to keep the results.
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from textwrap import dedent, indent

import nbformat

from dnn_app_utils.cli.notebooks import exercise_names, read

sys.path.append(str(Path(__file__).parent.parent / "tests" / "exercises"))
from answers import RIGHT, WRONG


def timed(folder: Path, module: str, *arguments: str) -> str:
    start = time.perf_counter()
    command = [sys.executable, "-m", module, *arguments]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return f"{time.perf_counter() - start:.1f} s"


def hand_in(course: Path, number: int) -> None:
    [path] = (course / "release" / "chapter1").glob("*.ipynb")
    notebook, chance = read(path), random.Random(number)
    skill = chance.betavariate(3, 1.2)
    for position, name in exercise_names(notebook).items():
        cell = notebook.cells[position]
        if chance.random() < skill + 0.3:  # or else it stays blank
            bodies = RIGHT[name] if chance.random() < skill else list(WRONG[name])
            [body] = chance.choices(bodies, [1 / k for k in range(1, len(bodies) + 1)])
            cell.source = f"{cell.source.splitlines()[0]}\n{indent(dedent(body).strip(), '    ')}"
    (folder := course / "submitted" / f"student{number:03}" / "chapter1").mkdir(parents=True)
    nbformat.write(notebook, folder / path.name)


def main(students: int, course: Path) -> None:
    course.mkdir(parents=True, exist_ok=True)
    timed(course, "dnn_app_utils", "assignments", ".")
    timed(course, "nbgrader", "generate_assignment", "chapter1")
    for number in range(1, students + 1):
        hand_in(course, number)
    print(f"marking {students} students:", timed(course, "nbgrader", "autograde", "chapter1"))
    print("the export:", timed(course, "nbgrader", "export"))
    print("the report:", timed(course, "dnn_app_utils", "report"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        count, folder = [*sys.argv[1:], *["120", temporary][len(sys.argv) - 1 :]]
        main(int(count), Path(folder))
