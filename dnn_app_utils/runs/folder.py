"""A run's folder: the best pass as best.h5, and the last pass under its number."""

import errno
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from ..nets.events import best_pass
from .checkpoint_files import read
from .checkpoints import Checkpoint, load_checkpoint, save_checkpoint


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
    def __init__(self, path: str | Path, keep_all: bool = False) -> None:
        self.path, self.keep_all = Path(path).expanduser(), keep_all
        if self.path.exists() and not self.path.is_dir():
            raise ValueError(f"{self.path} is a file, but a run needs a folder.")
        self.written: tuple[Checkpoint | None, Checkpoint | None] = (None, None)  # last, best

    def of_pass(self, pass_id: int) -> Path:
        return self.path / f"pass_{pass_id:05}.h5"

    def files(self) -> list[Path]:
        """The run's checkpoints, with the one to go on from at the end."""
        return [*self.path.glob("best.h5"), *sorted(self.path.glob("pass_*.h5"))]

    @contextmanager
    def locked(self, resume: bool) -> Iterator[None]:
        """Keep other runs out. The system frees the lock even if this process is killed."""
        from filelock import FileLock, Timeout

        self.path.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            try:
                stack.enter_context(FileLock(self.path / ".lock", timeout=0))
            except Timeout:
                raise ValueError(
                    f"another run is training in {self.path} now, and nothing was changed. "
                    "Wait for it, or choose another folder (out=)."
                ) from None
            except OSError as error:
                if error.errno != errno.ENOLCK:  # some network drives have no locks at all
                    raise
            if self.files() and not resume:
                raise ValueError(
                    f"{self.path} already holds a run, and nothing was changed. "
                    "Go on with it (resume=True), or choose another folder (out=)."
                )
            yield

    def settings(self) -> dict[str, Any]:
        """What the run here was started with. Reading them needs none of the user's classes."""
        files = self.files()
        try:
            return read(files[-1]).description["settings"] if files else {}
        except ValueError as error:
            earlier = f" To go on from an earlier pass, move {files[-1].name} away."
            raise ValueError(f"{error}{earlier if len(files) > 1 else ''}") from error

    def load(self, layers: Sequence[type]) -> tuple[Checkpoint, Checkpoint]:
        """The last pass, and the best one."""
        if not (files := self.files()):
            raise FileNotFoundError(f"there is no run in {self.path}. Train with out= to make one.")
        last = best = load_checkpoint(files[-1], layers)
        if files[0] != files[-1]:
            best = load_checkpoint(files[0], layers)
        self.written = (last, best if files[0].name == "best.h5" else None)
        wanted = best_pass(last.history).pass_id if last.history else 0
        if len(best.history) != wanted and self.of_pass(wanted).exists():
            best = load_checkpoint(self.of_pass(wanted), layers)  # a crash fell between two writes
        return last, best

    def save(self, last: Checkpoint, best: Checkpoint) -> None:
        """The best goes first, so that the last is never ahead of it after a crash."""
        old_last, old_best = self.written
        if best is not old_best:
            save_checkpoint(self.path / "best.h5", best)
        if last is not old_last and last.history:
            save_checkpoint(self.of_pass(len(last.history)), last)
            if old_last and len(old_last.history) < len(last.history) and not self.keep_all:
                self.of_pass(len(old_last.history)).unlink(missing_ok=True)
        self.written = (last, best)

    def set_aside(self) -> Path:
        """Move the run into a folder inside this one, to make room for a new run."""
        earlier = new_run_folder(self.path / "earlier" / "run")
        for file in reversed(self.files()):
            file.rename(earlier / file.name)
        self.written = (None, None)
        return earlier
