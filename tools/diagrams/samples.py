"""Pictures to try the trained networks on."""

import numpy as np
from drawing import cats, scenes
from drawing.pen import Pen
from PIL import Image, ImageFilter


def sample_cat() -> Image.Image:
    rng = np.random.RandomState(3)
    image = Image.new("RGB", (1024, 1024))
    pen = Pen.on(image)
    scenes.room(pen, False, rng)
    cats.sitting(pen.at(-1, 1, 0.98), cats.GINGER, rng)
    return image.reduce(4)


def sample_digit() -> Image.Image:
    """A 3 in dark blue ink, on paper lit from the top left."""
    y, x = np.mgrid[0:1:1200j, 0:1:1200j]
    light = 1 - 0.07 * x - 0.09 * y**2
    image = Image.fromarray((light[..., None] * (247, 243, 232)).astype(np.uint8))
    pen = Pen.on(image).at(1, 0, turn=4)
    pen.line("-17,-22 -10,-30 6,-32 16,-23 11,-10 -5,-2", 4.2, "#1b2a6b")
    pen.line("-5,-2 9,-4 20,6 18,22 3,32 -12,30 -20,22", 4.6, "#1b2a6b")
    return image.reduce(4).filter(ImageFilter.GaussianBlur(0.6))
