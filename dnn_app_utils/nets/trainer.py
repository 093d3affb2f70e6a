"""The training loop: for each epoch, for each batch, one step downhill."""

from collections.abc import Sequence

import numpy as np

from ..ops import Array
from .events import EndBatch, EndPass, Evaluation, Handler
from .layer import Mode
from .losses import Loss
from .network import Network
from .optimizers import Optimizer
from .readers import Reader


class Trainer:
    """Trains a network in place. `seed` is for layers that use random numbers, such as dropout."""

    def __init__(self, network: Network, optimizer: Optimizer, *, seed: int = 1) -> None:
        self.network, self.optimizer, self.loss, self.seed = network, optimizer, network.loss, seed
        self.mode = Mode(training=True, random=np.random.default_rng(seed))
        self.history: list[EndPass] = []

    def step(self, examples: Array, labels: Array) -> Evaluation:
        """Learn from one batch. Returns its cost and error rate, from before the update."""
        Z, gradients = self.gradients(examples, labels, self.mode)
        self.update(gradients)
        return self.evaluate(Z, labels, self.loss)

    def gradients(
        self, examples: Array, labels: Array, mode: Mode
    ) -> tuple[Array, dict[str, Array]]:
        """Forward to the scores, through the loss, and backward to every parameter."""
        Z, caches = self.network.forward(examples, mode)
        dZ = self.loss.backward(Z, self.network.targets(labels))
        return Z, self.network.backward(dZ, caches)

    def update(self, gradients: dict[str, Array]) -> None:
        self.optimizer.step(self.network.parameters, gradients)

    def train(
        self,
        reader: Reader,
        passes: int,
        event_handler: Handler | None = None,
        *,
        validation: Reader | None = None,
    ) -> list[EndPass]:
        """Run `passes` more epochs over a reader of batches. Returns the history of all so far."""
        tell = event_handler or (lambda event: None)
        for pass_id in range(len(self.history) + 1, len(self.history) + passes + 1):
            self.mode = Mode(training=True, random=np.random.default_rng([self.seed, 2, pass_id]))
            results = []
            for batch_id, (examples, labels) in enumerate(reader(), 1):
                result = self.step(examples, labels)
                results.append((result, len(labels)))
                tell(EndBatch(pass_id, batch_id, result.cost, result.error_rate))
            mean = average(results)
            held_out = self.test(validation) if validation else None
            self.history.append(EndPass(pass_id, mean.cost, mean.error_rate, held_out))
            tell(self.history[-1])
        return self.history

    def test(self, reader: Reader) -> Evaluation:
        """The cost and error rate on a reader's batches. Nothing is learned."""
        results = []
        for examples, labels in reader():
            Z = self.network.scores(examples)
            results.append((self.evaluate(Z, labels, self.network.loss), len(labels)))
        return average(results)

    def evaluate(self, Z: Array, labels: Array, loss: Loss) -> Evaluation:
        cost = float(np.mean(loss.forward(Z, self.network.targets(labels)), dtype=float))
        if not loss.classifies:
            return Evaluation(cost, None)
        mistakes = int(np.count_nonzero(self.network.loss.predict(Z) != labels))
        return Evaluation(cost, mistakes / len(labels))


def average(results: Sequence[tuple[Evaluation, int]]) -> Evaluation:
    """The mean of several batches' results, each of which comes with its number of examples."""
    total = sum(m for _, m in results)
    cost = sum(result.cost * m for result, m in results) / total
    errors = [result.error_rate * m for result, m in results if result.error_rate is not None]
    return Evaluation(cost, sum(errors) / total if errors else None)
