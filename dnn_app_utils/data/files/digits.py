"""Make a picture of a digit look as MNIST's do, since that is all the network has ever seen."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .ink import Array, find_ink
from .pictures import Source, name_of, open_picture

SIZE, BOX = 28, 20  # MNIST fits each digit to a 20x20 box inside a 28x28 picture
THINNEST, THICKEST = 2.4, 3.6  # the strokes we aim for, in pixels of that box
DETAIL = 800  # larger pictures are shrunk to this before we look for the digit
ZOOM = 6  # strokes are evened at this many times the final size


def load_digit(source: Source) -> NDArray[np.uint8]:
    """Find the one digit in a photograph or drawing: light on black, 20 pixels big, centred.

    A path or a binary file -> uint8 (28, 28)
    """
    picture = open_picture(source, detail=DETAIL)
    if picture.size == (SIZE, SIZE):
        grey = np.array(picture.convert("L"))
        for ready in (grey, 255 - grey):
            if is_prepared(ready):
                return ready
    picture.thumbnail((DETAIL, DETAIL), Image.Resampling.BOX)

    digit = without_clutter(find_ink(picture))
    if reaches_frame(digit):
        digit = without_clutter(find_ink(picture, cropped=True))
    if not digit.any() or max(crop(digit).shape) < 6:
        raise ValueError(
            f"no digit was found in {name_of(source)}: it looks blank. "
            "Write one digit, large and clear, on a plain background."
        )
    return centre(scale(even_strokes(crop(digit)), BOX))


def looks_like_mnist(images: NDArray[np.uint8]) -> bool:
    """Are nine in ten of these light on black, fitted to the box and centred by mass?

    (m, 28, 28) -> bool; any other shape gives False
    """
    if images.shape[1:] != (SIZE, SIZE) or len(images) == 0:
        return False
    sample = images[:: max(1, len(images) // 500)]
    return bool(np.mean([is_prepared(image) for image in sample]) >= 0.9)


def is_prepared(image: NDArray[np.uint8]) -> bool:
    ink = (image / 255).astype(np.float32)
    if ink.max() < 0.75:
        return False
    fitted = BOX - 2 <= max(crop(ink, above=0.1).shape) <= BOX
    return fitted and bool(np.abs(centre_of_mass(ink) - SIZE / 2).max() <= 1)


def without_clutter(ink: Array) -> Array:
    """Keep the heaviest mark and the strokes near it. Drop specks and the edges of the page."""
    cell = max(1, max(ink.shape) // 100)
    coarse = pool(ink, cell)
    marks = connected(coarse > 0.3)
    if not marks:
        return np.zeros_like(ink)
    last = np.array(coarse.shape) - 1

    def weight(mark: NDArray) -> float:
        at_frame = (mark == 0).any() or (mark == last).any()
        return float((coarse[tuple(mark.T)] ** 2).sum()) * (0.2 if at_frame else 1)

    marks.sort(key=weight, reverse=True)
    digit, *others = [mark for mark in marks if weight(mark) >= 0.03 * weight(marks[0])][:30]
    while others:  # a pen lifts or skips, so one digit can be several marks
        low, high = digit.min(axis=0), digit.max(axis=0)
        gaps = [np.maximum(low - m.max(axis=0), m.min(axis=0) - high).max() for m in others]
        if min(gaps) > 0.35 * (high - low).max() + 1:
            break
        digit = np.concatenate([digit, others.pop(int(np.argmin(gaps)))])

    keep = np.zeros_like(coarse)
    keep[tuple(digit.T)] = 1
    keep = thicken(keep, 2)[2:-2, 2:-2].repeat(cell, axis=0).repeat(cell, axis=1)
    return ink * keep[: ink.shape[0], : ink.shape[1]]


def connected(mask: NDArray[np.bool_]) -> list[NDArray]:
    """Group the true cells that touch. Each group is an array of (row, column)."""
    unseen = {(y, x) for y, x in np.argwhere(mask).tolist()}
    groups = []
    while unseen:
        group = [unseen.pop()]
        for y, x in group:  # the list grows as we walk along it
            touching = unseen & {(y + dy, x + dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1)}
            unseen -= touching
            group += touching
        groups.append(np.array(group))
    return groups


def reaches_frame(ink: Array) -> bool:
    return bool(max(ink[[0, -1]].max(), ink[:, [0, -1]].max()) > 0.5)


def even_strokes(ink: Array) -> Array:
    """Thicken a hairline, or thin a marker pen, to the weight of MNIST's strokes."""
    side = BOX * ZOOM
    ink = scale(pool(ink, max(1, max(ink.shape) // side)), side)  # pooling keeps a hairline
    full = np.quantile(ink[ink > 0.25 * ink.max()], 0.75)
    ink = np.pad(((ink / full - 0.25) / 0.4).clip(0, 1), 1)

    # A stroke's area is its length times its width, and its outline is twice its length.
    width = 2 * ink.sum() / np.hypot(*np.gradient(ink)).sum()
    target = np.clip(width / ZOOM, THINNEST, THICKEST) / BOX
    steps = round((target * side - width) / (1 - target) / 2)  # the digit grows with its strokes
    if steps >= 0:
        return crop(thicken(ink, steps))
    thinner = 1 - thicken(1 - ink, -steps)[-steps:steps, -steps:steps]
    return crop(thinner if thinner.sum() > ink.sum() / 2 else ink)  # a blot is not a thick pen


def thicken(ink: Array, steps: int) -> Array:
    """Grow the ink by a pixel a step. Taking corners every other step keeps the pen round."""
    ink = np.pad(ink, steps)
    for step in range(steps):
        tall = np.maximum.reduce([ink, np.roll(ink, 1, 0), np.roll(ink, -1, 0)])
        beside = tall if step % 2 else ink
        ink = np.maximum.reduce([tall, np.roll(beside, 1, 1), np.roll(beside, -1, 1)])
    return ink


def pool(ink: Array, cell: int) -> Array:
    """Shrink by keeping the most ink in each cell x cell block."""
    for axis in (0, 1):
        ink = np.maximum.reduceat(ink, np.arange(0, ink.shape[axis], cell), axis=axis)
    return ink


def crop(ink: Array, above: float = 0.25) -> Array:
    rows, columns = np.nonzero(ink > above * ink.max())
    return ink[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


def scale(ink: Array, side: int) -> Array:
    """Make the longer side this long, keeping the proportions."""
    height, width = (max(1, round(n * side / max(ink.shape))) for n in ink.shape)
    picture = Image.fromarray(ink.astype(np.float32))
    return np.asarray(picture.resize((width, height), Image.Resampling.BICUBIC)).clip(0, 1)


def centre_of_mass(ink: Array) -> NDArray:
    return (np.indices(ink.shape) * ink).sum(axis=(1, 2)) / ink.sum()


def centre(ink: Array) -> NDArray[np.uint8]:
    """Put the centre of mass in the middle, as nearly as fits. (up to 20, up to 20) -> (28, 28)"""
    room = SIZE - np.array(ink.shape)
    top, left = np.rint(SIZE / 2 - centre_of_mass(ink)).astype(int).clip(0, room)
    placed = np.pad(ink, [(top, room[0] - top), (left, room[1] - left)])
    return np.rint(placed * 255 / placed.max()).astype(np.uint8)
