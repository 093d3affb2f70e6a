"""Carry out a run: train a network by a recipe, and keep its last pass and its best."""

from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from ..fast.threads import read_ahead
from ..nets.augmentation import augment
from ..nets.events import EndBatch, EndPass, Handler, best_pass
from ..nets.optimizers import Optimizer
from ..nets.readers import Reader, batch, mini_batches, reader, shuffle
from ..nets.styles import mix_in, other_styles
from ..ops.costs import balanced_weights
from .checkpoints import Checkpoint
from .digit_sets import are_digits
from .network import Network
from .parts import inputs
from .plan import Plan
from .quick_descent import suits_fit, train_by_fit
from .trainer import Trainer

UNFINISHED = "This run is unfinished: it was stopped before its last pass."


@dataclass
class Job:
    """`last` and `best` begin as the checkpoints to go on from, and follow the training."""

    plan: Plan
    network: Network  # trained in place
    last: Checkpoint
    best: Checkpoint

    def run(self, tell: Handler) -> None:
        plan = self.plan
        if len(self.last.history) >= plan.recipe.passes or plan.model == "transfer":
            return
        self.mark(warning=UNFINISHED)
        self.network.load_state(self.last.network.state)
        self.started = perf_counter() - self.last.seconds
        if suits_fit(plan, self.network):
            for history in train_by_fit(plan, self.network, self.last.history, tell):
                self.last = self.best = self.snapshot(history, optimizer_steps=len(history))
        else:
            self.run_trainer(tell)

    def mark(self, **changes: Any) -> None:
        """Change something about the whole run, in both of its checkpoints."""
        self.last, self.best = replace(self.last, **changes), replace(self.best, **changes)

    def run_trainer(self, tell: Handler) -> None:
        plan, parts, recipe, start = self.plan, self.plan.parts, self.plan.recipe, self.last
        steps = recipe.passes * recipe.batches(len(parts.rows))
        optimizer = deepcopy(plan.optimizer) or recipe.optimizer(steps)
        weights = None
        if recipe.balance_classes and parts.data.classes:
            weights = balanced_weights(parts.data.labels[parts.rows], len(parts.data.classes))
        trainer = Trainer(
            self.network, optimizer, class_weights=weights, seed=plan.seed, workbook=plan.workbook
        )
        random = np.random.default_rng([plan.seed, 1])
        batches = self.batches(random, trainer)
        if start.history:
            remind(optimizer, start)
            random.bit_generator.state = start.random_state or random.bit_generator.state
            trainer.history = list(start.history)

        def on_event(event: EndBatch | EndPass) -> None:
            if isinstance(event, EndPass):
                now = self.snapshot(
                    trainer.history,
                    optimizer_steps=optimizer.steps,
                    optimizer_state=deepcopy(optimizer.state),
                    optimizer_attributes=deepcopy(attributes(optimizer)) if plan.optimizer else {},
                    random_state=dict(random.bit_generator.state),
                )
                is_best = best_pass([*self.best.history[-1:], event]) is event
                self.last, self.best = now, now if is_best else self.best
            tell(event)

        held = parts.validation
        validation = None if held is None else reader(inputs(held, parts.columns), held.labels)
        trainer.train(batches, recipe.passes - len(start.history), on_event, validation=validation)

    def batches(self, random: np.random.Generator, trainer: Trainer) -> Reader:
        recipe, parts = self.plan.recipe, self.plan.parts
        examples = reader(parts.examples, parts.data.labels)
        # One shuffle of the whole set comes first, because users' files are often sorted by class.
        order = random.permutation(parts.rows)
        size = recipe.batch_size or len(order)
        batches: Reader
        if recipe.shuffle_buffer >= len(order):
            cut = partial(mini_batches, len(order), size, random)
            batches = replace(examples, order=lambda: [order[chosen] for chosen in cut()])
        else:
            in_order = replace(examples, order=lambda: order)
            batches = batch(shuffle(in_order, recipe.shuffle_buffer, seed=random), size)
        if recipe.other_styles:
            images, labels = parts.examples[order[:20_000]], parts.data.labels[order[:20_000]]
            if are_digits(images, labels, parts.data.classes):
                made = other_styles(images, labels, seed=self.plan.seed)
                batches = mix_in(batches, *made, seed=random)
        if recipe.distortion and not parts.columns:
            batches = augment(batches, recipe.distortion, seed=random)
            if len(trainer.slices(size)) == 1:  # then a core is idle
                batches = read_ahead(batches)
        return batches

    def snapshot(self, history: list[EndPass], **state: Any) -> Checkpoint:
        network, seconds = deepcopy(self.network), perf_counter() - self.started
        return replace(self.last, network=network, history=list(history), seconds=seconds, **state)


def attributes(optimizer: Optimizer) -> dict[str, Any]:
    """A user's optimiser may keep its memory in attributes of its own, such as self.velocity."""
    own = {name: value for name, value in vars(optimizer).items() if name not in ("state", "steps")}
    return {name: value for name, value in own.items() if not callable(value)}


def remind(optimizer: Optimizer, saved: Checkpoint) -> None:
    """Give a new optimiser all that it remembered when the checkpoint was made."""
    optimizer.steps, optimizer.state = saved.optimizer_steps, deepcopy(saved.optimizer_state)
    for name, value in deepcopy(saved.optimizer_attributes).items():
        if isinstance(held := getattr(optimizer, name, None), dict):
            held.update(value)  # it may be a defaultdict, and must stay one
        else:
            setattr(optimizer, name, value)
