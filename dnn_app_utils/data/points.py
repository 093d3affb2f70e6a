"""Two classes of points in a plane, which no straight line can separate."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

SHAPES = ["moons", "flower", "spiral"]


class Points(NamedTuple):
    X: NDArray  # (2, m)
    Y: NDArray  # (1, m)
    X_held: NDArray  # other points from the same source, never trained on
    Y_held: NDArray


def load_points(shape: str, *, seed: int = 1) -> Points:
    """300 points to train on and 200 to hold out, all within about 2.5 of the origin."""
    if shape not in SHAPES:
        raise ValueError(f"there are no {shape!r} points. Choose from {SHAPES}.")
    random = np.random.default_rng(seed)
    y, t = np.arange(500) % 2, random.random(500)
    side = 2 * y - 1
    if shape == "moons":  # each point is a complex number here
        z, noise = side * (1.3 * np.exp(1j * np.pi * t) - 0.65 - 0.3j), 0.2
    elif shape == "flower":  # six petals, of alternate classes
        petal = 2 * random.integers(3, size=500) + y
        z, noise = (0.5 + 1.7 * np.sin(np.pi * t)) * np.exp(1j * np.pi / 3 * (petal + t)), 0.07
    else:
        z, noise = side * (0.25 + 2 * t**0.7) * np.exp(2.4j * np.pi * t**0.7), 0.1
    X = np.stack([z.real, z.imag]) + noise * random.standard_normal((2, 500))
    return Points(X[:, :300], y[None, :300], X[:, 300:], y[None, 300:])
