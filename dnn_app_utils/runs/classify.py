"""Answer for a picture file or for new rows, prepared just as the training examples were."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..data.files.tree import SUFFIXES
from ..data.preparation import Preparation
from ..ops import Array
from .checkpoints import Checkpoint, load_checkpoint
from .scores import rounded


@dataclass(frozen=True, repr=False)
class Answer:
    label: str  # the class, or the quantity written out
    probability: float | None  # None for a quantity
    probabilities: Array  # for every class
    seen: Array  # the picture or the row, as the network got it
    value: float | None = None  # the quantity
    warning: str = ""  # about the run that trained the network, or about words new to it
    row: Any = None  # a row's line in its file, or its label in a DataFrame

    def __repr__(self) -> str:
        answer = f"label={self.label!r}, probability={self.probability}"
        answer = answer if self.value is None else f"value={self.label}"
        return (
            f"Answer({answer}, warning={self.warning!r})" if self.warning else f"Answer({answer})"
        )


def classify(checkpoint: Checkpoint | str | Path, picture: Any) -> Answer:
    """`checkpoint` is one in memory or its path. `picture` is a path or a binary file.

    For a network that was trained on a table, give one row instead: {"column": value, ...}.
    """
    checkpoint = opened(checkpoint)
    if checkpoint.columns:
        first, *others = classify_rows(checkpoint, picture)
        if others:
            raise ValueError(
                f"classify takes one row, but got {len(others) + 1}. Use classify_rows."
            )
        return first
    shape = checkpoint.network.input_shape
    if len(shape) == 1:
        raise ValueError(
            "this network takes rows of numbers, and its checkpoint does not say how to make them. "
            "Use checkpoint.network.predict(X), or train it on a Table with dnn.train."
        )
    pictures = checkpoint.pictures or Preparation(checkpoint.preparation, shape)
    return answers(checkpoint, pictures.apply(picture)[None], checkpoint.warning)[0]


def classify_rows(
    checkpoint: Checkpoint | str | Path, rows: Any, *, encoding: str | None = None
) -> list[Answer]:
    """An answer for each row of a CSV or xlsx file, a DataFrame or a list of dictionaries."""
    checkpoint = opened(checkpoint)
    if not (columns := checkpoint.columns):
        raise ValueError("this network was not trained on a table. For a picture, use classify.")
    if isinstance(rows, str | os.PathLike) and Path(rows).suffix.lower() in SUFFIXES:
        raise ValueError(f"{rows} is a picture, but this network was trained on a table's rows.")
    rows = columns.read(rows, encoding)
    warning = " ".join([checkpoint.warning, *columns.unseen(rows)]).strip()
    numbered = zip(rows.index, answers(checkpoint, columns.apply(rows), warning), strict=True)
    return [replace(answer, row=row) for row, answer in numbered]


def opened(checkpoint: Checkpoint | str | Path) -> Checkpoint:
    if isinstance(checkpoint, str | os.PathLike):
        return load_checkpoint(checkpoint)
    if not isinstance(checkpoint, Checkpoint):
        raise ValueError(
            "expected a checkpoint, such as run.best, or its path, "
            f"but got a {type(checkpoint).__name__}."
        )
    return checkpoint


def answers(checkpoint: Checkpoint, examples: Array, warning: str) -> list[Answer]:
    network, classes = checkpoint.network, checkpoint.classes
    Z = network.scores(examples)
    given = network.loss.predict(Z).tolist()
    if classes is None:
        return [
            Answer(rounded(value, 6), None, np.empty(0), seen, value, warning)
            for value, seen in zip(given, examples, strict=True)
        ]
    return [
        Answer(classes[label], float(P[label]), P, seen, None, warning)
        for label, P, seen in zip(given, network.loss.probabilities(Z).T, examples, strict=True)
    ]
