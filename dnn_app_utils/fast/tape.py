"""Note down the NumPy calls of a step once, and after that only make the calls.

Working out blocks and views takes Python as long as some of the maths does, and only one thread
can run Python at a time. But every step makes the same calls, on arrays at the same addresses.

So code that may be recorded never computes a number directly. It takes views freely, and does
everything else through the functions here.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any

import numpy as np

from ..ops import Array
from .memory import Loans, alias, empty, lending_from


class Tape:
    def __init__(self) -> None:
        self.calls: list[Callable[[], object]] = []

    @contextmanager
    def recording(self, loans: Loans) -> Iterator[None]:
        """Large arrays come from `loans`, which nothing but such tapes may use."""
        token = TAPE.set(self)
        try:
            with lending_from(loans):
                yield
        finally:
            TAPE.reset(token)

    def play(self) -> None:
        for call in self.calls:
            call()


TAPE: ContextVar[Tape | None] = ContextVar("tape", default=None)


def do(function: Callable[..., Any], *args: Any, **options: Any) -> Any:
    """Call a function that writes into one of its arguments."""
    if tape := TAPE.get():
        named = {name: alias(value) for name, value in options.items()}
        tape.calls.append(partial(function, *map(alias, args), **named))
    return function(*args, **options)


def computed(function: Callable[..., Array], *args: Any) -> Array:
    """Call a function that returns a new array, which should be small."""
    result = function(*args)
    if tape := TAPE.get():
        inputs = list(map(alias, args))
        tape.calls.append(lambda: np.copyto(result, function(*inputs)))
    return result


def assign(target: Array, source: Array | float) -> Array:
    do(np.ndarray.__setitem__, target, ..., source)  # as `target[...] = source`
    return target


def add_to(target: Array, source: Array) -> None:
    do(np.add, target, source, out=target)


def zeros(shape: tuple[int, ...], dtype: np.dtype) -> Array:
    return assign(empty(shape, dtype), 0)


def packed(X: Array, dtype: np.dtype | None = None) -> Array:
    """X with no gaps in memory, and its axes in order: itself if it is so, or else a copy."""
    dtype = dtype or X.dtype
    return X if X.flags.c_contiguous and X.dtype == dtype else assign(empty(X.shape, dtype), X)


def reshaped(X: Array, *shape: int) -> Array:
    """A view if there can be one, or else a copy."""
    try:
        return X.reshape(shape, copy=False)
    except ValueError:
        return packed(X).reshape(shape)
