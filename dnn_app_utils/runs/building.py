"""Fit a model and its recipe to the data: its size, its scale, and what it asks for."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import prod, sqrt

import numpy as np

from ..data.files.digits import looks_like_mnist
from ..nets import CrossEntropy, Dense, Layer, Loss, MeanSquaredError, ReLU, Sigmoid, Standardize
from .models import catnet, from_dense, lenet, mlp, softmax_regression
from .network import Network
from .parts import Parts, is_course_cats
from .published import DENSE_RECIPES
from .recipes import GENERAL, Recipe
from .rescaled import scaled_for

Model = str | Network | Sequence[Layer]
NETWORKS: dict[str, Callable[..., Network]] = {
    "softmax": softmax_regression,
    "mlp": mlp,
    "lenet": lenet,
    "catnet": catnet,
}


def suited(model: str, recipe: Recipe, parts: Parts) -> Recipe:
    """A `best` recipe, for data that it was not tuned on. MNIST leaves it as it is."""
    examples, inputs = len(parts.rows), parts.examples[0].size
    if parts.columns:
        # With few inputs, and more so with no hidden layer, each weight has further to go.
        rate = (0.1 if model in ("logistic", "softmax") else 0.03) * min(1, 4 / sqrt(inputs))
        recipe = replace(GENERAL, passes=recipe.passes, learning_rate=round(rate, 5))
    elif not looks_like_mnist(parts.examples) and not is_course_cats(parts.data):
        recipe = replace(recipe, standardize=True)
    return recipe.adapted(examples, inputs).lengthened(examples)


def check_model(model: str, parts: Parts) -> None:
    classes = parts.data.classes
    if parts.columns and model in ("lenet", "catnet", "transfer"):
        raise ValueError(f"{model} is for pictures, but the data is a table. Use softmax or mlp.")
    if model in DENSE_RECIPES and len(classes or ()) != 2:
        has = "a quantity to predict" if classes is None else len(classes)
        others = "softmax or mlp" if parts.columns else "softmax, mlp, lenet, catnet or transfer"
        raise ValueError(
            f"{model} answers yes or no, so it needs 2 classes, but the data has {has}. "
            f"Use {others}."
        )


def build(model: Model, parts: Parts, recipe: Recipe, loss: Loss | None, seed: int) -> Network:
    """The network to train, with its scaling learned from the training part."""
    shape, classes = parts.examples.shape[1:], parts.data.classes
    if isinstance(model, Network):
        network = model
    elif model in list(DENSE_RECIPES) and not (recipe.standardize or parts.columns):
        network = from_dense(DENSE_RECIPES[str(model)].start(prod(shape), seed), shape)
        network.loss = loss or network.loss
    else:
        layers = layers_of(model, shape, len(classes) if classes else 1)
        if recipe.standardize and layers and not isinstance(layers[0], Standardize):
            layers.insert(0, Standardize(per_channel=not isinstance(layers[0], Dense)))
        loss = loss or (None if classes else MeanSquaredError())
        network = Network(layers, shape, loss=loss, seed=seed)
    check_fit(network, parts)
    learn_scaling(network, parts)
    return network


def layers_of(model: str | Sequence[Layer], shape: tuple[int, ...], outputs: int) -> list[Layer]:
    if not isinstance(model, str):
        return list(model)
    if model in NETWORKS:
        return list(NETWORKS[model](shape, outputs).layers)
    hidden = DENSE_RECIPES[model].hidden
    return [*(layer for units in hidden for layer in (Dense(units), ReLU())), Dense(1)]


def check_fit(network: Network, parts: Parts) -> None:
    shape, classes, outputs = parts.examples.shape[1:], parts.data.classes, network.shapes[-1][0]
    if network.input_shape != shape:
        raise ValueError(
            f"the network takes examples of shape {network.input_shape}, but the data gives "
            f"{shape}. Build it for that shape, or give train just the list of layers."
        )
    if network.loss.classifies != (classes is not None):
        fix = "has classes. Use the default loss, or set classifies = True in a loss of your own"
        if classes is None:
            fix = "has a quantity to predict. Use loss=dnn.MeanSquaredError()"
        raise ValueError(f"the loss is {type(network.loss).__name__}, but the data {fix}.")
    if (
        type(network.loss) is CrossEntropy
        and network.layers
        and type(network.layers[-1]) is Sigmoid
    ):
        raise ValueError("the loss applies the sigmoid itself, so leave out the last Sigmoid().")
    if (network.class_count != len(classes)) if classes else outputs != 1:
        has = f"{len(classes)} classes" if classes else "one quantity to predict"
        raise ValueError(
            f"the last layer has {outputs} output(s), but the data has {has}. "
            f"End with Dense({len(classes) if classes else 1})."
        )


def learn_scaling(network: Network, parts: Parts) -> None:
    """Fill in a first Standardize and the loss's scale, unless the user already has."""
    first, loss = network.layers[0], network.loss
    if type(first) is Standardize:
        mean, spread = first.statistics["mean"], first.statistics["spread"]
        if not mean.any() and (spread == 1).all():
            most = max(64, 2**22 // parts.examples[0].size)  # a sample, to bound the memory
            A = network.inputs(
                parts.examples[np.random.default_rng(0).permutation(parts.rows)[:most]]
            )
            axes = tuple(i for i, size in enumerate(mean.shape) if size == 1)
            mean[...] = A.mean(axis=axes, keepdims=True, dtype=float)
            # One spread for all, or a pixel that is nearly always blank would be blown up.
            spread[...] = (A - mean).std(dtype=float) or 1
    if not loss.classifies and isinstance(network.layers[-1], Dense):  # others set their own range
        network.loss = scaled_for(loss, parts.data.labels[parts.rows])
