"""Plants and things. Each takes a pen, a bright colour it may use, and the generator."""

from numpy.random import RandomState

from .pen import INK, WHITE, Pen, mix

LEAF = "#47a043"
WOOD = "#7a4c2c"
GLASS = "#b9e2f0"


def flower(pen: Pen, colour: str, rng: RandomState) -> None:
    pen.limb("0,-10 4,20 0,48", 3.5, LEAF)
    for side in pen.both_sides():
        side.at(-12, rng.uniform(26, 36), turn=30).oval(0, 0, 12, 5, LEAF)
    petals = rng.randint(5, 10)
    for i in range(petals):
        pen.at(0, -12, turn=360 * i / petals).oval(0, -19, 58 / petals, 12, colour)
    pen.oval(0, -12, 9, 9, "#f5c93a")


def tree(pen: Pen, colour: str, rng: RandomState) -> None:
    pen.polygon("-5,0 5,0 8,44 -8,44", WOOD)
    for x, y in ((-19, -3), (19, -3), (-12, -23), (12, -24), (0, -6)):
        pen.oval(x, y, 18, 17, LEAF, edge=x != 0)
    for x, y in rng.uniform((-24, -30), (24, 6), (6, 2)):
        pen.dot(x, y, 3.2, "#e23d32")


def mushroom(pen: Pen, colour: str, rng: RandomState) -> None:
    pen.blob("-9,-8 9,-8 16,42 -16,42", "#ead9b8")
    with pen.inside(pen.blob("-44,8 -36,-22 0,-40 36,-22 44,8 0,7", colour)):
        for x, y in ((-24, -8), (-8, -24), (4, -6), (19, -20), (30, -3)):
            pen.dot(x, y, rng.uniform(3.5, 6), WHITE)


def car(pen: Pen, colour: str, rng: RandomState) -> None:
    pen.blob("-28,12 -20,-20 -14,-20 20,-20 26,-20 36,12", colour)
    pen.blob("-45,0 -36,-2 38,-2 45,0 45,22 38,24 -38,24 -45,22", colour)
    pen.polygon("-19,-3 -14,-15 1,-15 1,-3", GLASS)
    pen.polygon("7,-3 7,-15 21,-15 26,-3", GLASS)
    pen.dot(-40, 7, 3.5, "#fbe678")
    for x in (-24, 25):
        pen.dot(x, 24, 10.5, INK)
        pen.dot(x, 24, 4.5, "#c4c4cc")


def house(pen: Pen, colour: str, rng: RandomState) -> None:
    pen.box(15, -36, 23, -14, WOOD)
    pen.box(-29, -6, 29, 38, colour)
    pen.polygon("-38,-6 0,-38 38,-6", rng.choice(["#a8382e", "#47506b", WOOD]))
    pen.box(-20, 12, -6, 38, WOOD)
    pen.box(5, 6, 21, 22, "#fbe678")
    pen.line("13,6 13,22", 1.4)
    pen.line("5,14 21,14", 1.4)


def boat(pen: Pen, colour: str, rng: RandomState) -> None:
    pen.line("0,-42 0,22", 2.6, WOOD)
    pen.polygon("4,-38 35,13 4,13", WHITE)
    pen.polygon("-4,-28 -4,13 -29,13", mix(colour, WHITE, 0.2))
    pen.polygon("-39,20 39,20 27,36 -27,36", colour)
    for x in (-14, 0, 14):
        pen.dot(x, 28, 2.8, WHITE)


def balloon(pen: Pen, colour: str, rng: RandomState) -> None:
    for side in pen.both_sides():
        side.line("-11,16 -6,34", 1.5)
    pen.box(-7, 33, 7, 43, "#b5803e")
    with pen.inside(pen.blob("-8,24 -34,-8 -28,-44 28,-44 34,-8 8,24", colour)):
        pen.oval(0, -10, 18, 35, "#f5d863", edge=False)
        pen.oval(0, -10, 7, 35, colour, edge=False)


def teapot(pen: Pen, colour: str, rng: RandomState) -> None:
    pen.limb("22,-2 44,-8 42,20 22,22", 4.5, colour)
    pen.limb("-22,20 -37,16 -35,-2 -43,-7", 6.5, colour)
    pen.oval(0, -22, 4, 4, WHITE)
    pen.oval(0, -12, 15, 7, colour)
    with pen.inside(pen.blob("-24,-13 24,-13 34,20 20,35 -20,35 -34,20", colour)):
        for x in range(-24, 25, 12):
            pen.dot(x, 11, 3.6, WHITE)
