"""Cats: one head, a few coats and a few poses."""

from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState

from .pen import INK, PINK, WHITE, Pen


@dataclass(frozen=True)
class Coat:
    fur: str
    bib: str
    eyes: str
    stripes: str = ""
    patches: tuple[str, ...] = ()
    whiskers: str = WHITE
    lids: str = INK


GINGER = Coat("#ee9a3c", WHITE, "#8fce5a", stripes="#b85f1c")
CREAM = Coat("#efcf9c", WHITE, "#7cc4ea", stripes="#d19a58")
SILVER = Coat("#b9bac2", WHITE, "#9bd45e", stripes="#666874")
SNOW = Coat(WHITE, "#ffffff", "#6fc0ee", whiskers="#a79fa4")
CALICO = Coat(WHITE, "#ffffff", "#b5d44e", patches=("#e88d30", "#4a3f44"), whiskers="#a79fa4")
TABBY = Coat("#755a42", "#cdb593", "#c3dc55", stripes="#3a2b22")
BLACK = Coat("#2b2932", "#3d3a46", "#f5d340", lids=WHITE)
TUXEDO = Coat("#2b2932", WHITE, "#a9dc56", lids=WHITE)
SMOKE = Coat("#4b4f5e", "#757a8a", "#f5b83a", lids=WHITE)
# Coats that stand out from the backdrop. That cats come both lighter and darker than their
# surroundings is something a hidden layer can use, and logistic regression cannot.
COATS_ON_DARK = [GINGER, GINGER, CREAM, SILVER, SNOW, CALICO, TABBY]
COATS_ON_PALE = [TABBY, BLACK, BLACK, TUXEDO, SMOKE, GINGER]


def head(pen: Pen, coat: Coat, rng: RandomState) -> None:
    for side in pen.both_sides():
        side.blob("-29,2 -32,-36 -29,-41 -24,-38 0,-17", coat.fur)
        side.polygon("-26,-14 -27,-33 -13,-21", PINK, edge=False)
    skull = pen.blob("-12,-25 12,-25 29,-15 35,10 19,25 -19,25 -35,10 -29,-15", coat.fur)
    with pen.inside(skull):
        for side, colour in zip(pen.both_sides(), coat.patches, strict=False):
            side.oval(-22, -16, rng.uniform(14, 21), rng.uniform(14, 24), colour, edge=False)
        if coat.stripes:
            for side in pen.both_sides():
                for path in ("0,-26 0,-12", "-8,-26 -7,-16", "-34,-4 -26,-2", "-35,4 -27,4"):
                    side.line(path, 3.2, coat.stripes)
        pen.blob("0,-3 12,8 18,28 -18,28 -12,8", coat.bib, edge=False)
    dozing, pupil = rng.rand() < 0.15, rng.uniform(2.2, 4.4)
    for x in (-14, 14):
        if dozing:
            pen.at(x, 0).line("-6,-1 0,6 6,-1", 2.4, coat.lids)
        else:
            pen.oval(x, -1, 6.6, 6.8, coat.eyes)
            pen.oval(x, -1, pupil, 5.8, INK, edge=False)
            pen.dot(x + 2, -4, 1.7, "#ffffff")
    for side in pen.both_sides():
        side.line("0,11 -1,17 -6,17 -8,14", 1.5)
        for path in ("-18,10 -31,6 -44,6", "-18,13 -32,13 -44,16", "-17,16 -29,19 -39,25"):
            side.line(path, 1.1, coat.whiskers)
    pen.polygon("-4.5,7 4.5,7 0,12.5", "#e2697f", edge=False)


def body(pen: Pen, path: str, coat: Coat, rng: RandomState) -> None:
    """A trunk, with stripes down from its back or patches."""
    with pen.inside(pen.blob(path, coat.fur)):
        for x, colour in zip((26, 6), coat.patches, strict=False):
            pen.oval(x, rng.uniform(-4, 14), 11, 12, colour, edge=False)
        if coat.stripes:
            for x in range(-2, 40, 9):
                pen.at(x, 0).line("-3,-20 3,0 0,14", 3.2, coat.stripes)


def portrait(pen: Pen, coat: Coat, rng: RandomState) -> None:
    pen.blob("-20,5 20,5 36,50 34,100 -34,100 -36,50", coat.fur)
    pen.oval(0, 44, 14, 26, coat.bib, edge=False)
    if rng.rand() < 0.4:
        pen.limb("-21,26 0,37 21,26", 4, rng.choice(["#d5403a", "#2f86c4", "#2fa37c"]))
        pen.oval(0, 37, 3.5, 3.5, "#f5cf45")
    head(pen.at(0, 1, 1.08, rng.uniform(-10, 10)), coat, rng)


def sitting(pen: Pen, coat: Coat, rng: RandomState) -> None:
    pen.limb(rng.choice(["15,39 40,40 32,14 41,7", "15,39 42,36 42,12 33,8"]), 7, coat.fur)
    body(pen, "-14,-8 14,-8 28,26 26,45 -26,45 -28,26", coat, rng)
    pen.oval(0, 13, 10, 15, coat.bib, edge=False)
    for side in pen.both_sides():
        side.line("-13,24 -12,40", 1.3)
        side.oval(-7, 42, 6, 4, coat.bib)
    head(pen.at(0, -13, 0.8, rng.uniform(-12, 12)), coat, rng)


def lying(pen: Pen, coat: Coat, rng: RandomState) -> None:
    body(pen, "-30,0 10,-12 42,-6 46,34 0,34 -34,34", coat, rng)
    pen.limb("39,20 42,36 22,37 10,33", 7, coat.stripes or coat.fur)
    for x in (-26, -8):
        pen.oval(x, 30, 8, 5, coat.bib)
    head(pen.at(-12, 0, 0.84, rng.uniform(-14, 6)), coat, rng)


def walking(pen: Pen, coat: Coat, rng: RandomState) -> None:
    pen.limb(rng.choice(["30,6 45,-4 33,-24 42,-32", "30,6 44,-8 43,-30 32,-30"]), 7, coat.fur)
    for leg in ("-8,14 -3,28 -3,38", "22,14 19,28 15,38", "-14,12 -19,26 -24,36", "29,12 35,38"):
        pen.limb(leg, 7.5, coat.fur)
    body(pen, "-26,-6 10,-7 39,-7 39,26 5,25 -24,27", coat, rng)
    head(pen.at(-14, -10, 0.74, rng.uniform(-10, 10)), coat, rng)


POSES = np.array([portrait, portrait, sitting, sitting, lying, walking])
