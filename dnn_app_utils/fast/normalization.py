"""Batch normalisation in few passes over memory, on a whole batch or on its slices together."""

from inspect import unwrap

import numpy as np

from ..ops import Array, normalization
from ..ops.normalization import EPSILON, NormCache
from .elementwise import as_lines, in_blocks, shaped_like
from .memory import empty
from .tape import add_to, assign, computed, do
from .teams import leads, over_the_batch


def channel_sums(X: Array, Y: Array, channels: int) -> list[Array]:
    """For each block, each place in a line's sum of X, and of X * Y."""

    def add_up(X: Array, Y: Array) -> Array:
        sums = np.empty((2, X.shape[1]), X.dtype)
        do(np.matmul, np.ones(len(X), X.dtype), X, out=sums[0])
        do(np.einsum, "ij,ij->j", X, Y, out=sums[1])
        return sums.reshape(2, -1, channels)

    return in_blocks(add_up, X, Y)


def means(sums: list[Array], count: int) -> Array:
    """Each channel's two means over the whole batch, in float64."""
    totals = np.full((3, sums[0].shape[2]), float(count))
    totals[:2] = np.ones(sums[0].shape[1], sums[0].dtype) @ sum(sums[1:], sums[0])
    totals = over_the_batch(totals)
    return totals[:2] / totals[2]


def along(lines: Array, vectors: Array) -> Array:
    """Repeat each vector, which has a number for each channel, for the length of a line."""
    count, channels = vectors.shape
    repeated = empty((count, lines.shape[1] // channels, channels), lines.dtype)
    return assign(repeated, vectors[:, None]).reshape(count, -1)


def norm_layer_inference(
    A: Array, gamma: Array, beta: Array, mean: Array, variance: Array
) -> Array:
    def factors() -> Array:
        scale = gamma.ravel() / np.sqrt(variance.ravel() + EPSILON)
        return np.array([scale, beta.ravel() - scale * mean.ravel()], gamma.dtype)

    X = as_lines(A, gamma.dtype)
    Z, (scale, shift) = empty(X.shape, X.dtype), along(X, computed(factors))
    in_blocks(lambda X, Z: add_to(do(np.multiply, X, scale, out=Z), shift), X, Z)
    return shaped_like(A, Z)


def norm_layer_forward(A: Array, gamma: Array, beta: Array) -> tuple[Array, NormCache]:
    A = shaped_like(A, X := as_lines(A, gamma.dtype))
    sums, count = channel_sums(X, X, len(A)), A[0].size

    def statistics(X: Array) -> Array:
        mean, square = means(sums, count)
        variance = square - mean**2
        # That subtraction loses its precision if a channel lies many spreads from zero.
        if (square > 1000 * (variance + EPSILON)).any():
            gaps = X.reshape(-1, len(mean)) - mean
            slip, square = means([np.array([gaps.sum(0), (gaps**2).sum(0)])[:, None]], count)
            mean, variance = mean + slip, square - slip**2
        return np.array([mean, np.maximum(variance, 0)])

    mean, variance = computed(statistics, X)
    return norm_layer_inference(A, gamma, beta, mean, variance), (A, gamma, mean, variance)


def norm_layer_backward(dZ: Array, cache: NormCache) -> tuple[Array, Array, Array]:
    """The plain formula, multiplied out: dA is a sum of dZ, A and 1, times a number a channel."""
    A, gamma, mean, variance = cache
    dY, X, positions = as_lines(dZ, A.dtype), as_lines(A), A[0, ..., 0].size
    sums, count = channel_sums(dY, X, len(A)), A[0].size

    def factors() -> Array:
        (dbeta, product), spread = means(sums, count), np.sqrt(variance + EPSILON)
        dgamma = (product - mean * dbeta) / spread
        slope = -dgamma / spread
        for_input = [slope, -dbeta - slope * mean, gamma.ravel() / spread]
        return np.array([dgamma * positions, dbeta * positions, *for_input], gamma.dtype)

    found = computed(factors)
    dX, (slope, shift, scale) = empty(X.shape, X.dtype), along(X, found[2:])

    def fill(dX: Array, dY: Array, X: Array) -> None:
        add_to(do(np.multiply, X, slope, out=dX), shift)
        add_to(dX, dY)
        do(np.multiply, dX, scale, out=dX)

    in_blocks(fill, dX, dY, X)
    return shaped_like(A, dX), found[0], found[1]


def update_running_mean(running: Array, now: Array) -> None:
    if leads():
        do(unwrap(normalization.update_running_mean), running, now)
