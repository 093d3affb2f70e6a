"""The same maths as the textbook's, rearranged for speed. docs/performance.md says why it is equal.

Quicker equals of one operation each, which `equals` lists:

convolution    by `patches`, or by `tiles` and the `polynomial` method
pooling        normalization        dense

Wrappers round a whole step or run:

slices         gives each core a slice of the batch; `teams` lets the slices share sums
arranging      reorders layers, and works in place
replaying      runs a slice's convolutional layers from a `tape` of NumPy calls
descent        runs full-batch descent in slices, or in the `span` of the examples

And their tools: `blocks`, `elementwise`, `products`, `threads`, `memory` and `first_layer`.

Set the environment variable DNN_APP_FAST to 0, and only the textbook runs, on one thread. Then
an edit or a breakpoint anywhere in it takes effect.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


def is_on() -> bool:
    return os.environ.get("DNN_APP_FAST") != "0"


@contextmanager
def short_buffers() -> Iterator[None]:
    """NumPy copies any run of numbers that is shorter than its buffer, as many of ours are."""
    with np.errstate():  # which also puts the buffer's size back
        np.setbufsize(1024)
        yield
