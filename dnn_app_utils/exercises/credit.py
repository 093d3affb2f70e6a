"""Find which exercises run inside a piece of training, by running it once on tiny input."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from functools import partial
from inspect import signature, unwrap
from typing import Any

import numpy as np

from ..dense.initialization import initialize_scaled
from ..nets.layer import Layer, Mode
from ..nets.network import Network
from ..nets.optimizers import Optimizer
from ..nets.trainer import Trainer
from ..replaceable import replaced
from .catalog import EXERCISES
from .exercise import Draw, Function


class Rehearsal:
    """Runs pieces of training, and notes whose code each exercise in them is."""

    def __init__(self, passed: Mapping[str, Function]) -> None:
        self.passed = passed
        self.yours: set[str] = set()
        self.references: set[str] = set()
        self.inside: set[str] = set()

    def call(self, name: str, /, *args: Any, **options: Any) -> Any:
        if name not in self.passed or name in self.inside:  # an answer may call the library's own
            self.references.add(name)
            return unwrap(EXERCISES[name].reference)(*args, **options)
        self.yours.add(name)
        self.inside.add(name)
        try:
            return self.passed[name](*args, **options)
        finally:
            self.inside.remove(name)

    def run(self, piece: Any) -> None:
        noting = {name: partial(self.call, name) for name in EXERCISES}
        name = getattr(piece, "__name__", "")
        cases = EXERCISES[name].cases(Draw()) if name in EXERCISES else []
        with replaced(noting), np.errstate(all="ignore"):
            if isinstance(piece, Trainer):
                self.run(piece.network)
                self.run(piece.optimizer)
            elif isinstance(piece, Network):
                self.run_network(piece)
            elif isinstance(piece, Optimizer):
                optimizer = deepcopy(piece)
                optimizer.state.clear()
                optimizer.step({"W": np.ones((1, 1))}, {"W": np.ones((1, 1))})
            elif cases:
                EXERCISES[name].run(noting[name], cases[0])
            else:
                unwrap(piece)(**dict(tiny_arguments(piece)))

    def run_network(self, network: Network) -> None:
        for layer in network.all_layers.values():
            self.note_class(layer)
        body, A = deepcopy(network.body), np.ones((*network.shapes[0], 2), network.dtype)
        body.forward(A, Mode(training=False))
        Z, caches = body.forward(A, Mode(training=True))
        targets = np.zeros(2, int) if network.loss.classifies else Z
        network.loss.forward(Z, targets)
        body.backward(network.loss.backward(Z, targets), caches)

    def note_class(self, layer: Layer) -> None:
        name = type(layer).__name__
        if name in EXERCISES:
            is_reference = type(layer) is EXERCISES[name].reference
            (self.references if is_reference else self.yours).add(name)


def tiny_arguments(function: Function) -> Iterator[tuple[str, Any]]:
    """Arguments for a dense model, or for the loop that trains one."""
    X, Y, start = np.eye(2), np.array([[0.0, 1.0]]), initialize_scaled([2, 1, 1], 1)
    tiny = {"X": X, "Y": Y, "parameters": start, "learning_rate": 0.1, "num_iterations": 1}
    tiny["model"] = lambda X, Y, parameters: (Y, {f"d{k}": W for k, W in parameters.items()})
    tiny["report"] = lambda i, AL: None
    parameters = signature(function).parameters if callable(function) else None
    needed = [name for name, p in (parameters or {}).items() if p.default is p.empty]
    if parameters is None or "workbook" in parameters or not set(needed) <= set(tiny):
        raise ValueError(
            "credit takes the pieces that a run is made of, not the function that starts it: "
            "credit(dnn.deep_model, dnn.descend, dnn.compute_cost), or credit(network, optimizer)."
        )
    return ((name, tiny[name]) for name in needed)
