"""Quicker equals of the dense layer's and the loss's steps. Each calls the plain one."""

from inspect import unwrap

import numpy as np

from ..ops import Array, costs, linear
from .first_layer import is_first
from .threads import SHARING, each, slices

LARGE = 2**16  # weights
plain_forward = unwrap(linear.linear_forward)
plain_backward = unwrap(linear.linear_backward)
plain_loss_backward = unwrap(costs.cross_entropy_backward)


def shares(A: Array, W: Array, count: int) -> list[slice]:
    """How to cut `count` units among the cores, for a layer that is large enough."""
    work = W.size * (A.shape[1] + 16)
    if work < 3e7 or SHARING.get() or type(A) is not np.ndarray:
        return []
    return slices(count, 2 if work < 4e8 else 8)


def linear_forward(A: Array, W: Array, b: Array) -> tuple[Array, linear.LinearCache]:
    if W.size < LARGE or not (parts := shares(A, W, len(W))):
        return plain_forward(A, W, b)
    return np.vstack(each(lambda units: plain_forward(A, W[units], b[units])[0], parts)), (A, W, b)


def linear_backward(dZ: Array, cache: linear.LinearCache) -> tuple[Array, Array, Array]:
    A, W, b = cache
    first, parts = is_first(A, W), W.size >= LARGE and shares(A, W, W.shape[1])
    if not (first or parts):
        return plain_backward(dZ, cache)
    # Without W's columns there is no dA to compute. Nothing reads it, so A fills its place.
    W = W[:, :0] if first else W
    if not parts:
        _, whole_dW, whole_db = plain_backward(dZ, (A, W, b))
        return A, whole_dW, whole_db
    dA, dW, db = zip(
        *each(lambda part: plain_backward(dZ, (A[part], W[:, part], b)), parts), strict=True
    )
    return A if first else np.vstack(dA), np.hstack(dW), db[0]


def cross_entropy_backward(P: Array, labels: Array) -> Array:
    """Zero what is too small to matter, since processors are very slow on what it would become."""
    dZ = plain_loss_backward(P, labels)
    dZ[abs(dZ) < 1e-12] = 0
    return dZ
