"""The descent of `descent.descend` on `deep_model`, rearranged for speed.

1. With few examples, the first layer is held as W1 = W1_start + C @ X.T, since that is all that
   descent ever adds to it. Then Z1 = Z1_start + C @ K, with K = X.T @ X worked out once, and a
   step is just C -= rate * dZ1 / m. One small product replaces two large ones.
2. What is left is so small that calling NumPy costs more than the arithmetic. So arrays are
   made once, each bias is a last column of W that meets a row of ones, and all the parameters
   are views of one vector, which a single subtraction updates.
3. Large problems are cut into slices of examples, which the cores share.
"""

import numpy as np

from ..fast.threads import parallel, slices
from ..ops import Array
from . import Parameters
from .descent import Report


def packed(arrays: list[Array]) -> tuple[Array, list[Array]]:
    """Copy arrays into one vector. Returns it, and views of it in the arrays' shapes."""
    vector = np.concatenate([array.ravel() for array in arrays])
    parts = np.split(vector, np.cumsum([array.size for array in arrays])[:-1])
    return vector, [part.reshape(array.shape) for part, array in zip(parts, arrays, strict=True)]


class Slice:
    """Some of the examples, with room for their activations and their share of the step."""

    def __init__(self, weights: list[Array], inputs: Array, Y: Array, AL: Array, columns: slice):
        self.first, self.offset, *self.upper = weights
        self.step, (self.d_first, self.d_offset, *self.d_upper) = packed([0 * w for w in weights])
        self.inputs, self.Y, self.AL = inputs[:, columns], Y[:, columns], AL[:, columns]
        sizes = [len(self.first), *map(len, self.upper)]
        self.dA = [np.ones((n + 1, self.Y.size)) for n in sizes]
        (self.all_A, self.A), (self.all_slopes, self.slopes) = packed(self.dA), packed(self.dA)
        self.Z, self.dZ = ([a[:-1] for a in arrays] for arrays in (self.A, self.dA))
        self.zeros = [np.zeros_like(Z) for Z in self.Z]  # NumPy's maximum is slower with a plain 0

    def propagate(self, rate: float) -> None:
        """Fill in AL and the step. Each Z turns into its A, and each dA into its dZ, in place."""
        A, Z, dA, dZ = self.A, self.Z, self.dA, self.dZ
        np.add(self.first_layer(), self.offset, out=Z[0])
        for l, W in enumerate(self.upper):
            np.maximum(Z[l], self.zeros[l], out=Z[l])
            W.dot(A[l], out=Z[l + 1])
        np.reciprocal(1.0 + np.exp(-Z[-1]), out=self.AL)
        np.multiply(self.AL - self.Y, rate, out=dZ[-1])
        self.all_slopes[...] = self.all_A > 0.0  # of every ReLU at once
        for l in reversed(range(len(self.upper))):
            dZ[l + 1].dot(A[l].T, out=self.d_upper[l])
            self.upper[l].T.dot(dZ[l + 1], out=dA[l])
            dA[l] *= self.slopes[l]
        self.first_layer_step(dZ[0])

    def first_layer(self) -> Array:
        return self.first @ self.inputs

    def first_layer_step(self, dZ: Array) -> None:
        np.matmul(dZ, self.inputs.T, out=self.d_first)
        dZ.sum(axis=1, keepdims=True, out=self.d_offset)


class GramSlice(Slice):
    """A slice whose first layer is C, whose inputs are K, and whose offset is Z1_start."""

    def __init__(
        self, weights: list[Array], K: Array, Y: Array, AL: Array, columns: slice, start: Array
    ):
        super().__init__(weights, K, Y, AL, columns)
        self.offset, self.d_first = start[:, columns], self.d_first[:, columns]

    def first_layer(self) -> Array:
        return (self.inputs.T @ self.first.T).T  # C @ K, which is quicker this way round

    def first_layer_step(self, dZ: Array) -> None:
        self.d_first[...] = dZ


def gram_pays(features: int, m: int, units: int, num_iterations: int) -> bool:
    """Is forming K, and using it at every step, fewer multiplications than using X twice?"""
    return m * features / 2 + num_iterations * units * m < num_iterations * units * 2 * features


def tuned_descent(
    X: Array,
    Y: Array,
    parameters: Parameters,
    learning_rate: float,
    num_iterations: int,
    report: Report,
) -> Parameters:
    features, m = X.shape
    W1, b1 = parameters["W1"], parameters["b1"]
    upper_layers = range(2, len(parameters) // 2 + 1)
    upper = [np.hstack([parameters[f"W{l}"], parameters[f"b{l}"]]) for l in upper_layers]
    gram = gram_pays(features, m, len(W1), num_iterations)
    vector, weights = packed([np.zeros((len(W1), m)) if gram else W1, b1, *upper])
    # Waking a thread is worth it from a few million multiplications, or a large read of memory.
    work = m * (vector.size + 8 * weights[0].shape[1] + 16 * sum(map(len, weights)))
    columns = slices(m, 1 if work < 3e6 else 2 * max(1, m // 2048))
    AL = np.empty((1, m))
    with parallel() as each:
        if gram:
            halves = each(lambda h: (X[h].T @ X[h], W1[:, h] @ X[h]), slices(features, 2))
            XX, WX = (np.sum(products, axis=0) for products in zip(*halves, strict=True))
            K, start = XX + 1, WX + b1  # the bias is a weight on an input that is always 1
            parts: list[Slice] = [GramSlice(weights, K, Y, AL, c, start) for c in columns]
        else:
            parts = [Slice(weights, X, Y, AL, c) for c in columns]
        for i in range(num_iterations):
            each(lambda part: part.propagate(learning_rate / m), parts)
            report(i, AL)
            for part in parts:
                vector -= part.step
        first, offset, *upper = weights
        if gram:
            first, offset = W1 + first @ X.T, b1 + first.sum(axis=1, keepdims=True)
    trained = {"W1": first.copy(), "b1": offset.copy()}
    for l, W in zip(upper_layers, upper, strict=True):
        trained[f"W{l}"], trained[f"b{l}"] = W[:, :-1].copy(), W[:, -1:].copy()
    return trained
