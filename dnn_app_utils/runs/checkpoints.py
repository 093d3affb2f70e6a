"""A network and the state of its training, in one HDF5 file. docs/checkpoints.md has the format."""

import io
import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from ..nets import LAYERS
from ..nets.events import EndPass, Evaluation
from ..ops import Array
from .network import Network

FORMAT, VERSION = "dnn_app_utils checkpoint", 1


@dataclass(frozen=True)
class Checkpoint:
    network: Network = field(repr=False)
    classes: list[str]
    preparation: str = "photo"  # how a picture file becomes input: by load_photo or load_digit
    history: list[EndPass] = field(default_factory=list, repr=False)
    settings: dict[str, Any] = field(default_factory=dict, repr=False)  # what began the run
    optimizer_steps: int = field(default=0, repr=False)
    optimizer_state: dict[str, Array] = field(default_factory=dict, repr=False)
    random_state: dict[str, Any] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        if len(self.classes) != self.network.class_count:
            raise ValueError(
                f"the network has {self.network.class_count} classes, "
                f"but got {len(self.classes)} names."
            )
        digit = self.preparation == "digit" and self.network.input_shape == (28, 28)
        if self.preparation != "photo" and not digit:
            raise ValueError('preparation must be "photo", or "digit" for 28x28 grey pictures.')


def save_checkpoint(path: str | Path, checkpoint: Checkpoint) -> None:
    """Write beside the path and then rename, so that a crash leaves any older file whole."""
    network = checkpoint.network
    description = {
        "layers": [{"type": type(layer).__name__, **layer.settings} for layer in network.layers],
        "image_shape": network.input_shape,
        "pixel_range": network.pixel_range,
        "dtype": network.dtype,
        "classes": [c.decode() if isinstance(c, bytes) else str(c) for c in checkpoint.classes],
        "preparation": checkpoint.preparation,
        "history": [asdict(end) for end in checkpoint.history],
        "settings": checkpoint.settings,
        "optimizer_steps": checkpoint.optimizer_steps,
        "random_state": checkpoint.random_state,
    }
    text = json.dumps(description, default=lambda number: number.item())
    arrays = {"description": np.frombuffer(text.encode(), np.uint8)}
    arrays |= {f"network/{name}": value for name, value in network.state.items()}
    arrays |= {f"optimizer/{name}": value for name, value in checkpoint.optimizer_state.items()}
    buffer = io.BytesIO()
    with h5py.File(buffer, "w", libver=("v110", "v110")) as file:  # this layout has checksums
        file.attrs.update({"format": np.bytes_(FORMAT), "format_version": VERSION})
        for name, value in arrays.items():
            file.create_dataset(name, data=value, chunks=value.shape, fletcher32=True)
    write_atomically(Path(path).expanduser(), buffer.getvalue())


def write_atomically(path: Path, content: bytes) -> None:
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, f"could not write {path}: {error.strerror}") from error
    finally:
        partial.unlink(missing_ok=True)


def load_checkpoint(path: str | Path) -> Checkpoint:
    """Read a checkpoint file, or the best.h5 of a run's folder."""
    path = Path(path).expanduser()
    path = path / "best.h5" if path.is_dir() else path
    if not path.is_file():
        raise FileNotFoundError(f"there is no checkpoint at {path}. `dnn-course train` makes one.")
    with path.open("rb") as stream:
        try:
            with h5py.File(stream) as file:
                version = file.attrs["format_version"]
                if version <= VERSION:
                    return read(file, path.stat().st_size)
        except (OSError, KeyError, ValueError, TypeError, RuntimeError, OverflowError) as error:
            raise ValueError(
                f"{path} is damaged, incomplete or not a checkpoint of this course. "
                "Use another pass of the same run, or train again."
            ) from error
    raise ValueError(
        f"{path} has format version {version}, which is newer than this course's {VERSION}. "
        "Upgrade the course to open it."
    )


def read(file: h5py.File, file_size: int) -> Checkpoint:
    def array(name: str) -> Array:
        if file[name].nbytes > file_size or not np.isfinite(value := file[name][()]).all():
            raise ValueError(f"{name} is larger than the file, or is not finite")
        return value

    def group(name: str) -> dict[str, Array]:
        return {key: array(f"{name}/{key}") for key in file.get(name, [])}

    fields = json.loads(array("description").tobytes())
    network = Network(
        [LAYERS[layer.pop("type")](**layer) for layer in fields.pop("layers")],
        fields.pop("image_shape"),
        pixel_range=tuple(fields.pop("pixel_range")),
        dtype=fields.pop("dtype"),
    )
    network.load_state(group("network"))
    history = [
        EndPass(**end | {"validation": end["validation"] and Evaluation(**end["validation"])})
        for end in fields.pop("history")
    ]
    return Checkpoint(network, history=history, optimizer_state=group("optimizer"), **fields)
