"""Rows of numbers, words and dates, each with a class or a quantity to predict."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from .examples import Examples, Indices

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Form:
    """How a table's file was written. It settles what a few new rows alone would leave unclear."""

    header: list[str] = field(default_factory=list)  # every column, in the file's order
    target: str = ""
    decimal: str = ""  # "." or ",", if the file showed which
    units: dict[str, str] = field(default_factory=dict)  # for numbers such as "12 kg"
    day_first: dict[str, bool] = field(default_factory=dict)  # for dates such as 03/04/2024


@dataclass(frozen=True, eq=False, repr=False)
class Table(Examples):
    """A table as it was read. `Columns` turns its rows into a network's inputs.

    rows:    a pandas DataFrame of the features: floats, words and dates, with their gaps
    labels:  (m,); row i is of the class classes[labels[i]], or has the quantity labels[i]
    classes: None for a quantity
    test:    the data's own test part, if it has one; `rows` is then the training part only
    """

    rows: pd.DataFrame
    labels: NDArray
    classes: list[str] | None
    test: Table | None = None
    name: str = ""
    notes: tuple[str, ...] = ()
    form: Form = Form()

    @property
    def target(self) -> str:
        """The name of the column to predict."""
        return self.form.target

    def __repr__(self) -> str:
        return f"Table({self.summary()})"

    def summary(self) -> str:
        if self.classes is not None:
            target = f"one of {self.class_counts()}"
        elif len(self):
            low, high = (f"{value:,.8g}" for value in (self.labels.min(), self.labels.max()))
            target = f"a quantity from {low} to {high}"
        else:
            target = "a quantity"
        count = self.rows.shape[1]
        rows = f"rows of {count} feature{'s' if count != 1 else ''}"
        return self.described(rows, f"The target, {self.target}, is {target}")

    def subset(self, indices: Indices) -> Table:
        chosen = np.arange(len(self))[indices]
        return replace(self, rows=self.rows.iloc[chosen], labels=self.labels[chosen], test=None)
