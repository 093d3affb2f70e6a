"""The arithmetic of a convolution layer: how large it is, and how many parameters it has."""

from dataclasses import dataclass

from ..replaceable import replaceable


@replaceable
def output_size(size: int, filter_size: int, stride: int = 1, padding: int = 0) -> int:
    """Count the places where a filter fits along one side of a padded picture."""
    return (size - filter_size + 2 * padding) // stride + 1


@dataclass(frozen=True)
class ConvArithmetic:
    shape: tuple[int, int, int]  # of the output: (filters, height, width)
    units: int
    parameters: int
    unshared_parameters: int  # if each unit had a filter and a bias of its own


def conv_arithmetic(
    input_shape: tuple[int, ...], filters: int, filter_size: int, stride: int = 1, padding: int = 0
) -> ConvArithmetic:
    """Size up a layer of `filters` filters on an input of (channels, height, width)."""
    channels, height, width = input_shape
    if min(*input_shape, filters, filter_size, stride) < 1 or padding < 0:
        raise ValueError("sizes, filters and stride must be at least 1, and padding at least 0.")
    rows, columns = (output_size(side, filter_size, stride, padding) for side in (height, width))
    if min(rows, columns) < 1:
        raise ValueError(
            f"a {filter_size}x{filter_size} filter does not fit in a {height}x{width} input with "
            f"padding {padding}. Use a smaller filter, more padding or larger pictures."
        )
    units = filters * rows * columns
    each = channels * filter_size**2 + 1
    return ConvArithmetic((filters, rows, columns), units, filters * each, units * each)
