"""Diagrams of the chain rule on a graph."""

from .card import BLUE, GREEN, GREY, VERMILLION, Card, tint


def paths() -> Card:
    """One input's two paths to the loss, through a layer of two units."""
    card = Card(50)
    inputs, scores, loss = [(10, 8), (10, 25), (10, 42)], [(52, 14), (52, 36)], (88, 25)
    weights = [(1, 2, -1), (3, 0.5, 2)]
    for score, row in zip(scores, weights, strict=True):
        for j, (start, weight) in enumerate(zip(inputs, row, strict=True)):
            colour = tint(GREY, 0.6) if j else BLUE
            card.arrow(start, score, colour=colour, gap=4.8, width=1.6 if j else 3)
            x, y = (a + 0.26 * (b - a) for a, b in zip(start, score, strict=True))
            words, backing = str(weight).replace("-", "−"), {"fc": "white", "lw": 0, "pad": 2}
            card.text(x, y, words, 20, GREY if j else BLUE, bbox=backing)
        card.arrow(score, loss, gap=4.8, width=3)
    for j, place in enumerate(inputs, 1):
        card.unit(*place, 4.3, f"$a_{j}$", BLUE if j == 1 else GREY)
    for k, place in enumerate(scores, 1):
        card.unit(*place, 4.3, f"$z_{k}$")
    card.unit(*loss, 4.3, r"$\mathcal{L}$", GREEN)
    card.text(72, 14, "$dz_1 = 2$", 21, VERMILLION)
    card.text(72, 36, "$dz_2 = -1$", 21, VERMILLION)
    card.title(118, 12, "two paths from $a_1$")
    card.text(118, 20, r"through $z_1$:  $1 \cdot 2$", 20)
    card.text(118, 27, r"through $z_2$:  $3 \cdot (-1)$", 20)
    card.text(118, 36, "$da_1 = 2 - 3 = -1$", 21, VERMILLION)
    return card


def graph() -> Card:
    """J = z * z with z = w * x + b: the values above each node, and the gradients below."""
    card = Card(52)
    nodes = {  # place, label, value, gradient
        "w": ((12, 12), "$w$", "3", "20"),
        "x": ((12, 38), "$x$", "2", "30"),
        "product": ((44, 14), r"$w \cdot x$", "6", "10"),
        "b": ((44, 39), "$b$", "−1", "10"),
        "z": ((82, 25), "$z$", "5", "5 + 5 = 10"),
        "J": ((124, 25), "$J$", "25", "1"),
    }
    for start, end in [("w", "product"), ("x", "product"), ("product", "z"), ("b", "z")]:
        card.arrow(nodes[start][0], nodes[end][0], gap=5.6)
    for y in (23, 27):
        card.arrow((82, y), (124, y), gap=5.2)
    for name, ((x, y), label, value, gradient) in nodes.items():
        card.unit(x, y, 5, label, GREY if name in "wxb" else BLUE)
        card.text(x, y - 8, value, 21, BLUE)
        card.text(x + 2 * (name == "z"), y + 8, gradient, 21, VERMILLION)
    card.note(103, 19.5, "used twice")
    card.title(118, 5, "values, above", BLUE)
    card.title(118, 46, "gradients, below", VERMILLION)
    return card
