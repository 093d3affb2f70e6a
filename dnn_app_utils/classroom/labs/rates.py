"""Sliders that retrain a model, and keep the earlier cost curves for comparison."""

from dataclasses import dataclass
from itertools import cycle
from math import ceil
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from ...data.imageset import ImageSet
from ...dense import Parameters
from ...dense.descent import update_parameters
from ...dense.initialization import initialize_parameters_deep
from ...dense.propagation import deep_model
from ...exercises.workbook import Workbook
from ...nets.events import EndBatch, EndPass
from ...nets.optimizers import Adam, Momentum
from ...nets.readers import batch, reader, shuffle
from ...nets.trainer import Diverged, Trainer
from ...ops.activations import softmax
from ...ops.costs import compute_cost
from ...ops.substitution import pick
from ...ops.updates import momentum_step
from ...runs.dense import flatten, probabilities
from ...runs.fit import Fit, fit
from ...runs.models import mlp
from ...runs.published import DENSE_RECIPES
from ...runs.scores import Score, score
from ...runs.verdicts import OVERFLOW, Verdict, judge
from ..curves import DASHES, log_scale
from ..style import COLOURS
from .lab import Lab, log_slider, menu, slider


@dataclass(frozen=True)
class Trial:
    name: str
    steps: list[int]
    costs: list[float]
    verdict: Verdict
    result: str


class TrialLab(Lab):
    """Remembers every trial, so a setting tried before comes back at once."""

    xlabel = "iteration"
    uses: tuple[Any, ...]  # the library functions through which a student's own may be reached

    def __init__(self, workbook: Workbook | None, **controls: widgets.ValueWidget) -> None:
        self.workbook = workbook
        self.trials: dict[tuple[Any, ...], Trial] = {}
        self.shown: dict[str, tuple[Trial, str]] = {}  # with its colour; the oldest comes first
        super().__init__(**controls)

    def run(self, *args: Any, **values: Any) -> Trial:
        raise NotImplementedError

    def draw(self, fig: Figure, **values: Any) -> str:
        key = (self.workbook and self.workbook.version, *values.values())
        if key not in self.trials:
            self.trials[key] = self.run(**values)
        trial = self.trials[key]
        if trial.name not in self.shown and len(self.shown) == len(COLOURS):
            del self.shown[next(iter(self.shown))]
        free = [c for c in COLOURS if c not in [colour for _, colour in self.shown.values()]]
        colour = self.shown.pop(trial.name)[1] if trial.name in self.shown else free[0]
        self.shown[trial.name] = (trial, colour)

        axes = fig.subplots()
        for (other, colour), dashes in zip(self.shown.values(), cycle(DASHES[1:])):
            style = {"lw": 3} if other is trial else {"lw": 1.6, "ls": dashes}
            label = f"{other.name}: {other.verdict.kind}"
            axes.plot(other.steps, np.maximum(other.costs, 1e-4), c=colour, label=label, **style)
        axes.set(xlabel=self.xlabel, ylabel="training cost (log scale)", title=trial.result)
        axes.grid(alpha=0.25)
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
        log_scale(axes)
        self.outcome = f"{trial.name}: {trial.verdict.kind}"
        credit = self.workbook.credit(*self.uses) if self.workbook else ""
        return f"{trial.verdict}\n{credit}"


class Columns:
    """A lab's own copy of some pictures, flattened."""

    def __init__(self, data: ImageSet) -> None:
        self.X, self.Y = flatten(data.images), data.labels.copy()

    def score(self, parameters: Parameters) -> Score:
        return score(probabilities(self.X, parameters) > 0.5, self.Y)


def dense_trial(name: str, run: Fit, result: str) -> Trial:
    result = "no result" if run.verdict is OVERFLOW else result
    return Trial(name, run.iterations, run.costs, run.verdict, result)


class RateLab(TrialLab):
    """Retrain "logistic", "shallow" or "deep" on `data`, from the same start, at any rate."""

    description = "lab: cost curves at the chosen learning rates"

    def __init__(self, model: str, data: ImageSet, *, workbook: Workbook | None = None) -> None:
        if model not in DENSE_RECIPES:
            raise ValueError(f"there is no model {model!r}. Choose from {list(DENSE_RECIPES)}.")
        self.recipe, self.train = DENSE_RECIPES[model], Columns(data)
        self.uses = (self.recipe.model, compute_cost, update_parameters)
        if model == "deep":
            self.uses += (initialize_parameters_deep,)
        rate = log_slider("learning rate", self.recipe.learning_rate, 1e-5, 3)
        super().__init__(workbook, rate=rate)

    def run(self, rate: float) -> Trial:
        recipe, X, Y = self.recipe, self.train.X, self.train.Y
        start = pick(self.workbook, recipe.initialize)([len(X), *recipe.hidden, 1])
        run = fit(X, Y, start, rate, recipe.iterations, model=recipe.model, workbook=self.workbook)
        return dense_trial(f"rate {rate:g}", run, f"training: {self.train.score(run.parameters)}")


class ArchitectureLab(TrialLab):
    """Choose depth, width, rate and L2, and judge them on a quarter of `data` that is held out."""

    description = "lab: cost curves of the chosen architectures"

    def __init__(self, data: ImageSet, *, workbook: Workbook | None = None) -> None:
        self.train, self.held = map(Columns, data.split(0.25))
        self.uses = (initialize_parameters_deep, deep_model, compute_cost, update_parameters)
        super().__init__(
            workbook,
            layers=slider("hidden layers", 2, 1, 6),
            units=slider("units in each", 8, 2, 32, 2),
            rate=log_slider("learning rate", 0.0075, 1e-4, 1),
            l2=menu("L2", [0, 0.01, 0.03, 0.1, 0.3, 1]),
        )

    def run(self, layers: int, units: int, rate: float, l2: float) -> Trial:
        X, Y = self.train.X, self.train.Y
        start = pick(self.workbook, initialize_parameters_deep)([len(X), *[units] * layers, 1])
        run = fit(X, Y, start, rate, 2500, l2=l2, workbook=self.workbook)
        name = f"{layers}x{units}, rate {rate:g}" + (f", L2 {l2:g}" if l2 else "")
        return dense_trial(name, run, f"validation: {self.held.score(run.parameters)}")


class OptimizerLab(TrialLab):
    """Train the MLP for 300 mini-batches, with any optimiser and rate."""

    description = "lab: cost curves of the chosen optimisers and rates"
    xlabel = "mini-batch"
    uses = (softmax, momentum_step)

    def __init__(self, data: ImageSet, held: ImageSet, *, workbook: Workbook | None = None) -> None:
        self.train = data.subset(np.random.default_rng(1).permutation(len(data))[:19200])
        self.held = held.subset(np.arange(len(held)))
        super().__init__(
            workbook,
            rate=log_slider("learning rate", 0.01, 1e-5, 3),
            optimizer=menu("optimiser", ["momentum", "plain descent", "Adam"]),
        )

    def run(self, rate: float, optimizer: str) -> Trial:
        name, train, costs = f"{optimizer}, {rate:g}", self.train, []
        network = mlp(train.images.shape[1:], len(train.classes))
        rule = (
            Adam(rate) if optimizer == "Adam" else Momentum(rate, 0.9 * (optimizer == "momentum"))
        )
        batches = batch(shuffle(reader(train.images, train.labels), len(train)), 64)

        def note(event: EndBatch | EndPass) -> None:
            if isinstance(event, EndBatch):
                costs.append(event.cost)

        try:
            passes = max(1, 300 // ceil(len(train) / 64))
            Trainer(network, rule, workbook=self.workbook).train(batches, passes, note)
        except Diverged:
            return Trial(name, list(range(len(costs))), costs, OVERFLOW, "no result")
        steps = list(range(0, len(costs), 10))  # one batch's cost is noisy, so average in tens
        smooth = [costs[0], *(float(np.mean(costs[step - 9 : step + 1])) for step in steps[1:])]
        answers = network.predict(self.held.images)
        verdict = judge(smooth, same_answer=np.bincount(answers).max() > 0.98 * len(answers))
        return Trial(
            name, steps, smooth, verdict, f"validation: {score(answers, self.held.labels)}"
        )
