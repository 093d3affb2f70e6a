"""The course's networks. Each adapts to the size of the pictures and the number of classes."""

from collections.abc import Sequence

from ..nets import BatchNorm, Conv, Dense, GlobalAveragePool, Layer, MaxPool, ReLU
from ..ops import Array
from .network import Network

DIGITS, CATS = (28, 28), (64, 64, 3)


def softmax_regression(
    image_shape: Sequence[int] = DIGITS, classes: int = 10, *, seed: int = 1
) -> Network:
    return Network([Dense(classes)], image_shape, seed=seed)


def mlp(image_shape: Sequence[int] = DIGITS, classes: int = 10, *, seed: int = 1) -> Network:
    return Network([Dense(128), ReLU(), Dense(64), ReLU(), Dense(classes)], image_shape, seed=seed)


def lenet(image_shape: Sequence[int] = DIGITS, classes: int = 10, *, seed: int = 1) -> Network:
    check_large_enough("lenet", image_shape)
    layers = [Conv(20, 5), MaxPool(2), ReLU(), Conv(50, 5), MaxPool(2), ReLU(), Dense(classes)]
    return Network(layers, image_shape, seed=seed)


def catnet(image_shape: Sequence[int] = CATS, classes: int = 2, *, seed: int = 1) -> Network:
    """Few enough parameters to learn from two hundred photographs."""
    check_large_enough("catnet", image_shape)
    layers: list[Layer] = []
    for filters in (16, 32, 64, 64):
        layers += [Conv(filters, 3, padding=1), MaxPool(2), BatchNorm(), ReLU()]
    return Network([*layers, GlobalAveragePool(), Dense(classes)], image_shape, seed=seed)


def check_large_enough(model: str, image_shape: Sequence[int]) -> None:
    if len(image_shape) == 1:
        raise ValueError(f"{model} is for pictures. For a table, use mlp or softmax.")
    if min(image_shape[:2]) < 16:
        raise ValueError(
            f"{model} shrinks its input at every layer, so it needs pictures of at least 16x16, "
            f"but these are {image_shape[0]}x{image_shape[1]}. Use softmax or mlp."
        )


def from_dense(parameters: dict[str, Array], image_shape: Sequence[int] = CATS) -> Network:
    """A network of chapters 1 to 3 as a stack of layers, with the same weights and answers."""
    depth = len(parameters) // 2
    layers: list[Layer] = []
    for l in range(1, depth + 1):
        layers += [Dense(len(parameters[f"W{l}"])), ReLU()]
    network = Network(layers[:-1], image_shape, pixel_range=(0.0, 1.0), dtype="float64")
    state = {f"{2 * l}.{kind}": parameters[f"{kind}{l + 1}"] for l in range(depth) for kind in "Wb"}
    network.load_state(state)
    return network
