"""The result of a run: its best network, its history, and its scores."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ..data.table import Table
from ..nets.events import EndPass
from ..ops import Array
from .checkpoints import Checkpoint
from .folder import RunFolder
from .job import UNFINISHED
from .network import Network
from .parts import Data, Parts, divide, inputs
from .recipes import OWN, recipe_in
from .scores import QuantityScore, Score, quantity_score, score


@dataclass(frozen=True)
class Run:
    name: str
    best: Checkpoint = field(repr=False)
    history: list[EndPass] = field(repr=False)
    test: Data = field(repr=False)
    validation: Data | None = field(repr=False)
    seconds: float = field(repr=False)
    warning: str = ""  # if it did not learn, or is unfinished

    @property
    def model(self) -> str:
        return self.best.settings.get("model", OWN)

    @property
    def network(self) -> Network:
        return self.best.network

    @property
    def finished(self) -> bool:
        return self.warning != UNFINISHED

    def predict(self, data: Data) -> Array:
        """A class number or a quantity for each example, prepared as in training."""
        check_is_set(data)
        return predictions(self.best, data)

    def score(self, data: Data) -> Score | QuantityScore:
        check_is_set(data)
        data = data.with_classes(self.best.classes)
        measure = score if self.best.classes else quantity_score
        return replace(measure(self.predict(data), data.labels), warning=self.warning)

    def validation_score(self) -> Score | QuantityScore:
        """The score to choose settings by."""
        if self.validation is None:
            raise ValueError(
                "this run held nothing out for validation. Split some examples off with "
                "data.split(0.2), and give them to train as validation=."
            )
        return self.score(self.validation)

    def test_score(self) -> Score | QuantityScore:
        """The final score. Choose no setting by it, or it is no longer a fair test."""
        return self.score(self.test)


def check_is_set(data: object) -> None:
    if not isinstance(data, Data):
        raise ValueError(
            f"expected an ImageSet or a Table, such as run.test, but got {type(data).__name__}. "
            "For an array, use run.network.predict. For new rows, use dnn.classify_rows."
        )


def run_of(last: Checkpoint, best: Checkpoint, parts: Parts) -> Run:
    name = last.settings.get("name", last.settings["model"])
    return Run(name, best, last.history, parts.test, parts.validation, last.seconds, best.warning)


def load_run(
    folder: str | Path, data: Data, *, validation: Data | None = None, layers: Sequence[type] = ()
) -> Run:
    """The run that `train` left in a folder, finished or not.

    Give it the `data` and any `validation` that `train` had, and your own classes as `layers`.
    """
    last, best = RunFolder(folder).load(layers)
    if "data" not in last.settings:
        raise ValueError(f"train did not make the files in {folder}. Use load_checkpoint.")
    recipe = recipe_in(last.settings)
    parts = divide(data, recipe, validation)
    if parts.fingerprint != last.settings["data"]:  # its test part might have been trained on
        raise ValueError(
            f"the run in {folder} was trained on other data. "
            "Give load_run the same data and validation= that train had."
        )
    if 0 < len(last.history) < recipe.passes and "passes" in last.settings:
        best = replace(best, warning=UNFINISHED)
    return run_of(last, best, parts)


def predictions(checkpoint: Checkpoint, data: Data) -> Array:
    network = checkpoint.network
    if (
        isinstance(data, Table)
        or checkpoint.columns
        or data.images.shape[1:] == network.input_shape
    ):
        return network.predict(inputs(data, checkpoint.columns))
    pieces = (data.subset(slice(i, i + 64)) for i in range(0, len(data), 64))  # to bound the memory
    return np.concatenate([network.predict(p.resized(network.input_shape).images) for p in pieces])
