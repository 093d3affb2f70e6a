"""Compare two models on one test set, by the examples on which they disagree."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .scores import check_are_classes


@dataclass(frozen=True, repr=False)
class Comparison:
    only_first: int  # examples that the first model gets right, and the second wrong
    only_second: int

    @property
    def p_value(self) -> float:
        """How often a fair coin would split the disagreements this unevenly (McNemar's test)."""
        tosses, fewer = self.only_first + self.only_second, min(self.only_first, self.only_second)
        ways = total = 1  # the ways to get 0 heads, then 1, and so on
        for heads in range(1, fewer + 1):
            ways = ways * (tosses - heads + 1) // heads
            total += ways
        return min(1, 2 * total / 2**tosses)

    def __repr__(self) -> str:
        p = f"= {self.p_value:.2g}" if self.p_value >= 0.001 else "< 0.001"
        return (
            f"only the first is right on {self.only_first}, "
            f"only the second on {self.only_second} (p-value {p})"
        )


def compare(first: ArrayLike, second: ArrayLike, labels: ArrayLike) -> Comparison:
    """Count the examples that only one of two sets of predictions gets right."""
    first, second, labels = np.ravel(first), np.ravel(second), np.ravel(labels)
    if not len(first) == len(second) == len(labels):
        raise ValueError(
            "a comparison needs two predictions for each label, but got "
            f"{len(first)} and {len(second)} predictions, and {len(labels)} labels."
        )
    for predictions in (first, second):
        check_are_classes(predictions, labels)
    first, second = first == labels, second == labels
    return Comparison(int(np.sum(first & ~second)), int(np.sum(second & ~first)))
