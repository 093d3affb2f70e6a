"""A folder of pictures with a subfolder for each class."""

import unicodedata
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..imageset import ImageSet
from .checks import check_size
from .labels import Part, labelled
from .pictures import check_shape, fit, load_photo, open_picture

SIDE = 64
SUFFIXES = {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".heic", ".heif", ".hif", ".avif", ".webp"}
SUFFIXES |= {".tif", ".tiff", ".bmp", ".gif", ".jp2", ".pbm", ".pgm", ".ppm", ".pnm", ".tga"}
TRAIN, TEST = {"train", "training"}, {"test", "testing"}
VALIDATION = {"val", "valid", "validation", "dev"}
LAYOUT = "Give each class its own subfolder, such as cat/ and dog/, with its pictures inside."


def read_folders(root: Path, shape: tuple[int, ...] | None = None) -> ImageSet:
    """Read root/CLASS/..., or root/train/CLASS/... with root/test/CLASS/..."""
    train, test = (
        [example for folder in folders for example in examples(folder)] for folders in parts(root)
    )
    if len({name for _, name in train}) < 2:
        raise ValueError(f"expected at least two classes in {root}, but found one. {LAYOUT}")
    paths = [path for path, _ in train + test]
    labels = np.array([name for _, name in train + test])
    images = read_pictures(root, paths, shape)
    m = len(train)
    return labelled(
        Part(root, images[:m], labels[:m]), Part(root, images[m:], labels[m:]) if test else None
    )


def parts(root: Path) -> tuple[list[Path], list[Path]]:
    """The folders that hold the training classes, and those that hold the test classes."""
    folders = [path for path in visible(root) if path.is_dir()]
    train, test, validation = (
        [folder for folder in folders if folder.name.lower() in names]
        for names in (TRAIN, TEST, VALIDATION)
    )
    others = [f.name for f in folders if f not in train + test + validation and pictures_in(f)]
    if not train or (others and not test + validation):  # a train can be a class, beside a bus
        return [root], []
    if others:
        raise ValueError(
            f"{root} has training and test folders, but also {', '.join(others)}. "
            "Move each class inside them, and anything else away."
        )
    return (train + validation, test) if test else (train, validation)


def examples(folder: Path) -> list[tuple[Path, str]]:
    """Every picture under a folder of classes, with the name of its class."""
    found = []
    for entry in visible(folder):
        if entry.is_dir():
            pictures = pictures_in(entry)
            if not pictures:
                raise ValueError(
                    f"expected pictures, such as .jpg or .png files, in the class {entry}, but "
                    "found none. Add some, or remove the folder."
                )
            name = unicodedata.normalize("NFC", entry.name)  # macOS stores accents its own way
            found += [(path, name) for path in pictures]
        elif entry.suffix.lower() in SUFFIXES:
            raise ValueError(f"{entry} is in no class, so it has no label. {LAYOUT}")
    if not found:
        raise ValueError(f"expected classes of pictures in {folder}, but found none. {LAYOUT}")
    return found


def visible(folder: Path) -> list[Path]:
    """What a folder holds, without what operating systems and editors leave there."""
    entries = [path for path in folder.iterdir() if not path.name.startswith((".", "__"))]
    return sorted(entries, key=lambda path: path.name)


def pictures_in(folder: Path) -> list[Path]:
    found = []
    for entry in visible(folder):
        if entry.is_dir():
            if not folder.resolve().is_relative_to(entry.resolve()):  # a link that leads back up
                found += pictures_in(entry)
        elif entry.suffix.lower() in SUFFIXES:
            found.append(entry)
    return found


def read_pictures(
    root: Path, paths: list[Path], shape: tuple[int, ...] | None
) -> NDArray[np.uint8]:
    """Small pictures of one size keep it, and others become 64x64. All grey stays grey."""
    if shape is not None:
        check_shape(shape)
        check_size(root, (len(paths), *shape))
        return np.fromiter(
            (load_photo(path, shape=shape) for path in paths), (np.uint8, shape), len(paths)
        )
    images = at_own_size(root, paths)
    if images is None:
        images = read_pictures(root, paths, (SIDE, SIDE, 3))
    all_grey = all((image == image[..., :1]).all() for image in images)
    return images[..., 0].copy() if all_grey else images


def at_own_size(root: Path, paths: list[Path]) -> NDArray[np.uint8] | None:
    """The pictures, if they are small and share one size."""
    width, height = size = open_picture(paths[0]).size
    if max(size) > SIDE:
        return None
    check_size(root, (len(paths), height, width, 3))
    images = np.empty((len(paths), height, width, 3), np.uint8)
    for i, path in enumerate(paths):
        picture = open_picture(path)
        if picture.size != size:
            return None
        images[i] = fit(picture, (height, width, 3))
    return images
