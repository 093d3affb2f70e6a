"""Chapter 4's exercises on convolution and pooling without loops. These train LeNet."""

from typing import Any

import numpy as np

from ...ops import Array
from ...ops.convolution import conv_forward, patches
from ...ops.loops import conv_loops, max_pool_loops
from ...ops.pooling import max_pool_forward
from ..exercise import Case, Draw, Exercise, Function, Mistake
from .chapter4_convolution import conv_cases
from .chapter4_pooling import leftovers, pool_cases, tiles


def patch_cases(draw: Draw) -> list[Case]:
    return [
        (draw.distinct(1, 3, 4, 1), 2),
        (draw.distinct(2, 2, 3, 1), 2),
        (draw.distinct(1, 2, 3, 2), 2),
        (draw.distinct(1, 4, 6, 1), 2, 2),
        (draw(2, 5, 6, 3), 3, 1),
        (draw(3, 8, 5, 2), 3, 2),
    ]


def reordered(*axes: int) -> Function:
    """Patches whose axes (channel, down, across, row, column, example) are in another order."""

    def wrong(A: Array, size: int, stride: int = 1) -> Array:
        right, rows = patches(A, size, stride), (A.shape[1] - size) // stride + 1
        six_axes = right.reshape(len(A), size, size, rows, -1, A.shape[3])
        return six_axes.transpose(axes).reshape(right.shape)

    return wrong


def refolded(*axes: int) -> Function:
    """The right product, reshaped as if the patches' columns were in another order."""

    def wrong(*arguments: Any) -> Array:
        Z, _ = conv_forward(*arguments)
        return Z.reshape([Z.shape[axis] for axis in axes]).transpose(np.argsort(axes).tolist())

    return wrong


def channels_last(A: Array, W: Array, *rest: Any) -> Array:
    return conv_forward(A, W.transpose(0, 2, 3, 1).reshape(W.shape), *rest)[0]


def split_wrongly(*axes: int) -> Function:
    """Pooling that reshapes to (channels, rows, size, columns, size, m) in another order."""

    def wrong(A: Array, size: int = 2) -> Array:
        T = tiles(A, size)
        return T.reshape([T.shape[i] for i in axes]).max(axis=(axes.index(2), axes.index(4)))

    return wrong


EXERCISES = [
    Exercise(
        patches,
        "matrix",
        patch_cases,
        where=lambda A, size, stride=1: "a stride above 1" if stride > 1 else "",
        hints=[
            "Make an array of shape (channels, size, size, rows, columns, m), with dtype=A.dtype. "
            "Loop only over the size x size places (down, across) within a patch.",
            "The pixels at place (down, across) of all the patches are one slice of A. It starts "
            "at row down and column across, and takes every stride-th row and column.",
            "That slice is A[:, down::stride, across::stride][:, :rows, :columns]. Store it at "
            "[:, down, across], and at the end reshape to (channels * size**2, -1).",
        ],
        mistakes=[
            Mistake(
                "Each patch is transposed: down and across have changed places.",
                reordered(0, 2, 1, 3, 4, 5),
            ),
            Mistake(
                "Within a column the channels are mixed. It should hold all of the first "
                "channel's pixels, and then the next channel's, as W[f].ravel() does.",
                reordered(1, 2, 0, 3, 4, 5),
            ),
            Mistake(
                "The columns go example by example. The example should change fastest, so that "
                "the product can be reshaped to (filters, rows, columns, m).",
                reordered(0, 1, 2, 5, 3, 4),
            ),
            Mistake(
                "The patches are taken down the picture first. Take them in reading order.",
                reordered(0, 1, 2, 4, 3, 5),
            ),
            *[
                Mistake(
                    "The numbers are all there, but a column is not a patch. Before you reshape, "
                    "transpose the axes to (channels, size, size, rows, columns, m).",
                    reordered(*axes),
                )
                for axes in [(0, 3, 4, 5, 1, 2), (0, 3, 4, 1, 2, 5), (3, 4, 5, 0, 1, 2)]
            ],
            Mistake("The stride is never used.", lambda A, size, *stride: patches(A, size)),
        ],
    ),
    Exercise(
        conv_forward,
        "Z, cache",
        conv_cases,
        twins=[conv_loops],
        hints=[
            "W.reshape(len(W), -1) lays each filter out as a row. Multiply that by "
            "patches(A, size, stride) with @. The filter's size is W.shape[2].",
            "The product is (filters, rows * columns * m), so b adds to it as in a dense layer.",
            "Reshape to (filters, rows, columns, m), with dnn.output_size for the rows and the "
            "columns. Return that and the cache, (A, W, b, stride).",
        ],
        layout="The cache is the four arguments: return Z, (A, W, b, stride).",
        mistakes=[
            Mistake(
                "The bias is never added.",
                lambda A, W, b, *stride: conv_forward(A, W, 0 * b, *stride)[0],
                "Z",
            ),
            Mistake(
                "The stride is never used. Pass it to patches and to output_size.",
                lambda A, W, b, *stride: conv_forward(A, W, b)[0],
                "Z",
            ),
            Mistake(
                "The rows and columns have changed places in the reshape. A picture need not be "
                "square: its height is A.shape[1], and its width A.shape[2].",
                lambda *a: (Z := conv_forward(*a)[0]).reshape(Z.swapaxes(1, 2).shape),
                "Z",
            ),
            Mistake(
                "The product is right, but it is not yet a map. Reshape it to "
                "(filters, rows, columns, m).",
                lambda A, W, *rest: conv_forward(A, W, *rest)[0].reshape(len(W), -1),
                "Z",
            ),
            Mistake(
                "The examples are mixed up. The product's columns are already in the order "
                "(rows, columns, m), so reshape it straight to that, with no transpose.",
                refolded(0, 3, 1, 2),
                "Z",
            ),
            Mistake(
                "The filters' weights are in another order than the patches' pixels. "
                "Reshape W as it is, with no transpose.",
                channels_last,
                "Z",
            ),
        ],
    ),
    Exercise(
        max_pool_forward,
        "Z, cache",
        pool_cases,
        twins=[max_pool_loops],
        where=leftovers,
        hints=[
            "There are height // size rows of tiles, and width // size columns. First slice off "
            "what is left over, so that the height is exactly rows * size.",
            "Reshape to (channels, rows, size, columns, size, m). Axes 2 and 4 now run within a "
            "tile, and .max(axis=(2, 4)) removes both.",
            "Return the maxima and the cache, (A, size), with A whole, as it came.",
        ],
        layout="The cache is the two arguments: return Z, (A, size).",
        mistakes=[
            Mistake(
                "It takes each tile's mean, not its largest.",
                lambda *arguments: tiles(*arguments).mean(axis=(2, 4)),
                "Z",
            ),
            Mistake(
                "It pools pixels that are far apart. Neighbours differ in the later axis, so "
                "split the height into (rows, size), not (size, rows), and the width likewise.",
                split_wrongly(0, 2, 1, 4, 3, 5),
                "Z",
            ),
            Mistake(
                "It pools runs of pixels along a row, not square tiles. A reshape can split an "
                "axis but can't move one, so use (channels, rows, size, columns, size, m).",
                split_wrongly(0, 1, 3, 2, 4, 5),
                "Z",
            ),
            Mistake(
                "size is never used: the tiles are always 2 x 2.",
                lambda A, *size: max_pool_forward(A)[0],
                "Z",
            ),
            Mistake(
                "The cache holds A after the leftover rows were cut off. The backward pass needs "
                "the whole of A, so give the slice another name.",
                lambda A, size=2: (A[:, : A.shape[1] // size * size, : A.shape[2] // size * size],),
                "cache",
            ),
        ],
    ),
]
