"""A table of features and a target, from a CSV file or a spreadsheet."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ..examples import listed
from ..table import Form, Table
from .cells import GAPS, NO_NUMBER, is_gap
from .features import feature_kinds
from .finding import located, twin_of
from .kinds import kind_of, values
from .labels import class_numbers
from .new_rows import conformed, open_like, source_of
from .sheet import Sheet, key
from .words import spellings

MOST_CLASSES = 20  # a target with more whole numbers than this is taken for a quantity
TOTALS = {"total", "totals", "grandtotal", "sum", "合计", "总计"}
MEANS = {"mean", "average", "平均"}

Column = int | str


def load_table(
    path: str | os.PathLike[str] | pd.DataFrame,
    *,
    target: Column | None = None,
    task: str | None = None,
    encoding: str | None = None,
    ignore: Column | Sequence[Column] = (),
) -> Table:
    """Read a CSV file, an Excel file or a DataFrame. A training file brings its test file along.

    target:   the column to predict, by name or by position from 0
    task:     "classes" or "quantity"; by default, words or a few whole numbers are classes
    encoding: such as "gbk" or "cp1252", for a file that is neither UTF-8 nor UTF-16
    ignore:   columns not to learn from
    """
    if task not in (None, "classes", "quantity"):
        raise ValueError(f'expected task="classes" or task="quantity", but got {task!r}.')
    ignore = [ignore] if isinstance(ignore, int | str) else ignore
    if not isinstance(path, str | os.PathLike):
        return read_table(Sheet(source_of(path)), None, target, task, encoding, ignore)
    with located(path, encoding, pictures=False) as found:
        if found.kind != "table":
            raise ValueError(f"expected a CSV or Excel file, but {path} holds pictures.")
        sheet = Sheet(found.path, encoding, target)
        table = read_table(sheet, twin_of(found.path), target, task, encoding, ignore)
    return replace(table, name=found.name)


def read_table(
    sheet: Sheet,
    twin: Path | None,
    target: Column | None,
    task: str | None,
    encoding: str | None,
    ignore: Sequence[Column],
) -> Table:
    at = target_column(sheet, target)
    cells = with_targets(sheet, at)
    used = sorted(set(cells) - {at, *map(sheet.position, ignore)})
    form = Form(sheet.names, sheet.names[at], sheet.decimal)
    kinds = feature_kinds(sheet, cells[used], form)
    try:
        parts = [(sheet, cells[at].rename(form.target), conformed(sheet, cells, kinds, form))]
    except ValueError as error:
        raise ValueError(f"{error} Or leave the column out, with ignore=.") from None

    if twin:
        other = open_like(twin, form, encoding)
        there = other.find(form.target)
        if there is None or is_gap(other.cells()[there]).all():
            sheet.notes.append(f"Left out {twin.name}, which has no {form.target}.")
        else:
            held = with_targets(other, there)
            targets = held[there].rename(form.target)
            parts.append((other, targets, conformed(other, held, kinds, form)))

    classes, labels = read_targets([part[:2] for part in parts], task)
    test = Table(parts[1][2], labels[1], classes, form=form) if len(parts) > 1 else None
    return Table(parts[0][2], labels[0], classes, test, notes=tuple(sheet.notes), form=form)


def target_column(sheet: Sheet, target: Column | None) -> int:
    if target is not None:
        return sheet.position(target)
    if len(likely := sheet.likely_labels()) == 1:
        return likely[0]
    choice = f"one of {listed(sheet.names, 30)}" if sheet.has_header else "0 is first, -1 last"
    raise ValueError(f"{sheet.name}: name the column to predict, with target= ({choice}).")


def with_targets(sheet: Sheet, at: int) -> pd.DataFrame:
    """The rows that can be learned from: not those without a target, nor totals or footnotes."""
    cells = sheet.cells()
    is_number = kind_of(cells[at]) == "number"
    for line, row in cells.tail(3).iterrows():
        i, word = next((i, cell) for i, cell in row.items() if cell)
        sums_up = key(word) in TOTALS or is_number and key(word) in MEANS
        if sums_up and (cells[i] == word).sum() == 1:
            sheet.notes.append(f"Left out line {line}, which sums up the others.")
            cells = cells.drop(line)
    gaps = NO_NUMBER if is_number else GAPS
    unusable = is_gap(cells[at], gaps) | (cells.drop(columns=at) == "").all(axis=1)
    if unusable.all():
        raise ValueError(f"{sheet.name}: no row has both a {sheet.names[at]} and something else.")
    if count := int(unusable.sum()):
        rows = "1 row" if count == 1 else f"{count:,} rows"
        lack = "with no" if is_gap(cells[at][unusable], gaps).all() else "with no features or no"
        sheet.notes.append(f"Left out {rows} {lack} {sheet.names[at]}.")
    return cells[~unusable]


def read_targets(
    parts: list[tuple[Sheet, pd.Series]], task: str | None
) -> tuple[list[str] | None, list[np.ndarray]]:
    """The classes, or None for a quantity, and the labels of each part."""
    sheet, cells = parts[0]
    if task == "quantity" or task is None and kind_of(cells) == "number":
        found = [values(sheet, cells, "number").to_numpy() for sheet, cells in parts]
        different = len(np.unique(found[0]))
        few = different <= 2 or different <= min(MOST_CLASSES, len(cells) / 2)
        if task == "quantity" or not few or any((part % 1).any() for part in found):
            return None, found
        labels = [part.astype(np.int64) for part in found]
    else:
        spelled = spellings(word for _, cells in parts for word in cells.unique())
        labels = [cells.map(spelled).to_numpy(str) for _, cells in parts]
        if len(set(labels[0])) > max(len(cells) / 2, MOST_CLASSES):
            raise ValueError(
                f"{sheet.name}: expected classes in {cells.name!r}, but most of its rows differ, "
                f"such as {cells.iloc[0]!r}. Choose another column with target=, or if these are "
                "a quantity, write them as plain numbers."
            )
    return class_numbers([sheet.name for sheet, _ in parts], labels)
