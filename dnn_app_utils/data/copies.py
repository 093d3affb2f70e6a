"""Find examples that are in two sets at once, since a test on a training example proves nothing."""

from collections.abc import Hashable, Iterable

from .imageset import ImageSet
from .table import Table


def copies(first: ImageSet | Table, second: ImageSet | Table) -> dict[int, int]:
    """For each example of `first` that is also in `second`, its position in each."""
    positions = {key: j for j, key in enumerate(keys(second))}
    return {i: positions[key] for i, key in enumerate(keys(first)) if key in positions}


def keys(data: ImageSet | Table) -> Iterable[Hashable]:
    if isinstance(data, ImageSet):
        return (image.tobytes() for image in data.images)
    # Different things can have equal rows, so a copy is also from the same line of its file.
    return map(repr, data.rows.itertuples(name=None))
