"""The training loop: for each pass, for each batch, one step downhill."""

from collections.abc import Iterator
from math import isfinite

import numpy as np

from ..fast.threads import Map, parallel, slices
from ..ops import Array
from ..ops.activations import softmax
from ..ops.costs import cross_entropy, cross_entropy_backward
from ..ops.substitution import Substitutes, pick
from .events import EndBatch, EndPass, Evaluation, Handler
from .network import Network
from .optimizers import Optimizer
from .readers import Reader, batch


class Diverged(ValueError):
    """The weights overflowed."""


class Trainer:
    """Trains a network in place. `class_weights` scale each class's share of the cost."""

    def __init__(
        self,
        network: Network,
        optimizer: Optimizer,
        *,
        class_weights: Array | None = None,
        workbook: Substitutes | None = None,
    ) -> None:
        self.network, self.optimizer, self.workbook = network, optimizer, workbook
        weights = np.ones(network.class_count) if class_weights is None else class_weights
        self.class_weights = np.asarray(weights, network.dtype)
        if self.class_weights.shape != (network.class_count,) or not self.class_weights.min() >= 0:
            raise ValueError(f"expected {network.class_count} class weights, none negative.")
        self.history: list[EndPass] = []

    def train(
        self,
        reader: Reader,
        passes: int,
        event_handler: Handler | None = None,
        *,
        validation: Reader | None = None,
    ) -> list[EndPass]:
        """Run `passes` more passes over a reader of batches. Returns the history of all so far."""
        tell = event_handler or (lambda event: None)
        with parallel() as each:
            for pass_id in range(len(self.history) + 1, len(self.history) + passes + 1):
                seen, totals = 0, np.zeros(2)
                for batch_id, (images, labels) in enumerate(self.checked(reader), 1):
                    cost, error_rate = self.step(images, labels, each)
                    tell(EndBatch(pass_id, batch_id, cost, error_rate))
                    seen += len(labels)
                    totals += (cost * len(labels), error_rate * len(labels))
                self.check_finite(*(value.sum() for value in self.network.state.values()))
                held_out = self.test(validation) if validation else None
                cost, error_rate = (totals / seen).tolist()
                self.history.append(EndPass(pass_id, cost, error_rate, held_out))
                tell(self.history[-1])
        return self.history

    def step(self, images: Array, labels: Array, each: Map) -> tuple[float, float]:
        """Learn from one batch, in slices on several cores. Returns its cost and error rate."""
        network, m = self.network, len(labels)
        to_probabilities = pick(self.workbook, softmax)

        def learn(part: slice) -> tuple[float, int, dict[str, Array]]:
            truth = labels[part]
            Z, caches = network.forward(images[part], training=True)
            P = network.output(Z, to_probabilities).astype(Z.dtype, copy=False)
            weights = self.class_weights[truth]
            dZ = cross_entropy_backward(P, truth) * (weights * (len(truth) / m))
            dZ[abs(dZ) < 1e-12] = 0  # too small to matter, and CPUs crawl on what it would become
            wrong = int(np.count_nonzero(P.argmax(axis=0) != truth))
            return float(weights @ cross_entropy(P, truth)), wrong, network.backward(dZ, caches)

        with np.errstate(all="ignore"):
            costs, wrong, (grads, *others) = zip(*each(learn, self.slices(m)), strict=True)
            self.check_finite(*costs)
            for other in others:
                for name in grads:
                    grads[name] += other[name]
            self.optimizer.step(network.parameters, grads, self.workbook)
        return sum(costs) / m, sum(wrong) / m

    def slices(self, m: int) -> list[slice]:
        """Split a batch, unless it is too quick to share or batch normalisation needs it whole."""
        whole = any(layer.statistics for layer in self.network.layers)
        quick = self.network.multiplications * m < 3e7
        return slices(m, 1 if whole or quick else max(2, m // 64))

    def test(self, reader: Reader) -> Evaluation:
        """The cost and error rate on any reader, of batches or of single examples."""
        seen, cost, wrong = 0, 0.0, 0
        for images, labels in self.checked(reader, singles_per_batch=2048):
            with np.errstate(all="ignore"):
                P = self.network.probabilities(images)
            seen += len(labels)
            cost += float(cross_entropy(P, labels).sum(dtype=float))
            wrong += int(np.count_nonzero(P.argmax(axis=0) != labels))
        self.check_finite(cost)
        return Evaluation(cost / seen, wrong / seen)

    def checked(self, reader: Reader, singles_per_batch: int = 0) -> Iterator[tuple[Array, Array]]:
        """The reader's batches, with a clear error for any that the network cannot take."""
        classes, empty = self.network.class_count, True
        for images, labels in reader():
            labels, empty = np.asarray(labels), False
            if labels.ndim == 0 and singles_per_batch:
                yield from self.checked(batch(reader, singles_per_batch))
                return
            if labels.ndim == 0:
                raise ValueError("training needs batches: wrap the reader in batch(reader, 128).")
            images, labels = self.network.check_images(images), labels.ravel()
            if len(labels) != len(images):
                raise ValueError(f"a batch has {len(images)} pictures but {len(labels)} labels.")
            numbers = labels.dtype.kind in "biu" or labels.dtype.kind == "f" and not any(labels % 1)
            if not numbers or labels.min() < 0 or labels.max() >= classes:
                raise ValueError(
                    f"the network has {classes} classes, so labels must be whole numbers from 0 "
                    f"to {classes - 1}, but a batch has {np.unique(labels)[:20].tolist()}."
                )
            yield images, labels.astype(np.intp, copy=False)
        if empty:
            raise ValueError("the reader gave no examples. It must start afresh on every call.")

    @staticmethod
    def check_finite(*values: float) -> None:
        if not all(map(isfinite, values)):
            raise Diverged("training diverged: the weights overflowed. Lower the learning rate.")
