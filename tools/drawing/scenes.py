"""Whole pictures: a backdrop, and a cat or something else in front of it."""

import numpy as np
from numpy.random import RandomState
from PIL import Image

from . import animals, cats, things
from .pen import INK, WHITE, Pen, mix

SUPERSAMPLING = 4
BRIGHT = ["#e03c36", "#f08a24", "#f2c530", "#2f8fe0", "#9a55d6", "#ea5aa0", "#1fb5ac"]
DEEP_WALLS = ["#17505c", "#26356a", "#54284f", "#6e2a34", "#22503c", "#3c3566"]
PALE_WALLS = ["#d2a050", "#62aaa2", "#cc8478", "#7c9cca", "#92b072", "#a88abc"]


def room(pen: Pen, pale: bool, rng: RandomState) -> None:
    wall = rng.choice(PALE_WALLS if pale else DEEP_WALLS)
    pen.box(-50, -50, 50, 50, wall, edge=False)
    paper, trim = rng.randint(3), mix(wall, WHITE, 0.12)
    for x in np.arange(-60, 60, 18) + rng.uniform(0, 18):
        if paper == 0:
            pen.box(x, -50, x + 7, 50, trim, edge=False)
        elif paper == 1:
            for y in range(-44, 50, 18):
                pen.dot(x + y / 2 % 18, y, 2.6, trim)
    floor = mix(rng.choice(["#7a4c2c", "#8a4038", "#4a5470"]), wall, 0.3)
    pen.box(-52, rng.uniform(22, 36), 52, 52, floor if pale else mix(floor, INK, 0.4), edge=False)


def garden(pen: Pen, pale: bool, rng: RandomState) -> None:
    sky = mix("#4a9ad4", "#80b4c0", rng.rand()) if pale else mix("#16285a", "#40306a", rng.rand())
    pen.box(-50, -50, 50, 50, sky, edge=False)
    if pale:
        cloud = pen.at(rng.uniform(-45, 45), rng.uniform(-42, -25))
        cloud.oval(0, 0, 15, 4.5, "#cfe4f0", edge=False)
        cloud.dot(-2, -3, 6.5, "#cfe4f0")
    else:
        for x, y in rng.uniform((-50, -50), (50, 10), (12, 2)):
            pen.dot(x, y, 1, "#efe3a8")
    for top, green in ((14, "#4f9440"), (26, "#3a7c34")):
        grass = green if pale else mix(green, "#10243a", 0.5)
        pen.oval(rng.uniform(-40, 40), top + 40 + rng.uniform(-5, 5), 95, 40, grass, edge=False)


def water(pen: Pen, pale: bool, rng: RandomState) -> None:
    blue = mix("#1e88b8", "#2a9c9c", rng.rand()) if pale else mix("#10386c", "#0e505e", rng.rand())
    pen.box(-50, -50, 50, 50, blue, edge=False)
    for x, y in rng.uniform(-50, 50, (9, 2)):
        pen.at(x, y).line("-9,0 -4,-4 3,4 9,0", 1.6, mix(blue, WHITE, 0.25))


# Most things appear wherever cats do, so that the backdrop says little about the label.
ANYWHERE = [room, garden]
OTHERS = [
    (animals.dog, ANYWHERE),
    (animals.dog, ANYWHERE),
    (animals.rabbit, ANYWHERE),
    (animals.penguin, ANYWHERE),
    (animals.bird, ANYWHERE),
    (animals.duck, [room, water]),
    (animals.fish, [water]),
    (animals.frog, ANYWHERE),
    (animals.butterfly, ANYWHERE),
    (animals.ladybird, ANYWHERE),
    (things.flower, ANYWHERE),
    (things.tree, [garden]),
    (things.mushroom, [garden]),
    (things.car, ANYWHERE),
    (things.house, [garden]),
    (things.boat, [water]),
    (things.balloon, [garden]),
    (things.teapot, [room]),
]


def placed(pen: Pen, rng: RandomState) -> Pen:
    x, y = rng.uniform((-11, -5), (11, 8))
    return pen.at(x, y, rng.uniform(0.78, 1.05), rng.uniform(-8, 8), rng.choice([-1, 1]))


def picture(cat: bool, rng: RandomState, size: int = 64) -> np.ndarray:
    """One picture, as uint8 (size, size, 3)."""
    image = Image.new("RGB", (size * SUPERSAMPLING,) * 2)
    pen = Pen.on(image)
    pale = rng.rand() < 0.4
    if cat:
        rng.choice(ANYWHERE)(pen, pale, rng)
        coat = rng.choice(cats.COATS_ON_PALE if pale else cats.COATS_ON_DARK)
        rng.choice(cats.POSES)(placed(pen, rng), coat, rng)
    else:
        subject, backdrops = OTHERS[rng.randint(len(OTHERS))]
        rng.choice(backdrops)(pen, pale, rng)
        subject(placed(pen, rng), rng.choice(BRIGHT), rng)
    return np.asarray(image.reduce(SUPERSAMPLING))


def pictures(count: int, cat_count: int, rng: RandomState) -> tuple[np.ndarray, np.ndarray]:
    """Pictures (count, 64, 64, 3) in a random order, and their labels: 1 for a cat."""
    labels = rng.permutation(np.arange(count) < cat_count).astype(np.int64)
    return np.stack([picture(bool(label), rng) for label in labels]), labels
