"""The same maths as the textbook's, rearranged for speed. docs/performance.md says why it is equal.

equals       lists the quicker functions, each of which replaces one operation
threads      shares jobs among the cores
slices       wraps a network's step, to give each core a slice of the batch
descent      wraps a run of full-batch descent, in slices or in the `span` of the examples

Set the environment variable DNN_APP_FAST to 0, and only the textbook runs, on one thread. Then
an edit or a breakpoint anywhere in it takes effect.
"""

import os


def is_on() -> bool:
    return os.environ.get("DNN_APP_FAST") != "0"
