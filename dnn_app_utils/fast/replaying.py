"""Run the convolutional part of a network from a tape, on each slice of each batch."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from itertools import groupby
from typing import Any

from ..nets import BatchNorm, Conv, Layer, MaxPool, Sequential
from ..nets.layer import Gradients, Mode, walk
from ..ops import Array
from .arranging import MapReLU, MapResidual
from .blocks import as_maps, as_stored
from .memory import Loans
from .patches import FEW_CHANNELS
from .tape import Tape
from .threads import SHARING

RECORDABLE = (BatchNorm, Conv, MapReLU, MapResidual, MaxPool, Sequential)


class Recording:
    """Some layers' tapes for one size of slice, and the arrays that they begin and end in."""

    def __init__(self, stack: Sequential, A: Array, mode: Mode) -> None:
        self.stack, self.loans = stack, Loans()
        self.forward_tape, self.backward_tape = Tape(), Tape()
        self.A = A.copy() if len(A) < FEW_CHANNELS else as_maps(as_stored(A).copy())
        with self.forward_tape.recording(self.loans):
            self.Z, self.caches = stack.forward(self.A, mode)
        self.complete = not mode.training

    def forward(self, A: Array) -> None:
        self.A[...] = A
        self.forward_tape.play()

    def backward(self, dZ: Array) -> Gradients:
        if self.complete:
            self.dZ[...] = dZ
            self.backward_tape.play()
        else:
            self.dZ: Array = as_maps(as_stored(dZ).copy())
            with self.backward_tape.recording(self.loans):
                self.gradients = self.stack.backward(self.dZ, self.caches)
            self.complete = True
        return self.gradients


class Replayed(Layer):
    """Stands for a run of layers. What it returns holds only until this thread calls it again."""

    def __init__(self, stack: Sequential, layers: list[Layer]) -> None:
        self.stack = copy(stack)
        self.stack.layers = layers
        self.held = [
            a for _, layer in walk({"": self.stack}) for a in (layer.parameters, layer.statistics)
        ]
        self.recordings: dict[tuple[Any, ...], Recording | None] = {}

    def forward(self, A: Array, mode: Mode) -> tuple[Array, Any]:
        arrays = (id(array) for group in self.held for array in group.values())
        key = (threading.get_ident(), A.shape, A.dtype, mode.training, *arrays)
        if mode.training and key not in self.recordings:  # a single step is not worth a tape
            self.recordings[key] = None
            return self.stack.forward(A, mode)
        if (recording := self.recordings.get(key)) and recording.complete:
            recording.forward(A)
        else:
            recording = self.recordings[key] = Recording(self.stack, A, mode)
        return recording.Z, recording

    def backward(self, dZ: Array, cache: Any) -> Gradients:
        if isinstance(cache, Recording):
            return cache.backward(dZ)
        return self.stack.backward(dZ, cache)


class Replaying(Sequential):
    """An arranged stack, with each run of recordable layers on a tape."""

    def __init__(self, stack: Sequential) -> None:
        def recordable(pair: tuple[Layer, tuple[int, ...]]) -> bool:
            inside = walk({"": pair[0]})
            return len(pair[1]) == 3 and all(type(layer) in RECORDABLE for _, layer in inside)

        self.layers = []
        for on_tape, run in groupby(zip(stack.layers, stack.shapes, strict=False), recordable):
            layers = [layer for layer, _ in run]
            self.layers += [Replayed(stack, layers)] if on_tape else layers

    def backward(self, dZ: Array, cache: Any) -> Gradients:
        dA, nested = super().backward(dZ, cache)
        each_layers: list[Any] = []
        for layer, gradients in zip(self.layers, nested["layers"], strict=True):
            each_layers += gradients["layers"] if isinstance(layer, Replayed) else [gradients]
        return dA, {"layers": each_layers}


KEPT: ContextVar[dict[Sequential, Replaying] | None] = ContextVar("tapes", default=None)


@contextmanager
def keeping_tapes() -> Iterator[None]:
    """Tapes hold on to their arrays, so they last only until the outermost such block ends."""
    token = KEPT.set({} if KEPT.get() is None else KEPT.get())
    try:
        yield
    finally:
        KEPT.reset(token)


def on_tape(stack: Sequential) -> Sequential:
    """A tape is played by one thread. So a whole batch, which the cores share, does without."""
    kept = KEPT.get()
    if kept is None or not SHARING.get():
        return stack
    return kept.get(stack) or kept.setdefault(stack, Replaying(stack))
