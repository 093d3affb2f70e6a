"""The first layer needs no gradient for its input, and that is a third of its work."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ..ops import Array

MARKS: ContextVar[frozenset[int]] = ContextVar("first_layer", default=frozenset())


@contextmanager
def first_layer(*marks: Array) -> Iterator[None]:
    """Inside the block, the layer that has one of these as its input or weights is the first."""
    token = MARKS.set(frozenset(map(id, marks)))
    try:
        yield
    finally:
        MARKS.reset(token)


def is_first(A: Array, W: Array) -> bool:
    marks = MARKS.get()
    return id(A) in marks or id(W) in marks
