"""What a class got wrong: a page for the lecturer, a page for the room, and a table."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader

from ..exercises.judging import BLANK, Result
from .hand_ins import NOTHING, HandIn, exercises_in, students_of, write_csv

COMMONEST = 4  # mistakes shown for each exercise
COLUMNS = "student assignment exercise result diagnosis calls_library needs_help"


@dataclass
class Tally:
    """The class's answers to one exercise."""

    name: str
    results: list[Result]

    def __post_init__(self) -> None:
        self.passed = sum(map(bool, self.results))
        self.borrowed = sum(result.borrowed for result in self.results)
        self.blank = sum(result.status == BLANK for result in self.results)
        self.wrong = len(self.results) - self.passed - self.blank
        mistakes = Counter(result.mistake for result in self.results if result.mistake)
        self.mistakes = mistakes.most_common(COMMONEST)
        self.others = self.wrong - sum(count for _, count in self.mistakes)


@dataclass
class Assignment:
    name: str
    exercises: list[str]
    marked: dict[str, list[Result]] = field(default_factory=dict)  # by student
    unmarked: dict[str, str] = field(default_factory=dict)  # with the reason
    absent: list[str] = field(default_factory=list)

    def tallies(self) -> list[Tally]:
        results = [result for own in self.marked.values() for result in own]
        return [Tally(name, [r for r in results if r.name == name]) for name in self.exercises]

    def own_passes(self, student: str) -> int:
        return sum(bool(result) and not result.borrowed for result in self.marked[student])

    def needing_help(self) -> list[str]:
        """Those who passed under half with their own code, the weakest first."""
        weak = [name for name in self.marked if self.own_passes(name) < len(self.exercises) / 2]
        return sorted(weak, key=self.own_passes)

    def borrowing(self) -> dict[str, list[str]]:
        names = {who: [r.name for r in own if r.borrowed] for who, own in self.marked.items()}
        return {who: borrowed for who, borrowed in names.items() if borrowed}

    def rows(self) -> list[list[Any]]:
        weak, rows = self.needing_help(), []
        for student, results in self.marked.items():
            for r in results:
                flags = ["yes" if flag else "no" for flag in (r.borrowed, student in weak)]
                rows.append([student, self.name, r.name, r.status, r.mistake, *flags])
        others = {who: ("not marked", why) for who, why in self.unmarked.items()}
        others |= dict.fromkeys(self.absent, (NOTHING, ""))
        return rows + [[who, self.name, "", *why, "", ""] for who, why in others.items()]


def gather(course: Path, name: str) -> Assignment:
    assignment = Assignment(name, exercises_in(course, name))
    for student in students_of(course):
        try:
            assignment.marked[student] = HandIn(course, student, name).results()
        except ValueError as error:
            if str(error) == NOTHING:
                assignment.absent.append(student)
            else:
                assignment.unmarked[student] = str(error)
    return assignment


def write_report(course: Path, out: Path) -> str:
    """It reads the verdicts that marking left, and runs nobody's code."""
    if not (course / "source").is_dir():
        raise ValueError(
            f"{course.resolve()} is not a class's folder. "
            "Give the folder that dnn-course assignments made."
        )
    names = sorted(path.name for path in (course / "source").iterdir() if path.is_dir())
    gathered = (gather(course, name) for name in names)
    assignments = [a for a in gathered if a.exercises and (a.marked or a.unmarked)]
    if not assignments:
        raise ValueError(
            f"nothing has been handed in. Put each notebook in {course / 'submitted'}"
            "/STUDENT/chapter1/ and so on, and run nbgrader autograde chapter1."
        )
    templates = Environment(loader=PackageLoader(__package__, "."), autoescape=True)
    out.mkdir(parents=True, exist_ok=True)
    for file, named in ("report.html", True), ("report-anonymous.html", False):
        page = templates.get_template("report.html.j2").render(assignments=assignments, named=named)
        (out / file).write_text(page, encoding="utf-8")
    rows = [row for assignment in assignments for row in assignment.rows()]
    write_csv(
        out / "report.csv", [COLUMNS.split(), *rows], "utf-8-sig"
    )  # so that Excel reads any name
    lines = [
        f"{a.name}: {len(a.marked)} marked, {len(a.needing_help())} in need of help."
        for a in assignments
    ]
    lines += [
        f"Not marked: {who}, {a.name}: {why}."
        for a in assignments
        for who, why in a.unmarked.items()
    ]
    files = "report.html, report.csv and, to show the room, report-anonymous.html"
    return "\n".join([*lines, f"Wrote {files} in {out.resolve()}"])
