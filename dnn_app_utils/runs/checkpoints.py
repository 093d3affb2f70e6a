"""A network, how its inputs are prepared, and the state of its training: saved, and loaded."""

import io
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..data.columns import Columns
from ..data.preparation import Preparation
from ..nets.events import EndPass, Evaluation
from ..ops import Array
from .checkpoint_files import Contents, damaged, decode, encode, read, write
from .descriptions import classes_in, describe, own_names, remake
from .network import Network


@dataclass(frozen=True)
class Checkpoint:
    network: Network = field(repr=False)
    classes: list[str] | None = None  # None if the network predicts a quantity
    preparation: str = "photo"  # how a picture file becomes input: by load_photo or load_digit
    history: list[EndPass] = field(default_factory=list, repr=False)
    settings: dict[str, Any] = field(default_factory=dict, repr=False)  # what began the run
    optimizer_steps: int = field(default=0, repr=False)
    optimizer_state: dict[str, Array] = field(default_factory=dict, repr=False)
    random_state: dict[str, Any] = field(default_factory=dict, repr=False)
    pictures: Preparation | None = field(default=None, repr=False)  # learned from training pictures
    columns: Columns | None = field(default=None, repr=False)  # learned from training rows
    seconds: float = field(default=0.0, repr=False)  # of training
    warning: str = ""  # if the run did not learn, or is unfinished
    optimizer_attributes: dict[str, Any] = field(default_factory=dict, repr=False)  # of your own

    def __post_init__(self) -> None:
        if len(names := [] if self.classes is None else self.classes) != self.network.class_count:
            raise ValueError(
                f"the network has {self.network.class_count} classes, but got {len(names)} names."
            )
        digit = self.preparation == "digit" and self.network.input_shape == (28, 28)
        if self.preparation != "photo" and not digit:
            raise ValueError('preparation must be "photo", or "digit" for 28x28 grey pictures.')


def save_checkpoint(path: str | Path, checkpoint: Checkpoint) -> None:
    """Write beside the path and then rename, so that a crash leaves any older file whole."""
    if not isinstance(checkpoint, Checkpoint):
        raise ValueError(
            f"expected a path and then a Checkpoint, but the second is {type(checkpoint).__name__}"
            ". Give run.best, or dnn.Checkpoint(network, classes)."
        )
    check_savable(checkpoint)
    write(Path(path).expanduser(), take_apart(checkpoint))


def load_checkpoint(path: str | Path, layers: Sequence[type] = ()) -> Checkpoint:
    """Read a checkpoint file, or the best.h5 of a run's folder.

    `layers` are the classes of any layers, and of any loss, that you wrote yourself.
    """
    path = Path(path).expanduser()
    path = path / "best.h5" if path.is_dir() else path
    contents, own = read(path), {cls.__name__: cls for cls in classes_in([layers])}
    needed = sorted(own_names([contents.description[key] for key in ("layers", "loss")]))
    if missing := [name for name in needed if name not in own]:
        raise ValueError(
            f"{path} needs your own {' and '.join(missing)}, because a checkpoint never holds "
            f"code. In Python, give layers=[{', '.join(needed)}] to load_checkpoint or load_run."
        )
    try:
        return assemble(contents, own)
    except (KeyError, TypeError, ValueError) as error:
        if not needed:
            raise damaged(path) from error
        raise ValueError(
            f"{path} does not fit your {' and '.join(needed)}: {error}\nGive the class the "
            "settings and the parameters that it had when the checkpoint was saved."
        ) from error


def check_savable(checkpoint: Checkpoint) -> None:
    """Refuse a network of the user's classes if it would come back with other answers."""
    network = checkpoint.network
    parts = [*network.layers, network.loss]
    if not (names := " or ".join(sorted(own_names(describe(parts))))):
        return
    advice = (
        f"a checkpoint could not bring this network back. It keeps the arguments of {names}, "
        "and the arrays in self.parameters and self.statistics, but no other attribute"
    )
    try:
        own = {cls.__name__: cls for cls in classes_in(parts)}
        twin = assemble(decode(io.BytesIO(encode(take_apart(checkpoint)))), own).network
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{advice}. Making it again failed: {error}") from error
    numbers = np.random.default_rng(0).integers(256, size=(4, *network.input_shape), dtype=np.uint8)
    examples = numbers / 255 if len(network.input_shape) == 1 else numbers
    if not np.allclose(twin.scores(examples), network.scores(examples), equal_nan=True):
        raise ValueError(f"{advice}. Made again from those, it gives other answers.")


def take_apart(checkpoint: Checkpoint) -> Contents:
    network, classes = checkpoint.network, checkpoint.classes
    if classes is not None:
        classes = [name.decode() if isinstance(name, bytes) else str(name) for name in classes]
    description = {
        "layers": describe(list(network.layers)),
        "loss": describe(network.loss),
        "input_shape": network.input_shape,
        "pixel_range": network.pixel_range,
        "dtype": np.dtype(network.dtype).name,
        "classes": classes,
        "preparation": checkpoint.preparation,
        "pictures": checkpoint.pictures and json.loads(checkpoint.pictures.to_json()),
        "columns": checkpoint.columns and json.loads(checkpoint.columns.to_json()),
        "history": [asdict(end) for end in checkpoint.history],
        "settings": checkpoint.settings,
        "optimizer_steps": checkpoint.optimizer_steps,
        "optimizer_attributes": {
            name: describe(value, f"the optimiser's attribute {name!r}")
            for name, value in checkpoint.optimizer_attributes.items()
        },
        "random_state": checkpoint.random_state,
        "seconds": checkpoint.seconds,
        "warning": checkpoint.warning,
    }
    return Contents(description, network.state, checkpoint.optimizer_state)


def assemble(contents: Contents, own: dict[str, type]) -> Checkpoint:
    """The reverse of `take_apart`. `own` has the user's classes, by name."""
    fields = dict(contents.description)
    network = Network(
        remake(fields.pop("layers"), own),
        fields.pop("input_shape"),
        loss=remake(fields.pop("loss"), own),
        pixel_range=tuple(fields.pop("pixel_range")),
        dtype=fields.pop("dtype"),
    )
    network.load_state(contents.network)
    fields["history"] = [
        EndPass(**end | {"validation": end["validation"] and Evaluation(**end["validation"])})
        for end in fields["history"]
    ]
    attributes = fields.get("optimizer_attributes", {})
    fields["optimizer_attributes"] = {k: remake(value, own) for k, value in attributes.items()}
    if fields.get("pictures"):
        fields["pictures"] = Preparation.from_json(json.dumps(fields["pictures"]))
    if fields.get("columns"):
        fields["columns"] = Columns.from_json(json.dumps(fields["columns"]))
    return Checkpoint(network, optimizer_state=contents.optimizer, **fields)
