"""Say in words how a training run went. `fit`, `train` and the labs all ask here.

A verdict rests on one fact: with a small enough learning rate, every step lowers the cost. So a
cost that rises shows a rate that is too high, however flat the curve becomes afterwards.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..ops import Array


@dataclass(frozen=True)
class Verdict:
    kind: str  # "learning", "stalled", "unstable", "collapsed" or "diverged"
    reason: str
    advice: str = ""  # a key of ADVICE
    learned: bool = False  # it did clearly better than giving every example the same answer

    @property
    def failed(self) -> bool:
        return self.kind in ("collapsed", "diverged")

    def advising(self, advice: str) -> "Verdict":
        """The same finding with other advice, for a caller that knows the cause better."""
        seen = self.reason.removesuffix(ADVICE[self.advice]).rstrip(". ")
        return verdict(self.kind, seen, advice, self.learned)

    def __str__(self) -> str:
        return f"{self.kind.capitalize()}: {self.reason}"


ADVICE = {
    "lower rate": "Lower the learning rate.",
    "higher rate": "Raise the learning rate, or train for longer.",
    "less l2": "L2 holds the weights back, so lower it.",
    "smaller weights": "Start with smaller weights.",
    "larger weights": "Start with larger weights.",
    "": "",
}


def verdict(kind: str, seen: str, advice: str = "", learned: bool = False) -> Verdict:
    return Verdict(kind, f"{seen}. {ADVICE[advice]}".strip(), advice, learned)


OVERFLOW = verdict("diverged", "the weights grew past any number", "lower rate")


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
    l2: float = 0.0,
    batches: bool = False,
) -> Verdict:
    """Read the training cost of every iteration or, with `batches`, its means over mini-batches.

    `baseline` is the cost of the best constant answer, and `dead_layer` says that training
    switched off all the units of a ReLU layer.
    """
    curve = np.asarray(costs, float)
    if not np.isfinite(curve).all():
        return OVERFLOW
    first, tail = curve[0], curve[-max(1, len(curve) // 10) :]
    last, baseline = curve[-1] if batches else tail.mean(), baseline or first
    rises = curve - np.minimum.accumulate(curve)  # above the lowest cost so far
    leapt = curve.max() > 1.5 * max(first, baseline)
    change = f"the cost went from {first:.2g} to {curve[-1]:.2g}"

    if last < 0.8 * baseline and not same_answer:
        if leapt or rises[-len(tail) :].max() > 0.3 * baseline:
            seen = f"{change}, but the steps overshoot: it jumped by up to {rises.max():.2g}"
            return verdict("unstable", seen, "lower rate", learned=True)
        return verdict("learning", change, learned=True)

    same = ", and every example gets the same class" if same_answer else ""
    if first > 3 * baseline and not batches and not leapt:
        kind = "collapsed" if same_answer else "stalled"
        seen = f"the cost began at {first:.2g}, far above a guess's {baseline:.2g}{same}"
        return verdict(kind, seen, "smaller weights")
    if dead_layer or leapt or rises.max() > (0.1 if batches else 0.01) * baseline:
        if same_answer:
            seen = "the steps overshot, and now every example gets the same class"
            return verdict("collapsed", seen, "lower rate")
        kind = "diverged" if last > 1.2 * max(first, baseline) else "unstable"
        return verdict(kind, f"the steps overshoot, and {change}", "lower rate")
    return verdict("stalled", change + same, "less l2" if l2 else "higher rate")
