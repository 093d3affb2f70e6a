"""Diagrams for the chapters on dense networks."""

from itertools import pairwise, product

import numpy as np
from drawing.scenes import picture
from PIL import Image

from .card import BLUE, GREEN, GREY, INK, VERMILLION, Card, tint
from .samples import sample_cat


def flatten() -> Card:
    card, cat = Card(56), np.asarray(sample_cat().resize((64, 64), Image.Resampling.BOX))
    rgb = np.array([tint(colour, 0.25) for colour in (VERMILLION, GREEN, BLUE)])
    for x, title, shape in (
        (14, "a picture", "64 × 64 pixels"),
        (52, "its numbers", "(64, 64, 3)"),
        (89, "one column", "(12288, 1)"),
        (123, "m columns: X", "(12288, m)"),
    ):
        card.title(x, 4, title)
        card.text(x, 52, shape)
    card.picture(2, 15, 24, cat)
    for x, j in ((33, 0), (49.5, 1)):
        card.grid(x, 16, np.array([["R", "G", "B"]]), (5, 3.8), rgb)
        card.grid(x, 20.5, cat[:3, j], (5, 4.5), rgb)
        card.note(x + 7.5, 13, f"pixel {j + 1}")
        card.text(x + 7.5, 36.5, "⋮")
    card.text(67.5, 27, "⋯")
    card.frame(33, 20.5, 31.5, 4.5, INK)
    card.note(51, 43.5, "read row by row, pixel by pixel,\nR G B within a pixel")
    for y, pixel, name in ((9, 0, "1"), (20.5, 1, "2"), (36.5, 4095, "4096")):
        card.grid(78, y, cat.reshape(-1, 3, 1)[pixel], (6.5, 3.6), rgb[:, None])
        card.note(86, y + 5.4, f"pixel {name}", ha="left")
    card.frame(78, 9, 6.5, 22.3, INK)
    card.text(81.2, 34, "⋮")
    rng = np.random.RandomState(4)
    others = [picture(is_cat, rng) for is_cat in (False, True, False)]
    for x, pixels in zip((109, 115.5, 122, 132), [cat, *others], strict=True):
        card.picture(x, 9, 6, pixels)
        for i in range(12):
            card.patch(x + 1, 16.5 + 2.55 * i, 4, 2.55, rgb[i % 3])
    card.text(130, 31, "⋯")
    for start, end in ((27, 32), (71, 77), (99, 108)):
        card.arrow((start, 27), (end, 27))
    card.note(103, 23, "÷ 255", BLUE)
    return card


def neuron() -> Card:
    card = Card(48)
    for y, i in ((12, "1"), (22, "2"), (39, "n")):
        card.unit(10, y, 3.8, f"$x_{i}$", GREY)
        card.arrow((14, y), (41, 25 + (y - 25) / 4))
        card.text(27, 25 + (y - 25) * 0.64 - 3.7, f"$w_{i}$", 22, BLUE)
    card.text(10, 30.5, "⋮", 22)
    card.unit(49, 25, 7.5)
    card.text(49, 25, r"$\Sigma + b$", 26)
    card.arrow((57, 25), (78, 25))
    card.text(67, 21.5, "$z$", 26)
    card.box(91, 25, 24, 20)
    card.line((81, 32), (101, 32), width=1)
    card.line((91, 17), (91, 33), width=1)
    curve = [(91 + 1.5 * z, 32 - 14 / (1 + np.exp(-z))) for z in np.linspace(-6, 6)]
    card.line(*curve, colour=BLUE, width=3.5)
    card.note(82, 29.5, "0")
    card.note(100, 21, "1")
    card.arrow((104, 25), (119, 25))
    card.unit(125, 25, 5, "$a$", GREEN)
    for x, words in ((10, "inputs"), (27, "weights"), (51, "sum plus bias"), (91, "sigmoid")):
        card.title(x, 4, words)
    card.title(125, 4, "probability")
    card.text(51, 41, r"$z = w_1 x_1 + \cdots + w_n x_n + b$", 20)
    card.text(93, 41, r"$a = 1\,/\,(1 + e^{-z})$", 20)
    card.text(125, 41, "cat if $a > 0.5$", 20)
    return card


def descent() -> Card:
    """Real steps on the cost J = w**2, from the same start."""
    card = Card(48)
    for x, title, rate, steps, colour, note in (
        (25, "too low", 0.035, 5, BLUE, r"low $\alpha$: it creeps"),
        (71, "right", 0.3, 3, GREEN, r"good $\alpha$: it settles"),
        (117, "too high", 1.07, 3, VERMILLION, r"high $\alpha$: it overshoots"),
    ):
        card.title(x, 4, title, colour)
        card.arrow((x - 20, 38), (x - 20, 8), colour=GREY, width=1.5)
        card.arrow((x - 20, 38), (x + 20, 38), colour=GREY, width=1.5)
        card.text(x - 22.3, 11, "$J$")
        card.text(x + 19, 40.3, "$w$")
        card.line(*[(x + 17 * w, 36 - 27 * w**2) for w in np.linspace(-1, 1)], colour=INK)
        weights = -0.66 * (1 - 2 * rate) ** np.arange(steps + 1)
        path = [(x + 17 * w, 36 - 27 * w**2) for w in weights]
        for start, end in pairwise(path):
            if abs(end[0] - start[0]) > 3.5:
                card.arrow(start, end, colour=colour, gap=0.6)
        card.line(*path, colour=colour, width=0, marker="o", markersize=9)
        card.note(path[0][0] - 4.5, path[0][1] + 2.2, "start")
        card.text(x, 44, note)
    return card


def hidden_layer() -> Card:
    card = Card(56)
    layers = [[(14, 17), (14, 29)], [(70, 12), (70, 23), (70, 34)], [(126, 23)]]
    for before, after in pairwise(layers):
        for start, end in product(before, after):
            card.arrow(start, end, gap=4.8, width=1.8)
    for i, unit in enumerate(layers[0], 1):
        card.unit(*unit, 4.3, f"$x_{i}$", GREY)
    for i, unit in enumerate(layers[1], 1):
        card.unit(*unit, 4.3, f"$a^{{[1]}}_{i}$")
    card.unit(126, 23, 4.3, "$a^{[2]}$", GREEN)
    for x, title, shape in (
        (14, "2 inputs", "$X$: (2, m)"),
        (70, "3 hidden units", "$A^{[1]}$: (3, m)"),
        (126, "1 output", "$A^{[2]}$: (1, m)"),
    ):
        card.title(x, 4, title)
        card.text(x, 43, shape)
    card.box(42, 43, 24, 11, "$W^{[1]}$: (3, 2)\n$b^{[1]}$: (3, 1)")
    card.box(98, 43, 24, 11, "$W^{[2]}$: (1, 3)\n$b^{[2]}$: (1, 1)")
    card.note(70, 52.5, "W has a row for each unit of its layer, and a column for each input to it")
    return card


def forward_backward() -> Card:
    card = Card(60)
    card.title(9, 3.5, "forward", BLUE)
    card.title(10.5, 56, "backward", VERMILLION)
    card.box(43, 12, 40, 14, "linear\n$Z^{[l]} = W^{[l]} A^{[l-1]} + b^{[l]}$")
    card.box(103, 12, 36, 14, "activation\n$A^{[l]} = g(Z^{[l]})$")
    card.box(43, 26, 32, 6, "cache: $A^{[l-1]}, W^{[l]}, b^{[l]}$", GREY)
    card.box(103, 26, 20, 6, "cache: $Z^{[l]}$", GREY)
    card.box(43, 40, 40, 14, "linear backward\n$dA^{[l-1]} = W^{[l]T} dZ^{[l]}$", VERMILLION)
    slope = "activation backward\n" + r"$dZ^{[l]} = dA^{[l]} \odot g'(Z^{[l]})$"
    card.box(103, 40, 36, 14, slope, VERMILLION)
    for x, name in ((8, "A^{[l-1]}"), (74, "Z^{[l]}"), (133, "A^{[l]}")):
        card.text(x, 12, f"${name}$", 23, BLUE)
        card.text(x, 40, f"$d{name}$", 23, VERMILLION)
    for left, right in ((15, 22), (64, 69.5), (78.5, 84), (122, 128)):
        card.arrow((left, 12), (right, 12))
        card.arrow((right, 40), (left, 40), colour=VERMILLION)
    for x, y in product((43, 103), (19, 29)):
        card.arrow((x, y), (x, y + 4), colour=GREY, width=2)
    for x in (36, 60):
        card.arrow((x, 47), (x, 52), colour=VERMILLION)
    card.text(23, 55.5, r"$dW^{[l]} = \frac{1}{m}\, dZ^{[l]} A^{[l-1]T}$", 19, ha="left")
    card.text(57, 55.5, r"$db^{[l]}$ = mean of $dZ^{[l]}$ over the examples", 19, ha="left")
    return card


def deep_network() -> Card:
    card = Card(60)
    xs = (12, 39, 65, 91, 114)
    rows = [(-4, -3, -2, -1, 1, 2, 3, 4), (-3.5, -2.5, -1.5, 1.5, 2.5, 3.5)]
    rows += [range(-3, 4), range(-2, 3), (0,)]
    layers = [[(x, 29 + 3.6 * i) for i in row] for x, row in zip(xs, rows, strict=True)]
    for before, after in pairwise(layers):
        for start, end in product(before, after):
            card.line(start, end, colour=tint(GREY, 0.45), width=0.8)
    names = ["$A^{[0]} = X$", *(f"$A^{{[{i}]}}$" for i in range(1, 5))]
    sizes = ("12288 inputs", "20 ReLU", "7 ReLU", "5 ReLU", "1 sigmoid")
    colours = (GREY, BLUE, BLUE, BLUE, GREEN)
    for x, layer, name, size, colour in zip(xs, layers, names, sizes, colours, strict=True):
        for unit in layer:
            card.unit(*unit, 1.4, colour=colour)
        card.text(x, 9.5, name, 21, BLUE)
        card.title(x, 48, size)
    for x in xs[:2]:
        card.text(x, 29.2, "⋮", 17)
    card.arrow((116, 29), (124, 29))
    card.box(131, 29, 12, 9, "cost $J$", GREY)
    card.title(9, 3.5, "forward", BLUE)
    for start, end in pairwise(xs):
        card.arrow((start + (8 if start == xs[0] else 5), 9.5), (end - 5, 9.5))
    card.title(10.5, 55, "backward", VERMILLION)
    card.arrow((131, 34), (131, 55), (114.5, 55), colour=VERMILLION)
    for i, x in enumerate((34, 58, 82, 106), 1):
        card.text(x, 55, f"$dW^{{[{i}]}}, db^{{[{i}]}}$", 18, VERMILLION)
        if i < 4:
            card.arrow((x + 15.5, 55), (x + 8.5, 55), colour=VERMILLION)
    return card


def span() -> Card:
    card = Card(58)
    card.polygon((3, 54), (24, 31), (92, 31), (71, 54), colour=BLUE)
    card.note(53, 51.3, "the span of the examples", BLUE)
    for tip, label, name in (((27, 49), (30, 47.5), "1"), ((25, 36), (28, 34.5), "2")):
        card.arrow((12, 49), tip, colour=INK)
        card.text(*label, f"$x^{{({name})}}$")
    shadow = [(39, 44), (48, 38.5), (57, 42), (64, 38), (71, 39), (76, 36)]
    weights = [(x, y - 26) for x, y in shadow]
    for path, colour in ((weights, VERMILLION), (shadow, BLUE)):
        for start, end in pairwise(path):
            card.arrow(start, end, colour=colour, gap=0.5, width=2.2)
        card.line(*path, colour=colour, width=0, marker="o", markersize=8)
    for i in (0, -1):
        card.line(weights[i], shadow[i], colour=GREEN, width=3, linestyle="--", zorder=1.5)
    card.text(36.5, 15.5, "initial weights", ha="right")
    card.text(76, 5.5, "trained weights")
    card.note(57.5, 25.5, "the same distance\nfrom the plane", GREEN)
    for y, title, words, colour in (
        (8, "each step", "adds a mix of the examples\nto a row of $W^{[1]}$", VERMILLION),
        (25, "the part outside the span", "never changes", GREEN),
        (40, "the part inside the span", "does all the learning:\nm numbers, not 12,288", BLUE),
    ):
        card.title(116, y, title, colour)
        card.text(116, y + 2.7, words, va="top")
    return card
