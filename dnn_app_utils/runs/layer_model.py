"""`L_layer_model`: the one call that initialises, trains, reports and, in a notebook, plots."""

from collections.abc import Sequence
from importlib import import_module

from numpy.typing import ArrayLike

from ..dense import Parameters
from ..dense.initialization import initialize_parameters_deep
from .choosing import Answers, choosing
from .dense_checks import check_layer_dims
from .fit import fit
from .notebook import in_notebook
from .verdicts import OVERFLOW


def L_layer_model(
    X: ArrayLike,
    Y: ArrayLike,
    layers_dims: Sequence[int],
    learning_rate: float = 0.0075,
    num_iterations: int = 3000,
    print_cost: bool = False,
    *,
    seed: int | None = None,
    l2: float = 0.0,
    centre: bool = False,
    workbook: Answers | None = None,
) -> Parameters:
    """Train a network of ReLU layers and a sigmoid output, and return its parameters.

    X is (layers_dims[0], m) and Y is (1, m). In a notebook it also draws the cost curve.
    Without a seed, the weights start as published, or as the workbook's own function has them.
    """
    check_layer_dims(layers_dims)
    with choosing(workbook):
        start = initialize_parameters_deep(layers_dims, **({} if seed is None else {"seed": seed}))

    def on_cost(i: int, cost: float) -> None:
        if print_cost and i % 100 == 0:
            print(f"Cost after iteration {i}: {cost:f}")

    run = fit(
        X,
        Y,
        start,
        learning_rate,
        num_iterations,
        l2=l2,
        centre=centre,
        on_cost=on_cost,
        workbook=workbook,
    )
    if run.verdict is OVERFLOW:
        raise ValueError(f"training diverged at rate {learning_rate}: {OVERFLOW.reason}")
    if run.verdict.failed:
        print(f"The run {run.verdict.kind}: {run.verdict.reason}")
    if in_notebook():  # only then is matplotlib loaded
        import_module("dnn_app_utils").plot_costs({f"learning rate {learning_rate:g}": run})
    return run.parameters
