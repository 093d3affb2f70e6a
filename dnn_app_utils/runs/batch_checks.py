"""Check what a reader gives, before the network sees it."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from ..nets.readers import Reader, batch
from ..ops import Array
from .dense_checks import as_numbers, check_finite
from .network import Network


def batches(reader: Reader) -> Iterator[tuple[Array, Array]]:
    empty = True
    for pair in reader():
        empty = False
        yield pair
    if empty:
        raise ValueError("the reader gave no examples. It must start afresh on every call.")


def in_batches(network: Network, reader: Reader) -> Iterator[tuple[Array, Array]]:
    """The reader's own batches or, if it gives single examples, large batches of them."""
    for examples, labels in batches(reader):
        if np.ndim(examples) == len(network.input_shape):
            yield from batch(reader, 2048)()
            return
        yield examples, labels


def check_batch(network: Network, examples: ArrayLike, targets: ArrayLike) -> tuple[Array, Array]:
    if np.ndim(examples) == len(network.input_shape) and np.size(targets) <= network.shapes[-1][0]:
        raise ValueError("training needs batches: wrap the reader in batch(reader, 128).")
    X, labels = network.check_examples(examples), np.asarray(targets)
    each = 1 if network.loss.classifies else network.shapes[-1][0]
    if labels.size != len(X) * each or each > 1 and labels.shape != (len(X), each):
        wanted = "one label" if each == 1 else f"a row of {each} quantities"
        raise ValueError(
            f"expected {wanted} for each of a batch's {len(X)} examples, but the labels have "
            f"shape {labels.shape}."
        )
    if not network.loss.classifies:
        check_finite(as_numbers(labels, "the targets"), "the batch of targets")
        return X, labels.reshape(len(X), each).astype(float)
    classes = network.class_count
    whole = labels.dtype.kind in "biu" or labels.dtype.kind == "f" and not np.any(labels % 1)
    if not whole or labels.min() < 0 or labels.max() >= classes:
        raise ValueError(
            f"the network has {classes} classes, so labels must be whole numbers from 0 to "
            f"{classes - 1}, but a batch has {np.unique(labels)[:20].tolist()}. "
            "To predict a quantity, give the network loss=dnn.MeanSquaredError()."
        )
    return X, labels.ravel().astype(np.intp, copy=False)
