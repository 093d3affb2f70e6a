"""The drawn cats have the photographs' layout, and come from the script that ships with them."""

from pathlib import Path

import h5py
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[1]


def read(path: Path) -> dict[str, np.ndarray]:
    with h5py.File(path) as file:
        return {key: file[key][:] for key in file}


@pytest.fixture(scope="module")
def shipped():
    return read(ROOT / "datasets" / "drawn_cats.h5")


@pytest.mark.parametrize(("split", "count", "cats"), [("train", 209, 72), ("test", 50, 33)])
def test_layout_and_counts(shipped, split, count, cats):
    x, y = shipped[f"{split}_set_x"], shipped[f"{split}_set_y"]
    assert (x.shape, x.dtype) == ((count, 64, 64, 3), np.uint8)
    assert (y.shape, y.dtype) == ((count,), np.int64)
    assert np.bincount(y).tolist() == [count - cats, cats]


def test_classes(shipped):
    assert shipped["list_classes"].tolist() == [b"non-cat", b"cat"]


def test_no_picture_appears_twice(shipped):
    pictures = [*shipped["train_set_x"], *shipped["test_set_x"]]
    assert len({picture.tobytes() for picture in pictures}) == len(pictures)


def test_brightness_suits_the_published_learning_rates(shipped):
    assert 0.35 < shipped["train_set_x"].mean() / 255 < 0.45


def test_the_script_draws_the_shipped_set_again(shipped, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")
    from draw_cats import write_cats

    write_cats(tmp_path / "again.h5")
    again = read(tmp_path / "again.h5")
    assert again.keys() == shipped.keys()
    for split in ("train", "test"):
        np.testing.assert_array_equal(again[f"{split}_set_y"], shipped[f"{split}_set_y"])
        # Another version of Pillow may shade the edges of a shape a little differently.
        difference = again[f"{split}_set_x"].astype(int) - shipped[f"{split}_set_x"]
        assert np.abs(difference).mean() < 2
