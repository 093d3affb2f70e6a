"""An accuracy, with what it takes to judge one: the count, the uncertainty and the baseline."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from ..ops import Array


@dataclass(frozen=True, repr=False)
class Score:
    correct: int
    total: int
    baseline: float  # the accuracy of always answering with these examples' commonest class

    @property
    def accuracy(self) -> float:
        return self.correct / self.total

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval: the true accuracies that could well have given this count."""
        p, k = self.accuracy, 1.96**2 / self.total
        half = sqrt(k * p * (1 - p) + k**2 / 4)
        return max(0, (p + k / 2 - half) / (1 + k)), min(1, (p + k / 2 + half) / (1 + k))

    def __repr__(self) -> str:
        low, high = self.interval
        digits = 1 if self.total > 1000 else 0
        return (
            f"{self.accuracy:.2%} ({self.correct}/{self.total}; 95% interval "
            f"{100 * low:.{digits}f}-{high:.{digits}%}; baseline {self.baseline:.{digits}%})"
        )


def score(predictions: Array, labels: Array) -> Score:
    """Count the predictions that match their labels. Rows, columns and flat lists all work."""
    predictions, labels = np.ravel(predictions), np.ravel(labels)
    if len(predictions) != len(labels) or not len(labels):
        raise ValueError(
            f"a score needs one prediction for each label, but got {len(predictions)} "
            f"predictions and {len(labels)} labels."
        )
    commonest = np.unique(labels, return_counts=True)[1].max()
    return Score(int(np.sum(predictions == labels)), len(labels), float(commonest / len(labels)))
