"""From chapter 4: networks as stacks of layers, trained on mini-batches, as a framework does it.

`readers` feed a `trainer`. It runs a `network` of `layers`, asks one of the `losses` how wrong
the answers are, and has one of the `optimizers` move the parameters. Start at `Trainer.step`.

layer          what every layer is; `blocks` are layers that hold others
settings       the arguments that made a layer or a loss, for checkpoints
events         what a trainer reports
augmentation   distorted copies of pictures; `styles` adds other ways of writing digits
lessons        the solutions to the exercises that build a layer, a network and a block
paddle_bridge  weights to and from PaddlePaddle
"""

from collections.abc import Sequence

from .blocks import Residual, Sequential
from .layer import Layer, flattened, walk
from .layers import (
    BatchNorm,
    Conv,
    Dense,
    Dropout,
    GlobalAveragePool,
    MaxPool,
    ReLU,
    Sigmoid,
    Standardize,
    Tanh,
)
from .losses import CrossEntropy, Loss, MeanSquaredError

# The course's own layers and losses, by name.
LAYERS: dict[str, type[Layer]] = {
    layer.__name__: layer
    for layer in (Dense, Conv, MaxPool, GlobalAveragePool, BatchNorm, Standardize, Dropout)
    + (ReLU, Sigmoid, Tanh, Sequential, Residual)
}
LOSSES: dict[str, type[Loss]] = {loss.__name__: loss for loss in (CrossEntropy, MeanSquaredError)}


def are_ours(layers: Sequence[Layer]) -> bool:
    """Are these, and all the layers inside them, the course's own?"""
    return all(type(layer) in LAYERS.values() for _, layer in walk(flattened(layers)))
