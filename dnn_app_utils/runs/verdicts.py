"""Say in words how a training run went. `fit`, `train` and the labs all ask here.

A verdict rests on one fact: with a small enough learning rate, no step raises the cost by much.
So a jump in the cost shows a rate that is too high, however flat the curve becomes afterwards.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..ops import Array

ADVICE = {
    "lower rate": "Lower the learning rate.",
    "higher rate": "Raise the learning rate, or train for longer.",
    # A plateau that descent would cross looks just like the best that a model can do.
    "higher rate, or else": "Try a higher learning rate. If that does not help, the model or its "
    "starting weights are too small.",
    "less l2": "L2 holds the weights back, so lower it.",
    "less l2 and lower rate": "L2 or a high learning rate has switched a layer off. Lower both.",
    "other rate": "Try a learning rate ten times lower, and one ten times higher.",
    "more units": "All the units of one layer are off from the start. Use more units.",
    "smaller weights": "Start with smaller weights.",
    "larger weights": "Start with larger weights.",
    "": "",
}


@dataclass(frozen=True)
class Verdict:
    kind: str  # "learning", "stalled", "unstable", "collapsed" or "diverged"
    seen: str
    advice: str = ""  # a key of ADVICE
    learned: bool = False  # it did clearly better than giving every example the same answer

    @property
    def reason(self) -> str:
        return f"{self.seen}. {ADVICE[self.advice]}".strip()

    @property
    def failed(self) -> bool:
        return self.kind in ("collapsed", "diverged")

    def __str__(self) -> str:
        return f"{self.kind.capitalize()}: {self.reason}"


OVERFLOW = Verdict("diverged", "the weights grew past any number", "lower rate")


def baseline_cost(labels: Array) -> float:
    """The lowest cross-entropy that a model can reach without looking at its input."""
    shares = np.unique(labels, return_counts=True)[1] / np.size(labels)
    return float(-shares @ np.log(shares))


def one_answer(predictions: Array, labels: Array) -> bool:
    """Does nearly every example get the same class, although their labels differ?"""

    def others(classes: Array) -> int:
        return np.size(classes) - np.unique(classes, return_counts=True)[1].max()

    return bool(others(predictions) < 0.05 * others(labels))


def judge(
    costs: Sequence[float] | Array,
    *,
    same_answer: bool = False,
    baseline: float | None = None,
    dead_layer: bool = False,
    decay: float = 0.0,
    batches: bool = False,
) -> Verdict:
    """Read the training cost of every iteration or, with `batches`, its means over mini-batches.

    `baseline` is the cost of the best constant answer. `dead_layer` says that training switched
    off a whole ReLU layer. `decay` is L2's pull over the run: l2 x learning rate x iterations.
    """
    curve = np.asarray(costs, float)
    if not np.isfinite(curve).all():
        return OVERFLOW
    first, tail = curve[0], curve[-max(1, len(curve) // 10) :]
    last, baseline = curve[-1] if batches else tail.mean(), baseline or first
    jumps = np.diff(curve, prepend=first)
    leapt = curve.max() > 1.5 * max(first, baseline)
    change = f"the cost went from {in_short(first)} to {in_short(curve[-1])}"
    if len(curve) == 1:
        change = f"the cost is {in_short(first)}"

    if last < 0.8 * baseline and not same_answer:
        if leapt or jumps[-len(tail) :].max() > 0.2 * baseline:
            seen = f"{change}, but the steps overshoot: it jumped by up to {in_short(jumps.max())}"
            return Verdict("unstable", seen, "lower rate", learned=True)
        return Verdict("learning", change, learned=True)

    same = ", and every example gets the same class" if same_answer else ""
    # With batches, the first cost may be an epoch's mean, which holds the overshoot.
    began_high = first > (2 if batches and same_answer else 3) * baseline
    if began_high and not batches and not leapt:
        seen = (
            f"the cost began at {in_short(first)}, where guessing costs {in_short(baseline)}{same}"
        )
        return Verdict("collapsed" if same_answer else "stalled", seen, "smaller weights")
    overshot = began_high or leapt or jumps.max() > (0.1 if batches else 0.01) * baseline
    if decay > 0.5 and not overshot:
        if dead_layer:
            return Verdict("collapsed", change + same, "less l2 and lower rate")
        return Verdict("stalled", change + same, "less l2")
    if overshot or dead_layer:
        if same_answer:
            seen = "the steps overshot, and now every example gets the same class"
            return Verdict("collapsed", seen, "lower rate")
        kind = "diverged" if last > 1.2 * max(first, baseline) else "unstable"
        return Verdict(kind, f"the steps overshoot, and {change}", "lower rate")
    falling = curve[len(curve) // 2] - curve[-1] > max(0.1 * (first - curve[-1]), 0.01 * baseline)
    if falling and not same_answer:
        return Verdict("stalled", change, "higher rate")
    return Verdict(
        "stalled",
        change + same,
        "other rate" if batches and same_answer else "higher rate, or else",
    )


def in_short(cost: float) -> str:
    return f"{cost:.2f}" if 0.1 <= cost < 1000 else f"{cost:.2g}"
