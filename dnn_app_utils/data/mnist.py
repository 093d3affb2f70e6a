"""MNIST, which comes with the course."""

from dataclasses import replace

from .files.idx import read_idx
from .imageset import ImageSet
from .locations import shipped


def load_mnist() -> ImageSet:
    """60,000 handwritten digits, uint8 (60000, 28, 28), with 10,000 more in `.test`."""
    folder = shipped("datasets")
    digits = read_idx(folder / "train-images-idx3-ubyte.gz", folder / "t10k-images-idx3-ubyte.gz")
    return replace(digits, name="MNIST")
