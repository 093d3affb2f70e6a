"""A change of coordinates that shrinks 12,288 pixels to 209 numbers, and loses nothing.

The gradient dW1 = dZ1 @ X.T / m is a combination of the m examples, so descent moves W1 only
within their span. Write X = Q R, where Q's columns are an orthonormal basis of that span. Then
W1 @ X = (W1 @ Q) @ R, and the unchanged loop can train the small matrix W1 @ Q on the small R.
"""

import numpy as np

from ..ops import Array


class Span:
    def __init__(self, X: Array) -> None:
        squares, V = np.linalg.eigh(X.T @ X)
        keep = squares > squares[-1] * 1e-14  # a repeated example adds no direction
        lengths, V = np.sqrt(squares[keep]), V[:, keep]
        self.X = X
        self.mix = V / lengths  # Q = X @ mix, which is too large to be worth forming
        self.R = np.ascontiguousarray((V * lengths).T)

    def enter(self, W: Array) -> Array:
        """W @ Q: from weights on the features to weights on the basis."""
        return W @ self.X @ self.mix

    def leave(self, P: Array) -> Array:
        """P @ Q.T: from weights on the basis to weights on the features."""
        return P @ self.mix.T @ self.X.T


class Folded:
    """Stands for R, in a loop whose first layer holds W1 @ R in place of W1.

    The forward step's product is then done already. The backward step's becomes dZ @ R.T @ R, so
    one product does the work of two. It is no real array, so a student's function never gets one.
    """

    __array_ufunc__ = None  # so that NumPy leaves W @ self to us

    def __init__(self, R: Array) -> None:
        self.T, self.shape = R.T @ R, (R.shape[1], R.shape[1])

    def __rmatmul__(self, W: Array) -> Array:
        return W


def span_pays(features: int, m: int, units: int, iterations: int) -> bool:
    """Does it save more multiplications than it costs, in no more memory than the data's own?"""
    saved = iterations * units * 2 * m * (features - m)
    return 0 < 4 * m <= features and m**2 * (features / 2 + 20 * m) < saved
