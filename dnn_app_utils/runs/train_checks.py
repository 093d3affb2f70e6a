"""Refuse what `train` cannot use, before any data is read or any file is written."""

from pathlib import Path
from typing import Any

import numpy as np

from ..data.imageset import ImageSet
from ..data.table import Table
from .folder import RunFolder
from .layer_checks import check_loss
from .network import Network
from .optimizer_checks import check_optimizer
from .recipes import MODELS


def check_arguments(
    model: object, data: object, seed: int, *, recipe: object, **overrides: Any
) -> None:
    """`overrides` are passes, learning_rate, optimizer and loss, with None for those not given."""
    given = [name for name, value in overrides.items() if value is not None]
    if isinstance(model, str):
        if model not in MODELS:
            raise ValueError(f"there is no model {model!r}. Choose from {MODELS}.")
    elif not isinstance(model, Network | list | tuple):
        raise ValueError(
            f"expected a model's name, a list of layers or a dnn.Network, but got {model!r:.80}."
        )
    elif data is None:
        raise ValueError("your own network needs its data: train(network, data).")
    if not isinstance(data, ImageSet | Table | None):
        raise ValueError(
            f"expected an ImageSet or a Table as the data, but got a {type(data).__name__}. "
            "Read it with dnn.load_images, or with dnn.load_table, which takes a DataFrame too."
        )
    if not isinstance(seed, int | np.integer) or not 0 <= seed < 2**32:
        raise ValueError(f"the seed must be a whole number, 0 or more, but got {seed!r}.")
    if model == "transfer" and (given or recipe != "best"):
        raise ValueError(
            f"transfer fits one layer in one go, so {[*given, 'recipe'][0]}= does not apply."
        )
    check_loss(overrides["loss"])
    if "loss" in given and isinstance(model, Network):
        raise ValueError("a Network has its loss already: dnn.Network(layers, shape, loss=...).")
    if "optimizer" in given:
        check_optimizer(overrides["optimizer"])
        if "learning_rate" in given:
            raise ValueError(
                "your optimiser has its own learning rate, so leave learning_rate= out."
            )
        if overrides["optimizer"].steps:
            raise ValueError("this optimiser remembers an earlier training. Make a new one.")


def open_folder(out: str | Path | None, resume: object, keep: object) -> RunFolder | None:
    if resume not in (False, True, "auto") or keep not in ("best", "all"):
        raise ValueError(
            'resume must be False, True or "auto", and keep "best" or "all", '
            f"but got {resume!r} and {keep!r}."
        )
    if resume and out is None:
        raise ValueError("resume needs the run's folder: pass it as out=.")
    return None if out is None else RunFolder(out, keep_all=keep == "all")
