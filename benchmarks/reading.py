"""How long large files of the user's own take to read: python benchmarks/reading.py"""

import tempfile
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd
from PIL import Image

import dnn_app_utils as dnn


def report(name: str, read: Callable[[Path], object], path: Path) -> None:
    started = perf_counter()
    read(path)
    print(f"{name}: {perf_counter() - started:.1f} s")


def main(folder: Path) -> None:
    random, digits = np.random.default_rng(0), dnn.load_mnist()

    patches = Image.fromarray(random.integers(0, 256, (1500, 2000, 3), dtype=np.uint8))
    patches.resize((8160, 6120)).save(folder / "photo.jpg")
    report("a 50-megapixel JPEG", dnn.load_photo, folder / "photo.jpg")

    rows = np.c_[digits.labels, digits.images.reshape(len(digits), -1)]
    np.savetxt(folder / "digits.csv", rows, fmt="%d", delimiter=",")
    report("a CSV of 60,000 digits", dnn.load_images, folder / "digits.csv")

    for i in range(10_000):
        (inner := folder / "digits" / str(digits.labels[i])).mkdir(parents=True, exist_ok=True)
        Image.fromarray(digits.images[i]).save(inner / f"{i}.png")
    report("folders of 10,000 digits", dnn.load_images, folder / "digits")

    table = pd.DataFrame(random.normal(size=(100_000, 20)).round(6)).add_prefix("x")
    table.assign(label=random.integers(2, size=len(table))).to_csv(folder / "table.csv")
    report("a table of 100,000 rows and 20 features", dnn.load_table, folder / "table.csv")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
