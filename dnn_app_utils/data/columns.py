"""Turn a table's rows into a network's inputs, by what was learned from the training rows alone."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .examples import listed
from .files.checks import check_size
from .files.words import folded
from .table import Form, Table

if TYPE_CHECKING:
    import pandas as pd

MAX_WORDS = 100  # in one column; rarer ones count as words never seen


@dataclass(frozen=True)
class Input:
    """One input of the network: (value - mean) / spread, with `fill` for a value not known."""

    column: str
    kind: str  # "number", "word" or "date"
    part: str = ""  # the word that makes this input 1, or the part of the date
    fill: float = 0.0
    mean: float = 0.0
    spread: float = 1.0


@dataclass(frozen=True)
class Columns:
    """Numbers are standardised, and their gaps get the median. Each word gets an input of 0 or 1.

    A date gives the time, the month, the weekday and the hour. What never varies gives no input.
    """

    inputs: list[Input]
    form: Form

    @classmethod
    def learn(cls, table: Table) -> Columns:
        """Give it the training part only, so that nothing of the test leaks into training."""
        inputs = []
        for name, column in table.rows.items():
            if column.dtype.kind in "biufM":
                kind = "date" if column.dtype.kind == "M" else "number"
                for part, values in parts_of(column).items():
                    known = values[~np.isnan(values)]
                    if len(known) and known.min() < known.max():
                        scaling = float(np.median(known)), float(known.mean()), float(known.std())
                        inputs.append(Input(str(name), kind, part, *scaling))
            else:
                shares = words_of(column).value_counts(normalize=True, sort=False)
                for word, share in shares.nlargest(MAX_WORDS).sort_index().items():
                    if share < 1:
                        inputs.append(Input(str(name), "word", word, fill=float(share)))
        if not inputs:
            raise ValueError("there is nothing to learn from: every row has the same features.")
        return cls(inputs, table.form)

    @property
    def names(self) -> list[str]:
        """A name for each input, such as "year" or "island: dream"."""
        return [
            each.column if each.kind == "number" else f"{each.column}: {each.part or '(gap)'}"
            for each in self.inputs
        ]

    def apply(self, rows: Any, *, encoding: str | None = None) -> NDArray[np.float32]:
        """A Table, a DataFrame, a dict, a list of dicts or a file -> float32 (m, n)

        Columns are matched by name, and others are ignored. A word that training never saw counts
        as the average of those that it did.
        """
        rows = self.read(rows, encoding)
        check_size("the table, as a network's inputs,", (len(rows), len(self.inputs)), 4)
        parts = {name: self.parts(name, column) for name, column in rows.items()}
        X = np.empty((len(rows), len(self.inputs)), np.float32)
        for j, each in enumerate(self.inputs):
            values = parts[each.column][each.part]
            X[:, j] = (np.where(np.isnan(values), each.fill, values) - each.mean) / each.spread
        return X

    def unseen(self, rows: Any, *, encoding: str | None = None) -> list[str]:
        """A sentence for each column that holds words new to it, which may be typing mistakes."""
        sentences = []
        for name, column in self.read(rows, encoding).items():
            if known := self.words(name):
                new = sorted(set(words_of(column)) - {"", *known})
                if new:
                    sentences.append(
                        f"The column {name!r} has words that training did not learn, which count "
                        f"as average: {listed(new)}. It knows {listed([w for w in known if w])}."
                    )
        return sentences

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Columns:
        stored = json.loads(text)
        return cls([Input(**each) for each in stored["inputs"]], Form(**stored["form"]))

    def read(self, rows: Any, encoding: str | None = None) -> pd.DataFrame:
        """The columns that the inputs come from, each of the kind that it had in training."""
        from .files.new_rows import read_new_rows  # pandas takes a while to import

        kinds = {each.column: each.kind for each in self.inputs}
        return read_new_rows(rows, kinds, self.form, encoding)

    def words(self, name: str) -> list[str]:
        return [each.part for each in self.inputs if (each.column, each.kind) == (name, "word")]

    def parts(self, name: str, column: pd.Series) -> dict[str, NDArray]:
        """The values of one column's inputs, with NaN where they are not known."""
        if not (known := self.words(name)):
            return parts_of(column)
        codes = words_of(column).map({word: i for i, word in enumerate(known)}).to_numpy(float)
        unknown = np.where(np.isnan(codes), np.nan, 0).astype(np.float32)
        return {word: (codes == i) + unknown for i, word in enumerate(known)}


def words_of(column: pd.Series) -> pd.Series:
    """A gap is a word too, "", since it often means something: no garage, no answer."""
    words = column.astype(object).where(column.notna(), "")
    return words.map({word: folded(str(word)) for word in words.unique()})


def parts_of(column: pd.Series) -> dict[str, NDArray]:
    if column.dtype.kind != "M":
        return {"": column.to_numpy(float, na_value=np.nan)}
    days = (column.to_numpy() - np.datetime64("2000-01-01")) / np.timedelta64(1, "D")
    others = {"month": column.dt.month, "weekday": column.dt.day_of_week, "hour": column.dt.hour}
    return {"time": days} | {part: values.to_numpy(float) for part, values in others.items()}
