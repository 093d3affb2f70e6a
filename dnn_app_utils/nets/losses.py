"""A loss says how wrong the last layer's scores are, and what answer they stand for."""

import numpy as np

from ..ops import Array
from ..ops.activations import softmax
from ..ops.costs import cross_entropy, cross_entropy_backward
from .settings import HasSettings


class Loss(HasSettings):
    """Write `forward` and `backward`. The scores Z are (outputs, m).

    The targets Y are quantities with the shape of Z or, if `classifies`, class numbers (m,).
    """

    classifies = False

    def forward(self, Z: Array, Y: Array) -> Array:
        """Each example's loss, (m,). The cost is their mean."""
        raise NotImplementedError(f"{type(self).__name__} needs a method forward(self, Z, Y).")

    def backward(self, Z: Array, Y: Array) -> Array:
        """The gradient of each example's loss for its own scores, with the shape of Z."""
        raise NotImplementedError(f"{type(self).__name__} needs a method backward(self, Z, Y).")

    def predict(self, Z: Array) -> Array:
        """The answers, examples first: class numbers, or quantities."""
        if self.classifies:
            return class_scores(Z).argmax(axis=0)
        return Z[0] if len(Z) == 1 else Z.T

    def probabilities(self, Z: Array) -> Array:
        return softmax(class_scores(Z))


def class_scores(Z: Array) -> Array:
    """A single score z is for class 1 of two. Its sigmoid equals the softmax of (0, z)."""
    return np.vstack([np.zeros_like(Z), Z]) if len(Z) == 1 else Z


class CrossEntropy(Loss):
    """For classes: softmax, and then minus the logarithm of the right class's probability."""

    classifies = True

    def forward(self, Z: Array, Y: Array) -> Array:
        return cross_entropy(self.probabilities(Z), Y)

    def backward(self, Z: Array, Y: Array) -> Array:
        dZ = cross_entropy_backward(self.probabilities(Z), Y)
        return dZ[1:] if len(Z) == 1 else dZ


class MeanSquaredError(Loss):
    """For quantities: the square of the error, averaged over the outputs.

    Networks learn best near the scale of 1. For other targets, give their `mean` and `spread`:
    the scores then count spreads from the mean, and `predict` converts them back.
    """

    def __init__(self, mean: float = 0.0, spread: float = 1.0) -> None:
        self.mean, self.spread = float(mean), float(spread)

    def forward(self, Z: Array, Y: Array) -> Array:
        return np.mean(self.errors(Z, Y) ** 2, axis=0)

    def backward(self, Z: Array, Y: Array) -> Array:
        return 2 * self.errors(Z, Y) / len(Z)

    def errors(self, Z: Array, Y: Array) -> Array:
        return Z - ((Y - self.mean) / self.spread).astype(Z.dtype)

    def predict(self, Z: Array) -> Array:
        return super().predict(Z.astype(float) * self.spread + self.mean)


class Weighted(Loss):
    """Another loss, with each example scaled by the weight of its class."""

    classifies = True

    def __init__(self, loss: Loss, weights: Array) -> None:
        self.loss, self.weights = loss, weights

    def forward(self, Z: Array, Y: Array) -> Array:
        return self.weights[Y] * self.loss.forward(Z, Y)

    def backward(self, Z: Array, Y: Array) -> Array:
        return self.weights[Y] * self.loss.backward(Z, Y)
