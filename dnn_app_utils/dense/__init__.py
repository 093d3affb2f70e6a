"""Chapters 1 to 3: dense networks with explicit caches, trained by full-batch descent.

Read `initialization`, `propagation` and `descent` first. `fit` checks the input and chooses
between `descent` and its faster equals, `span` and `tuned`.
"""

from ..ops import Array

Parameters = dict[str, Array]  # "W1", "b1", "W2", ...; gradients are "dW1", "db1", ...
