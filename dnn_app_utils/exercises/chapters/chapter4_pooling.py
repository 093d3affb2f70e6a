"""Chapter 4's exercises on max pooling, written as loops."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...ops import Array
from ...ops.loops import max_pool_loops, max_pool_loops_backward
from ...ops.pooling import max_pool_backward, max_pool_forward
from ..exercise import Case, Draw, Exercise, Function, Mistake


def pool_cases(draw: Draw) -> list[Case]:
    return [
        (draw.distinct(1, 2, 4, 1),),
        (draw.distinct(2, 2, 4, 1),),
        (-draw.distinct(1, 4, 6, 1) / 2, 2),
        (draw.distinct(2, 6, 9, 4) / 10 - 20, 3),
        (draw.distinct(3, 7, 5, 2), 2),  # a row and a column are left over
        (np.array([[5.0, 5, 0, 0], [1, 5, 0, 0]]).reshape(1, 2, 4, 1), 2),  # ties
    ]


def pool_backward_cases(draw: Draw) -> list[Case]:
    return [(draw(*max_pool_loops(*case).shape), *case) for case in pool_cases(draw)]


def leftovers(A: Array, size: int = 2) -> str:
    uneven = A.shape[1] % size or A.shape[2] % size
    return "maps that have a row or a column left over" if uneven else ""


def tiles(A: Array, size: int = 2) -> Array:
    """(channels, height, width, m) -> (channels, rows, size, columns, size, m)"""
    channels, rows, columns, m = len(A), A.shape[1] // size, A.shape[2] // size, A.shape[3]
    return A[:, : rows * size, : columns * size].reshape(channels, rows, size, columns, size, m)


def overlapping(A: Array, size: int = 2) -> Array:
    """Pooling whose tiles start one pixel apart."""
    _, rows, columns, _ = max_pool_loops(A, size).shape
    return sliding_window_view(A, (size, size), axis=(1, 2))[:, :rows, :columns].max(axis=(4, 5))


def shared_out(share: Function) -> Function:
    """A pooling backward step that weights each tile's gradient by share(is it the largest?)."""

    def backward(dZ: Array, A: Array, size: int = 2) -> Array:
        dA, T = np.zeros(A.shape), tiles(A, size)
        largest = T.max(axis=(2, 4), keepdims=True) == T
        tiles(dA, size)[...] = dZ[:, :, None, :, None] * share(largest)
        return dA

    return backward


EXERCISES = [
    Exercise(
        max_pool_loops,
        "Z",
        pool_cases,
        twins=[max_pool_forward],
        where=leftovers,
        hints=[
            "The output has height // size rows and width // size columns. Loop over its entries.",
            "Tiles don't overlap: each has its top at row * size, and is size tall. Take its "
            ".max(), for one channel and one example at a time.",
        ],
        mistakes=[
            Mistake(
                "It takes each tile's mean, not its largest.", lambda *a: tiles(*a).mean((2, 4))
            ),
            Mistake("It takes each tile's smallest value.", lambda *a: tiles(*a).min((2, 4))),
            Mistake(
                "A tile of negative numbers gives 0. Does the search for the largest start at 0?",
                lambda *arguments: np.maximum(max_pool_loops(*arguments), 0),
            ),
            Mistake("The tiles overlap. Their top is row * size, not row.", overlapping),
            Mistake(
                "size is never used: the tiles are always 2 x 2.",
                lambda A, *size: max_pool_loops(A),
            ),
        ],
    ),
    Exercise(
        max_pool_loops_backward,
        "dA",
        pool_backward_cases,
        twins=[max_pool_backward],
        hints=[
            "Only a tile's largest value reached the output, so dA is zero everywhere else.",
            "np.unravel_index(tile.argmax(), tile.shape) gives one winner's row and column in the "
            "tile, even in a tie. Add the tile's own corner to find its place in dA.",
        ],
        mistakes=[
            Mistake(
                "In a tie, every equal value gets the whole gradient, which multiplies it. "
                "Choose one winner, as argmax does.",
                shared_out(lambda largest: largest),
            ),
            Mistake(
                "In a tie, it splits the gradient. That is sound, but the course's layers give "
                "it all to the first in reading order, which is the one that argmax finds.",
                shared_out(lambda largest: largest / largest.sum((2, 4), keepdims=True)),
            ),
            *[
                Mistake("The whole tile gets gradient, but only its winner should.", shared_out(f))
                for f in (lambda largest: 1, lambda largest: 1 / largest.shape[2] ** 2)
            ],
            Mistake(
                "Each winner gets 1. It should get its tile's entry of dZ.",
                lambda dZ, *rest: max_pool_loops_backward(np.ones(dZ.shape), *rest),
            ),
        ],
        # Any one of the tied values may win, so tip each tie toward the student's choice.
        nearest=lambda dA, dZ, A, *size: max_pool_loops_backward(dZ, A + 1e-9 * (dA != 0), *size),
    ),
]
