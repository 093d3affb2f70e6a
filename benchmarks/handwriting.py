"""Does the network read photographs and drawings of digits as well as it reads MNIST?

    python benchmarks/handwriting.py runs/lenet/best.h5

First come the made-up digits of hands.py. Then each MNIST test digit is written out again at
another size, place and pen width, saved as a file, and read back through load_digit. Use --tune
while changing load_digit or the recipe: it makes up other digits, and takes MNIST's from the end
of the training set, which leaves the test digits for the final figure.
"""

import argparse
import io
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from hands import MEDIA, STYLES, write_digit
from numpy.typing import NDArray
from PIL import Image, ImageFilter

import dnn_app_utils as dnn
from dnn_app_utils.data.files.digits import load_digit
from dnn_app_utils.data.mnist import load_mnist


@dataclass(frozen=True)
class Staging:
    """Pairs are ranges, drawn from afresh for each digit."""

    size: tuple[float, float] = (0.4, 0.9)  # of the digit's 28x28 frame, against the page's height
    pen: str = "as written"  # or "fine" or "marker"
    ink: tuple[int, int] = (0, 70)  # of each colour channel
    paper: tuple[int, int] = (255, 255)
    photo: bool = False  # uneven light, blur, noise and JPEG
    shadow: bool = False
    clutter: bool = False  # specks, and the desk beside the page
    ruled: bool = False
    scrap: bool = False  # the desk shows on every side
    transparent: bool = False
    cropped: bool = False


PAPER = (200, 240)
STAGINGS = {
    "paint program": Staging(),
    "transparent, any colour": Staging(ink=(0, 255), transparent=True),
    "cropped to the ink": Staging(cropped=True),
    "fine pen": Staging(pen="fine"),
    "marker": Staging(pen="marker"),
    "photo": Staging(paper=PAPER, photo=True),
    "photo, small digit": Staging(size=(0.12, 0.25), paper=PAPER, photo=True),
    "photo, coloured pen and paper": Staging(ink=(0, 170), paper=(180, 255), photo=True),
    "photo, pencil": Staging(pen="fine", ink=(110, 140), paper=PAPER, photo=True),
    "photo, hard shadow": Staging(paper=PAPER, photo=True, shadow=True),
    "photo, specks and desk": Staging(size=(0.3, 0.6), paper=PAPER, photo=True, clutter=True),
    "photo, ruled paper": Staging(pen="fine", paper=PAPER, photo=True, ruled=True),
    "photo, pencil on ruled paper": Staging(
        pen="fine", ink=(110, 140), paper=PAPER, photo=True, ruled=True
    ),
    "photo, note on a desk": Staging(size=(0.3, 0.5), paper=PAPER, photo=True, scrap=True),
    "photo, chalk on a board": Staging(ink=(200, 255), paper=(20, 80), photo=True),
}
HEIGHT, WIDTH = 300, 400


def centre_line(mask: NDArray) -> NDArray:
    """Peel a shape down to a line one pixel wide (Zhang and Suen's thinning)."""
    ring = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]
    while True:
        before = mask
        for turn in (0, 4):
            near = np.array([np.roll(mask, (-y, -x), (0, 1)) for y, x in ring[turn:] + ring[:turn]])
            count, runs = near.sum(axis=0), (near & ~np.roll(near, 1, axis=0)).sum(axis=0)
            buried = near[2] & near[4] & (near[0] | near[6])
            mask = mask & ~((count >= 2) & (count <= 6) & (runs == 1) & ~buried)
        if (mask == before).all():
            return mask


def write(digit: NDArray, how: Staging, rng: np.random.Generator) -> NDArray:
    """How much of each pixel of the page the pen covers. (28, 28) -> (HEIGHT, WIDTH)"""
    stroke = Image.fromarray(digit).resize((112, 112), Image.Resampling.BICUBIC)
    if how.pen == "fine":
        line = Image.fromarray(centre_line(np.asarray(stroke) > 100)).convert("L")
        stroke = line.filter(ImageFilter.GaussianBlur(0.6)).point(lambda v: min(255, 2 * v))
    elif how.pen == "marker":
        stroke = stroke.filter(ImageFilter.MaxFilter(5))  # wider by one of MNIST's pixels
    side = round(HEIGHT * rng.uniform(*how.size))
    cover = np.asarray(stroke.resize((side, side), Image.Resampling.BICUBIC)) / np.float32(255)
    margin = 70 if how.scrap else 40 if how.clutter else 0
    top, left = (rng.integers(margin, n - side - margin + 1) for n in (HEIGHT, WIDTH))
    page = np.pad(cover, [(top, HEIGHT - side - top), (left, WIDTH - side - left)])
    return (3 * page - 0.8).clip(0, 1)  # a pen leaves a crisp edge


def restage(digit: NDArray, how: Staging, rng: np.random.Generator) -> io.BytesIO:
    """One MNIST digit as the file that a student might have made of it."""
    cover = write(digit, how, rng)
    if how.cropped:
        rows, columns = np.nonzero(cover > 0.5)
        cover = cover[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    ink, paper = rng.uniform(*how.ink, 3), rng.uniform(*how.paper, 3)
    y, x = np.ogrid[-0.5 : 0.5 : HEIGHT * 1j, -0.5 : 0.5 : WIDTH * 1j]

    def across() -> NDArray:
        angle = rng.uniform(0, 2 * np.pi)
        return (np.cos(angle) * x + np.sin(angle) * y)[..., None]

    if how.ruled:
        lines = ((y + rng.uniform(-0.05, 0.05) * x) * HEIGHT + rng.uniform(0, 60)) % 60 < 1.5
        paper = np.where(lines[..., None], paper * (0.7, 0.8, 0.95), paper)
    page = paper + cover[..., None] * (ink - paper)
    if how.transparent:
        page = np.dstack([np.broadcast_to(ink, page.shape), 255 * cover])
    if how.clutter:
        for row, column in rng.integers(0, (HEIGHT, WIDTH), (8, 2)):
            page[row : row + 2, column : column + 2] = ink
        page[x + rng.uniform(-0.1, 0.1) * y > 0.45] = rng.uniform(30, 120, 3)
    if how.scrap:
        tilt = rng.uniform(-0.15, 0.15)
        page[(abs(x + tilt * y) > 0.38) | (abs(y - tilt * x) > 0.33)] = rng.uniform(30, 120, 3)
    if how.shadow:
        page *= 1 - rng.uniform(0.3, 0.55) * (40 * (across() - rng.uniform(-0.2, 0.2))).clip(0, 1)
    if how.photo:
        page *= 0.85 + rng.uniform(0, 0.4) * across() - 0.4 * (x**2 + y**2)[..., None]
        page += rng.uniform(2, 8) * rng.standard_normal(page.shape, np.float32)

    picture, file = Image.fromarray(page.clip(0, 255).astype(np.uint8)), io.BytesIO()
    if how.photo:
        picture.filter(ImageFilter.GaussianBlur(0.5)).save(file, "JPEG", quality=70)
    else:
        picture.save(file, "PNG", compress_level=1)
    return file


def read_back(digits: NDArray, how: Staging) -> NDArray:
    """What load_digit makes of each restaged digit: all zeros where it finds none."""
    rng = np.random.default_rng(0)
    result = np.zeros_like(digits)
    for i, digit in enumerate(digits):
        try:
            result[i] = load_digit(restage(digit, how, rng))
        except ValueError as error:
            if "no digit" not in str(error):
                raise
    return result


def report(probabilities: Callable[[NDArray], NDArray], images: NDArray, labels: NDArray) -> None:
    def accuracy(digits: NDArray) -> float:
        right = (probabilities(digits).argmax(axis=0) == labels) & digits.any(axis=(1, 2))
        return 100 * right.mean()

    original = accuracy(images)
    print(f"{f'{len(images)} originals':32}{original:6.1f}%")
    for name, how in STAGINGS.items():
        score = accuracy(read_back(images, how))
        print(f"{name:32}{score:6.1f}% {score - original:+5.1f}", flush=True)


def report_styles(predict: Callable[[NDArray], NDArray], seed: int, each: int = 15) -> None:
    rng = np.random.default_rng(seed)
    cases = [(style, medium) for style in STYLES for medium in MEDIA for _ in range(each)]
    answers = predict(np.array([load_digit(write_digit(*case, rng)) for case in cases]))
    styles, media = np.array(cases).T
    right = answers == [int(style[0]) for style in styles]
    print(f"{f'{len(cases)} made-up digits':32}{right.mean():7.1%}")
    for name in [*MEDIA, *STYLES]:
        if (score := right[(media == name) | (styles == name)].mean()) < 1:
            print(f"  {name:30}{score:7.1%}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkpoint", help="a network trained on MNIST")
    parser.add_argument("--count", type=int, default=200, help="digits for each staging")
    parser.add_argument("--tune", action="store_true", help="use the last 5,000 training digits")
    args = parser.parse_args()
    network = dnn.load_checkpoint(args.checkpoint).network
    train, test = load_mnist().train_test()
    pool = train.subset(slice(-5000, None)) if args.tune else test
    digits = pool.subset(np.random.default_rng(0).permutation(len(pool))[: args.count])
    report_styles(network.predict, seed=0 if args.tune else 1)
    report(network.probabilities, digits.images, digits.labels)


if __name__ == "__main__":
    main()
