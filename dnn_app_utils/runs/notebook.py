"""What differs when the caller is a notebook's cell."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


def in_notebook() -> bool:
    """Is a Jupyter kernel running this? A script must not pay for importing IPython to ask."""
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


class Stopped(KeyboardInterrupt):
    """Stop was pressed. Jupyter shows the message alone, with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


@contextmanager
def stoppable(message: str) -> Iterator[None]:
    """If Stop is pressed inside the block, end the cell with this short message."""
    try:
        yield
    except KeyboardInterrupt:
        raise Stopped(message) from None
