"""What a trainer tells its event handler. Passes and batches count from 1."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Evaluation:
    cost: float  # the mean loss, without the L2 term
    error_rate: float | None  # None if the target is a quantity


@dataclass(frozen=True)
class EndBatch:
    pass_id: int
    batch_id: int
    cost: float  # before this batch's update
    error_rate: float | None  # None if the target is a quantity


@dataclass(frozen=True)
class EndPass:
    pass_id: int
    cost: float  # the mean over this pass's training examples, as each was met
    error_rate: float | None  # None if the target is a quantity
    validation: Evaluation | None


Handler = Callable[[EndBatch | EndPass], object]


def best_pass(history: Sequence[EndPass]) -> EndPass:
    """The pass with the lowest validation cost or, where nothing was held out, the last."""
    return min(reversed(history), key=lambda end: end.validation.cost if end.validation else 0)
