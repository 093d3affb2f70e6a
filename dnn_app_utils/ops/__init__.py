"""The maths: plain functions, each forward step beside its backward step.

Examples are on the last axis: (features, m), or (channels, height, width, m) for pictures.
A backward step returns the gradient for its input example by example, and the gradients for
its parameters as means over the examples.

Chapters 1 to 3 use `linear`, `activations`, `costs` and `updates`. Chapter 4 adds `shapes` and
`loops`, and then `convolution` and `pooling` without the loops. Chapter 5 adds `dropout` and
`normalization`.
"""

from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]
