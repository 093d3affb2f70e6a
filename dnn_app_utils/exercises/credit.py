"""Find which exercises run inside a piece of training, by running it once on tiny input."""

from collections.abc import Iterator
from copy import deepcopy
from functools import partial
from inspect import signature, unwrap
from typing import Any

import numpy as np

from ..dense.initialization import initialize_scaled
from ..replaceable import Functions
from ..runs.choosing import choosing
from .catalog import EXERCISES
from .exercise import Draw, Function


class Rehearsal:
    """Stands in for a workbook, and notes the name of each exercise that is called."""

    def __init__(self, answers: Functions) -> None:
        self.called: set[str] = set()
        plain = {name: unwrap(e.reference) for name, e in EXERCISES.items() if not e.is_class}
        self.noting = {
            name: partial(self.note, name, f) for name, f in {**plain, **answers}.items()
        }

    def note(self, name: str, function: Function, /, *args: Any, **options: Any) -> Any:
        self.called.add(name)
        return function(*args, **options)

    def answers(self) -> Functions:
        return self.noting

    def run(self, function: Function) -> None:
        name = getattr(function, "__name__", "")
        with choosing(self), np.errstate(all="ignore"):
            if name in EXERCISES:
                exercise = EXERCISES[name]
                exercise.run(exercise.reference, deepcopy(exercise.cases(Draw())[0]))
            else:
                function(**dict(tiny_arguments(function)))


def tiny_arguments(function: Function) -> Iterator[tuple[str, Any]]:
    """Arguments for a dense model, or for the loop that trains one."""
    X, Y, start = np.eye(2), np.array([[0.0, 1.0]]), initialize_scaled([2, 1, 1], 1)
    tiny = {"X": X, "Y": Y, "parameters": start, "learning_rate": 0.1, "num_iterations": 1}
    tiny["model"] = lambda X, Y, parameters: (Y, {f"d{k}": W for k, W in parameters.items()})
    tiny["report"] = lambda i, AL: None
    parameters = signature(function).parameters
    needed = [name for name, p in parameters.items() if p.default is p.empty]
    if "workbook" in parameters or not set(needed) <= set(tiny):
        raise ValueError(
            "credit takes the pieces that a run is made of, not the function that starts it: "
            "credit(dnn.deep_model, dnn.descend, dnn.compute_cost)."
        )
    return ((name, tiny[name]) for name in needed)
