"""Results side by side: tables, intervals, the published runs, and library source."""

import inspect
import re
from collections.abc import Mapping, Sequence
from html import escape
from textwrap import dedent
from typing import Any

from IPython.display import display
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ..data.cats import PhotographsMissing, photographs
from ..data.imageset import ImageSet
from ..runs.choosing import Answers
from ..runs.dense import flatten, probabilities
from ..runs.fit import fit
from ..runs.published import DENSE_RECIPES, REFERENCE
from ..runs.scores import Score, score
from .curves import plot_curves
from .style import BLUE, COST, GREY, figure


def show_source(*things: Any) -> None:
    """Show functions, classes or methods of the library, from their real source."""
    sources = []
    for thing in things:
        try:
            source = dedent(inspect.getsource(getattr(thing, "fget", thing)))
        except (TypeError, OSError):
            raise ValueError(
                f"there is no source file for {thing!r:.60}. Give a function, a class or a method "
                "of the library, without brackets: show_source(dnn.sigmoid)."
            ) from None
        sources.append(re.sub(r"(?m)^@replaceable\n", "", source))
    text = "\n\n".join(sources)
    display({"text/markdown": f"```python\n{text}```", "text/plain": text}, raw=True)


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


def published_run(model: str, *, workbook: Answers | None = None) -> ImageSet | None:
    """Train a dense model on the photographs, and set its numbers beside the reference ones.

    Returns the photographs, or None if they cannot be had. It never shows one.
    """
    if model not in DENSE_RECIPES:
        raise ValueError(f"there is no published run {model!r}. Choose from {list(DENSE_RECIPES)}.")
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
    curves = {
        "ours": (range(len(run.curve)), run.curve),
        reference.source: (hundreds, reference.costs),
    }
    plot_curves(curves, xlabel="iteration", ylabel=COST, title="On the photographs")
    return photos
