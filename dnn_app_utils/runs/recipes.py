"""How each of chapter 4's networks is trained. docs/results.md says how `best` was chosen."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ..nets.augmentation import Distortion
from ..nets.optimizers import Adam, Momentum, Optimizer, cosine_schedule
from .models import catnet, lenet, mlp, softmax_regression
from .network import Network


@dataclass(frozen=True)
class Recipe:
    """The defaults are the 2018 tutorial's settings."""

    passes: int = 10
    batch_size: int = 128
    shuffle_buffer: int = 8192
    learning_rate: float = 0.01
    l2: float = 0.0005
    adam: bool = False  # or else momentum 0.9
    schedule: bool = False  # warm up to learning_rate, then decay to zero
    distortion: Distortion | None = None
    balance_classes: bool = False
    drop_test_copies: bool = False  # one cat photograph is in both sets
    validate: bool = True  # hold pictures out, to choose the best pass; or else keep the last

    def adapted(self, examples: int, pixels: int) -> "Recipe":
        """The recipe for a set of this size, with this many numbers in a picture.

        A small set gets smaller batches, so that it has enough steps. Momentum's rate suits
        MNIST: noisier batches and longer inputs both call for a lower one. Adam sees to itself.
        """
        batch_size = min(self.batch_size, max(16, examples // 32))
        scale = 1 if self.adam else batch_size / self.batch_size * min(1, 28 * 28 / pixels)
        return replace(self, batch_size=batch_size, learning_rate=self.learning_rate * scale)

    def optimizer(self, steps: int) -> Optimizer:
        rate = cosine_schedule(self.learning_rate, steps) if self.schedule else self.learning_rate
        return Adam(rate, l2=self.l2) if self.adam else Momentum(rate, l2=self.l2)


NETWORKS: dict[str, Callable[..., Network]] = {
    "softmax": softmax_regression,
    "mlp": mlp,
    "lenet": lenet,
    "catnet": catnet,
}

HANDWRITING = Distortion(shift=0.07, rotation=10, stretch=0.12, shear=0.15, share=16)
SNAPSHOTS = Distortion(shift=0.2, rotation=20, stretch=0.3, flip=True)
PUBLISHED = Recipe()
SCHEDULED = Recipe(schedule=True, shuffle_buffer=60_000)
AUGMENTED = replace(SCHEDULED, distortion=HANDWRITING)

RECIPES = {
    "softmax": {"published": PUBLISHED, "best": replace(SCHEDULED, passes=30, learning_rate=0.02)},
    "mlp": {
        "published": PUBLISHED,
        "best": replace(AUGMENTED, passes=25, adam=True, learning_rate=0.002, l2=1e-5),
    },
    "lenet": {
        "published": PUBLISHED,
        "best": replace(AUGMENTED, passes=20, learning_rate=0.08, l2=3e-4),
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
}


def find_recipe(model: str, recipe: str | Recipe) -> Recipe:
    if isinstance(recipe, Recipe):
        return recipe
    if recipe not in RECIPES[model]:
        raise ValueError(f"{model} has no {recipe!r} recipe. Choose from {list(RECIPES[model])}.")
    return RECIPES[model][recipe]
