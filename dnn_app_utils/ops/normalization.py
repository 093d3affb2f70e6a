"""Batch normalisation: hold each feature at a steady mean and spread while the weights move."""

import numpy as np

from ..replaceable import replaceable
from . import Array

NormCache = tuple[Array, Array, Array, Array]
EPSILON = 1e-5  # added to the variance, so that a constant feature is not divided by zero


@replaceable
def batch_norm_forward(A: Array, gamma: Array, beta: Array) -> tuple[Array, NormCache]:
    """Standardise each feature over the batch, then give it the spread gamma and the mean beta.

    A (features, m), gamma and beta (features, 1) -> Z like A, and (N, gamma, mean, variance)
    """
    mean = A.mean(axis=1, keepdims=True)
    variance = A.var(axis=1, keepdims=True)
    N = (A - mean) / np.sqrt(variance + 1e-5)
    return gamma * N + beta, (N, gamma, mean, variance)


@replaceable
def batch_norm_backward(dZ: Array, cache: NormCache) -> tuple[Array, Array, Array]:
    """Shifting or stretching a whole feature changes nothing, so remove those parts of dZ."""
    N, gamma, _, variance = cache
    dbeta = dZ.mean(axis=1, keepdims=True)
    dgamma = (dZ * N).mean(axis=1, keepdims=True)
    dA = (dZ - dbeta - N * dgamma) * gamma / np.sqrt(variance + 1e-5)
    return dA, dgamma, dbeta


@replaceable
def batch_norm_inference(
    A: Array, gamma: Array, beta: Array, mean: Array, variance: Array
) -> Array:
    """Use the statistics of training, so that no answer depends on the rest of the batch."""
    return gamma * (A - mean) / np.sqrt(variance + 1e-5) + beta


@replaceable
def update_running_mean(running: Array, now: Array) -> None:
    """Move a statistic that is kept for inference a tenth of the way to this batch's value."""
    running += 0.1 * (now.reshape(running.shape) - running)


# A layer's input may be maps. Then each channel is a feature, and each position an example of it.


def as_rows(*arrays: Array) -> list[Array]:
    return [array.reshape(len(array), -1) for array in arrays]


@replaceable
def norm_layer_forward(A: Array, gamma: Array, beta: Array) -> tuple[Array, NormCache]:
    Z, cache = batch_norm_forward(*as_rows(A, gamma, beta))
    return Z.reshape(A.shape), cache


@replaceable
def norm_layer_backward(dZ: Array, cache: NormCache) -> tuple[Array, Array, Array]:
    dA, dgamma, dbeta = batch_norm_backward(dZ.reshape(len(dZ), -1), cache)
    positions = dZ[0, ..., 0].size  # their gradients add up; only the examples are averaged
    return dA.reshape(dZ.shape), dgamma * positions, dbeta * positions


@replaceable
def norm_layer_inference(
    A: Array, gamma: Array, beta: Array, mean: Array, variance: Array
) -> Array:
    return batch_norm_inference(*as_rows(A, gamma, beta, mean, variance)).reshape(A.shape)
