"""A checkpoint's HDF5 file: a description and some arrays. docs/checkpoints.md has the format."""

import io
import json
import os
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import h5py
import numpy as np

from ..ops import Array

FORMAT, VERSION = "dnn_app_utils checkpoint", 2


class Contents(NamedTuple):
    description: dict[str, Any]
    network: dict[str, Array]
    optimizer: dict[str, Array]


def write(path: Path, contents: Contents) -> None:
    """Write beside the path and then rename, so that a crash leaves any older file whole."""
    content, partial = encode(contents), path.with_name(f".{path.name}.partial")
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


def encode(contents: Contents) -> bytes:
    text = json.dumps(contents.description, default=lambda number: number.item())
    arrays = {"description": np.frombuffer(text.encode(), np.uint8)}
    arrays |= {f"network/{name}": value for name, value in contents.network.items()}
    arrays |= {f"optimizer/{name}": value for name, value in contents.optimizer.items()}
    buffer = io.BytesIO()
    with h5py.File(buffer, "w", libver=("v110", "v110")) as file:  # this layout has checksums
        file.attrs.update({"format": np.bytes_(FORMAT), "format_version": VERSION})
        for name, value in arrays.items():
            chunks = np.shape(value) or None  # a single number cannot have a checksum of its own
            file.create_dataset(name, data=value, chunks=chunks, fletcher32=bool(chunks))
    return buffer.getvalue()


def read(path: Path) -> Contents:
    if not path.is_file():
        raise FileNotFoundError(f"there is no checkpoint at {path}. Train with out= to make one.")
    with path.open("rb") as stream:
        try:
            with h5py.File(stream) as file:
                version = file.attrs["format_version"]
            if version <= VERSION:
                return decode(stream)
        except (OSError, KeyError, ValueError, TypeError, RuntimeError, OverflowError) as error:
            raise damaged(path) from error
    raise ValueError(
        f"{path} has format version {version}, which is newer than this course's {VERSION}. "
        "Upgrade the course to open it."
    )


def damaged(path: Path) -> ValueError:
    return ValueError(
        f"{path} is damaged, incomplete or not a checkpoint of this course. "
        "Use another pass of the same run, or train again."
    )


def decode(stream: BinaryIO) -> Contents:
    def array(name: str) -> Array:
        if file[name].nbytes > file_size or not np.isfinite(value := file[name][()]).all():
            raise ValueError(f"{name} is larger than the file, or is not finite")
        return value if value.ndim else value.item()

    def group(name: str) -> dict[str, Array]:
        return {key: array(f"{name}/{key}") for key in file.get(name, [])}

    file_size = stream.seek(0, os.SEEK_END)
    with h5py.File(stream) as file:
        description = json.loads(array("description").tobytes())
        if file.attrs["format_version"] == 1:
            description = from_version_1(description)
        return Contents(description, group("network"), group("optimizer"))


def from_version_1(description: dict[str, Any]) -> dict[str, Any]:
    """Version 1 knew only pictures, cross-entropy and the course's own layers."""
    layers = [{"type": layer.pop("type"), "settings": layer} for layer in description["layers"]]
    description["input_shape"] = description.pop("image_shape")
    return description | {"layers": layers, "loss": {"type": "CrossEntropy", "settings": {}}}
