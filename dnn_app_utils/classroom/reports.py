"""Results side by side: intervals, the scoreboard, the published runs, and library source."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from html import escape

from IPython.display import display
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ..data.cats import PhotographsMissing, photographs
from ..data.imageset import ImageSet
from ..ops.substitution import Substitutes
from ..runs.dense import flatten, probabilities
from ..runs.fit import fit
from ..runs.published import DENSE_RECIPES, REFERENCE
from ..runs.scores import Score, score
from ..runs.train import Run
from .curves import plot_curves
from .style import BLUE, GREY, figure


def show_source(function: Callable) -> None:
    """Show a function of the library, from its real source."""
    source = inspect.getsource(function)
    display({"text/markdown": f"```python\n{source}```", "text/plain": source}, raw=True)


def show_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    cells = [[str(cell) for cell in row] for row in [header, *rows]]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    text = "\n".join("  ".join(map(str.rjust, row, widths)) for row in cells)
    html = "".join(
        "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"
        for row, tag in zip(cells, ["th"] + ["td"] * len(rows), strict=True)
    )
    style = "font-size: 1.1em; white-space: nowrap"
    table = f'<table class="tex2jax_ignore" style="{style}">{html}</table>'
    display({"text/html": table, "text/plain": text}, raw=True)


def plot_scores(scores: Mapping[str, Score], title: str = "") -> Figure:
    """Accuracies on one set of examples, with their 95% intervals and the baseline."""
    with figure("figure: accuracies with intervals", 9, 1.3 + 0.27 * len(scores)) as fig:
        axes = fig.subplots()
        for row, result in enumerate(scores.values()):
            axes.plot(result.interval, [row, row], c=BLUE, label="95% interval" * (row == 0))
            axes.plot(result.accuracy, row, "o", c=BLUE, ms=8)
        axes.axvline(result.baseline, c=GREY, ls="--", label="baseline")
        names = [f"{name}: {s.correct}/{s.total}" for name, s in scores.items()]
        axes.set_yticks(range(len(scores)), names)
        axes.set(xlabel="accuracy", ylim=(len(scores) - 0.5, -0.5), title=title)
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return fig


def scoreboard(runs: Sequence[Run]) -> None:
    """Every run on its test set, beside the baseline of always giving the commonest answer."""
    rows = []
    for run in runs:
        s = run.test_score()
        rows.append(
            [run.model, run.test.name, f"{s.correct}/{s.total}", f"{s.accuracy:.2%}"]
            + ["{:.1%} to {:.1%}".format(*s.interval), f"{s.baseline:.1%}"]
            + [f"{run.network.parameter_count:,}", f"{run.seconds:.1f} s"]
        )
    header = "model,data,correct,accuracy,95% interval,baseline,parameters,training"
    show_table(header.split(","), rows)


def published_run(model: str, *, workbook: Substitutes | None = None) -> ImageSet | None:
    """Train a dense model on the photographs, and set its numbers beside the reference ones.

    Returns the photographs, or None if they cannot be had. It never shows one.
    """
    try:
        photos = photographs()
    except PhotographsMissing as error:
        print(f"This section is skipped, because {error}")
        return None
    recipe, reference = DENSE_RECIPES[model], REFERENCE[model]
    train, test = photos.train_test()
    X = flatten(train.images)
    settings = (recipe.start(len(X)), recipe.learning_rate, recipe.iterations)
    run = fit(X, train.labels, *settings, model=recipe.model, every=100, workbook=workbook)
    agree = sum(f"{a:f}" == f"{b:f}" for a, b in zip(run.costs, reference.costs, strict=False))
    print(f"{agree} of the {len(reference.costs)} {reference.source} costs match to six decimals.")
    if workbook and agree < len(reference.costs):
        print("Did one of your functions pass with a caution? A tiny difference grows in training.")
    for name, part, theirs in [("train", train, reference.train), ("test", test, reference.test)]:
        ours = score(probabilities(flatten(part.images), run.parameters) > 0.5, part.labels)
        print(f"{name:>5}: {ours}; {reference.source}: {theirs}/{len(part)}")
    hundreds = range(0, recipe.iterations, 100)
    curves = {"ours": (run.iterations, run.costs), reference.source: (hundreds, reference.costs)}
    plot_curves(curves, xlabel="iteration", ylabel="training cost", title="On the photographs")
    return photos
