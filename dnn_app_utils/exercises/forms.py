"""The form of a result: which arrays it holds, and how they are packed."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from ..ops import Array
from .describing import describe


def is_numeric(value: Any) -> bool:
    return value.dtype.kind in "biuf" if isinstance(value, np.ndarray) else isinstance(value, Real)


def members(value: Any, name: str) -> dict[str, Any]:
    """The contents of a tuple, list or dictionary by name. `name` may list them: "dW, db"."""
    if isinstance(value, dict):
        return {str(key): member for key, member in value.items()}
    names = name.split(", ")
    if len(names) == 1 or len(names) != len(value):
        names = [f"{name}[{i}]" for i in range(len(value))]
    return dict(zip(names, value, strict=True))


def leaves(value: Any, name: str) -> dict[str, Array]:
    """A copy of every array and number in `value`, by name."""
    if isinstance(value, tuple | list | dict):
        inside = members(value, name).items()
        return {k: leaf for key, member in inside for k, leaf in leaves(member, key).items()}
    return {name: np.array(value, float)} if is_numeric(value) else {}


def packing_fault(got: Any, want: Any, name: str, spare_keys: bool = False) -> str:
    """How `got` is packed differently from `want`, or "" if it is not."""
    if not isinstance(want, tuple | list | dict):
        return type_fault(got, want, name)
    if isinstance(want, dict):
        if not isinstance(got, dict):
            return f"{name} should be a dictionary, but is {describe(got)}."
        if missing := [key for key in want if key not in got]:
            return f"{name} lacks {', '.join(missing)}. Yours is {describe(got)}."
        if not spare_keys and (spare := [str(key) for key in got if key not in want]):
            return f"{name} should not hold {', '.join(spare)}."
    elif not isinstance(got, tuple | list) or len(got) != len(want):
        if ", " in name:
            return f"It should return {len(want)} values ({name}), but returns {describe(got)}."
        return f"{name} should be {describe(want)}, but is {describe(got)}."
    theirs = members(got, name)
    faults = (
        packing_fault(theirs[key], value, key, spare_keys)
        for key, value in members(want, name).items()
    )
    return next(filter(None, faults), "")


def type_fault(got: Any, want: Any, name: str) -> str:
    if isinstance(got, np.matrix):
        return f"{name} is an np.matrix, whose * is a matrix product. Use plain arrays."
    if isinstance(want, int) and is_numeric(got) and not isinstance(got, Integral):
        return (
            f"{name} should be an int, since it sizes an array, but is {describe(got)}. "
            "/ and np.floor give floats. Use //, which rounds down, or int()."
        )
    if is_numeric(got):
        return ""
    wanted = "a NumPy array of numbers" if np.ndim(want) else "a single number"
    return f"{name} should be {wanted}, but is {describe(got)}."
