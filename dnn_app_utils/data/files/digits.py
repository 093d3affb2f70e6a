"""Make a picture of a digit look as MNIST's do, since that is all the network has ever seen."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .ink import Array, find_ink, spread
from .pictures import Source, name_of, open_picture
from .strokes import crop, find_strokes, pool, reaches_frame, stroke_width, thicken

SIZE, BOX = 28, 20  # MNIST fits each digit to a 20x20 box inside a 28x28 picture
THINNEST, THICKEST = 2.4, 3.6  # the width of a finished stroke, in pixels of that box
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

    digit = find_strokes(*find_ink(picture))
    if reaches_frame(digit):
        digit = find_strokes(*find_ink(picture, cropped=True))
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


def even_strokes(ink: Array) -> Array:
    """Thicken a hairline, or thin a marker pen, to the weight of MNIST's strokes."""
    side = BOX * ZOOM
    ink = scale(pool(ink, max(1, max(ink.shape) // side)), side)  # pooling keeps a hairline
    full = np.quantile(ink[ink > 0.25 * ink.max()], 0.75)
    ink = np.pad(((ink / full - 0.25) / 0.4).clip(0, 1), 1)
    width = stroke_width(ink)
    target = np.clip(width / ZOOM, THINNEST, THICKEST) / BOX
    steps = round((target * side - width) / (1 - target) / 2)  # the digit grows with its strokes
    if steps >= 0:
        return crop(thicken_around_loops(ink, steps))
    thinner = 1 - thicken(1 - np.pad(ink, -steps), -steps)
    return crop(thinner if thinner.sum() > ink.sum() / 2 else ink)  # a blot is not a thick pen


def thicken_around_loops(ink: Array, steps: int) -> Array:
    """Thicken the strokes, but leave the middle of every loop open, however small it is."""
    furthest = steps + ZOOM  # a loop with this much room stays open by itself
    ink = np.pad(ink, furthest)
    distance = np.zeros_like(ink)  # from the nearest ink
    covered = ink > 0.5
    for _ in range(furthest):
        distance += ~covered
        covered = thicken(covered, 1)
    middles = (distance > 1) & (distance < furthest) & (distance == spread(distance, ZOOM))
    return np.where(thicken(middles, ZOOM), ink, thicken(ink, steps))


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
