"""Check an optimiser's settings, and that a student's own optimiser really moves the weights."""

from collections.abc import Callable
from math import inf

import numpy as np

from ..nets.optimizers import Optimizer
from ..ops import Array


def check_optimizer(optimizer: Optimizer) -> None:
    if not isinstance(optimizer, Optimizer):
        raise ValueError(
            f"expected an optimiser, such as dnn.Adam(), but got {optimizer!r}. "
            "A class of your own must inherit dnn.Optimizer."
        )
    rate: float | Callable[[int], float] = optimizer.learning_rate
    first = rate(0) if callable(rate) else rate
    if not (0 <= first < inf and 0 <= optimizer.l2 < inf):
        raise ValueError(
            f"learning_rate and l2 must be 0 or more, but got {first} and {optimizer.l2}."
        )


def update_with_own(optimizer: Optimizer, own: dict[str, Array], grads: dict[str, Array]) -> None:
    """Your `step` may change the arrays, put new ones in the dictionary, or return a new one."""
    given, steps = dict(own), optimizer.steps
    before = {name: value.copy() for name, value in own.items()} if steps == 1 else {}
    returned = optimizer.step(given, grads)
    optimizer.steps = steps + 1
    name = type(optimizer).__name__
    for key, value in (returned if isinstance(returned, dict) else given).items():
        if key not in own or np.shape(value) != own[key].shape:
            shapes = {key: value.shape for key, value in own.items()}
            raise ValueError(
                f"{name} gave {key!r} the shape {np.shape(value)}, but the parameters are {shapes}."
            )
        own[key][...] = value
        if steps == 0 and np.isnan(value).all():
            raise ValueError(f"{name} turned {key} into NaN. Does its update return the new W?")
    unmoved = before and all(np.array_equal(before[key], own[key]) for key in own)
    if unmoved and optimizer.learning_rate != 0 and any(g.any() for g in grads.values()):
        raise ValueError(
            f"{name}'s step changed no parameter. Store each new value: parameters[name] = ..."
        )
