"""Points in a plane, and the boundary that a model draws between them."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..data.points import Points
from ..dense import Parameters
from ..ops import Array
from ..runs.dense import probabilities
from .style import BLUE, RED, SIGNED, figure

SIDE = np.linspace(-2.6, 2.6, 70)
GRID = np.stack([axis.ravel() for axis in np.meshgrid(SIDE, SIDE)])  # the plane, as examples
EDGES = (SIDE[0], SIDE[-1])
PLANE: dict[str, Any] = {"xlabel": "x₁", "ylabel": "x₂", "xlim": EDGES, "ylim": EDGES, "aspect": 1}


def draw_plane(axes: Axes, points: Points, on_grid: Array, title: str) -> None:
    """The training points, over the probability of class 1 at each point of GRID."""
    P = on_grid.reshape(len(SIDE), -1)
    axes.contourf(SIDE, SIDE, P, np.linspace(-0.001, 1.001, 12), cmap=SIGNED, alpha=0.35)
    if P.min() < 0.5 < P.max():
        axes.contour(SIDE, SIDE, P, [0.5], colors="black", linewidths=1.5)
    for label, colour, marker in [(0, BLUE, "o"), (1, RED, "^")]:
        x1, x2 = points.X[:, points.Y[0] == label]
        axes.scatter(x1, x2, 16, colour, marker=marker, linewidths=0, label=f"class {label}")
    axes.set_title(title)


def show_points(panels: dict[str, tuple[Points, Parameters]]) -> Figure:
    """A panel for each title: points, and the parameters of a dense network trained on them."""
    with figure("figure: two classes of points", 1.3 + 3 * len(panels), 3.4) as fig:
        for i, (title, (points, parameters)) in enumerate(panels.items(), 1):
            axes = fig.add_subplot(1, len(panels), i, **PLANE)
            draw_plane(axes, points, probabilities(GRID, parameters), title)
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), markerscale=2, handletextpad=0)
    return fig
