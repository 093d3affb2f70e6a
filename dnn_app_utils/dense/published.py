"""The three dense networks with the 2018 tutorial's settings."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from . import Parameters
from .initialization import initialize_parameters_deep, initialize_scaled
from .propagation import Model, deep_model, logistic_model, shallow_model


@dataclass(frozen=True)
class DenseRecipe:
    hidden: tuple[int, ...]
    initialize: Callable[..., Parameters]
    model: Model
    learning_rate: float
    iterations: int

    def start(self, features: int, seed: int = 1) -> Parameters:
        return self.initialize([features, *self.hidden, 1], seed=seed)


DENSE_RECIPES = {
    "logistic": DenseRecipe((), partial(initialize_scaled, scale=0), logistic_model, 0.005, 2000),
    "shallow": DenseRecipe(
        (7,), partial(initialize_scaled, scale=0.01), shallow_model, 0.0075, 2500
    ),
    "deep": DenseRecipe((20, 7, 5), initialize_parameters_deep, deep_model, 0.0075, 2500),
}
