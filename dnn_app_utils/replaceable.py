"""How another function can stand in for one of the textbook's: yours, or a quicker equal.

A function marked `@replaceable` looks for a stand-in each time that it is called. So it does not
matter who calls it, or how it was imported. `runs/choosing.py` decides what the stand-ins are.
"""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from types import MappingProxyType
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
Functions = Mapping[str, Callable[..., Any]]  # by name

# Each thread has its own value, so a lab that is playing never disturbs a cell that is running.
STAND_INS: ContextVar[Functions] = ContextVar("stand_ins", default=MappingProxyType({}))


class Running(threading.local):
    stand_in = False


def replaceable(plain: F) -> F:
    name, stand_ins, running = plain.__name__, STAND_INS.get, Running()

    @wraps(plain)
    def call(*args: Any, **options: Any) -> Any:
        stand_in = stand_ins().get(name)
        if stand_in is None or running.stand_in:  # a stand-in may call the plain function
            return plain(*args, **options)
        try:
            running.stand_in = True
            return stand_in(*args, **options)
        finally:
            running.stand_in = False

    return cast(F, call)


@contextmanager
def replaced(stand_ins: Functions) -> Iterator[None]:
    """Inside the block, these functions run in place of the ones that have their names."""
    token = STAND_INS.set(stand_ins)
    try:
        yield
    finally:
        STAND_INS.reset(token)
