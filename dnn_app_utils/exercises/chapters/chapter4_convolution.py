"""Chapter 4's exercises on convolution, written as loops."""

import numpy as np

from ...ops import Array
from ...ops.convolution import conv_backward, conv_forward
from ...ops.loops import conv_loops, conv_loops_backward
from ..exercise import Case, Draw, Exercise, Mistake


def conv_cases(draw: Draw) -> list[Case]:
    return [
        (draw.distinct(1, 3, 4, 1), draw.distinct(1, 1, 2, 2), draw(1, 1)),
        (draw.distinct(1, 4, 6, 1), draw.distinct(1, 1, 2, 2), draw(1, 1), 2),
        (draw.distinct(1, 3, 4, 1), draw.distinct(2, 1, 2, 2), draw(2, 1)),
        (draw.distinct(2, 3, 4, 1), draw.distinct(1, 2, 2, 2), draw(1, 1)),
        (draw(2, 5, 6, 3), draw(4, 2, 3, 3), draw(4, 1), 1),
        (draw(3, 8, 5, 2), draw(2, 3, 3, 3), draw(2, 1), 2),
    ]


def conv_backward_cases(draw: Draw) -> list[Case]:
    return [
        (draw(*conv_loops(A, W, b, *stride).shape), A, W, *stride)
        for A, W, b, *stride in conv_cases(draw)
    ]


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


EXERCISES = [
    Exercise(
        conv_loops,
        "Z",
        conv_cases,
        twins=[conv_forward],
        hints=[
            "Make Z full of zeros, using dnn.output_size for its rows and columns. Then loop over "
            "every filter f, row, column and example i: np.ndindex(Z.shape) gives all four.",
            "That output's patch has its top at row * stride and its left at column * stride, and "
            "takes in all the channels. It has the shape of W[f].",
            "Z[f, row, column, i] is np.sum(W[f] * patch), plus the one number b[f, 0].",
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
            Mistake("The patches ignore the stride. Their top is row * stride.", unstrided),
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
        twins=[conv_backward],
        hints=[
            "Start dA, dW and db at zero, and visit the same patches as the forward pass did.",
            "Each output was sum(W[f] * patch) + b[f]. So with dz for its gradient, the patch "
            "gets dz * W[f], W[f] gets dz * patch, and b[f] gets dz.",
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
                "The patches ignore the stride. Their top is row * stride.",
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
]
