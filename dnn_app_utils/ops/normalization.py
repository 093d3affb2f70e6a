"""Batch normalisation: hold each channel at a steady mean and spread while the weights move."""

import numpy as np

from . import Array

EPSILON = 1e-5
NormCache = tuple[Array, Array]


def channel_mean(A: Array, B: Array | None = None) -> Array:
    """Each channel's mean of A, or of A * B. (channels, height, width, m) -> (channels, 1, 1, 1)"""
    total = np.einsum("chwm->c", A) if B is None else np.einsum("chwm,chwm->c", A, B)
    return total.reshape(-1, 1, 1, 1) / A[0].size


def batch_norm_forward(
    A: Array, gamma: Array, beta: Array, statistics: tuple[Array, Array] | None = None
) -> tuple[Array, NormCache, tuple[Array, Array]]:
    """Standardise each channel, then give it the learned spread gamma and the learned mean beta.

    Training uses the batch's own (mean, variance), and returns them. Inference passes
    `statistics`, so that an answer never depends on the other pictures in the batch.
    """
    mean = statistics[0] if statistics else channel_mean(A)
    N = A - mean
    variance = statistics[1] if statistics else channel_mean(N, N)
    spread = np.sqrt(variance + EPSILON)
    N /= spread
    return gamma * N + beta, (N, gamma / spread), (mean, variance)


def batch_norm_backward(dZ: Array, cache: NormCache) -> tuple[Array, Array, Array]:
    """Shifting or stretching a whole channel changes nothing, so remove those parts of dZ."""
    N, scale = cache
    shift, stretch = channel_mean(dZ), channel_mean(dZ, N)
    dA = dZ - N * stretch
    dA -= shift
    dA *= scale
    positions = N.shape[1] * N.shape[2]
    return dA, stretch * positions, shift * positions
