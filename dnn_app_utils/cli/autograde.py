"""What `nbgrader autograde` and `nbgrader export` do in a class's folder.

Its nbgrader_config.py calls `configure`. nbgrader keeps the gradebook, and runs any tests of its
own kind. The checks are judged as the student's notebook judged them, by `marker`.
"""

from copy import deepcopy
from dataclasses import asdict
from pathlib import Path
from typing import Any

from nbconvert import NotebookExporter
from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.converters import Autograde
from nbgrader.plugins import CsvExportPlugin
from nbgrader.preprocessors import Execute, NbGraderPreprocessor
from nbgrader.utils import is_grade, is_solution
from traitlets.config import Config

from .hand_ins import MARKS, NOTHING, HandIn, checked_name, notebooks_in, students_of, write_csv
from .marker import mark
from .notebooks import has_tag, read


def configure(c: Config) -> None:
    c.Autograde.force = True  # or a corrected notebook would keep its old mark
    c.Autograde.pre_convert_hook = use_the_set_name
    c.Autograde.exporter_class = Repaired
    steps = Autograde.autograde_preprocessors.default()
    c.Autograde.autograde_preprocessors = [Judge if step is Execute else step for step in steps]
    c.ExportApp.plugin_class = Grades


def hand_in_at(path: Path) -> HandIn:
    """From the path of a notebook, which is COURSE/STAGE/STUDENT/ASSIGNMENT/NAME.ipynb."""
    return HandIn(path.parents[3], path.parents[1].name, path.parent.name)


def set_notebooks(work: HandIn) -> list[Path]:
    return notebooks_in(work.course / "source" / work.assignment)


def use_the_set_name(notebooks: list[str], **_: str) -> None:
    """nbgrader skips a notebook that was renamed. Give it the name that it expects."""
    work = hand_in_at(Path(notebooks[0]))
    if len(originals := set_notebooks(work)) == 1:
        notebooks[:] = [str(work.folder() / originals[0].name)]


class Repaired(NotebookExporter):
    """Reads a hand-in under any name, with each of the assignment's graded cells in it once."""

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        path = Path(filename)
        work = hand_in_at(path)
        if path.parent != work.folder():
            return super().from_filename(filename, resources, **options)
        try:
            notebooks = work.notebooks()
        except ValueError as error:
            raise ValueError(
                f"{work.student}'s {work.assignment} is not marked: {error}."
            ) from None
        notebook = read(notebooks[0] if len(set_notebooks(work)) == 1 else path)
        repair(notebook, read(work.course / "source" / work.assignment / path.name))
        return self.from_notebook_node(notebook, resources, **options)


def repair(notebook: NotebookNode, original: NotebookNode) -> None:
    """Of duplicated cells the last counts, and a deleted one is put back at the end."""
    missing = {c.metadata.nbgrader.get("grade_id"): c for c in original.cells if role_of(c)}
    for cell in reversed(notebook.cells):
        if same := missing.pop(role_of(cell).get("grade_id"), None):
            cell.metadata.nbgrader = deepcopy(role_of(same))
        else:
            cell.metadata.pop("nbgrader", None)
    for number, cell in enumerate(missing.values()):
        cell.id, cell.source = f"restored-{number}", "" if is_solution(cell) else cell.source
        notebook.cells.append(cell)


def role_of(cell: NotebookNode) -> dict[str, Any]:
    role = cell.metadata.get("nbgrader") or {}
    return role if role.get("grade_id") else {}


class Judge(NbGraderPreprocessor):
    """Puts the verdict under each check. No other cell runs, unless nbgrader's tests need it."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        name = f"{resources['nbgrader']['notebook']}.ipynb"
        work = hand_in_at(Path(resources["metadata"]["path"], name))
        original = read(work.course / "source" / work.assignment / name)
        code = [cell for cell in original.cells if cell.cell_type == "code"]
        checks = {role_of(c)["grade_id"]: checked_name(c) for c in code if checked_name(c)}
        if not checks or any(is_grade(cell) and not checked_name(cell) for cell in code):
            nb, resources = Execute(parent=self).preprocess(nb, resources)
        plain = [cell for cell in code if not (is_grade(cell) or is_solution(cell))]
        setup = [cell.source for cell in plain if not has_tag(cell, "skip-execution")]
        results = mark(list(checks.values()), work.notebooks(), setup, work.folder("autograded"))
        verdicts = dict(zip(checks, results, strict=True))
        for cell in nb.cells:
            if (result := verdicts.get(role_of(cell).get("grade_id"))) is not None:
                text = str(result)
                failure = {"ename": "AssertionError", "evalue": text, "traceback": [text]}
                passed = new_output("stream", text=text)
                cell.outputs = [passed if result else new_output("error", **failure)]
        nb.metadata[MARKS] = {"digest": work.digest(), "results": list(map(asdict, results))}
        return nb, resources


class Grades(CsvExportPlugin):
    """nbgrader's columns, and a note. Work that could not be marked has no score, and not 0."""

    COLUMNS = (
        "assignment duedate timestamp student_id last_name first_name email "
        "raw_score late_submission_penalty score max_score note"
    )

    def export(self, gradebook: Gradebook) -> None:
        course = Path(self.parent.coursedir.root)
        known = {student.id: student for student in gradebook.students}
        students = list(map(str, self.student)) or sorted({*known, *students_of(course)})
        rows: list[list[Any]] = [self.COLUMNS.split()]
        for assignment in gradebook.assignments:
            if self.assignment and assignment.name not in map(str, self.assignment):
                continue
            for student in students:
                work = HandIn(course, student, assignment.name)
                time, *scores, note = self.scores(gradebook, work)
                person = [getattr(known.get(student), k, "") for k in self.COLUMNS.split()[4:7]]
                start = [assignment.name, assignment.duedate, time, student]
                rows.append([*start, *person, *scores, assignment.max_score, note])
        self.log.info("Exporting grades to %s", self.to or "grades.csv")
        write_csv(Path(self.to or "grades.csv"), rows, "utf-8")

    def scores(self, gradebook: Gradebook, work: HandIn) -> list[Any]:
        """The time, the raw score, the penalty, the score and the note."""
        try:
            work.results()
            marked = gradebook.find_submission(work.assignment, work.student)
        except (ValueError, MissingEntry) as error:
            if str(error) == NOTHING:
                return ["", 0.0, 0.0, 0.0, NOTHING]
            self.log.warning("No score for %s in %s: %s.", work.student, work.assignment, error)
            return ["", "", "", "", f"not marked: {error}"]
        penalty = marked.late_submission_penalty
        return [marked.timestamp, marked.score, penalty, max(0.0, marked.score - penalty), ""]
