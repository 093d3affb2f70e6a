"""Carry weights between our networks and models written in PaddlePaddle.

Layers that hold weights are paired off in the order they were made. Their kinds and shapes are
checked. Activations, pooling, strides and padding hold no weights, so they are yours to match.
Paddle is imported only when a function here needs it: the rest of the course runs without it.
"""

import os
import warnings
from typing import Any

import numpy as np

from ..ops import Array
from .layer import Layer
from .layers import BatchNorm, Conv, Dense
from .network import Network

# For each kind of layer: Paddle's class, and Paddle's name for each of our arrays.
TWINS: dict[type[Layer], tuple[str, dict[str, str]]] = {
    Dense: ("Linear", {"W": "weight", "b": "bias"}),
    Conv: ("Conv2D", {"W": "weight", "b": "bias"}),
    BatchNorm: (
        "BatchNorm2D",
        {"gamma": "weight", "beta": "bias", "mean": "_mean", "variance": "_variance"},
    ),
}


def import_paddle() -> Any:
    """Paddle itself, or an error that says how to get it."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "No ccache found")  # we compile nothing
            import paddle
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"this needs PaddlePaddle, which can't be imported ({error}).\n"
            "To install it, run this from the course's folder:  python start.py install paddle\n"
            "Or run this in a notebook:  %pip install paddlepaddle setuptools",
            name=error.name,
        ) from None
    return paddle


def choose_device() -> str:
    """Put Paddle on the GPU if the environment has WITH_GPU=1, and otherwise on the CPU."""
    paddle = import_paddle()
    choice = os.environ.get("WITH_GPU", "").strip() or "0"
    if choice not in ("0", "1"):
        raise ValueError(f"WITH_GPU must be 1 for the GPU or 0 for the CPU, but it is {choice!r}.")
    if choice == "1" and not paddle.device.is_compiled_with_cuda():
        raise ValueError(
            "WITH_GPU=1 asks for a GPU, but this PaddlePaddle was built for the CPU only. Set "
            "WITH_GPU=0, or, if you have an NVIDIA GPU, install paddlepaddle-gpu in its place."
        )
    if choice == "1" and not paddle.device.cuda.device_count():
        raise ValueError(
            "WITH_GPU=1 asks for a GPU, but PaddlePaddle finds none. "
            "Set WITH_GPU=0, or check the GPU and its driver."
        )
    device = "gpu" if choice == "1" else "cpu"
    paddle.set_device(device)
    return device


def copy_to_paddle(network: Network, model: Any) -> None:
    """Give a `paddle.nn.Layer` the network's weights. The model keeps its own precision."""
    for array, tensor in pairs(network, model):
        tensor.set_value(np.array(array, tensor.numpy().dtype, order="C").reshape(tensor.shape))


def copy_from_paddle(model: Any, network: Network) -> None:
    """Give the network a `paddle.nn.Layer`'s weights. The network keeps its own precision."""
    for array, tensor in pairs(network, model):
        array[...] = tensor.numpy().reshape(array.shape)


def paddle_layout(layer: Layer) -> dict[str, Array]:
    """Views of a layer's arrays, named and shaped as in Paddle. Writing to one changes the layer.

    Paddle keeps examples in rows and computes X @ W + b. So its dense weights are ours transposed,
    and its biases are flat.
    """
    views = {}
    for name, array in (layer.parameters | layer.statistics).items():
        if name != "W":
            array = array.reshape(-1)
        views[TWINS[type(layer)][1][name]] = array.T if isinstance(layer, Dense) else array
    return views


def pairs(network: Network, model: Any) -> list[tuple[Array, Any]]:
    """Each of our arrays with Paddle's tensor for it. All are checked before any is copied."""
    nn = import_paddle().nn
    if not isinstance(network, Network) or not isinstance(model, nn.Layer):
        raise ValueError(
            f"expected a Network and a paddle.nn.Layer, but got {type(network).__name__} and "
            f"{type(model).__name__} in their places. The source comes first: "
            "copy_to_paddle(network, model) or copy_from_paddle(model, network)."
        )
    ours = [layer for layer in network.layers if layer.parameters or layer.inner_layers()]
    theirs = [layer for layer in model.sublayers(include_self=True) if own_tensors(layer)]
    if len(ours) != len(theirs):
        raise ValueError(
            f"the network has {len(ours)} layer(s) with weights, but the Paddle model has "
            f"{len(theirs)}. Nothing was copied. Print both, and compare them."
        )
    found = []
    for number, (layer, twin) in enumerate(zip(ours, theirs, strict=True), 1):
        if type(layer) not in TWINS:
            raise ValueError(f"{layer} has no known twin in Paddle. Nothing was copied.")
        kind, arrays, tensors = TWINS[type(layer)][0], paddle_layout(layer), own_tensors(twin)
        if not isinstance(twin, getattr(nn, kind)) or shapes(arrays) != shapes(tensors):
            raise ValueError(
                f"layer {number} of those with weights should be {kind} with {shapes(arrays)}, "
                f"but the Paddle model has {type(twin).__name__} with {shapes(tensors)}. "
                "Nothing was copied. Make the same layers, in the order that they are used."
            )
        inputs = network.shapes[network.layers.index(layer)]
        if isinstance(layer, Dense) and len(inputs) == 3:
            # We flatten maps pixel by pixel, and Paddle channel by channel.
            arrays["weight"] = np.moveaxis(
                arrays["weight"].reshape(*inputs[1:], inputs[0], -1), 2, 0
            )
        found += [(array, tensors[name]) for name, array in arrays.items()]
    return found


def own_tensors(layer: Any) -> dict[str, Any]:
    return dict(layer.named_parameters(include_sublayers=False))


def shapes(arrays: dict[str, Any]) -> dict[str, tuple[int, ...]]:
    return {name: tuple(array.shape) for name, array in arrays.items()}
