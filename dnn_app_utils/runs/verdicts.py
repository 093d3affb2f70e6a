"""Say in words how a training run went."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Verdict:
    kind: str  # "learning", "stalled", "unstable", "collapsed" or "diverged"
    reason: str

    @property
    def failed(self) -> bool:
        return self.kind in ("collapsed", "diverged")

    def __str__(self) -> str:
        return f"{self.kind.capitalize()}: {self.reason}"


OVERFLOW = Verdict("diverged", "the weights grew past any number. Lower the learning rate.")


def judge(costs: Sequence[float], *, same_answer: bool, dead_layer: bool = False) -> Verdict:
    """Read a cost curve. `same_answer` says that the output no longer depends on the input."""
    first, last = costs[0], costs[-1]
    tail = np.array(costs[-max(3, len(costs) // 5) :])
    if same_answer and (dead_layer or max(costs) > 1.5 * first):
        return Verdict(
            "collapsed",
            "every example gets the same class. The likely cause is a learning rate so high "
            "that it switched off a layer's units for good. Lower it.",
        )
    if tail.mean() > 1.2 * first:
        return Verdict(
            "diverged",
            f"the cost rose from {first:.2f} to about {tail.mean():.2f}. Lower the learning rate.",
        )
    if np.diff(tail).max(initial=0) > 0.2 * first:
        return Verdict("unstable", "the steps overshoot, so the cost jumps. Try a lower rate.")
    if max(costs) > 1.5 * first:
        return Verdict(
            "unstable",
            f"the steps overshot, and the cost leapt to {max(costs):.1f} before it ended at "
            f"{last:.2g}. A lower rate is safer.",
        )
    if same_answer:
        return Verdict(
            "stalled",
            f"the cost sticks near {last:.2f} and every example gets the same class. The "
            "starting weights or the learning rate are too small, or the run too short.",
        )
    if last > 0.8 * first:
        return Verdict(
            "stalled",
            f"the cost only went from {first:.2f} to {last:.2f}. The rate may be too low, "
            "the run too short or the model too simple.",
        )
    return Verdict("learning", f"the cost fell from {first:.2f} to {last:.2g}.")
