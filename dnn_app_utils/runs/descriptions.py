"""Layers and losses as JSON, and back. A description holds names and settings, and never code."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from ..nets import LAYERS, LOSSES, Layer, Loss
from .rescaled import Rescaled

COURSE: dict[str, type] = {**LAYERS, **LOSSES, "Rescaled": Rescaled}


def describe(value: Any, owner: str = "") -> Any:
    """A layer or a loss, or one of its settings. `owner` names that setting, for the error."""
    if isinstance(value, Layer | Loss):
        name = type(value).__name__
        settings = {k: describe(v, f"{name}'s setting {k!r}") for k, v in value.settings.items()}
        return describe(type(value)) | {"settings": settings}
    if isinstance(value, type) and issubclass(value, Layer | Loss):
        own = COURSE.get(value.__name__) is not value  # it may share a name with one of ours
        return {"own_type" if own else "type": value.__name__}
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biuf":
        return {"array": value.tolist(), "dtype": value.dtype.name}
    if isinstance(value, list):
        return [describe(item, owner) for item in value]
    if isinstance(value, tuple):
        return {"tuple": describe(list(value), owner)}
    if isinstance(value, dict):
        return {"dict": [describe(list(pair), owner) for pair in value.items()]}
    if value is None or isinstance(value, bool | int | float | str):
        return value
    raise ValueError(
        f"{owner} cannot be saved, because it is a {type(value).__name__}, and a checkpoint never "
        "holds code. A setting may be a number, a string, an array, a layer, or a list or "
        "dictionary of those. To choose a function, pass its name and look it up in __init__."
    )


def remake(description: Any, own: dict[str, type]) -> Any:
    """The reverse of `describe`. `own` has the user's classes, by name."""
    match description:
        case list():
            return [remake(item, own) for item in description]
        case {"settings": settings, **kind}:
            return remake(kind, own).from_settings({k: remake(v, own) for k, v in settings.items()})
        case {"type": name}:
            return COURSE[name]
        case {"own_type": name}:
            return own[name]
        case {"array": values, "dtype": dtype}:
            return np.array(values, dtype)[()]
        case {"tuple": items}:
            return tuple(remake(items, own))
        case {"dict": pairs}:
            return dict(remake(pairs, own))
    return description


def own_names(description: Any) -> set[str]:
    """The names of the user's classes in a description, at any depth."""
    if isinstance(description, dict):
        named = {description["own_type"]} if "own_type" in description else set()
        return named | own_names(list(description.values()))
    return set().union(*map(own_names, description)) if isinstance(description, list) else set()


def classes_in(values: Iterable[Any]) -> Iterator[type]:
    """The class of each of these layers and losses, and of those in their settings."""
    for value in values:
        if isinstance(value, Layer | Loss):
            yield type(value)
            yield from classes_in(value.settings.values())
        elif isinstance(value, list | tuple | dict):
            yield from classes_in(value.values() if isinstance(value, dict) else value)
        elif isinstance(value, type):
            yield value
