"""Retrain a dense network on pictures: at another rate, or with other layers."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from ...data.imageset import ImageSet
from ...dense import Parameters
from ...dense.descent import descend, with_l2
from ...dense.initialization import initialize_parameters_deep
from ...dense.propagation import Model, deep_model
from ...exercises.workbook import Workbook
from ...ops.costs import compute_cost
from ...runs.published import DENSE_RECIPES
from ...runs.scores import score
from ...runs.verdicts import OVERFLOW
from .controls import LogSlider, menu, slider
from .descent import FlatSet, Progress, descent
from .trials import TrialLab


class DenseLab(TrialLab):
    def prepare(self, data: FlatSet, model: Model, initialize: Callable[..., Parameters]) -> None:
        self.data, self.model, self.initialize = data, model, initialize
        # Each shape starts from one draw, so curves compare even if the initialiser has no seed.
        self.start = cache(lambda *hidden: data.enter(initialize([data.features, *hidden, 1])))

    def forget(self) -> None:
        super().forget()
        self.start.cache_clear()

    def give_credit(self, l2: float = 0.0, **others: float) -> None:
        own_start = [self.initialize] if self.initialize is initialize_parameters_deep else []
        model = with_l2(self.model, l2) if l2 else self.model
        self.credit(*own_start, model, compute_cost, descend, key=bool(l2))

    def train(self, hidden: tuple[int, ...], rate: float, l2: float = 0.0) -> Iterator[Progress]:
        data, start = self.data, self.start(*hidden)
        for now in descent(self.model, data.X, data.Y, start, rate, self.length, self.stride, l2):
            scored = now.verdict not in (None, OVERFLOW)
            yield replace(now, parameters={}, result=self.result(now.parameters) if scored else "")

    def result(self, parameters: Parameters) -> str:
        data, part = self.data, "validation" if self.data.Y_held.size else "training"
        X, Y = (data.X_held, data.Y_held) if data.Y_held.size else (data.X, data.Y)
        return f"{part}: {score(self.model(X, Y, parameters)[0] > 0.5, Y)}"


class RateLab(DenseLab):
    """Retrain "logistic", "shallow" or "deep" on `data`, from the same start, at any rate."""

    description = "lab: cost curves at the chosen learning rates"

    def __init__(
        self, model: str, data: ImageSet, *, centre: bool = False, workbook: Workbook | None = None
    ) -> None:
        if model not in DENSE_RECIPES:
            raise ValueError(f"there is no model {model!r}. Choose from {list(DENSE_RECIPES)}.")
        recipe = DENSE_RECIPES[model]
        self.hidden, self.length = recipe.hidden, recipe.iterations
        self.prepare(FlatSet(data, centre), recipe.model, recipe.initialize)
        rate = LogSlider("learning rate", recipe.learning_rate, 1e-5, 3)
        super().__init__(workbook=workbook, rate=rate)

    def name(self, rate: float) -> str:
        return f"rate {rate:g}"

    def learn(self, rate: float) -> Iterator[Progress]:
        return self.train(self.hidden, rate)


class ArchitectureLab(DenseLab):
    """Choose depth, width, rate and L2, and judge them on a quarter of `data` that is held out."""

    description = "lab: cost curves of the chosen architectures"
    right = 0.62

    def __init__(
        self, data: ImageSet, *, centre: bool = False, workbook: Workbook | None = None
    ) -> None:
        self.prepare(FlatSet(data, centre, 0.25), deep_model, initialize_parameters_deep)
        super().__init__(
            workbook=workbook,
            layers=slider("hidden layers", 2, 1, 6),
            units=slider("units in each", 8, 2, 32, 2),
            rate=LogSlider("learning rate", 0.0075, 1e-4, 1),
            l2=menu("L2", [0, 0.01, 0.03, 0.1, 0.3, 1]),
        )

    def name(self, layers: int, units: int, rate: float, l2: float) -> str:
        return f"{layers}x{units}, rate {rate:g}" + (f", L2 {l2:g}" if l2 else "")

    def learn(self, layers: int, units: int, rate: float, l2: float) -> Iterator[Progress]:
        return self.train((units,) * layers, rate, l2)
