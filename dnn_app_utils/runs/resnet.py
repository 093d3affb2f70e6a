"""ResNet-18 (He and others, 2015), made of the course's layers, with weights from ImageNet."""

import numpy as np
from PIL import Image
from safetensors.numpy import load_file

from ..data.files.pictures import Source, fit, load_photo
from ..data.locations import shipped
from ..nets import (
    BatchNorm,
    Conv,
    Dense,
    GlobalAveragePool,
    Layer,
    MaxPool,
    ReLU,
    Residual,
    Standardize,
)
from ..ops import Array
from .choosing import Answers
from .network import Network
from .pretrained import Folder, weights_file

# Of red, green and blue in ImageNet's photographs, from 0 to 1
MEAN, SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
PUBLISHED_AS = {
    "W": "weight",
    "b": "bias",
    "gamma": "weight",
    "beta": "bias",
    "mean": "running_mean",
    "variance": "running_var",
}


def block(filters: int, stride: int) -> list[Layer]:
    """Two convolutions, added to their own input. A stride of 2 halves the maps."""
    first = [Conv(filters, 3, stride, padding=1), BatchNorm(), ReLU()]
    second = [Conv(filters, 3, padding=1), BatchNorm()]
    shortcut = [Conv(filters, 1, stride), BatchNorm()] if stride > 1 else []
    return [Residual(first + second, shortcut), ReLU()]


def resnet18(side: int = 224, classes: int | None = 1000) -> Network:
    """With random weights. With no `classes` it ends at the 512 features, before the last layer."""
    layers: list[Layer] = [Standardize(per_channel=True)]
    layers += [Conv(64, 7, stride=2, padding=3), BatchNorm(), ReLU(), MaxPool(3, 2, padding=1)]
    for filters, stride in [(64, 1), (128, 2), (256, 2), (512, 2)]:
        layers += block(filters, stride) + block(filters, 1)
    layers += [GlobalAveragePool(), Dense(classes)] if classes else [GlobalAveragePool()]
    return Network(layers, (side, side, 3), pixel_range=(0.0, 1.0))


def load_resnet18(folder: Folder = None, *, side: int = 224, last_layer: bool = True) -> Network:
    """The trained network, for colour pictures of `side` x `side`.

    Its weights are downloaded once, or read from `folder`. It gives a score for each of
    `imagenet_classes()`, or 512 features without its `last_layer`.
    """
    published = load_file(weights_file(folder))
    network = resnet18(side, 1000 if last_layer else None)
    network.layers[0].statistics["mean"][:, 0, 0, 0] = MEAN
    network.layers[0].statistics["spread"][:, 0, 0, 0] = SPREAD
    learners = [layer for layer in network.all_layers.values() if layer.parameters]
    for layer, name in zip(learners, published_names(), strict=last_layer):
        for kind, array in (layer.parameters | layer.statistics).items():
            if not (isinstance(layer, Conv) and kind == "b"):  # BatchNorm's beta does that job
                array[...] = published[f"{name}.{PUBLISHED_AS[kind]}"].reshape(array.shape)
    return network


def published_names() -> list[str]:
    """What the file calls each layer that has parameters, in our order."""
    names = ["conv1", "bn1"]
    for stage in (1, 2, 3, 4):
        both = ["conv1", "bn1", "conv2", "bn2"]
        shortcut = ["downsample.0", "downsample.1"] if stage > 1 else []
        names += [f"layer{stage}.0.{name}" for name in both + shortcut]
        names += [f"layer{stage}.1.{name}" for name in both]
    return [*names, "fc"]


def imagenet_classes() -> list[str]:
    """The thousand things that ResNet-18 can name, in the order of its scores."""
    return (shipped("datasets") / "imagenet_classes.txt").read_text("utf-8").splitlines()


def name_photo(
    resnet: Network, photo: Source | Array, top: int = 5, *, workbook: Answers | None = None
) -> list[tuple[str, float]]:
    """The likeliest names for the middle of a photograph, each with its probability.

    `photo` is a path, a binary file, or a uint8 array of any size.
    """
    names = imagenet_classes()
    if not isinstance(resnet, Network) or resnet.class_count != len(names):
        raise ValueError(
            "name_photo takes the network from dnn.load_resnet18(), and then the photograph. "
            "For a network that you have trained, use dnn.classify."
        )
    if not isinstance(photo, np.ndarray):
        picture = load_photo(photo, shape=resnet.input_shape)
    elif is_picture(photo):
        picture = fit(Image.fromarray(photo), resnet.input_shape)
    else:
        raise ValueError(
            "expected one picture of uint8 pixels, (height, width) or (height, width, 3), "
            f"but got {photo.dtype} of shape {photo.shape}."
        )
    P = resnet.probabilities(picture[None], workbook=workbook)[:, 0]
    return [(names[i], float(P[i])) for i in np.argsort(-P)[:top]]


def is_picture(array: Array) -> bool:
    grey_or_colour = array.ndim >= 2 and array.shape[2:] in [(), (3,), (4,)]
    return grey_or_colour and array.dtype == np.uint8 and array.size > 0
