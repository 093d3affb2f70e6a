"""Diagrams for the chapters on training well and on transfer learning."""

import numpy as np

from .card import BLUE, GREEN, GREY, ORANGE, VERMILLION, Card, tint
from .nets import marked


def dropout() -> Card:
    card = Card(42)
    for left, title, dropped in (
        (9, "training: one example", {1, 2}),
        (56, "training: the next", {0, 2}),
        (103, "inference: every unit", set()),
    ):
        card.title(left + 14, 4, title)
        for unit in range(4):
            here = (left + 14, 12 + 8.3 * unit)
            if unit in dropped:
                card.unit(*here, 3.4, "0", GREY)
                continue
            for end in [(left + side, y) for side in (0, 28) for y in (19, 30)]:
                card.line(here, end, colour=tint(BLUE, 0.6))
            card.unit(*here, 3.4, "×2" if dropped else "×1", ORANGE)
        for side, y in np.ndindex(2, 2):
            card.unit(left + 28 * side, 19 + 11 * y, 2.4)
    return card


def batch_norm() -> Card:
    card, cell = Card(38), (7.5, 7)
    A = np.array([[1, 3, 1, 3], [100, 100, 300, 300], [0, 4, 4, 8]])
    N = (A - A.mean(axis=1, keepdims=True)) / A.std(axis=1, keepdims=True)
    gamma, beta = np.array([[2], [1], [3]]), np.array([[5], [0], [0]])
    fills = marked(A.shape, (0, ORANGE))
    for x, title, values in ((8, "$A$", A), (58, "$N$", N), (108, "$Z$", gamma * N + beta)):
        card.grid(x, 9, np.char.mod("%g", values.round(1)), cell, fills)
        card.text(x + 15, 4.5, title, 22)
    card.note(4, 19.5, "3 units", rotation=90)
    card.note(23, 34, "a batch of 4 examples")
    card.note(73, 34, "each row: mean 0, spread 1")
    card.note(121, 34, "each row: its own $\\beta$ and $\\gamma$")
    for x, above, below in ((48, "mean 2", "spread 1"), (98, "$\\gamma = 2$", "$\\beta = 5$")):
        card.arrow((x - 8, 12.5), (x + 8, 12.5), colour=ORANGE)
        card.note(x, 9.3, above)
        card.note(x, 15.8, below)
    return card


def residual_block() -> Card:
    card = Card(36)
    for left, colour, title in ((0, BLUE, "forward"), (70, VERMILLION, "backward")):
        card.title(left + 35, 3.5, title, colour)
        card.box(left + 30, 27, 18, 9, "branch", colour)
        card.note(left + 30, 10, "the shortcut changes nothing", colour)
    card.text(4, 27, "$A$", 22)
    card.arrow((7, 27), (20.8, 27))
    card.arrow((39, 27), (46, 27))
    card.arrow((12, 27), (12, 13), (49, 13), (49, 24))
    card.unit(49, 27, 2.8, "+")
    card.arrow((52, 27), (60, 27))
    card.text(63, 27, "$Z$", 22)
    card.line((68, 3), (68, 33), colour=tint(GREY, 0.4))
    card.text(133, 27, "$dZ$", 22)
    card.arrow((129, 27), (109.2, 27), colour=VERMILLION)
    card.arrow((119, 27), (119, 13), (84, 13), (84, 24), colour=VERMILLION)
    card.arrow((91, 27), (87, 27), colour=VERMILLION)
    card.unit(84, 27, 2.8, "+", VERMILLION)
    card.arrow((81, 27), (76.5, 27), colour=VERMILLION)
    card.text(73, 27, "$dA$", 22)
    return card


def transfer() -> Card:
    card = Card(40)
    card.box(11, 20, 16, 12, "a picture", GREY)
    card.arrow((19, 20), (25.8, 20))
    card.box(46, 20, 40, 20)
    card.title(46, 14.5, "ResNet-18's body")
    card.note(46, 23, "11 million weights,\nwhich we leave as they are")
    card.arrow((66, 20), (71.8, 20))
    card.box(80, 20, 16, 12, "512\nfeatures")
    for y, colour, layer, answer in (
        (9, GREY, "its own\nlast layer", "1,000\nclasses"),
        (31, GREEN, "a new one,\nto train", "your\nclasses"),
    ):
        card.arrow((88, 20), (97.8, y), colour=colour)
        card.box(108, y, 20, 12, layer, colour)
        card.arrow((118, y), (125, y), colour=colour)
        card.text(131.5, y, answer)
    return card
