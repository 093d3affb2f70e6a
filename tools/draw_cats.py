"""Draw the course's own cat data set, in the format and sizes of the cat photographs.

python tools/draw_cats.py
"""

from pathlib import Path

import h5py
import numpy as np
from drawing.scenes import pictures

DESTINATION = Path(__file__).resolve().parents[1] / "datasets" / "drawn_cats.h5"
SEED = 2
SPLITS = {"train": (209, 72), "test": (50, 33)}  # pictures, and how many of them are cats


def write_cats(path: Path) -> None:
    # RandomState, because NumPy promises that its stream will never change.
    rng = np.random.RandomState(SEED)
    with h5py.File(path, "w") as file:
        for split, (count, cat_count) in SPLITS.items():
            x, y = pictures(count, cat_count, rng)
            file.create_dataset(f"{split}_set_x", data=x, chunks=x.shape, compression="gzip")
            file[f"{split}_set_y"] = y
        file["list_classes"] = np.array([b"non-cat", b"cat"])


if __name__ == "__main__":
    write_cats(DESTINATION)
