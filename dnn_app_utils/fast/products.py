"""Matrix products, cut into the pieces on which the matrix library and the cores do best."""

import numpy as np

from ..ops import Array
from .memory import empty
from .tape import do
from .threads import SHARING, each, slices

QUICK = 10**6  # multiplications; the library has a quicker way with products up to this size


def product(A: Array, B: Array, out: Array | None = None) -> Array:
    """A @ B, shared among the cores if it is large and they have nothing else to do."""
    shape = (*max(A.shape[:-2], B.shape[:-2]), A.shape[-2], B.shape[-1])
    C = empty(shape, np.result_type(A, B)) if out is None else out
    work = C.size * A.shape[-1] + 16 * (A.size + B.size)
    if work < 3e7 or SHARING.get():
        return do(np.matmul, A, B, out=C)
    count = 2 if work < 4e8 else 4 if work < 2e9 else 8
    if C.ndim > 2:
        A, B = (np.broadcast_to(X, (*C.shape[:-2], *X.shape[-2:])) for X in (A, B))
        each(lambda s: np.matmul(A[s], B[s], out=C[s]), slices(len(C), count))
    elif len(C) > C.shape[1]:
        each(lambda s: np.matmul(A[s], B, out=C[s]), slices(len(C), count))
    else:
        each(lambda s: np.matmul(A, B[:, s], out=C[:, s]), slices(C.shape[1], count))
    return C


def in_pieces(X: Array, most: int) -> Array:
    """(..., rows, columns) -> a view, (..., pieces, fewer rows, columns), for NumPy to loop over"""
    rows = X.shape[-2]
    while rows > most and rows % 2 == 0:
        rows //= 2
    return X.reshape(*X.shape[:-2], -1, rows, X.shape[-1])


def mix(matrix: Array, rows: Array, out: Array | None = None) -> Array:
    """A tiny matrix times long rows, a stretch at a time."""
    if out is None:
        out = empty((*rows.shape[:-2], len(matrix), rows.shape[-1]), rows.dtype)
    stretches, results = (in_pieces(X.mT, 2048).mT for X in (rows, out))
    do(np.matmul, matrix, stretches, out=results)
    return out
