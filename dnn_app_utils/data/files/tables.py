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
from .checks import MAX_CLASSES
from .features import feature_kinds
from .finding import located, twin_of
from .headers import key
from .kinds import kind_of, values
from .labels import class_numbers
from .new_rows import conformed, open_like, source_of
from .sheet import Sheet
from .words import spellings

MOST_CLASSES = 20  # a target with more whole numbers than this is taken for a quantity
CLASS_NAMES = {"label", "labels", "class", "类别"}  # unless it has one of these names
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
        frame = pd.DataFrame(source_of(path))  # whose columns may be named by numbers
        target = str(target) if target in list(frame) else target
        ignore = [str(each) if each in list(frame) else each for each in ignore]
        return read_table(Sheet(frame), None, target, task, encoding, ignore)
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
    cells = with_targets(sheet, at, task)
    target_kind = kind_of_target(sheet, cells[at].rename(sheet.names[at]), task)
    used = sorted(set(cells) - {at, *map(sheet.position, ignore)})
    form = Form(sheet.names, sheet.names[at], sheet.decimal)
    kinds = feature_kinds(sheet, cells[used], form, target_kind == "quantity")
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
            held = with_targets(other, there, task)
            targets = held[there].rename(form.target)
            parts.append((other, targets, conformed(other, held, kinds, form)))

    classes, labels = read_targets([part[:2] for part in parts], target_kind)
    test = Table(parts[1][2], labels[1], classes, form=form) if len(parts) > 1 else None
    return Table(parts[0][2], labels[0], classes, test, notes=tuple(sheet.notes), form=form)


def target_column(sheet: Sheet, target: Column | None) -> int:
    if target is not None:
        return sheet.position(target)
    if len(likely := sheet.likely_labels()) == 1:
        return likely[0]
    choice = f"one of {listed(sheet.names, 30)}" if sheet.has_header else "0 is first, -1 last"
    raise ValueError(f"{sheet.name}: name the column to predict, with target= ({choice}).")


def with_targets(sheet: Sheet, at: int, task: str | None) -> pd.DataFrame:
    """The rows that can be learned from: not those without a target, nor totals or footnotes."""
    cells = sheet.cells()
    is_number = task != "classes" and kind_of(cells[at]) == "number"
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


def kind_of_target(sheet: Sheet, cells: pd.Series, task: str | None) -> str:
    """A "quantity", or classes that are written as a "number" or a "word"."""
    if task or kind_of(cells) != "number":
        return "quantity" if task == "quantity" else "word"
    found = values(sheet, cells, "number")
    most = MAX_CLASSES if key(cells.name) in CLASS_NAMES else MOST_CLASSES
    few = found.nunique() <= max(2, min(most, len(cells) / 2))
    return "number" if few and not (found % 1).any() else "quantity"


def read_targets(
    parts: list[tuple[Sheet, pd.Series]], kind: str
) -> tuple[list[str] | None, list[np.ndarray]]:
    """The classes, or None for a quantity, and the labels of each part."""
    sheet, cells = parts[0]
    if kind != "word":
        found = [values(sheet, cells, "number").to_numpy() for sheet, cells in parts]
        if kind == "quantity" or (found[-1] % 1).any():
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
