"""A confusion matrix, beside the mistakes in whichever of its cells you choose."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from ...data.imageset import ImageSet
from ..pictures import class_name, class_probabilities, draw_mistakes, mistakes
from ..style import RED
from .lab import Lab, menu

ANY = -1


class ConfusionLab(Lab):
    description = "lab: a confusion matrix and the mistakes in the chosen cells"
    size = (10.5, 4.4)

    def __init__(self, data: ImageSet, probabilities: ArrayLike) -> None:
        self.data = data.subset(np.arange(len(data)))
        self.P = class_probabilities(probabilities, data).copy()
        options = [("anything", ANY)] + [(name, k) for k, name in enumerate(data.classes)]
        super().__init__(truth=menu("truly", options), said=menu("but said", options))

    def draw(self, fig: Figure, truth: int, said: int) -> str:
        labels, answers, n = self.data.labels, self.P.argmax(axis=0), len(self.P)
        counts = np.bincount(labels * n + answers, minlength=n * n).reshape(n, n)
        left, right = fig.subfigures(1, 2, width_ratios=[4, 5], squeeze=False)[0]
        axes = left.subplots()
        errors = counts * (1 - np.eye(n))  # the right answers would drown them in colour
        axes.imshow(errors, cmap="Blues", vmax=1.6 * max(1, errors.max()))
        if n <= 16:
            names = [class_name(name) for name in self.data.classes]
            axes.set_xticks(range(n), names, rotation=90 * (max(map(len, names)) > 2))
            axes.set_yticks(range(n), names)
            for row, column in np.argwhere(counts):
                size = 9 if row == column else 12
                axes.text(column, row, counts[row, column], ha="center", va="center", size=size)
        axes.set(xlabel="the network said", ylabel="truly")
        (x, width), (y, height) = ((0, n) if k == ANY else (k, 1) for k in (said, truth))
        axes.add_patch(Rectangle((x - 0.5, y - 0.5), width, height, fill=False, ec=RED, lw=3))

        wrong = mistakes(self.data, self.P)
        chosen = wrong[(labels[wrong] == truth) | (truth == ANY)]
        chosen = chosen[(answers[chosen] == said) | (said == ANY)]
        draw_mistakes(right, self.data, self.P, chosen[:12], columns=4)
        if not len(chosen):
            return "There are no mistakes in the outlined cells."
        return f"{len(chosen)} of the {len(wrong)} mistakes are outlined, most confident first."
