"""Picture files, labelled by their folders, by a table beside them, or by their names."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from tqdm import tqdm

from ..imageset import ImageSet, Origin, checksum
from .checks import check_size
from .labels import class_numbers
from .levels import as_levels
from .pictures import check_shape, fit, open_picture
from .sorting import sort_pictures
from .tree import Folder

SIDE = 64
DIM = 32  # files with no level above this were saved without scaling, such as from 0 to 16


def read_folders(
    root: Folder,
    tables: list[Path],
    label_column: int | str | None,
    shape: tuple[int, ...] | None,
    encoding: str | None,
) -> ImageSet:
    """`tables` are the files that may list the pictures with their classes."""
    train, test, notes = sort_pictures(root, tables, label_column, encoding)
    names = [np.array(list(part.values()), dtype=str) for part in (train, test)]
    classes, labels = class_numbers([root.path, root.path], names)
    paths = [*train, *test]
    images = read_pictures(root.path, paths, shape)
    white = top if 0 < (top := int(images.max())) <= DIM else 255
    if white < 255:
        images = as_levels(images, 0, white)
        notes.append(f"Pixels from 0 to {white} were scaled to run from 0 to 255.")
    origin = Origin(dict(zip(map(checksum, images), paths, strict=True)), white)
    m = len(train)
    held = ImageSet(images[m:], labels[1], classes, origin=origin) if test else None
    return ImageSet(images[:m], labels[0], classes, held, notes=tuple(notes), origin=origin)


def read_pictures(
    root: Path, paths: list[Path], shape: tuple[int, ...] | None
) -> NDArray[np.uint8]:
    """Small pictures of one size keep it, and others become 64x64. All grey stays grey."""
    if shape is not None:
        check_shape(shape)
        check_size(root, (len(paths), *shape))
        images = np.empty((len(paths), *shape), np.uint8)
        for i, picture in opened(paths, detail=max(256, *shape)):
            images[i] = fit(picture, shape)
        return images
    small = at_own_size(root, paths)
    images = read_pictures(root, paths, (SIDE, SIDE, 3)) if small is None else small
    all_grey = all((image == image[..., :1]).all() for image in images)
    return images[..., 0].copy() if all_grey else images


def at_own_size(root: Path, paths: list[Path]) -> NDArray[np.uint8] | None:
    """The pictures, if they are small and share one size."""
    images = None
    for i, picture in opened(paths):
        shape = (picture.height, picture.width, 3)
        if max(shape) > SIDE or images is not None and shape != images.shape[1:]:
            return None
        if images is None:
            check_size(root, (len(paths), *shape))
            images = np.empty((len(paths), *shape), np.uint8)
        images[i] = fit(picture, shape)
    return images


def opened(paths: list[Path], detail: int = 256) -> Iterator[tuple[int, Image.Image]]:
    """Each picture with its position. At the end, one error names all that can't be read."""
    faults = []
    for i, path in enumerate(tqdm(paths, "reading", leave=False, delay=3, disable=None)):
        try:
            yield i, open_picture(path, detail)
        except (ValueError, OSError) as error:
            faults.append(str(error))
    if len(faults) == 1:
        raise ValueError(faults[0])
    if faults:
        lines = "\n".join(re.sub(r"\. Expected a file such.*", ".", fault) for fault in faults)
        raise ValueError(
            f"{len(faults):,} pictures can't be read. Save them again, or delete them:\n{lines}"
        )
