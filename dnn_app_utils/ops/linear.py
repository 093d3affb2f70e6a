"""The linear step of a dense layer."""

from ..replaceable import replaceable
from . import Array

LinearCache = tuple[Array, Array, Array]


@replaceable
def linear_forward(A: Array, W: Array, b: Array) -> tuple[Array, LinearCache]:
    """Give each unit a weighted sum of the inputs, plus its bias.

    A (n_in, m), W (n_out, n_in), b (n_out, 1) -> Z (n_out, m), and the cache (A, W, b)
    """
    Z = W @ A + b
    return Z, (A, W, b)


@replaceable
def linear_backward(dZ: Array, cache: LinearCache) -> tuple[Array, Array, Array]:
    """Turn the gradient for Z into those for the inputs, the weights and the biases.

    dZ (n_out, m) -> dA_prev (n_in, m), dW (n_out, n_in), db (n_out, 1)
    """
    A_prev, W, b = cache
    m = A_prev.shape[1]
    dW = (dZ / m) @ A_prev.T
    db = dZ.sum(axis=1, keepdims=True) / m
    dA_prev = W.T @ dZ
    return dA_prev, dW, db
