"""All that decides a run's result, apart from the network."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from ..nets.augmentation import Distortion
from ..nets.optimizers import Optimizer
from .building import check_model, suited
from .choosing import Answers
from .parts import Data, Parts, checksum, divide, inputs, is_course_cats
from .published import DENSE_RECIPES
from .recipes import Recipe, find_recipe, recipe_in


@dataclass(frozen=True)
class Plan:
    name: str
    model: str
    parts: Parts
    recipe: Recipe
    recipe_name: str  # "best", "published" or "custom"
    optimizer: Optimizer | None  # the user's, or else the recipe makes one
    seed: int
    workbook: Answers | None

    def settings(self) -> dict[str, Any]:
        """As a checkpoint records them."""
        held, recipe = self.parts.validation, asdict(self.recipe)
        if self.recipe.distortion and type(self.recipe.distortion) is not Distortion:
            recipe["distortion"] = "your own"  # a function, which no checkpoint can hold
        return {
            "name": self.name,
            "model": self.model,
            "seed": self.seed,
            "data": self.parts.fingerprint,
            "validation": held and checksum(inputs(held, self.parts.columns), held.labels),
            "recipe": self.recipe_name,
            "optimizer": self.optimizer and spelled_out(self.optimizer),
        } | recipe

    def summary(self) -> str:
        recipe = self.recipe
        if self.model == "transfer":
            return "Training a new last layer for a pretrained ResNet-18."
        size = min(recipe.batch_size or len(self.parts.rows), len(self.parts.rows))
        rule = "Adam" if recipe.adam else "momentum" if recipe.momentum else "gradient descent"
        rule += f" at a learning rate of {recipe.learning_rate:.3g}"
        passes = f"{recipe.passes:,} pass{'' if recipe.passes == 1 else 'es'}"
        with_what = type(self.optimizer).__name__ if self.optimizer else rule
        return f"Training for {passes}, in batches of {size:,}, with {with_what}."


def spelled_out(optimizer: Optimizer) -> str:
    """Its class and its numbers. A schedule is known by its rates at a few steps."""
    numbers = {k: v for k, v in vars(optimizer).items() if isinstance(v, int | float | str)}
    if callable(schedule := optimizer.learning_rate):
        numbers["learning_rate"] = " ".join(f"{schedule(step):.6g}" for step in range(3))
    return f"{type(optimizer).__name__}({', '.join(f'{k}={v}' for k, v in numbers.items())})"


def choose_recipe(
    model: str, wanted: str | Recipe, data: Data, validation: Data | None, saved: dict[str, Any]
) -> tuple[Recipe, Parts]:
    """A named recipe is fitted to the data. The user's own is followed exactly.

    `saved` has the settings of a run to resume. It keeps the values that it was started with,
    even if an upgrade has changed what its recipe's name stands for.
    """
    recipe, as_it_is = find_recipe(model, wanted), isinstance(wanted, Recipe)
    if not as_it_is and (saved.get("model"), saved.get("recipe", wanted)) == (model, wanted):
        recipe, as_it_is = recipe_in(saved), True
        if not recipe.schedule and model != "transfer":  # a constant rate can go on for longer
            recipe = replace(recipe, passes=find_recipe(model, "published").passes)
    elif not as_it_is and model in DENSE_RECIPES and is_course_cats(data):
        recipe, as_it_is = find_recipe(model, "published"), True
    parts = divide(data, recipe, validation)
    check_model(model, parts)
    if as_it_is or model == "transfer":
        return recipe, parts
    if wanted == "best":
        return suited(model, recipe, parts), parts
    return recipe.adapted(len(parts.rows), parts.examples[0].size), parts
