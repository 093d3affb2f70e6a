"""The three dense networks with the 2018 tutorial's settings."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ..dense import Parameters
from ..dense.initialization import initialize_parameters_deep, initialize_scaled
from ..dense.propagation import Model, deep_model, logistic_model, shallow_model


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


@dataclass(frozen=True)
class Reference:
    """What each recipe should give on the photographs. Nothing but comparisons reads these."""

    source: str
    train: int  # pictures right, of 209
    test: int  # of 50
    costs: list[float]  # at every 100th iteration


# The tutorial prints no two-layer figures, so a separate implementation computed those.
# fmt: off
REFERENCE = {
    "logistic": Reference("published", 207, 35, [
        0.693147, 0.584508, 0.466949, 0.376007, 0.331463, 0.303273, 0.279880, 0.260042, 0.242941,
        0.228004, 0.214820, 0.203078, 0.192544, 0.183033, 0.174399, 0.166521, 0.159305, 0.152667,
        0.146542, 0.140872,
    ]),
    "shallow": Reference("reference", 209, 36, [
        0.693050, 0.646432, 0.632514, 0.601502, 0.560197, 0.515830, 0.475490, 0.433916, 0.400798,
        0.358071, 0.339428, 0.305275, 0.274914, 0.246818, 0.198507, 0.174483, 0.170808, 0.113065,
        0.096294, 0.083426, 0.074391, 0.066307, 0.059193, 0.053361, 0.048555,
    ]),
    "deep": Reference("published", 206, 40, [
        0.771749, 0.672053, 0.648263, 0.611507, 0.567047, 0.540138, 0.527930, 0.465477, 0.369126,
        0.391747, 0.315187, 0.272700, 0.237419, 0.199601, 0.189263, 0.161189, 0.148214, 0.137775,
        0.129740, 0.121225, 0.113821, 0.107839, 0.102855, 0.100897, 0.092878,
    ]),
}
# fmt: on
