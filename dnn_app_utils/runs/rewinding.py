"""A network is trained in place, so a cell that is run again must first undo its own training."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from weakref import WeakKeyDictionary

from ..nets import Loss
from ..ops import Array
from .network import Network
from .parts import checksum

Start = tuple[dict[str, Array], Loss]


@dataclass
class Past:
    starts: dict[Path, Start] = field(default_factory=dict)  # for each run's folder, in order
    left_as: str = ""  # the checksum of the network when `train` last left it


PASTS: WeakKeyDictionary[Network, Past] = WeakKeyDictionary()


@contextmanager
def in_place(network: Network, folder: Path | None, say: Callable[[str], object]) -> Iterator[None]:
    """If the network has trained into this folder before, put it back as it was then.

    After an error it is put back too, so that it is never left with overflowed weights.
    """

    def put_back(start: Start) -> None:
        network.load_state(start[0])
        network.loss = start[1]

    past, folder = PASTS.setdefault(network, Past()), folder and folder.resolve()
    if past.left_as != checksum(*network.state.values()):
        past.starts.clear()  # the user has changed it since, and that must stand
    elif folder not in past.starts:
        say("This network has been trained before, and goes on from those weights.")
    while folder in past.starts:  # any later runs began from this one's result
        put_back(past.starts.popitem()[1])
    start = (deepcopy(network.state), network.loss)
    if folder:
        past.starts[folder] = start
    try:
        yield
    except Exception:
        put_back(start)
        raise
    finally:
        past.left_as = checksum(*network.state.values())
