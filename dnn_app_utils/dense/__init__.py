"""Chapters 1 to 3: dense networks with explicit caches, trained by full-batch descent.

Read `line`, `descent`, `propagation`, `initialization` and `checking`, in that order.
`autodiff` belongs to the appendix.
"""

from ..ops import Array

Parameters = dict[str, Array]  # "W1", "b1", "W2", ...; gradients are "dW1", "db1", ...
