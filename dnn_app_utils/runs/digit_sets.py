"""Tell a set of the digits 0 to 9 from other pictures that merely have MNIST's format."""

from functools import cache

import numpy as np

from ..data.files.digits import looks_like_mnist
from ..data.mnist import load_mnist
from ..ops import Array


def are_digits(images: Array, labels: Array, classes: list[str] | None) -> bool:
    """Is each class, on average, more like MNIST's digit of that name than like any other?

    The names alone prove nothing: sets of letters, and of other scripts' numerals, use them too.
    """
    named = classes == list("0123456789") and len(np.unique(labels)) == 10
    if not named or not looks_like_mnist(images):
        return False
    likeness = np.corrcoef(class_shapes(images, labels), mnist_shapes())[:10, 10:]
    return bool((likeness.argmax(axis=1) == np.arange(10)).all() and likeness.trace() > 5)


def class_shapes(images: Array, labels: Array) -> Array:
    """How each class's mean picture differs from the others'. -> (10, pixels)"""
    means = np.array([images[labels == digit][:500].mean(axis=0).ravel() for digit in range(10)])
    return means - means.mean(axis=0)


@cache
def mnist_shapes() -> Array:
    digits = load_mnist()
    return class_shapes(digits.images, digits.labels)
