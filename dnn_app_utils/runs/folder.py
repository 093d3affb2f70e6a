"""A run's folder: a checkpoint for each pass, and a copy of the best one."""

from itertools import count
from pathlib import Path
from typing import Any

from ..nets.events import EndPass, best_pass
from .checkpoints import Checkpoint, load_checkpoint, save_checkpoint, write_atomically


def new_run_folder(stem: str | Path) -> Path:
    """Make the first of `stem`, `stem`-2, `stem`-3, ... that does not exist yet."""
    for number in count(1):
        try:
            numbered(stem, number).mkdir(parents=True)
            break
        except FileExistsError:
            continue
    return numbered(stem, number)


def latest_run_folder(stem: str | Path) -> Path:
    """The folder that `new_run_folder` made last."""
    return numbered(stem, next(n for n in count(1) if not numbered(stem, n + 1).exists()))


def numbered(stem: str | Path, number: int) -> Path:
    return Path(stem if number == 1 else f"{stem}-{number}")


class RunFolder:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser()
        self.best = self.path / "best.h5"

    def of_pass(self, pass_id: int) -> Path:
        return self.path / f"pass_{pass_id:05}.h5"

    def open(self, resume: bool) -> Checkpoint | None:
        """The checkpoint to go on from, if any. It refuses to start afresh over an old run."""
        if self.path.exists() and not self.path.is_dir():
            raise ValueError(f"{self.path} is a file, but a run needs a folder.")
        saved = [*self.path.glob("best.h5"), *sorted(self.path.glob("pass_*.h5"))]
        if saved and not resume:
            raise ValueError(
                f"{self.path} already holds a run, and nothing was changed. "
                "Go on with it (--resume), or choose another folder (--out)."
            )
        try:
            return load_checkpoint(saved[-1]) if saved else None
        except ValueError as error:
            earlier = f" To resume from the pass before, move {saved[-1].name} away."
            raise ValueError(f"{error}{earlier * (len(saved) > 2)}") from error

    def check_same_run(self, saved: dict[str, Any], wanted: dict[str, Any]) -> None:
        for name, value in wanted.items():
            if saved.get(name) != value:
                was = "other data" if name == "data" else f"{name} {saved.get(name)}, not {value}"
                raise ValueError(
                    f"the run in {self.path} was started with {was}. To resume it, give the "
                    "same settings; to start another, choose another folder (--out)."
                )

    def save(self, checkpoint: Checkpoint) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        history = checkpoint.history
        save_checkpoint(self.of_pass(len(history)) if history else self.best, checkpoint)
        if history and best_pass(history) is history[-1]:
            self.keep_best(history)

    def keep_best(self, history: list[EndPass]) -> None:
        source = self.of_pass(best_pass(history).pass_id)
        if source.exists():
            write_atomically(self.best, source.read_bytes())
