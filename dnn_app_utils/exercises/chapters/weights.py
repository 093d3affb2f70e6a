"""Judge random starting weights by their statistics, so that any generator is right."""

from collections.abc import Callable, Sequence

import numpy as np

from ...dense import Parameters
from ...ops import Array

SCALES: dict[str, Callable[[int, int], float]] = {  # the spread, from the units and the inputs
    "The weights are not scaled.": lambda n_out, n_in: 1,
    "The weights have a spread of 0.01 in every layer, so a deep network's signal fades.": (
        lambda n_out, n_in: 0.01
    ),
    "The weights are scaled by the layer's units, not its inputs.": lambda n_out, n_in: n_out**-0.5,
    "The square root is missing.": lambda n_out, n_in: 1 / n_in,
    "The weights are multiplied by the root.": lambda n_out, n_in: n_in**0.5,
    "He's 2 belongs inside the root.": lambda n_out, n_in: 2 / n_in**0.5,
}


def has_spread(W: Array, spread: float) -> bool:
    """Within six standard errors, which chance almost never exceeds."""
    return bool(abs(W.std() / spread - 1) < 6 / np.sqrt(2 * W.size))


def repeated_weights(parameters: Parameters | None) -> str:
    """A caution, given the weights for two layers of one shape."""
    if parameters and np.array_equal(parameters["W1"], parameters["W2"]):
        return "layers of one size get the same weights. Make the generator once, before the loop."
    return ""


def judge_weights(parameters: Parameters, layer_dims: Sequence[int]) -> str:
    """What is wrong, or "". It quotes no random number, so the same code gets the same words."""
    layers = range(1, len(layer_dims))
    for l in layers:
        n_out, n_in = layer_dims[l], layer_dims[l - 1]
        for name, shape in [(f"W{l}", (n_out, n_in)), (f"b{l}", (n_out, 1))]:
            if np.shape(parameters[name]) != shape:
                return (
                    f"For layer_dims {layer_dims}, {name} should have shape {shape}, but has shape "
                    f"{np.shape(parameters[name])}.\nW is (units, inputs), and b is (units, 1)."
                )
        if np.any(parameters[f"b{l}"]):
            return f"b{l} should be all zeros. Only the weights start at random."
        W = parameters[f"W{l}"]
        if not np.isfinite(W).all():
            return f"W{l} holds NaN or infinity."
        if not W.any() or n_out > 20 and not np.ptp(W, axis=0).any():
            return f"All the units of W{l} start alike, so they would stay alike. Draw at random."
    large = {l: W for l in layers if (W := parameters[f"W{l}"]).size > 1000}
    for l, W in large.items():
        if abs(W.mean()) > 6 * W.std() / np.sqrt(W.size):
            return f"W{l} is not centred on 0. Note that rand draws from 0 to 1, unlike randn."
        if not any(has_spread(W, (gain / W.shape[1]) ** 0.5) for gain in (1, 2)):
            size = "large" if W.std() > W.shape[1] ** -0.5 else "small"
            causes = (
                message
                for message, scale in SCALES.items()
                if all(has_spread(V, scale(*V.shape)) for V in large.values())
            )
            cause = next(causes, f"The weights of W{l} are too {size}.")
            return (
                f"{cause}\nMultiply standard normal numbers by sqrt(1 / inputs), which is "
                "Xavier's scale, or by sqrt(2 / inputs), which is He's."
            )
    return ""
