"""Reuse large arrays from step to step.

A new one comes from the operating system, which first has to clear every page of it. For a
convolutional network, that can take as long as the maths.
"""

import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from math import prod
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ..ops import Array

# Stretches of memory, each with the array that has it on loan. The newest loan is last.
Loans = list[tuple[memoryview, weakref.ref[Array]]]

LARGE = 2**15  # bytes
# Threads never share them, since writing to memory that is in another core's cache is slow.
OF_THREAD: dict[int, Loans] = {}
PRIVATE: ContextVar[Loans | None] = ContextVar("private", default=None)


def empty(shape: Sequence[int], dtype: DTypeLike) -> Array:
    """Like np.empty, but in memory that no living array, or view of one, is using."""
    size = prod(shape) * np.dtype(dtype).itemsize
    if size < LARGE:
        return np.empty(shape, dtype)
    if (loans := PRIVATE.get()) is None:
        loans = OF_THREAD.setdefault(threading.get_ident(), [])
    for i in reversed(range(len(loans))):
        memory, borrower = loans[i]
        if borrower() is None and size <= len(memory) <= max(2 * size, 2**20):
            del loans[i]
            break
    else:
        fresh = np.empty(size + 64, np.uint8)
        start = -fresh.ctypes.data % 64  # the processor reads 64 bytes at a time
        memory = fresh[start : start + size].data
    array = np.frombuffer(memory, dtype, prod(shape))
    loans.append((memory, weakref.ref(array)))
    return array.reshape(shape)


def alias(X: Any) -> Any:
    """The same numbers at the same addresses, in a way that does not prolong their loan."""
    owner = X
    while getattr(owner, "base", None) is not None:
        owner = owner.base
    if not isinstance(X, np.ndarray) or not isinstance(owner, memoryview) or not X.size:
        return X
    offset = X.ctypes.data - np.frombuffer(owner, np.uint8).ctypes.data
    return np.ndarray(X.shape, X.dtype, owner, offset, X.strides)


@contextmanager
def lending_from(loans: Loans) -> Iterator[None]:
    token = PRIVATE.set(loans)
    try:
        yield
    finally:
        PRIVATE.reset(token)


def release() -> None:
    """Let each stretch of memory go back to the system, as soon as nothing uses it."""
    OF_THREAD.clear()
