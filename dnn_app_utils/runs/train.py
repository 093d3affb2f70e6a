"""Train one of the course's seven models from start to finish."""

import zlib
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
from tqdm import tqdm

from ..data.cats import load_cats
from ..data.copies import copies
from ..data.imageset import TEST_SHARE, ImageSet, split_positions
from ..data.mnist import load_mnist
from ..nets.events import EndPass, Handler
from ..ops import Array
from .checkpoints import Checkpoint
from .choosing import Answers
from .folder import RunFolder
from .jobs import Job, train_dense, train_layers
from .network import Network
from .published import DENSE_RECIPES
from .recipes import NETWORKS, Recipe, find_recipe
from .scores import Score, score

MODELS = [*DENSE_RECIPES, *NETWORKS]


@dataclass(frozen=True)
class Run:
    model: str
    best: Checkpoint = field(repr=False)
    history: list[EndPass] = field(repr=False)
    test: ImageSet = field(repr=False)
    seconds: float = field(repr=False)
    warning: str = ""  # why the run failed to learn, if it did

    @property
    def network(self) -> Network:
        return self.best.network

    def test_score(self) -> Score:
        """The final mark. Choose no setting by it, or it stops being a fair one."""
        return score(self.network.predict(self.test.images), self.test.labels)


def default_data(model: str) -> ImageSet:
    return load_mnist() if model in ("softmax", "mlp", "lenet") else load_cats()


def train(
    model: str,
    data: ImageSet | None = None,
    *,
    recipe: str | Recipe = "best",
    passes: int | None = None,
    seed: int = 1,
    validation: ImageSet | None = None,
    out: str | Path | None = None,
    resume: bool = False,
    event_handler: Handler | None = None,
    progress: bool | None = None,
    workbook: Answers | None = None,
) -> Run:
    """Train `model` on `data`, or on its usual data. Files are written only to `out`, if given.

    A pass of a dense model ("logistic", "shallow", "deep") is one iteration on every picture.
    The others choose their best pass on `validation`, which is left out of training. By default
    that is a tenth of the training pictures, or 5,000 at most.
    A progress bar shows unless there is an `event_handler`; `progress` overrides that.
    """
    if model not in MODELS:
        raise ValueError(f"there is no model {model!r}. Choose from {MODELS}.")
    if passes is not None and passes < 1 or not 0 <= seed < 2**32:
        raise ValueError(f"passes must be 1 or more and seed 0 or more, not {passes} and {seed}.")
    if resume and out is None:
        raise ValueError("resume needs the run's folder: pass it as `out`.")
    plan = None if model in DENSE_RECIPES else find_recipe(model, recipe)
    passes = passes or (plan.passes if plan else DENSE_RECIPES[model].iterations)
    folder = None if out is None else RunFolder(out)
    saved = folder.open(resume) if folder else None
    data = default_data(model) if data is None else data
    rows, validation, test = divide(data, plan, validation)
    if plan and isinstance(recipe, str):  # a recipe of your own is followed to the letter
        plan = plan.adapted(len(rows), data.images[0].size)

    settings: dict[str, Any] = {"model": model, "seed": seed, "data": fingerprint(data, rows)}
    if plan:
        settings["recipe"] = recipe if isinstance(recipe, str) else "custom"
        settings |= {name: value for name, value in asdict(plan).items() if name != "passes"}
    if not plan or plan.schedule:  # at a constant rate, a run can be resumed for more passes
        settings["passes"] = passes
    if folder and saved:
        folder.check_same_run(saved.settings, settings)

    quiet = not (event_handler is None if progress is None else progress)
    with tqdm(
        desc=model, unit=" steps", leave=False, delay=1, mininterval=0.5, disable=quiet
    ) as bar:
        job = Job(data, rows, validation, settings, folder, saved, bar, workbook)
        started = perf_counter()
        best, history, warning = (
            train_layers(job, replace(plan, passes=passes), event_handler)
            if plan
            else train_dense(job, passes)
        )
    return Run(model, best, history, test, perf_counter() - started, warning)


def divide(
    data: ImageSet, plan: Recipe | None, validation: ImageSet | None
) -> tuple[Array, ImageSet | None, ImageSet]:
    """The positions of the pictures to learn from, the validation set and the test set.

    Positions, because a copy of the training pictures would double the memory.
    """
    if data.test is None:
        rows, held = split_positions(data.labels, TEST_SHARE)
        test = data.subset(held)
    else:
        rows, test = np.arange(len(data)), replace(data.test, name=data.name)
    if plan and validation is not None:
        rows = np.setdiff1d(rows, list(copies(data, validation)))
    elif plan and plan.validate and len(rows) >= 200:  # fewer than 20 could not rank the passes
        rest, held = split_positions(data.labels[rows], min(5000, len(rows) // 10))
        rows, validation = rows[rest], data.subset(rows[held])
    if plan and plan.drop_test_copies:
        rows = np.setdiff1d(rows, list(copies(data, test)))
    if len(np.unique(data.labels[rows])) < 2:
        raise ValueError("training needs pictures of at least two classes, but found only one.")
    return rows, validation, test


def fingerprint(data: ImageSet, rows: Array) -> str:
    """Enough to notice that a run is being resumed on other data."""
    parts = (
        np.ascontiguousarray(data.images).data,
        np.append(data.labels, rows).astype("<i8").data,
        str(data.classes).encode(),
    )
    return "".join(f"{zlib.crc32(part):08x}" for part in parts)
