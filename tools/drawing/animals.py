"""Animals that are not cats. Each takes a pen, a bright colour it may use, and the generator."""

from numpy.random import RandomState

from .pen import INK, PINK, WHITE, Pen, mix


def eye(pen: Pen, x: float, y: float, radius: float = 3.6) -> None:
    pen.dot(x, y, radius, INK)
    pen.dot(x + radius / 3, y - radius / 3, radius / 3, "#ffffff")


def dog(pen: Pen, colour: str, rng: RandomState) -> None:
    fur = rng.choice(["#c98f4e", "#9a6238", "#d9c3a0"])
    pen.limb("16,36 32,32 34,18", 6, fur)
    pen.blob("-14,0 14,0 26,46 -26,46", fur)
    pen.limb("-14,14 0,21 14,14", 4, colour)
    pen.blob("-20,-38 20,-38 24,0 14,17 -14,17 -24,0", fur)
    pen.oval(0, 12, 5, 8, "#e8637a")
    pen.oval(0, 0, 13, 10, WHITE)
    for side in pen.both_sides():
        side.blob("-13,-38 -30,-35 -40,2 -24,8 -20,-18", "#55341f")
        side.oval(-10, 42, 8, 4, fur)
        eye(side, -9, -17)
    pen.oval(0, -4, 5.5, 3.8, INK)
    pen.line("0,0 0,9", 1.4)


def rabbit(pen: Pen, colour: str, rng: RandomState) -> None:
    fur = rng.choice([WHITE, "#b89a7c", "#a9a6ad"])
    pen.oval(22, 35, 7, 7, WHITE)
    pen.oval(0, 28, 20, 17, fur)
    for side in pen.both_sides():
        ear = side.at(-9, -27, turn=rng.uniform(-18, -2))
        ear.oval(0, 0, 6.5, 21, fur)
        ear.oval(0, 0, 3, 15, PINK, edge=False)
        side.oval(-12, 43, 9, 4, fur)
    pen.oval(0, 3, 20, 17, fur)
    for side in pen.both_sides():
        eye(side, -9, 0, 3.2)
    pen.box(-2.5, 11, 2.5, 16, "#ffffff")
    pen.dot(0, 7, 3, PINK)


def bird(pen: Pen, colour: str, rng: RandomState) -> None:
    pen.limb("-46,36 0,32 46,38", 4, "#7a5232")
    for x in (-6, 5):
        pen.at(x, 0).line("0,18 0,33", 2.4, "#eab040")
    pen.polygon("14,0 45,-10 43,4 18,16", mix(colour, INK, 0.3))
    pen.polygon("-28,-21 -43,-14 -28,-9", "#f3b632")
    with pen.inside(pen.blob("-32,-34 -2,-36 6,-12 30,-2 18,25 -28,25", colour)):
        pen.oval(-20, 14, 16, 17, mix(colour, WHITE, 0.6), edge=False)
    pen.blob("-8,-8 14,-6 32,10 -4,16", mix(colour, INK, 0.3))
    eye(pen, -18, -19)


def penguin(pen: Pen, colour: str, rng: RandomState) -> None:
    for side in pen.both_sides():
        side.at(-27, 10, turn=rng.uniform(15, 45)).oval(0, 0, 6, 18, "#343c52")
    pen.blob("-20,-43 20,-43 26,0 32,43 -32,43 -26,0", "#343c52")
    pen.oval(0, 17, 19, 23, WHITE, edge=False)
    for side in pen.both_sides():
        side.oval(-8, -20, 10, 13, WHITE, edge=False)
        side.oval(-12, 42, 9, 3.5, "#f09a2c")
        eye(side, -8, -22, 3.2)
    pen.limb("-22,-6 0,3 22,-6", 5, colour)
    pen.polygon("-5,-16 5,-16 0,-9", "#f09a2c")


def duck(pen: Pen, colour: str, rng: RandomState) -> None:
    pen.blob("-34,-2 14,2 44,-14 38,34 -34,34", "#f5cf3d")
    pen.oval(-34, -12, 10, 4.5, "#ee7d24")
    pen.oval(-14, -17, 17, 17, "#f5cf3d")
    pen.blob("-8,8 28,4 16,26 -6,23", "#e5b024")
    eye(pen, -19, -21)


def fish(pen: Pen, colour: str, rng: RandomState) -> None:
    for fin in ("18,0 44,-20 38,0 44,20", "-12,-18 8,-32 14,-12", "-6,18 8,29 10,14"):
        pen.polygon(fin, mix(colour, INK, 0.25))
    with pen.inside(pen.oval(-6, 0, 32, rng.uniform(18, 24), colour)):
        for x in (-6, 10):
            pen.at(x, 0).line("-3,-26 5,0 -3,26", 5, mix(colour, WHITE, 0.7))
    pen.oval(-23, -5, 5, 5, WHITE)
    eye(pen, -23, -5, 3.2)
    pen.line("-36,6 -31,9 -27,7", 1.5)
    for x, y in ((-41, -20), (-35, -31), (-41, -40)):
        pen.dot(x, y, 2.8, "#b4e0ee")


def frog(pen: Pen, colour: str, rng: RandomState) -> None:
    skin = rng.choice(["#5cb83c", "#86c232", "#38a85a"])
    for side in pen.both_sides():
        side.at(-27, 22, turn=-25).oval(0, 0, 10, 16, skin)
    pen.oval(0, 17, 23, 20, skin)
    pen.oval(0, 22, 13, 13, "#d9e596", edge=False)
    pen.oval(0, -7, 31, 18, skin)
    for side in pen.both_sides():
        side.oval(-24, 37, 12, 3.5, skin)
        side.oval(-16, -24, 10, 10, skin)
        side.dot(-16, -24, 7, WHITE)
        eye(side, -15, -24, 4)
    pen.line("-19,-6 0,9 19,-6", 2)


def butterfly(pen: Pen, colour: str, rng: RandomState) -> None:
    pen = pen.at(0, 0, turn=rng.uniform(-25, 25))
    for side in pen.both_sides():
        side.blob("0,0 -38,2 -34,38 -6,34", mix(colour, WHITE, 0.25))
        side.blob("2,4 -16,-34 -48,-38 -42,6", colour)
        side.oval(-27, -15, 6, 6, WHITE)
        side.dot(-21, 19, 4.5, INK)
        side.line("0,-16 -3,-30 -10,-35", 1.6)
    pen.oval(0, 4, 3.5, 20, "#4d3630")
    pen.oval(0, -17, 4.5, 4.5, "#4d3630")


def ladybird(pen: Pen, colour: str, rng: RandomState) -> None:
    pen = pen.at(0, 0, turn=rng.uniform(-60, 60))
    pen.oval(0, -24, 14, 12, INK)
    for side in pen.both_sides():
        for path in ("-20,-8 -36,-16", "-24,6 -39,6", "-20,20 -35,30", "-4,-32 -7,-41 -13,-43"):
            side.line(path, 2.4)
        side.dot(-6, -29, 3, WHITE)
    pen.oval(0, 6, 27, 29, "#dc3430")
    pen.line("0,-23 0,35", 1.8)
    for side in pen.both_sides():
        for x, y in ((-10, -9), (-17, 7), (-9, 21)):
            side.dot(x, y, 4.8, INK)
