"""A confusion matrix, beside the mistakes in whichever of its cells you choose."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from ...data.imageset import ImageSet
from ...runs.scores import confusion_matrix
from ..pictures import class_probabilities, draw_mistakes, mistakes, short_names
from ..style import RED
from .controls import menu
from .lab import Lab
from .stage import panel

ANY, SHOWN = -1, 10


class ConfusionLab(Lab):
    description = "lab: a confusion matrix and the mistakes in the chosen cells"
    size = (10.5, 4.1)
    pointing = "press"

    def __init__(self, data: ImageSet, probabilities: ArrayLike) -> None:
        self.data = data.subset(np.arange(len(data)))
        self.P = class_probabilities(probabilities, data).copy()
        self.wrong = mistakes(self.data, self.P)
        options = [("anything", ANY)] + [(name, k) for k, name in enumerate(data.classes)]
        super().__init__(truth=menu("truly", options), said=menu("but said", options))

    def set_up(self, fig: Figure) -> None:
        n, names = len(self.P), short_names(self.data.classes)
        counts = confusion_matrix(self.P.argmax(axis=0), self.data.labels, n)
        long = max(map(len, names)) > 2 and n <= 16
        edges = (0.14, 0.39, 0.36) if long else (0.05, 0.39, 0.14)
        self.matrix = axes = panel(fig, *edges, 0.98, xlabel="the network said", ylabel="truly")
        errors = counts * (1 - np.eye(n))  # the right answers would drown them in colour
        axes.imshow(errors, cmap="Blues", vmax=1.6 * max(1, errors.max()))
        if n <= 16:
            axes.set_xticks(range(n), names, rotation=90 if long else 0, size=11 if long else 13)
            axes.set_yticks(range(n), names, size=11 if long else 13)
            for row, column in np.argwhere(counts):
                size = 9 if row == column and n > 5 else 12
                axes.text(column, row, counts[row, column], ha="center", va="center", size=size)
        places = [(0.405 + 0.119 * j, bottom) for bottom in (0.52, 0.02) for j in range(SHOWN // 2)]
        self.cells = [panel(fig, x, x + 0.108, y, y + 0.33) for x, y in places]

    def point(self, across: float, down: float) -> None:
        if place := self.stage.locate(self.matrix, across, down):
            said, truth = np.clip(np.rint(place), 0, len(self.P) - 1).astype(int).tolist()
            self.move(truth=truth, said=ANY if said == truth else said)

    def draw(self, truth: int, said: int) -> str:
        (x, width), (y, height) = ((0, len(self.P)) if k == ANY else (k, 1) for k in (said, truth))
        box = Rectangle((x - 0.5, y - 0.5), width, height, fill=False, ec=RED, lw=3)
        self.matrix.add_artist(box)
        chosen = self.wrong[(self.data.labels[self.wrong] == truth) | (truth == ANY)]
        chosen = chosen[(self.P[:, chosen].argmax(axis=0) == said) | (said == ANY)]
        draw_mistakes(self.cells, self.data, self.P, chosen[:SHOWN])
        if not len(chosen):
            return "There are no mistakes in the outlined cells. Press on another cell."
        which = f"the {SHOWN} most confident" if len(chosen) > SHOWN else "all of them"
        return (
            f"The outline holds {len(chosen)} of the {len(self.wrong)} mistakes. Here are {which}."
        )
