"""Pixels of any range, files of arrays, and new pictures that must match them."""

import io
import pickle

import h5py
import numpy as np
import pytest
from PIL import Image, ImageDraw

from dnn_app_utils import ImageSet, load_images, load_mnist
from dnn_app_utils.data.preparation import Preparation

STEPS = np.random.default_rng(0).integers(0, 17, (6, 4, 4))  # from 0 to 16
STEPS[:, 0, :2] = 0, 16
STEPS[4:] //= 2  # the test pictures are darker, and must stay so
LABELS = np.array([0, 1] * 3)


def save(folder, values, kind, stem="a"):
    parts = {"train": slice(4), "test": slice(4, 6)}
    if kind == "npz":
        arrays = {f"x_{name}": values[at] for name, at in parts.items()}
        np.savez(folder / "a.npz", **arrays, y_train=LABELS[:4], y_test=LABELS[4:, None])
    for name, at in parts.items():
        if kind == "h5":
            with h5py.File(folder / f"{name}.h5", "w") as file:
                file.update({f"{name}_set_x": values[at], f"{name}_set_y": LABELS[at]})
        elif kind == "csv":
            rows = np.c_[LABELS, values.reshape(6, -1)][at]
            header = ",".join(["label", *(f"p{i}" for i in range(16))])
            np.savetxt(folder / f"{stem}-{name}.csv", rows, delimiter=",", header=header)
    return folder


@pytest.mark.parametrize("kind", ["npz", "h5", "csv"])
@pytest.mark.parametrize(
    "values",
    [
        STEPS.astype(np.uint8),
        STEPS / 16 * 1.0000001,
        STEPS / 8 - 1,
        (STEPS / 16 - 0.1307) / 0.3081,
        STEPS * 4095 // 16,
        STEPS * 255 / 16,
    ],
    ids=["0-16", "just over 1", "-1 to 1", "standardised", "12 bits", "0-255"],
)
def test_any_range_on_one_scale(tmp_path, values, kind):
    data = load_images(save(tmp_path, values, kind))
    assert np.abs(np.r_[data.images, data.test.images] - STEPS * 255 / 16).max() < 0.6


@pytest.mark.parametrize("dtype", [np.uint8, bool])
def test_zeros_and_ones(tmp_path, dtype):
    data = load_images(save(tmp_path, (STEPS > 5).astype(dtype), "h5"))
    assert (data.images == 255 * (STEPS[:4] > 5)).all()


def test_emnist_is_put_upright(tmp_path):
    data = load_images(save(tmp_path, STEPS.swapaxes(1, 2) * 15, "csv", "emnist-letters"))
    assert (np.r_[data.images, data.test.images] == STEPS * 15).all()
    assert "upright" in data.summary()


def test_other_arrays(tmp_path):
    colour = np.stack([STEPS * 15, STEPS, STEPS], axis=-1)
    np.savez(tmp_path / "a.npz", images=colour.transpose(0, 3, 1, 2), labels=np.eye(2)[LABELS])
    grey = np.tile(STEPS * 15, (1, 2, 2))
    np.savez(tmp_path / "b.npz", grey.reshape(6, -1), np.array(["no", "yes"])[LABELS])
    a, b = (load_images(tmp_path / name) for name in ("a.npz", "b.npz"))
    assert (a.images == colour).all() and (b.images == grey).all()
    assert (a.labels == LABELS).all() and (b.labels == LABELS).all() and b.classes == ["no", "yes"]


def test_nothing_is_unpickled(tmp_path):
    np.savez(tmp_path / "a.npz", x=STEPS, y=LABELS.astype(object))
    for name in ("a.pkl", "data_batch_1"):
        (tmp_path / name).write_bytes(pickle.dumps(STEPS))
    for path in tmp_path.iterdir():
        with pytest.raises(ValueError, match="pickle.*never"):
            load_images(path)


def test_hdf5_takes_no_lock(tmp_path):
    """HDF5 refuses to lock a file that is open without one, as some network drives always do."""
    save(tmp_path, STEPS, "h5")
    with h5py.File(tmp_path / "train.h5", "r", locking=False):
        assert len(load_images(tmp_path)) == 4


def as_file(image):
    (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(
        file := io.BytesIO(), "png"
    )
    return file


def stored(data):
    return Preparation.from_json(Preparation.learn(data).to_json())


def test_a_new_picture_is_treated_as_dim_files_were(tmp_path):
    for i, image in enumerate(STEPS.astype(np.uint8)):
        (tmp_path / str(i % 2)).mkdir(exist_ok=True)
        Image.fromarray(image).save(tmp_path / str(i % 2) / f"{i}.png")
    data = load_images(tmp_path)
    assert data.images.max() == 255
    assert (stored(data).apply(tmp_path / "0" / "0.png") == data.images[0]).all()
    assert (stored(data).apply(as_file(data.images[0])) == data.images[0]).all()


def test_a_new_picture_loses_the_detail_that_enlarged_ones_never_had():
    small = ImageSet((STEPS * 15).astype(np.uint8) + 9, LABELS, ["a", "b"])
    large = small.resized((32, 32, 3))
    stripes = np.indices((32, 32))[0].astype(np.uint8) % 2 * 255
    assert (stored(large).apply(as_file(small.images[0])) == large.images[0]).all()
    assert stored(large).apply(as_file(stripes)).std() < 20


@pytest.mark.parametrize("margin, kind, height", [(0, "digit", 20), (2, "photo", 23)])
def test_writing_on_paper_becomes_light_on_black(margin, kind, height):
    digits = load_mnist().subset(range(50))
    cropped = digits.images[:, margin : 28 - margin, margin : 28 - margin]
    preparation = stored(digits.changed(images=cropped).resized((28, 28)))
    paper = Image.new("L", (200, 150), 230)
    ImageDraw.Draw(paper).line([(40, 30), (70, 30), (50, 90)], fill=20, width=6)
    seen = preparation.apply(as_file(paper))
    assert np.median(seen) == 0 and abs((seen > 100).any(axis=1).sum() - height) <= 1
    assert preparation.kind == kind
