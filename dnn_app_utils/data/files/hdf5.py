"""HDF5 files in the cat layout: train_set_x, train_set_y, test_set_x, test_set_y, list_classes."""

from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray

from ..imageset import ImageSet
from .checks import as_pictures, check_size, not_the_data
from .labels import Part, labelled

KEYS = ["train_set_x", "train_set_y", "test_set_x", "test_set_y", "list_classes"]


def read_hdf5(train: Path, test: Path | None = None) -> ImageSet:
    """Read one file that holds both parts, or a file for each. The test part may be missing."""
    arrays = read_arrays(train)
    parts = read_parts(train, arrays)
    names = class_names(arrays)
    if test and len(parts) == 1:
        arrays = read_arrays(test)
        parts.append(read_parts(test, arrays)[-1])
        if class_names(arrays) not in (None, names):
            raise ValueError(
                f"{test} lists the classes {class_names(arrays)}, but {train} lists {names}. "
                "Give both files the same list_classes."
            )
    return labelled(parts[0], parts[1] if len(parts) > 1 else None, names)


def read_arrays(path: Path) -> dict[str, NDArray]:
    try:
        with h5py.File(path, "r") as file:
            found = {key: file[key] for key in KEYS if isinstance(file.get(key), h5py.Dataset)}
            if "train_set_x" not in found and "test_set_x" not in found:
                raise ValueError(
                    f"{path}: expected the keys {', '.join(KEYS)}, but found {list(file)}. "
                    "Save the pictures and labels under those names."
                )
            check_size(path, (sum(data.nbytes for data in found.values()),))
            for key, data in found.items():
                if data.size and data.id.get_storage_size() == 0 and key.endswith("_x"):
                    raise ValueError(
                        f"{path} is incomplete: {key} was never filled. Save it again."
                    )
            return {key: np.asarray(data[()]) for key, data in found.items()}
    except (FileNotFoundError, PermissionError):
        raise
    except BlockingIOError as error:
        raise ValueError(f"{path} is open for writing in another program. Close it.") from error
    except (OSError, KeyError, RuntimeError) as error:
        raise not_the_data(path, "an HDF5 file") from error


def read_parts(path: Path, arrays: dict[str, NDArray]) -> list[Part]:
    parts = []
    for x, y in [("train_set_x", "train_set_y"), ("test_set_x", "test_set_y")]:
        if x not in arrays:
            continue
        if y not in arrays:
            raise ValueError(f"{path} has {x} but no {y}. Save the labels under that name.")
        labels = np.atleast_1d(arrays[y].squeeze())  # (1, m) and (m, 1) will do
        if labels.dtype.kind in "SO":
            labels = np.array(text(labels))
        elif labels.dtype.kind in "biuf" and np.isfinite(labels).all() and not (labels % 1).any():
            labels = labels.astype(np.int64)
        else:
            raise ValueError(f"{path}: expected whole numbers or class names in {y}: {labels}")
        parts.append(Part(path, as_pictures(path, arrays[x]), labels))
    return parts


def class_names(arrays: dict[str, NDArray]) -> list[str] | None:
    """The listed names, unless there are none or the labels are names themselves."""
    named = any(arrays[key].dtype.kind in "SO" for key in arrays if key.endswith("_y"))
    return None if named or "list_classes" not in arrays else text(arrays["list_classes"])


def text(values: NDArray) -> list[str]:
    return [v.decode(errors="replace") if isinstance(v, bytes) else str(v) for v in values.flat]
