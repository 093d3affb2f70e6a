"""Bring the answers of earlier chapters forward, from their saved notebooks."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from .answer import Answer
from .examiner import Examiner
from .judging import BLANK
from .saved import Saved


def answers_in(paths: Iterable[Path], examiner: Examiner, skip: set[str]) -> list[Answer]:
    """The answers that pass. It prints their names, and why any attempt is left behind."""
    answers: dict[str, Answer] = {}
    labels: list[str] = []
    left: dict[str, str] = {}
    for path in paths:
        for file, notebook in notebooks_for(path).items():
            wanted = [name for name in examiner.exercises if name not in {*skip, *answers}]
            for name in notebook.names(wanted):
                result, answer = examiner.best_saved(name, notebook)
                if result:
                    answers[name] = answer
                    labels.append(name if file == path else f"{name} (from {file.name})")
                elif result.status != BLANK:
                    left.setdefault(name, result.mistake)
    if answers:
        print(f"Brought forward: {', '.join(labels)}.")
    else:
        print("No saved answer passes yet, so the reference stands in for the earlier pieces.")
    for name, mistake in left.items():
        if name not in answers:
            print(f"Left behind: {name}. {mistake}")
    return list(answers.values())


def notebooks_for(path: Path) -> dict[Path, Saved]:
    """This notebook, and then, newest first, those beside it that are copies of its chapter."""
    found, problem = {}, ""
    try:
        found[path] = Saved.read(path)
    except FileNotFoundError:
        problem = f"{path.name} was not found"
    except (OSError, ValueError):
        problem = f"{path.name} could not be read as a notebook"
    number = re.match(r"0(\d)_", path.name)
    chapter = number[1] if number else path in found and found[path].chapter
    others = [other for other in path.parent.glob("*.ipynb") if other != path and other.is_file()]
    for other in sorted(others, key=lambda other: -other.stat().st_mtime):
        with suppress(OSError, ValueError):
            if chapter and (notebook := Saved.read(other)).chapter == chapter:
                found[other] = notebook
    if not found:
        print(f"{problem}, so nothing comes from it.")
    return found
