"""Diagrams for the chapter on convolutional networks."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import ImageOps

from .card import BLUE, GREEN, GREY, ORANGE, PURPLE, VERMILLION, Card, tint
from .samples import sample_digit

INPUT = np.array(
    [[3, 1, 0, 2, 1], [2, 4, 1, 0, 3], [5, 2, 1, 3, 0], [1, 0, 2, 4, 1], [0, 3, 1, 2, 2]]
)
FILTER = np.array([[1, 0, -1], [2, 0, -2], [1, 0, -1]])
PATCHES = sliding_window_view(INPUT, (3, 3)).reshape(9, 9).T
MAP = (FILTER.ravel() @ PATCHES).reshape(3, 3)


def marked(shape: tuple[int, ...], *marks: tuple[object, str]) -> np.ndarray:
    """Fills for a grid: white, with each (index, colour) tinted."""
    fills = np.full(shape, "#ffffff")
    for index, colour in marks:
        fills[index] = tint(colour, 0.25)
    return fills


def training_loop() -> Card:
    card = Card(54)
    for i, (name, note, colour) in enumerate(
        [
            ("data loader", "gives the next\nmini-batch", GREY),
            ("network", "forward:\nthe logits", BLUE),
            ("loss", "scores them,\nand gives $dZ$", BLUE),
            ("network", "backward:\nthe gradients", VERMILLION),
            ("optimiser", "takes\na step", VERMILLION),
        ]
    ):
        x = 15 + 27.5 * i
        card.box(x, 19, 21.5, 15, colour=colour)
        card.title(x, 15, name)
        card.note(x, 21.7, note)
        if i:
            card.arrow((x - 16.6, 19), (x - 10.9, 19), colour=VERMILLION if i > 2 else BLUE)
    card.arrow((125, 11.5), (125, 6.5), (15, 6.5), (15, 11.3), colour=GREY)
    card.note(70, 3.7, "again, with the new weights")
    card.arrow((121, 26.5), (121, 37), (76.3, 37), colour=GREEN)
    card.arrow((131, 26.5), (131, 47), (76.3, 47), colour=GREEN)
    for y, event, when in (
        (34.3, "EndBatch", "after each batch"),
        (44.3, "EndPass", "after each epoch"),
    ):
        card.text(81, y, event, 19, GREEN, ha="left", weight="bold")
        card.note(98, y, when, ha="left")
    card.box(63, 42, 26, 16, colour=GREEN)
    card.title(63, 42, "your handler")
    for y, result in ((37, "curves"), (47, "checkpoints")):
        card.arrow((50, y), (38.3, y), colour=GREEN)
        card.box(27, y, 22, 7, result, GREY)
    return card


def convolution() -> Card:
    card, cell = Card(56), (6, 6)
    card.grid(8, 9, INPUT, cell, marked((5, 5), (np.s_[:3, :3], BLUE)))
    card.frame(8, 9, 18, 18, BLUE)
    card.grid(61, 15, FILTER, cell, tint(ORANGE, 0.25))
    card.grid(108, 15, MAP, cell, marked((3, 3), ((0, 0), BLUE)))
    card.frame(108, 15, 6, 6, BLUE)
    for x, title in ((23, "input, 5 × 5"), (70, "filter, 3 × 3"), (117, "map, 3 × 3")):
        card.title(x, 4.5, title)
    card.arrow((41, 24), (58, 24))
    card.note(49, 18.5, "take a\npatch", BLUE)
    card.arrow((82, 24), (105, 24))
    card.note(93, 18.5, "multiply\nand add", BLUE)
    card.note(93, 37.5, "then slide the filter one step, and repeat")
    for i, x in enumerate((22, 62, 102)):
        pairs = zip(INPUT[i, :3], FILTER[i], strict=True)
        terms = [f"{a}×{w}" if w >= 0 else f"{a}×(−{-w})" for a, w in pairs]
        card.box(x, 46.5, 34, 6.5, " + ".join(terms))
        card.note(x, 52.5, f"row {i + 1} of the patch")
        card.text(x + 20, 46.5, "+" if i < 2 else "=", 22)
    card.box(129, 46.5, 8, 6.5, str(MAP[0, 0]))
    return card


def padding_stride() -> Card:
    card, cell = Card(52), 4.6
    for middle, padding, stride in ((22, 0, 1), (70, 1, 1), (118, 0, 2)):
        padded = np.pad(INPUT, padding)
        places = range(0, len(padded) - 2, stride)
        x, y = middle - len(padded) * cell / 2, 24 - len(padded) * cell / 2
        fills = np.pad(marked((5, 5)), padding, constant_values=tint(GREY, 0.25))
        card.grid(x, y, padded, (cell, cell), fills)
        card.frame(x, y, 3 * cell, 3 * cell, BLUE)
        card.frame(x + stride * cell + 0.5, y + 0.5, 3 * cell, 3 * cell, VERMILLION)
        card.title(middle, 4, f"padding {padding}, stride {stride}")
        card.text(middle, 44, f"{len(places)} places: a {len(places)} × {len(places)} map")
    card.note(52, 49, "the filter's first place", BLUE)
    card.note(88, 49, "its second place", VERMILLION)
    return card


def channels() -> Card:
    card = Card(50)

    def sheets(x: float, y: float, side: float, colours: list[str], gap: float) -> None:
        for depth, colour in reversed(list(enumerate(colours))):
            card.patch(x + depth * gap, y - depth * gap, side, side, tint(colour, 0.3), colour)

    three = [VERMILLION, GREEN, BLUE]
    sheets(5, 17, 20, three, 2.5)
    for number, y, colour in ((1, 16, ORANGE), (2, 34, PURPLE)):
        card.arrow((32, 24.5), (47, y), colour=GREY)
        sheets(50, y - 2.5, 8, three, 1.5)
        card.note(39, y + 5 * (number - 1.5), f"filter {number}", colour)
        card.arrow((64, y), (82, y), colour=colour)
        card.note(73, y - 3, "slide, add", colour)
        sheets(84, y - 7, 14, [colour], 0)
        card.arrow((100, y), (113, 24.5 + 5 * (number - 1.5)), colour=colour)
    sheets(116, 19, 14, [ORANGE, PURPLE], 2.5)
    for x, title, shape in (
        (17, "3 channels in", "$A$: 3 × 5 × 5"),
        (55, "2 filters, each 3 deep", "$W$: 2 × 3 × 3 × 3"),
        (91, "one map each", "3 × 3"),
        (124, "2 channels out", "$Z$: 2 × 3 × 3"),
    ):
        card.title(x, 4, title)
        card.text(x, 46, shape)
    return card


def pooling() -> Card:
    card, cell = Card(44), (5.5, 5.5)
    A = np.array([[1, 3, 2, 0], [6, 2, 1, 4], [0, 1, 9, 5], [2, 7, 3, 1]])
    pooled, gradient = A.reshape(2, 2, 2, 2).max(axis=(1, 3)), np.array([[2, -1], [3, 5]])
    block = np.ones((2, 2), dtype=int)
    winners = np.kron(pooled, block) == A
    colours = [BLUE, ORANGE, GREEN, PURPLE]
    strong, weak = (np.reshape([tint(c, s) for c in colours], (2, 2)) for s in (0.45, 0.1))
    fills = np.where(winners, *(f.repeat(2, 0).repeat(2, 1) for f in (strong, weak)))
    for x, large, small in ((6, A, pooled), (80, winners * np.kron(gradient, block), gradient)):
        card.grid(x, 10, large, cell, fills)
        card.grid(x + 42, 15.5, small, cell, strong)
        for i, j in np.ndindex(2, 2):
            card.frame(x + 11 * j, 10 + 11 * i, 11, 11, GREY)
    card.title(33, 4.5, "forward: keep each tile's largest", BLUE)
    card.title(106, 4.5, "backward: only winners get gradient", VERMILLION)
    card.arrow((31, 21), (45, 21))
    card.note(38, 18, "max", BLUE)
    card.arrow((119, 21), (105, 21), colour=VERMILLION)
    card.note(112, 18, "route", VERMILLION)
    card.line((69, 3), (69, 41), colour=tint(GREY, 0.4))
    for x, words in ((17, "input\n4 × 4"), (53.5, "output\n2 × 2")):
        card.note(x, 38, words)
        card.note(x + 74, 38, "gradient for\nthe " + words.split()[0])
    return card


def patches() -> Card:
    card, cell = Card(54), (3.9, 3.9)
    fills = marked((5, 5), (np.s_[:3, :3], BLUE), (np.s_[2:, 2:], PURPLE), ((2, 2), GREY))
    card.grid(2, 17, INPUT, cell, fills)
    card.frame(2, 17, 11.7, 11.7, BLUE)
    card.frame(9.8, 24.8, 11.7, 11.7, PURPLE)
    card.title(12, 13, "input")
    ends = (np.s_[:, 0], BLUE), (np.s_[:, -1], PURPLE)
    card.grid(62, 13, PATCHES, cell, marked((9, 9), *ends))
    card.grid(103, 28.6, MAP.reshape(1, 9), cell, marked((1, 9), *ends))
    card.grid(24, 28.6, FILTER.reshape(1, 9), (3.7, 3.9), tint(ORANGE, 0.25))
    card.text(59.7, 30.5, "×", 22)
    card.text(100, 30.5, "=", 22)
    card.arrow((4, 17), (4, 7.5), (64, 7.5), (64, 12.8))
    card.arrow((15.6, 36.5), (15.6, 52), (95.1, 52), (95.1, 48.3), colour=PURPLE)
    card.note(34, 4.8, "the first patch is the first column", BLUE)
    card.note(38, 49.2, "the last patch is the last column", PURPLE)
    card.title(83, 9.5, "9 patches")
    card.title(41, 25, "the filter, as a row")
    card.title(120.5, 25, "the map, as a row")
    card.note(41, 37.5, "more filters:\nmore rows")
    card.note(120.5, 36, "reshape it to 3 × 3")
    return card


def lenet() -> Card:
    card = Card(46)
    ink = ImageOps.invert(sample_digit().convert("L")).resize((28, 28))
    card.picture(2, 17, 14, np.asarray(ImageOps.autocontrast(ink, (80, 0)).convert("RGB")))
    for x, side, sheets in ((31.5, 12, 5), (54, 6, 5), (75, 4, 10), (95, 2, 10)):
        for offset in np.linspace(0.4, -0.4, sheets) * (sheets - 1):
            card.patch(x - side / 2 + offset, 24 - side / 2 - offset, side, side, tint(BLUE), BLUE)
    card.patch(113, 12, 2, 24, tint(BLUE), BLUE)
    for digit in range(10):
        card.patch(130, 11.5 + 2.5 * digit, 2.5, 2.5, GREEN if digit == 3 else tint(GREEN), GREEN)
        card.text(134.5, 12.9 + 2.5 * digit, str(digit), 14)
    shapes = ("1×28×28", "20×24×24", "20×12×12", "50×8×8", "50×4×4", "800", "10")
    for x, shape in zip((9, 31, 54, 75, 95, 114, 131), shapes, strict=True):
        card.text(x, 39, shape)
    for x, step in (
        (19.5, "conv\n20 of 5×5"),
        (44.3, "pool,\nReLU"),
        (64, "conv\n50 of 5×5"),
        (85.5, "pool,\nReLU"),
        (106, "flatten"),
        (122.5, "dense,\nsoftmax"),
    ):
        card.arrow((x - 3, 24), (x + 3, 24))
        card.text(x, 6, step, 18, BLUE, weight="bold")
        card.line((x, 10.5), (x, 22), colour=tint(BLUE, 0.5), linestyle=":")
    card.note(53, 43.2, "channels × height × width, for one example")
    return card
