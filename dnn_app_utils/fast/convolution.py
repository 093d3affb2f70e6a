"""Convolution by whichever method is quicker for the layer's shape."""

from typing import Any

from ..ops import Array
from ..ops.convolution import pad, pad_backward
from . import patches, polynomial
from .first_layer import is_first


def conv_layer_forward(
    A: Array, W: Array, b: Array, stride: int, padding: int
) -> tuple[Array, Any]:
    padded = pad(A, padding)
    small = max(padded.shape[1:3]) <= polynomial.LONGEST_SIDE
    if small and stride == 1 and len(A) >= 8 and W.shape[2] >= 3:
        return polynomial.conv_forward(padded, W, b)
    Z, cache = patches.conv_forward(padded, W, b, stride)
    return Z, (cache, A)


def conv_layer_backward(dZ: Array, cache: Any, padding: int) -> tuple[Array, Array, Array]:
    if isinstance(cache, polynomial.ValueCache):
        dA, dW, db = polynomial.conv_backward(dZ, cache)
        return pad_backward(dA, padding), dW, db
    cache, A = cache
    found, dW, db = patches.conv_backward(dZ, cache, not is_first(A, cache.W))
    return A if found is None else pad_backward(found, padding), dW, db
