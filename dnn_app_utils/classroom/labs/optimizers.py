"""Chapter 4's lab: a few hundred mini-batches, with any optimiser and rate."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import chain, count, islice

import numpy as np

from ...data.imageset import ImageSet
from ...exercises.workbook import Workbook
from ...nets.optimizers import Adam, Momentum
from ...nets.readers import mini_batches
from ...ops.updates import adam_step, momentum_step
from ...runs.models import mlp
from ...runs.scores import score
from ...runs.trainer import Diverged, Trainer
from ...runs.verdicts import OVERFLOW, baseline_cost, judge, one_answer
from .controls import LogSlider, menu
from .descent import Progress
from .trials import TrialLab

BATCH = 64


class OptimizerLab(TrialLab):
    """Train the MLP for 300 mini-batches, with any optimiser and rate."""

    description = "lab: cost curves of the chosen optimisers and rates"
    xlabel = "mini-batch (each point is a mean of ten)"
    length, stride, interval = 300, 10, 55

    def __init__(self, data: ImageSet, held: ImageSet, *, workbook: Workbook | None = None) -> None:
        random = np.random.default_rng(1)
        self.train = data.subset(random.permutation(len(data))[: self.length * BATCH])
        self.validation = held.subset(np.arange(len(held)))
        self.start = mlp(data.images.shape[1:], len(data.classes))
        super().__init__(
            workbook=workbook,
            rate=LogSlider("learning rate", 0.01, 1e-5, 3),
            optimizer=menu("optimiser", ["momentum", "plain descent", "Adam"]),
        )

    def name(self, rate: float, optimizer: str) -> str:
        return f"{optimizer}, {rate:g}"

    def give_credit(self, rate: float, optimizer: str) -> None:
        step = adam_step if optimizer == "Adam" else momentum_step
        self.credit(self.start, mini_batches, step, key=step)

    def learn(self, rate: float, optimizer: str) -> Iterator[Progress]:
        train, random = self.train, np.random.default_rng(1)
        network = deepcopy(self.start)
        momentum = 0.9 if optimizer == "momentum" else 0.0
        trainer = Trainer(network, Adam(rate) if optimizer == "Adam" else Momentum(rate, momentum))
        batches = chain.from_iterable(mini_batches(len(train), BATCH, random) for _ in count())
        steps = np.arange(0, self.length + 1, self.stride)
        costs = [trainer.test(lambda: [(train.images[:256], train.labels[:256])]).cost]
        try:
            while len(costs) < len(steps):
                yield Progress(steps[: len(costs)], np.array(costs), {})
                ten = islice(batches, self.stride)
                ends = [trainer.step(train.images[rows], train.labels[rows]) for rows in ten]
                costs.append(float(np.mean([end.cost for end in ends])))
        except Diverged:
            yield Progress(steps[: len(costs)], np.array(costs), {}, OVERFLOW)
            return
        answers = network.predict(self.validation.images)
        same, baseline = one_answer(answers, self.validation.labels), baseline_cost(train.labels)
        verdict = judge(costs, same_answer=same, baseline=baseline, batches=True)
        result = f"validation: {score(answers, self.validation.labels)}"
        yield Progress(steps, np.array(costs), {}, verdict, result)
