"""Augmentation for digits: redraw some of MNIST's as people write them in other countries.

MNIST's writers were American. Few of them gave a 1 an upstroke or a foot, crossed a 7, bent the
top of a 6 over, or curled the tail of a 9. We add those strokes with a pen of our own.

Here `ink` is (m, 28, 28), from 0 to 1, and a point is (m, 2): a row and a column for each digit.
"""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ..ops import Array
from .readers import Reader, Seed

PIXELS = np.arange(28, dtype=np.float32)


def other_styles(
    images: Array, labels: Array, count: int = 12_000, *, seed: Seed = 1
) -> tuple[Array, Array]:
    """About `count` new 1s, 6s, 7s and 9s, made from digits like MNIST's. -> images, labels"""
    random = np.random.default_rng(seed)

    def some(digit: int, share: float) -> Array:
        chosen = random.choice(np.flatnonzero(labels == digit), round(share * count))
        return images[chosen] / np.float32(255)

    made = [
        (1, with_upstroke(some(1, 0.35), random)),
        (1, with_foot(with_upstroke(some(1, 0.1), random), random)),
        (1, with_foot(some(1, 0.02), random)),
        (7, with_crossbar(some(7, 0.15), random)),
        (6, with_flat_top(some(6, 0.18), random)),
        (9, turned(with_flat_top(turned(some(9, 0.1)), random))),  # upside down, a 9 is a 6
        (9, turned(with_flat_top(some(6, 0.05), random))),
        (9, turned(some(6, 0.05))),
    ]
    new_images = np.concatenate([centred((255 * ink).astype(np.uint8)) for _, ink in made])
    return new_images, np.concatenate([np.full(len(ink), digit) for digit, ink in made])


def mix_in(
    batches: Reader, images: Array, labels: Array, share: float = 0.1, *, seed: Seed = 1
) -> Reader:
    """Wrap a reader of shuffled batches, and swap a share of each for some of these pictures."""
    random = np.random.default_rng(seed)

    def mixed() -> Iterator[tuple[Array, Array]]:
        for batch_images, batch_labels in batches():
            chosen = random.integers(len(labels), size=int(share * len(batch_labels)))
            yield (
                np.concatenate([images[chosen], batch_images[len(chosen) :]]),
                np.concatenate([labels[chosen], batch_labels[len(chosen) :]]),
            )

    return mixed


def with_upstroke(ink: Array, random: Generator) -> Array:
    m = len(ink)
    lean = random.normal(3, 10, m).clip(-20, 18)  # a 1 that leans far would look like a 7
    ink = leaning(ink, lean)
    top = ends(ink)[0] - point(random.uniform(0, 1, m), np.zeros(m))
    # Angles are from straight down, towards the left. A level stroke would make a 7.
    opening = random.triangular(15, 42, 68, m)
    angle = np.radians(np.clip(lean + opening, 10, 58))
    length = random.uniform(4, 22 - opening / 8)
    tip = top + point(np.cos(angle), -np.sin(angle)) * length[:, None]
    sag = point(np.sin(angle), np.cos(angle)) * (length * random.uniform(-0.1, 0.18, m))[:, None]
    return with_stroke(ink, top, (top + tip) / 2 + sag, tip, random)


def leaning(ink: Array, degrees: Array) -> Array:
    """Slide the rows sideways, until each 1 leans this far to the right."""
    top, bottom = ends(ink)
    height, across = (bottom - top).T
    slide = across / np.maximum(height, 1) + np.tan(np.radians(degrees))
    source = (PIXELS + slide[:, None, None] * (PIXELS[:, None] - 14)).clip(0, 26.999)
    left, right = (np.take_along_axis(ink, source.astype(int) + i, axis=2) for i in (0, 1))
    blend = left + (right - left) * (source % 1)
    return (1.7 * blend - 0.35).clip(0, 1)  # sharp again, or a network would know them by the blur


def with_foot(ink: Array, random: Generator) -> Array:
    return with_bar(ink, ends(ink)[1], random)


def with_crossbar(ink: Array, random: Generator) -> Array:
    top, bottom = ends(ink)
    row = top[:, 0] + (bottom - top)[:, 0] * random.uniform(0.42, 0.62, len(ink))
    return with_bar(ink, on_row(ink, row), random)


def with_bar(ink: Array, middle: Array, random: Generator) -> Array:
    left, right = (
        middle + point(random.normal(0, 0.7, len(ink)), side * random.uniform(3, 7.5, len(ink)))
        for side in (-1, 1)
    )
    return with_stroke(ink, left, middle, right, random)


def with_flat_top(ink: Array, random: Generator) -> Array:
    """Rub out the top of each 6, and draw it again, bent over to the right of the loop."""
    m = len(ink)
    top = ends(ink)[0][:, 0]
    cut = top + random.integers(4, 7, m)
    start = on_row(ink, cut)
    ink = ink * (PIXELS[:, None] >= cut[:, None, None])
    right = 27 - (ink.max(axis=1) > 0.5)[:, ::-1].argmax(axis=1)
    corner = point(top - random.uniform(0.5, 3, m), start[:, 1] + random.uniform(0, 2.5, m))
    tip_column = np.maximum(right + random.uniform(-3, 2, m), start[:, 1] + 6)
    return with_stroke(ink, start, corner, point(top + random.uniform(0, 3, m), tip_column), random)


def with_stroke(ink: Array, start: Array, towards: Array, end: Array, random: Generator) -> Array:
    """Draw a curve that sets off towards one point and ends at another (a Bezier curve)."""
    t = np.linspace(0, 1, 16)[:, None, None]
    path = ((1 - t) ** 2 * start + 2 * t * (1 - t) * towards + t**2 * end).astype(np.float32)
    spacing = np.linalg.norm(np.gradient(path, axis=0), axis=2)[..., None]
    pen = random.uniform(0.75, 1.25, (len(ink), 1)).astype(np.float32)
    # The pen leaves a round blur at each point: a bell curve down, times a bell curve across.
    down, across = (np.exp(-(((PIXELS - path[..., [i]]) / pen) ** 2) / 2) for i in (0, 1))
    blur = (down * spacing / (2.5 * pen)).transpose(1, 2, 0) @ across.transpose(1, 0, 2)
    return np.maximum(ink, (2.4 * blur - 0.6).clip(0, 1))


def point(row: Array, column: Array) -> Array:
    return np.stack([row, column], axis=1)


def ends(ink: Array) -> tuple[Array, Array]:
    """Where the pen was at the top of each digit, and at the bottom."""
    inked = ink.max(axis=2) > 0.5
    return on_row(ink, inked.argmax(axis=1) + 1), on_row(ink, 26 - inked[:, ::-1].argmax(axis=1))


def on_row(ink: Array, row: Array) -> Array:
    """The middle of the ink on one row of each digit."""
    line = ink[np.arange(len(ink)), row.round().astype(int)] + 1e-6
    return point(row, line @ PIXELS / line.sum(axis=1))


def turned(ink: Array) -> Array:
    return ink[:, ::-1, ::-1]


def centred(images: Array) -> Array:
    """Move each digit's centre of mass to the middle, where MNIST has it."""
    for axis in (1, 2):
        mass = images.sum(axis=3 - axis) + 1e-6
        offset = np.rint(mass @ PIXELS / mass.sum(axis=1) - 14).astype(int)
        source = (np.arange(28) + offset[:, None]).clip(0, 27)
        images = np.take_along_axis(images, np.expand_dims(source, 3 - axis), axis)
    return images
