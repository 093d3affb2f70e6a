"""Networks learn best near the scale of 1, and a quantity can be on any scale."""

from ..nets import Loss, MeanSquaredError
from ..ops import Array


class Rescaled(Loss):
    """Another loss, which is given the scores in the targets' units: Z * spread + mean.

    So it measures just what it was written to measure, while the scores stay near 1.
    """

    def __init__(self, loss: Loss, mean: float, spread: float) -> None:
        self.loss, self.mean, self.spread = loss, mean, spread

    def forward(self, Z: Array, Y: Array) -> Array:
        return self.loss.forward(Z * self.spread + self.mean, Y)

    def backward(self, Z: Array, Y: Array) -> Array:
        return self.loss.backward(Z * self.spread + self.mean, Y) * self.spread

    def predict(self, Z: Array) -> Array:
        return self.loss.predict(Z.astype(float) * self.spread + self.mean)


def scaled_for(loss: Loss, targets: Array) -> Loss:
    """The loss with the targets' mean and spread, unless it has a scale of its own already."""
    mean, spread = float(targets.mean()), float(targets.std())
    if type(loss) is MeanSquaredError:
        return MeanSquaredError(mean, spread) if (loss.mean, loss.spread) == (0, 1) else loss
    scores_are_answers = type(loss).predict is Loss.predict
    near_one = abs(mean) < 3 and 0.3 < spread < 3
    return Rescaled(loss, mean, spread) if scores_are_answers and not near_one else loss
