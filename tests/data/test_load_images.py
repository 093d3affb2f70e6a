"""Class folders, IDX and HDF5."""

import gzip
import struct

import h5py
import numpy as np
import pytest
from PIL import Image

from dnn_app_utils.data.files.pictures import load_photo
from dnn_app_utils.data.files.sets import load_images

IMAGES = np.random.default_rng(0).integers(0, 256, (4, 6, 5), dtype=np.uint8)
LABELS = np.array([0, 1, 1, 0], np.uint8)


def put(root, *names, shape=(8, 8, 3)):
    rng = np.random.default_rng(0)
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(rng.integers(0, 256, shape, dtype=np.uint8)).save(root / name)


def idx(array):
    return struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape) + array.tobytes()


def write_h5(path, **arrays):
    with h5py.File(path, "w") as file:
        file.update(arrays)
    return path


def test_folders_without_the_litter(tmp_path):
    put(tmp_path, "cat/a.png", "cat/more/B.JPG", "狗/c.png", ".ipynb_checkpoints/a.png")
    for litter in ["cat/Thumbs.db", "cat/._a.png", "notes.csv"]:
        (tmp_path / litter).write_bytes(b"\0")
    data = load_images(tmp_path)
    assert data.classes == ["cat", "狗"] and data.labels.tolist() == [0, 0, 1] and data.test is None


@pytest.mark.parametrize(
    "first, second, expected",
    [
        ((9, 7), (9, 7), (9, 7)),
        ((9, 7), (9, 7, 3), (9, 7, 3)),
        ((9, 7), (8, 8), (64, 64)),
        ((600, 700, 3), (90, 70, 3), (64, 64, 3)),
    ],
)
def test_a_folder_and_load_photo_agree(tmp_path, first, second, expected):
    put(tmp_path, "a/1.jpg", shape=first)
    put(tmp_path, "b/1.png", shape=second)
    images = load_images(tmp_path).images
    assert images.shape[1:] == expected
    for image, name in zip(images, ["a/1.jpg", "b/1.png"], strict=True):
        assert (image == load_photo(tmp_path / name, shape=expected)).all()


def test_train_and_test_folders(tmp_path):
    put(tmp_path, "Train/2/a.png", "Train/10/a.png", "val/2/a.png", "test/10/a.png")
    data = load_images(tmp_path, shape=(4, 4))
    assert data.classes == ["2", "10"] and data.images.shape == (3, 4, 4)
    assert data.test.labels.tolist() == [1]


def test_a_train_can_be_a_class(tmp_path):
    put(tmp_path, "train/a.png", "bus/a.png")
    assert load_images(tmp_path).classes == ["bus", "train"]


@pytest.mark.parametrize(
    "names, message",
    [
        (["a.png"], "own subfolder"),
        (["a/1.png"], "two classes"),
        (["a/1.png", "b/1.png", "c.png"], "c.png is in no class"),
        (["train/a/1.png", "train/b/1.png", "test/c/1.png"], "label 'c'"),
    ],
)
def test_unclear_folders(tmp_path, names, message):
    put(tmp_path, *names)
    with pytest.raises(ValueError, match=message):
        load_images(tmp_path)


@pytest.mark.parametrize("dash, gz", [("-", ""), (".", ""), ("-", ".gz")])
def test_idx(tmp_path, dash, gz):
    pack = gzip.compress if gz else bytes
    for part, m in [("train", 4), ("t10k", 2)]:
        (tmp_path / f"{part}-images{dash}idx3-ubyte{gz}").write_bytes(pack(idx(IMAGES[:m])))
        (tmp_path / f"{part}-labels{dash}idx1-ubyte{gz}").write_bytes(pack(idx(LABELS[:m] + 1)))
    for path in [tmp_path, *tmp_path.glob("train*")]:
        data = load_images(path)
        assert (data.images == IMAGES).all() and (data.labels == LABELS).all()
        assert data.classes == ["1", "2"] and len(data.test) == 2


@pytest.mark.parametrize(
    "content, message",
    [
        (idx(IMAGES)[:-1], "incomplete"),
        (gzip.compress(idx(IMAGES), mtime=0)[:-20], "incomplete"),
        (idx(IMAGES) + b"\0", "longer"),
        (idx(IMAGES[:3]), "one label for each of 3"),
        (b"<!DOCTYPE html>", "web page"),
        (struct.pack(">4I", 0x803, 2**31, 28, 28), "limit"),
    ],
    ids=range(6),
)
def test_bad_idx(tmp_path, content, message):
    (tmp_path / "train-images-idx3-ubyte").write_bytes(content)
    (tmp_path / "train-labels-idx1-ubyte").write_bytes(idx(LABELS))
    with pytest.raises(ValueError, match=f"train-images.*{message}"):
        load_images(tmp_path)


def test_idx_without_labels(tmp_path):
    (tmp_path / "train-images-idx3-ubyte").write_bytes(idx(IMAGES))
    with pytest.raises(FileNotFoundError, match="put train-labels"):
        load_images(tmp_path)


def test_hdf5_finds_its_test_file(tmp_path):
    names = np.array([b"no", b"yes"])
    train = tmp_path / "train_pets.h5"
    write_h5(train, train_set_x=IMAGES / 255, train_set_y=LABELS[None], list_classes=names)
    write_h5(tmp_path / "test_pets.h5", test_set_x=IMAGES[:1], test_set_y=[1.0])
    for data in map(load_images, [train, tmp_path]):
        assert (data.images == IMAGES).all() and data.classes == ["no", "yes"]
        assert data.test.labels.tolist() == [1]
    write_h5(tmp_path / "other.h5")
    with pytest.raises(ValueError, match="more than one set"):
        load_images(tmp_path)


@pytest.mark.parametrize(
    "change, message",
    [
        ({"train_set_x": IMAGES * np.nan}, "nan"),
        ({"train_set_x": IMAGES.reshape(4, -1)}, "shape"),
        ({"train_set_y": LABELS / 2}, "whole numbers"),
        ({"train_set_y": LABELS + 1, "list_classes": [b"a", b"b"]}, "label 2"),
    ],
)
def test_bad_arrays(tmp_path, change, message):
    path = write_h5(tmp_path / "a.h5", **{"train_set_x": IMAGES, "train_set_y": LABELS} | change)
    with pytest.raises(ValueError, match=message):
        load_images(path)


def test_bad_hdf5_files(tmp_path):
    path = write_h5(tmp_path / "a.h5", X=IMAGES)
    with pytest.raises(ValueError, match=r"train_set_x.*found \['X'\]"):
        load_images(path)
    with h5py.File(path, "w") as file:
        file.create_dataset("train_set_x", (10**9, 64, 64, 3), np.uint8, chunks=True)
        file["train_set_y"] = LABELS
    with pytest.raises(ValueError, match="limit"):
        load_images(path)
    for content, message in [
        (path.read_bytes()[:500], "incomplete"),
        (b"version https://git-lfs", "LFS"),
    ]:
        path.write_bytes(content)
        with pytest.raises(ValueError, match=f"a.h5 isn't the data.*{message}"):
            load_images(path)


def test_resizing_reads_the_originals_unless_a_picture_was_edited(tmp_path):
    put(tmp_path, "a/1.png", "b/1.jpg", shape=(200, 150, 3))
    data = load_images(tmp_path)
    data.images[1] = 7
    larger = data.resized((128, 128, 3)).images
    assert (larger[0] == load_photo(tmp_path / "a/1.png", shape=(128, 128, 3))).all()
    assert (larger[0] == load_images(tmp_path, shape=(128, 128, 3)).images[0]).all()
    assert (larger[1] == 7).all()
