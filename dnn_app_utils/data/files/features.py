"""Which of a table's columns are worth learning from?"""

import pandas as pd

from ..examples import listed
from ..table import Form
from .cells import day_comes_first, is_gap, numbers, unclear_dates, unit_of
from .kinds import FEW, is_id, kind_of
from .sheet import Sheet
from .words import words_in


def feature_kinds(sheet: Sheet, cells: pd.DataFrame, form: Form, quantity: bool) -> dict[str, str]:
    """The kind of each useful column. `form` gets their units, and the sheet's notes the rest."""
    kinds, left_out = {}, []
    for i, column in cells.items():
        name, filled = sheet.names[i], column[~is_gap(column)]
        unnamed = sheet.has_header and not sheet.header[i]
        different = filled.nunique()
        ids = is_id(name) and ("id" in words_in(name) or different == len(filled))
        kind = "word" if ids else kind_of(column)
        many = different > (1 if ids else FEW)
        if kind == "word" and many and not ids and (unit := unit_of(filled)):
            kind, form.units[name] = "number", unit
        if kind == "date" and (order := day_comes_first(column)) is not None:
            form.day_first[name] = order

        if filled.empty:
            left_out += [] if unnamed else [f"{name} (empty)"]
        elif unnamed:
            left_out.append(f"{name} (no name)")
        elif kind == "word" and many and different > len(filled) / 2:
            left_out.append(f"{name} (ids or free text)")
        elif i == 0 and not quantity and cells.shape[1] > 1 and counts_rows(column):
            left_out.append(f"{name} (row numbers)")
        elif kind == "date" and name not in form.day_first and len(unclear_dates(column)):
            left_out.append(f"{name} (can't tell day from month: write dates as 2024-12-31)")
        else:
            kinds[name] = kind
    if not kinds:
        raise ValueError(
            f"{sheet.name} has no column to learn from, beside the target. "
            f"Left out: {listed(left_out) or 'none'}."
        )
    if left_out:
        sheet.notes.append(f"Left out these columns: {listed(left_out)}.")
    return kinds


def counts_rows(cells: pd.Series) -> bool:
    """Row numbers give the class away in a sorted file. Beside a quantity they may be the day."""
    found = numbers(cells, ".")
    steps = found.diff().iloc[1:]
    return len(cells) >= 20 and found.iloc[0] in (0, 1) and (steps == 1).mean() > 0.9
