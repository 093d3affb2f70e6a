"""Read any kind of labelled set: find the files, and hand them to their reader.

The readers of tables are imported where they are needed, because pandas takes a while to import.
"""

import os
from collections.abc import Sequence
from dataclasses import replace

from ..imageset import ImageSet
from ..table import Table
from .arrays import read_arrays
from .finding import Found, located, twin_of
from .folders import read_folders
from .idx import partner, read_idx
from .tree import scan
from .unflatten import Shape


def load_images(
    path: str | os.PathLike[str],
    *,
    label_column: int | str | None = None,
    shape: Shape = None,
    encoding: str | None = None,
) -> ImageSet:
    """Read labelled pictures: folders, a CSV of pixels, HDF5, .npz, IDX, or a zip of any of them.

    A training file brings along the test file beside it, as `.test`.
    label_column: a CSV's label, by name or by position from 0, if the file leaves it unclear
    shape:        what to scale the pictures to; in a CSV, their shape, if they are not square
    encoding:     of a CSV, or of the names in a zip, such as "gbk" or "cp1252"
    """
    with located(path, encoding) as found:
        data = read_found(found, label_column, shape, encoding, surely=True)
    assert data is not None
    return data


def load_set(
    path: str | os.PathLike[str],
    *,
    label_column: int | str | None = None,
    shape: Shape = None,
    encoding: str | None = None,
    table: bool = False,
    task: str | None = None,
    ignore: Sequence[int | str] = (),
) -> ImageSet | Table:
    """Pictures or a table, whichever the path holds.

    A CSV holds pictures if it names picture files, if `shape` is given, or if its numbers make
    a square picture of 64 pixels or more. `table`, `ignore` and task="quantity" mean a table.
    """
    if not (table or ignore or task == "quantity"):
        with located(path, encoding) as found:
            data = read_found(found, label_column, shape, encoding, surely=shape is not None)
        if data is not None:
            return data
    elif shape is not None:
        raise ValueError("shape= is for pictures, and the other options are for a table. Omit it.")
    from .tables import load_table

    return load_table(path, target=label_column, task=task, encoding=encoding, ignore=ignore)


def read_found(
    found: Found, label: int | str | None, shape: Shape, encoding: str | None, surely: bool
) -> ImageSet | None:
    """None for a table, unless the file `surely` holds pictures."""
    path = found.path
    if found.tree:
        data = read_folders(found.tree, found.tree.all_files(), label, shape, encoding)
    elif found.kind == "table":
        from .listings import names_pictures
        from .pixel_columns import holds_pixels
        from .pixel_rows import read_pixel_rows
        from .sheet import Sheet

        sheet, twin = Sheet(path, encoding, label), twin_of(path)
        if names_pictures(sheet) and (tree := scan(path.parent)).all_pictures():
            data = read_folders(tree, [path, twin] if twin else [path], label, shape, encoding)
        elif surely or holds_pixels(sheet, label):
            data = read_pixel_rows(sheet, twin, label, shape, encoding)
        else:
            return None
    elif label is not None:
        raise ValueError(f"{path} holds its own labels, and has no columns. Omit label_column=.")
    else:
        if found.kind == "IDX" and "labels" in path.name.lower():
            path = partner(path, "images")
        data = (read_idx if found.kind == "IDX" else read_arrays)(path, twin_of(path))
        data = data.resized(shape) if shape else data
    origin = replace(data.origin, scratch=found.scratch if data.origin.files else None)
    test = None if data.test is None else replace(data.test, origin=origin)
    return replace(data, name=found.name, origin=origin, test=test)
