"""How each model is trained. docs/results.md says how `best` was chosen."""

from dataclasses import dataclass, fields, replace
from math import ceil, inf
from typing import Any

import numpy as np

from ..nets.augmentation import Distortion
from ..nets.optimizers import Adam, Momentum, Optimizer, cosine_schedule
from .published import DENSE_RECIPES

MNIST_PIXELS = 28 * 28


@dataclass(frozen=True)
class Recipe:
    """The defaults are the 2018 tutorial's settings for MNIST."""

    passes: int = 10
    batch_size: int | None = 128  # None puts every example in one batch
    shuffle_buffer: int = 8192
    learning_rate: float = 0.01
    l2: float = 0.0005
    adam: bool = False  # or else momentum
    schedule: bool = False  # warm up to learning_rate, then decay to zero
    distortion: Distortion | None = None
    balance_classes: bool = False
    drop_test_copies: bool = False  # one cat photograph is in both sets
    validate: bool = True  # hold examples out, to choose the best pass; or else keep the last
    momentum: float = 0.9
    standardize: bool = False  # begin with a layer that centres and scales the pictures
    other_styles: bool = False  # if the pictures are digits, add crossed 7s and the like

    def __post_init__(self) -> None:
        counts = {"passes": self.passes, "shuffle_buffer": self.shuffle_buffer}
        counts |= {} if self.batch_size is None else {"batch_size": self.batch_size}
        for name, value in counts.items():
            if not isinstance(value, int | np.integer) or value < 1:
                raise ValueError(f"{name} must be a whole number, 1 or more, but got {value!r}.")
        rate = self.learning_rate
        if not isinstance(rate, int | float | np.floating) or not 0 <= rate < inf:
            raise ValueError(f"the learning rate must be a number, 0 or more, but got {rate!r}.")

    def adapted(self, examples: int, inputs: int) -> "Recipe":
        """The recipe for a set of this size, with this many numbers in an example.

        A small set gets smaller batches, so that it has enough steps. Momentum's rate suits
        MNIST: noisier batches and longer inputs both call for a lower one. Adam's rate stays.
        """
        if self.batch_size is None:
            return self
        batch_size = min(self.batch_size, max(16, examples // 32))
        scale = 1 if self.adam else batch_size / self.batch_size * min(1, MNIST_PIXELS / inputs)
        return replace(self, batch_size=batch_size, learning_rate=self.learning_rate * scale)

    def lengthened(self, examples: int) -> "Recipe":
        """With more passes, if the set is so small that they would add up to too few steps."""
        return replace(self, passes=max(self.passes, min(100, ceil(600 / self.batches(examples)))))

    def batches(self, examples: int) -> int:
        """The number of steps in one pass."""
        return ceil(examples / (self.batch_size or examples))

    def optimizer(self, steps: int) -> Optimizer:
        rate = cosine_schedule(self.learning_rate, steps) if self.schedule else self.learning_rate
        return Adam(rate, l2=self.l2) if self.adam else Momentum(rate, self.momentum, l2=self.l2)


HANDWRITING = Distortion(shift=0.07, rotation=10, stretch=0.12, shear=0.15, share=16)
SNAPSHOTS = Distortion(shift=0.2, rotation=20, stretch=0.3, flip=True)
PUBLISHED = Recipe()
DESCENT = Recipe(batch_size=None, l2=0, momentum=0, validate=False)  # as in chapters 1 to 3
SCHEDULED = Recipe(schedule=True, shuffle_buffer=60_000)
AUGMENTED = replace(SCHEDULED, distortion=HANDWRITING)
GENERAL = replace(SCHEDULED, passes=20, adam=True, learning_rate=0.003, l2=1e-4)

RECIPES = {
    name: {
        "published": replace(DESCENT, passes=dense.iterations, learning_rate=dense.learning_rate),
        "best": GENERAL,  # but on the course's cats, the published one
    }
    for name, dense in DENSE_RECIPES.items()
} | {
    "softmax": {"published": PUBLISHED, "best": replace(SCHEDULED, passes=30, learning_rate=0.02)},
    "mlp": {
        "published": PUBLISHED,
        "best": replace(AUGMENTED, passes=25, adam=True, learning_rate=0.002, l2=1e-5),
    },
    "lenet": {
        "published": PUBLISHED,
        "best": replace(AUGMENTED, passes=20, learning_rate=0.08, l2=5e-4, other_styles=True),
    },
    "catnet": {
        "best": replace(
            SCHEDULED,
            passes=100,
            batch_size=16,
            adam=True,
            distortion=SNAPSHOTS,
            balance_classes=True,
            drop_test_copies=True,
            validate=False,
        )
    },
    "transfer": {"best": Recipe(passes=1, drop_test_copies=True, validate=False)},
}
MODELS = list(RECIPES)
OWN = "network"  # what a run of the user's own layers is called


def find_recipe(model: str, recipe: str | Recipe) -> Recipe:
    if isinstance(recipe, Recipe):
        return recipe
    recipes = {"published": PUBLISHED, "best": GENERAL} if model == OWN else RECIPES[model]
    if not isinstance(recipe, str) or recipe not in recipes:
        raise ValueError(f"{model} has no {recipe!r} recipe. Choose from {list(recipes)}.")
    return recipes[recipe]


def recipe_in(settings: dict[str, Any]) -> Recipe:
    """The recipe that a saved run followed. Version 1 left out what it could not vary."""
    model = settings["model"]
    values = {each.name: settings[each.name] for each in fields(Recipe) if each.name in settings}
    limits = values.get("distortion")
    values["distortion"] = Distortion(**limits) if isinstance(limits, dict) else None
    return replace(RECIPES[model]["published"] if model in DENSE_RECIPES else PUBLISHED, **values)
