"""A score, with what it takes to judge one: the count, the uncertainty and the baseline."""

from collections.abc import Sized
from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import ArrayLike

from ..ops import Array


@dataclass(frozen=True, repr=False)
class Score:
    correct: int
    total: int
    baseline: float  # the accuracy of always answering with these examples' commonest class
    warning: str = ""  # what went wrong with the run that is being scored, if anything did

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
            f"{100 * low:.{digits}f}-{high:.{digits}%}; baseline {self.baseline:.{digits}%}) "
            f"{self.warning}"
        ).rstrip()


@dataclass(frozen=True, repr=False)
class QuantityScore:
    """How far predictions are from their targets, in the targets' own units."""

    rmse: float  # the root of the mean squared error
    mae: float  # the mean absolute error
    total: int
    baseline: float  # the RMSE of always answering with these examples' mean
    warning: str = ""

    @property
    def r_squared(self) -> float:
        """1 for perfect answers, and 0 for answers that are as good as the baseline."""
        return 1 - (self.rmse / self.baseline) ** 2 if self.baseline else float("nan")

    def __repr__(self) -> str:
        return (
            f"RMSE {rounded(self.rmse)} (mean absolute error {rounded(self.mae)}; "
            f"{self.total} examples; baseline RMSE {rounded(self.baseline)}) {self.warning}"
        ).rstrip()


def rounded(number: float, digits: int = 4) -> str:
    """So many significant digits, but a large number keeps all of its whole part."""
    return f"{number:.0f}" if 10 ** (digits - 1) <= abs(number) < 1e15 else f"{number:.{digits}g}"


def score(predictions: ArrayLike, labels: ArrayLike) -> Score:
    """Count the predictions that match their labels. Rows, columns and flat lists all work."""
    predictions, labels = paired(predictions, labels)
    check_are_classes(predictions, labels)
    commonest = np.unique(labels, return_counts=True)[1].max()
    return Score(int(np.sum(predictions == labels)), len(labels), float(commonest / len(labels)))


def quantity_score(predictions: ArrayLike, targets: ArrayLike) -> QuantityScore:
    """The errors of predicted numbers, beside the error of always answering with the mean."""
    predictions, targets = (each.astype(float) for each in paired(predictions, targets))
    errors = predictions - targets
    rmse, mae = sqrt(np.mean(errors**2)), float(np.mean(abs(errors)))
    return QuantityScore(rmse, mae, len(targets), float(targets.std()))


def confusion_matrix(
    predictions: ArrayLike, labels: ArrayLike, classes: int | Sized | None = None
) -> Array:
    """Entry [i, j] counts the examples of class i that were given class j.

    `classes` is their number, or their names. By default, the highest class met is the last.
    """
    pairs = np.array(paired(predictions, labels))
    if pairs.dtype.kind not in "biuf" or pairs.min() < 0 or np.any(pairs % 1):
        raise ValueError(
            "expected class numbers (0, 1, 2, ...), but got values such as "
            f"{pairs[:, 0].tolist()}. Turn probabilities into classes first."
        )
    predictions, labels = pairs.astype(int)
    highest = int(pairs.max())
    count = len(classes) if isinstance(classes, Sized) else classes or max(2, highest + 1)
    if highest >= count:
        raise ValueError(f"with {count} classes the last is {count - 1}, but got class {highest}.")
    matrix = np.zeros((count, count), int)
    np.add.at(matrix, (labels, predictions), 1)
    return matrix


def precision_recall(
    predictions: ArrayLike, labels: ArrayLike, classes: int | Sized | None = None
) -> tuple[Array, Array]:
    """Two arrays, each with one number for each class.

    Precision: of the examples that were given the class, the share that truly have it.
    Recall: of the examples that truly have the class, the share that were given it.
    A share of no examples is 0.
    """
    matrix = confusion_matrix(predictions, labels, classes)
    right = matrix.diagonal()
    return right / matrix.sum(axis=0).clip(1), right / matrix.sum(axis=1).clip(1)


def check_are_classes(predictions: Array, labels: Array) -> None:
    """A probability never equals a label, so it would silently count as a wrong answer."""

    def has_fractions(values: Array) -> bool:
        return values.dtype.kind == "f" and bool(np.any(np.floor(values) < values))

    if has_fractions(predictions) and not has_fractions(labels):
        raise ValueError(
            "expected classes as the predictions, but got fractions. "
            "Turn probabilities into classes first: P > 0.5, or P.argmax(axis=0)."
        )


def paired(predictions: ArrayLike, labels: ArrayLike) -> tuple[Array, Array]:
    predictions, labels = np.ravel(predictions), np.ravel(labels)
    if len(predictions) != len(labels) or not len(labels):
        raise ValueError(
            f"a score needs one prediction for each label, but got {len(predictions)} "
            f"predictions and {len(labels)} labels."
        )
    return predictions, labels
