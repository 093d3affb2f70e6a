"""Find the saved notebooks that a later chapter takes its answers from."""

import re
from contextlib import suppress
from pathlib import Path

from .saved import Saved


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
