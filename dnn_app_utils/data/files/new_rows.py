"""Rows to predict or to test on, read as the training rows were."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..examples import listed
from ..table import Form, Table
from .checks import existing
from .kinds import values
from .sheet import Sheet

DTYPES = {"number": "f", "date": "M", "word": "O"}


def read_new_rows(
    rows: Any, kinds: dict[str, str], form: Form, encoding: str | None = None
) -> pd.DataFrame:
    """The columns named in `kinds`, each as that kind."""
    rows = rows.rows if isinstance(rows, Table) else rows
    if isinstance(rows, pd.DataFrame) and all(
        name in rows and rows[name].dtype.kind == DTYPES[kind] for name, kind in kinds.items()
    ):
        chosen = rows[list(kinds)]
        if not np.isinf(chosen.select_dtypes("floating")).any(axis=None):  # else, name the cell
            return chosen
    sheet = open_like(source_of(rows), form, encoding)
    return conformed(sheet, sheet.cells(), kinds, form)


def source_of(rows: Any) -> Path | pd.DataFrame:
    if isinstance(rows, str | os.PathLike):
        return existing(rows)
    if isinstance(rows, pd.Series) or (
        isinstance(rows, Mapping) and all(np.ndim(value) == 0 for value in rows.values())
    ):
        rows = [dict(rows)]
    if isinstance(rows, pd.DataFrame | Mapping) or (
        isinstance(rows, list) and all(isinstance(row, Mapping) for row in rows)
    ):
        return pd.DataFrame(rows)
    raise ValueError(
        "expected rows with named columns (a file, a DataFrame, a dict or a list of dicts), "
        f"but got {type(rows).__name__}."
    )


def open_like(source: Path | pd.DataFrame, form: Form, encoding: str | None) -> Sheet:
    """A file with no header must have the training file's columns, with or without the target."""
    sheet = Sheet(source, encoding, *form.header)
    if not sheet.has_header:
        features = [name for name in form.header if name != form.target]
        fitting = [names for names in (form.header, features) if len(names) == len(sheet.names)]
        sheet.names = fitting[0] if fitting else [""] * len(sheet.names)
    if sheet.separator != ",":
        sheet.decimal = sheet.decimal or form.decimal
    return sheet


def conformed(sheet: Sheet, cells: pd.DataFrame, kinds: dict[str, str], form: Form) -> pd.DataFrame:
    positions = {name: sheet.find(name) for name in kinds}
    if missing := [name for name, position in positions.items() if position is None]:
        has = listed(sheet.names, 20) if sheet.has_header else f"{len(sheet.names)} with no header"
        raise ValueError(
            f"{sheet.name} lacks columns that training had: {listed(missing)}. It has {has}. "
            "Add them under those names; their cells may be empty."
        )
    columns = {}
    for name, kind in kinds.items():
        column = cells[positions[name]].rename(name)
        if name in form.units:
            column = column.str.strip().str.removesuffix(form.units[name])
        columns[name] = values(sheet, column, kind, form.day_first.get(name))
    return pd.DataFrame(columns)
