"""Test a backward pass against the definition of a derivative."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..dense import Parameters
from ..dense.checking import numerical_gradient
from ..dense.propagation import Model
from ..nets import Layer, Loss, Sequential
from ..nets.layer import Mode, Shape, flattened, walk
from ..ops import Array
from ..ops.costs import compute_cost
from .batch_checks import check_batch
from .choosing import Answers, choosing
from .layer_checks import numpy_seeded, rehearse, rehearse_loss
from .network import Network

Gaps = dict[str, float]
M, MOST = 5, 40  # made-up examples, and entries tried in each array


def gradient_check(
    model: Model | Layer | Network,
    X: ArrayLike | None = None,
    Y: ArrayLike | None = None,
    parameters: Parameters | None = None,
    *,
    shape: Shape | None = None,
    cost: Callable[[Array, Array], Any] | Loss | None = None,
    workbook: Answers | None = None,
) -> Gaps:
    """The relative gap between each gradient and its estimate. Right ones are below about 1e-6.

    gradient_check(layer, shape=(3, 8, 8))     `shape` is one example's; the default is (6,)
    gradient_check(network)                    with its loss; X and Y may be examples and labels
    gradient_check(model, X, Y, parameters)    a function (X, Y, parameters) -> (AL, grads), whose
                                               cost is cross-entropy, or else cost(AL, Y)
    """
    with choosing(workbook, quick=False):
        if isinstance(model, Layer):
            return check_layer(model, X if isinstance(X, tuple) else shape)
        if isinstance(model, Network):
            return check_network(model, X, Y)
        if X is None or Y is None or parameters is None:
            raise ValueError(
                "gradient_check takes a layer, such as Leaky(); a network, with its loss; or "
                f"a function with its X, Y and parameters. But it got only {model!r}."
            )
        return check_function(model, np.asarray(X), np.asarray(Y), parameters, cost)


def gaps(cost: Callable[[], float], arrays: dict[str, Array], exact: dict[str, Array]) -> Gaps:
    """`cost` reads the arrays. Of a large array, only some entries are tried."""
    if abs(cost() - cost()) > 1e-12:
        raise ValueError(
            "the cost changes from call to call, so its slope cannot be measured. "
            "A layer should draw its random numbers from mode.random."
        )
    found, random = {}, np.random.default_rng(0)
    for name, W in arrays.items():
        places = random.permutation(W.size)[:MOST]
        original = W.flat[places]

        def cost_at(values: Array, W: Array = W, places: Array = places) -> float:
            W.flat[places] = values
            return cost()

        estimate = numerical_gradient(cost_at, original)
        W.flat[places] = original
        claimed = np.ravel(exact[name])[places]
        size = float(np.linalg.norm(claimed) + np.linalg.norm(estimate))
        # A gradient that is truly zero differs from its estimate by rounding alone.
        found[name] = float(np.linalg.norm(claimed - estimate) / max(size, 1e-2))
    return found


def training() -> Mode:
    """The same random numbers at every call, so that dropout drops the same units."""
    return Mode(training=True, random=np.random.default_rng(0))


def check_function(model: Model, X: Array, Y: Array, parameters: Parameters, cost: Any) -> Gaps:
    parameters = {name: np.array(value, float) for name, value in parameters.items()}
    AL, grads = model(X, Y, parameters)
    if (
        cost is None
        and np.ndim(AL)
        and not (np.isin(Y, (0, 1)).all() and np.all(abs(AL - 0.5) <= 0.5))
    ):
        raise ValueError(
            "these outputs and labels are not probabilities and 0s and 1s, so the cost cannot be "
            "cross-entropy. Say what it is, for example: cost=lambda AL, Y: np.mean((AL - Y) ** 2)"
        )
    measure = cost.forward if isinstance(cost, Loss) else cost or compute_cost

    def total() -> float:
        output = model(X, Y, parameters)[0]  # a single number is the cost itself
        return float(np.mean(measure(output, Y)) if np.ndim(output) else output)

    for name, value in parameters.items():
        if np.shape(grads.get("d" + name, [])) != value.shape:
            raise ValueError(f"the model must return a gradient d{name}, of shape {value.shape}.")
    return gaps(total, {"d" + name: value for name, value in parameters.items()}, grads)


def loosened(layers: list[Layer], random: np.random.Generator) -> dict[str, Array]:
    """Make the parameters float64, and move them off 0 and 1, where mistakes can hide."""
    inside = dict(walk(flattened(layers)))
    for layer in inside.values():
        layer.convert("float64")
        for value in layer.parameters.values():
            value += random.normal(0, 0.1 * (float(value.std()) or 1), value.shape)
    return flattened({path: layer.parameters for path, layer in inside.items()})


def check_layer(layer: Layer, shape: Shape | None) -> Gaps:
    random, body = np.random.default_rng(0), Sequential([layer])
    try:
        rehearse([layer], shape or (6,), backward=True)
        output = body.build(shape or (6,), random)
    except ValueError as error:
        if shape:
            raise
        fix = "If it takes maps, give one example's shape: gradient_check(layer, shape=(3, 8, 8))."
        raise ValueError(f"{error}\n{fix}") from error
    parameters = loosened(body.layers, random)
    A, dZ = random.normal(size=(*body.shapes[0], M)), random.normal(size=(*output, M))

    def forward() -> tuple[Array, Any]:
        with numpy_seeded(0):
            return body.forward(A, training())

    dA, nested = body.backward(dZ, forward()[1])
    exact = flattened(nested["layers"]) | {"input": dA / M}

    def total() -> float:
        return float(np.sum(forward()[0] * dZ) / M)

    found = gaps(total, {"input": A} | parameters, exact)
    return {name.removeprefix("0."): gap for name, gap in found.items()}


def check_network(network: Network, examples: ArrayLike | None, targets: ArrayLike | None) -> Gaps:
    rehearse(network.layers, network.shapes[0], backward=True)
    rehearse_loss(network.loss, outputs := network.shapes[-1][0])
    network, random = deepcopy(network), np.random.default_rng(0)
    network.dtype, parameters = "float64", loosened(network.layers, random)
    if examples is None:
        size = (M, *network.input_shape)
        examples = (
            random.normal(size=size)
            if len(size) == 2
            else random.integers(256, size=size, dtype=np.uint8)
        )
    if targets is None:
        m, classes = len(np.asarray(examples)), network.class_count
        targets = random.integers(classes, size=m) if classes else random.normal(size=(m, outputs))
    X, labels = check_batch(network, examples, targets)
    Y, (Z, caches) = network.targets(labels), network.forward(X, training())
    exact = network.backward(network.loss.backward(Z, Y), caches)

    def total() -> float:
        return float(np.mean(network.loss.forward(network.forward(X, training())[0], Y)))

    return gaps(total, parameters, exact)
