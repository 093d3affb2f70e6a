"""A data set, divided into what a run learns from, chooses its best pass on, and is tested on."""

import zlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.columns import Columns
from ..data.copies import copies
from ..data.examples import TEST_SHARE, split_positions
from ..data.imageset import ImageSet
from ..data.table import Table
from ..ops import Array
from .recipes import Recipe

Data = ImageSet | Table
COURSE_CATS = ("ada51fb7", "3cee31b6")  # the checksums of the photographs, and of the drawings


@dataclass(frozen=True)
class Parts:
    data: Data
    rows: Array  # the positions to learn from; a copy of those examples would double the memory
    validation: Data | None
    test: Data
    columns: Columns | None  # a table's scaling, learned from the training rows alone
    examples: Array  # all of `data`, as the network takes it

    @cached_property
    def fingerprint(self) -> str:
        """Enough to notice other data. Its three parts are the examples, labels and classes."""
        labels = np.append(self.data.labels, self.rows)
        labels = labels.astype("<f8" if self.data.classes is None else "<i8")
        return checksum(self.examples) + checksum(labels) + checksum(str(self.data.classes))

    def summary(self) -> str:
        """What was read, and how it is shared out."""
        held = f"{len(self.validation):,} to choose the best pass, " if self.validation else ""
        shares = f"Using {len(self.rows):,} to learn from, {held}and {len(self.test):,} to test."
        return f"{self.data.summary()}\n{shares}"


def divide(data: Data, recipe: Recipe, validation: Data | None) -> Parts:
    if data.test is None:
        rows, held = split_positions(data.labels, TEST_SHARE)
        test = data.subset(held)
    else:
        rows, test = np.arange(len(data)), alike(data.test, data, "test").changed(name=data.name)
    if validation is not None:
        validation = alike(validation, data, "validation")
        rows = without_copies(data, rows, validation)
    elif recipe.validate and len(rows) >= 200:  # fewer than 20 could not rank the passes
        rest, held = split_positions(data.labels[rows], min(5000, len(rows) // 10))
        rows, validation = rows[rest], data.subset(rows[held])
    if recipe.drop_test_copies:
        rows = without_copies(data, rows, test)
    if len(np.unique(data.labels[rows])) < 2:
        kinds = "values of the target" if data.classes is None else "classes"
        raise ValueError(f"training needs at least two {kinds}, but found only one.")
    columns = Columns.learn(data.subset(rows)) if isinstance(data, Table) else None
    return Parts(data, rows, validation, test, columns, inputs(data, columns))


def inputs(data: Data, columns: Columns | None) -> Array:
    """The examples, as a network takes them."""
    if columns and isinstance(data, Table):
        return columns.apply(data)
    if not columns and isinstance(data, ImageSet):
        return data.images
    raise ValueError(f"expected {'a Table' if columns else 'an ImageSet'}, but got {data!r:.80}.")


def alike(part: Data, data: Data, role: str) -> Data:
    """`part`, with its classes numbered as in `data`, whatever their order or number was."""
    if type(part) is not type(data) or not len(part):
        raise ValueError(
            f"the {role} set must be a non-empty {type(data).__name__}, like the training data, "
            f"but got {part!r:.80}."
        )
    if isinstance(part, ImageSet) and isinstance(data, ImageSet):
        part = part.resized(data.images.shape[1:])
    return part.with_classes(data.classes)


def without_copies(data: Data, rows: Array, held: Data) -> Array:
    """Leave out the examples that are also in `held`, unless their class has no others."""
    copied = np.isin(rows, list(copies(data, held)))
    if data.classes is not None:
        copied &= np.isin(data.labels[rows], data.labels[rows[~copied]])
    return rows[~copied]


def is_course_cats(data: Data) -> bool:
    return isinstance(data, ImageSet) and len(data) == 209 and checksum(data.images) in COURSE_CATS


def checksum(*values: Array | str) -> str:
    total = 0
    for value in values:
        content = value.encode() if isinstance(value, str) else np.ascontiguousarray(value).data
        total = zlib.crc32(content, total)
    return f"{total:08x}"
