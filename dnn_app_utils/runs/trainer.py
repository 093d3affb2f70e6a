"""The trainer that users get: check what goes in, choose the functions, and use the cores."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from math import isfinite

import numpy as np
from numpy.typing import ArrayLike

from .. import fast
from ..fast.first_layer import first_layer
from ..fast.replaying import keeping_tapes
from ..fast.slices import Outcome, forget_tiny_numbers, in_slices
from ..nets import LOSSES, Conv, Dense, trainer
from ..nets.events import EndBatch, EndPass, Evaluation, Handler
from ..nets.layer import Mode
from ..nets.losses import Weighted
from ..nets.optimizers import Adam, Momentum, Optimizer
from ..nets.readers import Reader
from ..ops import Array
from .batch_checks import batches, check_batch, in_batches
from .choosing import Answers, choosing, may_skip
from .layer_checks import rehearse, rehearse_loss
from .network import Network
from .notebook import stoppable
from .optimizer_checks import check_optimizer, update_with_own


class Diverged(ValueError):
    """The weights overflowed."""


class Trainer(trainer.Trainer):
    """Trains a network in place. `class_weights` scale each class's share of the cost.

    `seed` is for layers that use random numbers. `nets/trainer.py` has the loop itself.
    """

    network: Network

    def __init__(
        self,
        network: Network,
        optimizer: Optimizer,
        *,
        class_weights: ArrayLike | None = None,
        seed: int = 1,
        workbook: Answers | None = None,
    ) -> None:
        if not isinstance(network, Network):
            raise ValueError(
                "expected a network and then an optimiser, but the first is "
                f"{type(network).__name__}. Make one with dnn.Network(layers, input_shape)."
            )
        check_optimizer(optimizer)
        rehearse(network.layers, network.shapes[0], backward=True)
        if type(network.loss) not in LOSSES.values():
            rehearse_loss(network.loss, network.shapes[-1][0])
        super().__init__(network, optimizer, seed=seed)
        self.workbook, self.busy = workbook, False
        if class_weights is not None:
            weights = np.asarray(class_weights, network.dtype)
            if weights.shape != (network.class_count,) or not weights.min() >= 0:
                raise ValueError(f"expected {network.class_count} class weights, none negative.")
            self.loss = Weighted(network.loss, weights)

    @contextmanager
    def chosen(self) -> Iterator[None]:
        """Choose the functions once for a whole call, and not for each step inside it."""
        learners = (
            layer for layer in self.network.layers if layer.parameters or layer.inner_layers()
        )
        first = next(learners, None)
        marks = [first.parameters["W"]] if type(first) in (Dense, Conv) and first else []
        was_busy, self.busy = self.busy, True
        try:
            with choosing(self.workbook), first_layer(*marks), keeping_tapes():
                yield
        finally:
            self.busy = was_busy

    def train(
        self,
        reader: Reader,
        passes: int,
        event_handler: Handler | None = None,
        *,
        validation: Reader | None = None,
    ) -> list[EndPass]:
        """Run `passes` more epochs over a reader of batches. Returns the history of all so far."""

        def tell(event: EndBatch | EndPass) -> None:
            if isinstance(event, EndPass):
                check_overflow(*(value.sum() for value in self.network.state.values()))
            if event_handler:
                event_handler(event)

        stopped = "Stopped. The network keeps what it has learned so far."
        with stoppable(stopped), self.chosen():
            return super().train(partial(batches, reader), passes, tell, validation=validation)

    def step(self, examples: Array, labels: Array) -> Evaluation:
        """Learn from one batch. Returns its cost and error rate, from before the update."""
        if not self.busy:
            with self.chosen():
                return self.step(examples, labels)
        with np.errstate(all="ignore"):
            return super().step(*check_batch(self.network, examples, labels))

    def gradients(self, examples: Array, labels: Array, mode: Mode) -> Outcome:
        plain, parts, slicer = super().gradients, self.slices(len(labels)), self.network.slicer
        modes = {part.start: mode for part in parts}
        if slicer.random and len(parts) > 1:  # threads must not draw from one generator
            generators = mode.random.spawn(len(parts))
            modes = {start: Mode(True, own) for start, own in zip(modes, generators, strict=True)}
        Z, gradients = in_slices(
            lambda part: plain(examples[part], labels[part], modes[part.start]), parts, slicer.meet
        )
        check_overflow(Z.sum())
        return Z, gradients

    def slices(self, m: int) -> list[slice]:
        """A student's own batch normalisation must see the whole batch."""
        slicer = self.network.slicer
        whole = slicer.meet and not may_skip("batch_norm_forward", "batch_norm_backward")
        return [slice(0, m)] if whole or not fast.is_on() else slicer.for_training(m)

    def update(self, gradients: dict[str, Array]) -> None:
        if type(self.optimizer) not in (Momentum, Adam):
            return update_with_own(self.optimizer, self.network.parameters, gradients)
        super().update(gradients)
        if self.optimizer.steps % 64 == 0 and fast.is_on():
            forget_tiny_numbers(self.optimizer.state)

    def test(self, reader: Reader) -> Evaluation:
        """The cost and error rate on any reader, of batches or of single examples."""

        def checked() -> Iterator[tuple[Array, Array]]:
            return (check_batch(self.network, *pair) for pair in in_batches(self.network, reader))

        with np.errstate(all="ignore"), choosing(self.workbook):
            result = super().test(checked)
        check_overflow(result.cost)
        return result


def check_overflow(*values: float) -> None:
    if not all(map(isfinite, values)):
        raise Diverged("training diverged: the weights overflowed. Lower the learning rate.")
