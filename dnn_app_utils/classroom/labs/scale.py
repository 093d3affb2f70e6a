"""Chapter 3's lab on the size of the starting weights."""

from functools import lru_cache

import numpy as np
from matplotlib.figure import Figure

from ...data.imageset import ImageSet
from ...dense.initialization import initialize_parameters_deep, initialize_scaled
from ...dense.propagation import L_model_backward, L_model_forward, deep_model
from ...exercises.workbook import Workbook
from ...ops.substitution import pick
from ...runs.fit import Fit, fit
from ...runs.published import DENSE_RECIPES
from ..curves import log_scale
from ..style import BLUE, GREY
from .lab import Lab, log_slider
from .rates import Columns

Measures = tuple[list[float], list[float], Fit]


class ScaleLab(Lab):
    """One scale for every layer, against scaling each layer by 1 / sqrt(inputs)."""

    description = "lab: activations and gradients by layer, and the cost"
    size = (10.5, 3.8)

    def __init__(self, data: ImageSet, *, workbook: Workbook | None = None) -> None:
        self.train, self.workbook = Columns(data), workbook
        self.measures = lru_cache(64)(self.measure)
        super().__init__(scale=log_slider("initial scale", 0.1, 0.001, 3))

    def measure(self, scale: float | None, version: int | None) -> Measures:
        """The typical size of Z and of dW in each layer at the start, and the run from there."""
        X, Y, book, recipe = self.train.X, self.train.Y[None], self.workbook, DENSE_RECIPES["deep"]
        dims = [len(X), *recipe.hidden, 1]
        start = (
            initialize_scaled(dims, scale)
            if scale
            else pick(book, initialize_parameters_deep)(dims)
        )
        with np.errstate(all="ignore"):
            AL, caches = L_model_forward(X, start)
            grads = L_model_backward(AL, Y, caches)
        signal = [float(np.abs(Z).mean()) for _, Z in caches]
        gradient = [float(np.abs(grads[f"dW{l}"]).mean()) for l in range(1, len(dims))]
        run = fit(X, Y, start, recipe.learning_rate, recipe.iterations, workbook=book)
        return signal, gradient, run

    def draw(self, fig: Figure, scale: float) -> str:
        version = self.workbook.version if self.workbook else None
        signals, gradients, curve = fig.subplots(1, 3)
        for chosen, colour, dashes in [(None, GREY, "--"), (scale, BLUE, "-")]:
            signal, gradient, run = self.measures(chosen, version)
            layers = range(1, len(signal) + 1)
            signals.plot(layers, signal, "o", c=colour, ls=dashes)
            gradients.plot(layers, gradient, "o", c=colour, ls=dashes)
            name = f"every layer at {scale:g}" if chosen else "each layer at 1 / √inputs"
            curve.plot(run.iterations, run.costs, c=colour, ls=dashes, label=name)
        for axes, name in [(signals, "signal: mean |Z|"), (gradients, "gradients: mean |dW|")]:
            axes.set(xlabel="layer", ylabel=name, xticks=layers, title="at the start")
            log_scale(axes)
        curve.set(xlabel="iteration", ylabel="training cost", ylim=(0, 1.2), title="in training")
        fig.legend(loc="outside upper center", ncols=2)
        self.outcome = f"scale {scale:g}: {run.verdict.kind}, at a cost of {run.costs[-1]:.2f}"
        message = str(run.verdict)
        if run.verdict.failed:  # the rate is the published one, so the usual advice would mislead
            message = (
                f"{run.verdict.kind.capitalize()}: weights this large make the first steps huge."
            )
        return f"{message}\n{self.workbook.credit(deep_model) if self.workbook else ''}"
