"""Every model on its test set, beside the baseline that ignores the input."""

from typing import Any

from ..runs.checkpoints import Checkpoint
from ..runs.dense import flatten, probabilities
from ..runs.failures import beats_guessing
from ..runs.fit import Fit
from ..runs.network import Network
from ..runs.parts import Data
from ..runs.run import Run, predictions
from ..runs.scores import QuantityScore, Score, quantity_score, rounded, score
from .curves import named
from .reports import show_table

HEADERS = {
    Score: ["correct", "accuracy", "95% interval", "baseline"],
    QuantityScore: ["examples", "RMSE", "mean absolute error", "baseline RMSE"],
}


def scoreboard(runs: Any, test: Data | None = None) -> None:
    """A table for a list of runs, or for a dictionary from names to runs.

    What `train` returns brings its own test set. A network, a trainer, a checkpoint or what `fit`
    returns is scored on `test`.
    """
    tables: dict[type, list[list[str]]] = {}
    warnings = []
    for name, run in named(runs).items():
        data = run.test if test is None and isinstance(run, Run) else test
        if data is None:
            raise ValueError(
                f"{name} has no test set of its own. Give one: scoreboard(runs, test)."
            )
        result, parameters, warning = marked(run, data)
        seconds = f"{run.seconds:.1f} s" if isinstance(run, Run) else ""
        row = [f"{name} *" if warning else name, data.name, *cells(result), f"{parameters:,}"]
        tables.setdefault(type(result), []).append([*row, seconds])
        warnings += [f"* {name}: {warning}"] if warning else []
    for kind, rows in tables.items():
        header = ["model", "data", *HEADERS[kind], "parameters", "training"]
        filled = [column for column in zip(header, *rows, strict=True) if any(column[1:])]
        first, *rest = zip(*filled, strict=True)
        show_table(first, rest)
    for line in warnings:
        print(line)


def marked(run: Any, data: Data) -> tuple[Score | QuantityScore, int, str]:
    """Its score, its number of parameters, and a warning if it did not learn."""
    if isinstance(run, Run):
        return run.score(data), run.network.parameter_count, run.warning
    network = getattr(run, "network", run)
    if isinstance(run, Fit) and hasattr(data, "images"):
        answers = (probabilities(flatten(data.images), run.parameters)[0] > 0.5).astype(int)
        count = sum(value.size for value in run.parameters.values())
    elif isinstance(run, Checkpoint):
        data = data.with_classes(run.classes)
        answers, count = predictions(run, data), network.parameter_count
    elif isinstance(network, Network) and hasattr(data, "images"):
        answers, count = network.predict(data.images), network.parameter_count
    elif isinstance(network, Network):
        raise ValueError(
            "a network alone does not know how a table's columns were scaled. "
            "Give the run that train returned, or its checkpoint."
        )
    else:
        raise ValueError(
            f"a {type(run).__name__} cannot be scored. Give a run, a network, a trainer or a "
            "checkpoint. For a history, use plot_costs."
        )
    classifies = data.classes is not None
    learned = beats_guessing(answers, data.labels, classifies)
    warning = "" if learned else "This did not learn: it is no better than guessing."
    return (score if classifies else quantity_score)(answers, data.labels), count, warning


def cells(s: Score | QuantityScore) -> list[str]:
    if isinstance(s, QuantityScore):
        return [str(s.total), rounded(s.rmse), rounded(s.mae), rounded(s.baseline)]
    interval = "{:.1%} to {:.1%}".format(*s.interval)
    return [f"{s.correct}/{s.total}", f"{s.accuracy:.2%}", interval, f"{s.baseline:.1%}"]
