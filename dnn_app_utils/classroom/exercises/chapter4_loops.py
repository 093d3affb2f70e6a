"""The rest of chapter 4's exercises: convolution and pooling, written as loops."""

import numpy as np

from ...ops import Array
from ...ops.loops import conv_loops, conv_loops_backward, max_pool_loops, max_pool_loops_backward
from .exercise import Case, Draw, Exercise, Function, Mistake


def conv_cases(draw: Draw) -> list[Case]:
    return [
        (draw.distinct(1, 3, 4, 1), draw.distinct(1, 1, 2, 2), draw(1, 1)),
        (draw.distinct(1, 4, 6, 1), draw.distinct(1, 1, 2, 2), draw(1, 1), 2),
        (draw(2, 5, 6, 3), draw(4, 2, 3, 3), draw(4, 1), 1),
        (draw(3, 8, 5, 2), draw(2, 3, 3, 3), draw(2, 1), 2),
    ]


def conv_backward_cases(draw: Draw) -> list[Case]:
    return [
        (draw(*conv_loops(A, W, b, *stride).shape), A, W, *stride)
        for A, W, b, *stride in conv_cases(draw)
    ]


def pool_cases(draw: Draw) -> list[Case]:
    return [
        (draw.distinct(1, 2, 4, 1),),
        (-draw.distinct(1, 4, 6, 1) / 2, 2),
        (draw.distinct(2, 6, 9, 4) / 10 - 20, 3),
        (draw.distinct(3, 7, 5, 2), 2),  # a row and a column are left over
        (np.array([[5.0, 5, 0, 0], [1, 5, 0, 0]]).reshape(1, 2, 4, 1), 2),  # ties
    ]


def pool_backward_cases(draw: Draw) -> list[Case]:
    return [(draw(*max_pool_loops(*case).shape), *case) for case in pool_cases(draw)]


def unstrided(A: Array, W: Array, b: Array, stride: int = 1) -> Array:
    _, rows, columns, _ = conv_loops(A, W, b, stride).shape
    return conv_loops(A, W, b)[:, :rows, :columns]


def last_patch_only(dZ: Array, A: Array, W: Array, stride: int = 1) -> Array:
    """dA, with = in place of +=."""
    dA, size = np.zeros(A.shape), W.shape[2]
    for f, i, j, k in np.ndindex(dZ.shape):
        dA[:, i * stride :, j * stride :, k][:, :size, :size] = dZ[f, i, j, k] * W[f]
    return dA


def last_visit(dZ: Array) -> Array:
    """All that is left of dZ's effect on dW and db, with = in place of +=."""
    kept = np.zeros(dZ.shape)
    kept[:, -1, -1, -1] = dZ[:, -1, -1, -1]
    return kept


def tiles(A: Array, size: int = 2) -> Array:
    """(channels, height, width, m) -> (channels, rows, size, columns, size, m)"""
    channels, rows, columns, m = len(A), A.shape[1] // size, A.shape[2] // size, A.shape[3]
    return A[:, : rows * size, : columns * size].reshape(channels, rows, size, columns, size, m)


def shared_out(share: Function) -> Function:
    """A pooling backward step that weights each tile's gradient by share(is it the largest?)."""

    def backward(dP: Array, A: Array, size: int = 2) -> Array:
        dA, T = np.zeros(A.shape), tiles(A, size)
        largest = T == T.max(axis=(2, 4), keepdims=True)
        tiles(dA, size)[...] = dP[:, :, None, :, None] * share(largest)
        return dA

    return backward


EXERCISES = [
    Exercise(
        conv_loops,
        "Z",
        conv_cases,
        hints=[
            "Make Z full of zeros, using output_size for its rows and columns. Then loop over "
            "every filter f, row i, column j and example k.",
            "That output's patch starts at row i * stride and column j * stride, and takes in all "
            "the channels. It has the shape of W[f].",
            "Z[f, i, j, k] is np.sum(W[f] * patch), plus the one number b[f, 0].",
        ],
        mistakes=[
            Mistake(
                "The kernel is flipped, as in a mathematician's convolution. Networks lay it on "
                "the patch as it is.",
                lambda A, W, *rest: conv_loops(A, W[:, :, ::-1, ::-1], *rest),
            ),
            Mistake(
                "The kernel is transposed: its rows meet the patch's columns.",
                lambda A, W, *rest: conv_loops(A, W.swapaxes(2, 3), *rest),
            ),
            Mistake("The bias is never added.", lambda A, W, b, *s: conv_loops(A, W, 0 * b, *s)),
            Mistake(
                "The bias is added to every product. Add it once, after the sum.",
                lambda A, W, b, *s: conv_loops(A, W, b * W[0].size, *s),
            ),
            Mistake("The patches ignore the stride. Row i's starts at i * stride.", unstrided),
            Mistake("The stride is never used.", lambda A, W, b, *s: conv_loops(A, W, b)),
            Mistake(
                "Only the last channel counts. Is there an = where += should be?",
                lambda A, W, *rest: conv_loops(A[-1:], W[:, -1:], *rest),
            ),
        ],
    ),
    Exercise(
        conv_loops_backward,
        "dA, dW, db",
        conv_backward_cases,
        hints=[
            "Start dA, dW and db at zero, and visit the same patches as the forward pass did.",
            "Z[f, i, j, k] was sum(W[f] * patch) + b[f]. So its gradient goes to the patch times "
            "W[f], to W[f] times the patch, and to b[f] as it is.",
            "Patches overlap and filters are reused, so add with +=. Divide dW and db by m, "
            "but not dA.",
        ],
        mistakes=[
            Mistake(
                "dA keeps only the last patch to reach each pixel. Use +=, not =.",
                last_patch_only,
                "dA",
            ),
            *[
                Mistake(
                    f"{part} keeps only the last patch's share. Use +=, not =.",
                    lambda dZ, *rest, i=i: conv_loops_backward(last_visit(dZ), *rest)[i],
                    part,
                )
                for i, part in [(1, "dW"), (2, "db")]
            ],
            Mistake(
                "dA uses a flipped kernel. Patch by patch, W[f] goes back just as it came.",
                lambda dZ, A, W, *s: conv_loops_backward(dZ, A, W[:, :, ::-1, ::-1], *s)[0],
                "dA",
            ),
            Mistake(
                "The patches ignore the stride. Row i's starts at i * stride.",
                lambda dZ, A, W, *s: conv_loops_backward(dZ, A, W)[0],
                "dA",
            ),
            Mistake(
                "db is a mean over the positions too. Sum over those, and divide by m alone.",
                lambda dZ, *rest: dZ.mean(axis=(1, 2, 3))[:, None],
                "db",
            ),
        ],
    ),
    Exercise(
        max_pool_loops,
        "P",
        pool_cases,
        hints=[
            "The output has height // size rows and width // size columns. Loop over its entries.",
            "Tiles don't overlap: row i's runs from i * size up to (i + 1) * size. Take its .max(), "
            "for one channel and one example at a time.",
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
                "In a tie, it splits the gradient. That is sound, but the course's layers choose "
                "one winner, as argmax does.",
                shared_out(lambda largest: largest / largest.sum((2, 4), keepdims=True)),
            ),
            *[
                Mistake("The whole tile gets gradient, but only its winner should.", shared_out(f))
                for f in (lambda largest: 1, lambda largest: 1 / largest.shape[2] ** 2)
            ],
            Mistake(
                "Each winner gets 1. It should get its tile's entry of dP.",
                lambda dP, *rest: max_pool_loops_backward(np.ones(dP.shape), *rest),
            ),
        ],
        # Any one of the tied values may win, so tip each tie toward the student's choice.
        nearest=lambda dA, dP, A, *size: max_pool_loops_backward(dP, A + 1e-9 * (dA != 0), *size),
    ),
]
