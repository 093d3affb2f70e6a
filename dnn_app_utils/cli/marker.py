"""Judge a student's saved notebooks in a process of its own, which an answer may hang or crash."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..exercises.examiner import Examiner
from ..exercises.judging import BLANK, WRONG, Result
from ..exercises.saved import Saved, statements_in
from ..exercises.workbook import Workbook

SECONDS = 30


def mark(names: list[str], notebooks: list[Path], setup: list[str], folder: Path) -> list[Result]:
    """A verdict for each name. `setup` is the lecturer's cells, which may add exercises."""
    results: list[Result] = []
    while left := names[len(results) :]:
        found = in_new_process(left, notebooks, setup, folder)
        ended = f"It crashed Python, or was still running after {SECONDS} seconds."
        results += found or [Result(left[0], WRONG, ended)]
    return results


def in_new_process(
    names: list[str], notebooks: list[Path], setup: list[str], folder: Path
) -> list[Result]:
    """The verdicts that were reached before the process ended."""
    with tempfile.TemporaryDirectory() as temporary:
        out, errors = Path(temporary, "results"), Path(temporary, "errors")
        paths = [str(path.resolve()) for path in notebooks]
        job = json.dumps({"names": names, "paths": paths, "setup": setup, "out": str(out)})
        # -P: a file that was handed in must not be imported in place of one of Python's.
        command = [sys.executable, "-P", "-m", __name__]
        options: dict[str, Any] = {"cwd": folder, "env": os.environ | {"MPLBACKEND": "Agg"}}
        with errors.open("wb") as log, suppress(subprocess.TimeoutExpired):
            options |= {"stdout": subprocess.DEVNULL, "stderr": log, "timeout": SECONDS}
            subprocess.run(command, input=job.encode(), check=False, **options)
        if not out.exists():
            why = errors.read_text(errors="replace")[-1000:] or f"It took over {SECONDS} seconds."
            raise ValueError(f"marking could not start.\n{why}")
        return [Result(**json.loads(line)) for line in out.read_text().splitlines()]


def examiner_after(setup: list[str], names: list[str]) -> Examiner:
    """The course's exercises need no setting up. A lecturer's come from running the cells."""
    examiner = Examiner()
    namespace: dict[str, Any] = {"__name__": "__main__"}
    sys.path.append(str(Path.cwd()))
    for statement in (statement for cell in setup for statement in statements_in(cell)):
        if set(names) <= set(examiner.exercises):
            break
        exec(statement.source, namespace)
        if isinstance(namespace.get("book"), Workbook):
            examiner = namespace["book"].examiner
    if unknown := [name for name in names if name not in examiner.exercises]:
        raise SystemExit(f"No cell of the assignment sets {unknown[0]} with book.add.")
    return examiner


def main(names: list[str], paths: list[str], setup: list[str], out: str) -> None:
    examiner = examiner_after(setup, names)
    notebooks = [Saved.read(Path(path)) for path in paths]
    with Path(out).open("w") as file:
        for name in names:
            results = [examiner.best_saved(name, notebook)[0] for notebook in notebooks]
            best = max(results, key=lambda result: (bool(result), result.status != BLANK))
            print(json.dumps(asdict(best)), file=file, flush=True)


if __name__ == "__main__":
    main(**json.load(sys.stdin))
