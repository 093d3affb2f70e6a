"""Find pictures that are in two sets at once, since a test on a training picture proves nothing."""

from .imageset import ImageSet


def copies(first: ImageSet, second: ImageSet) -> dict[int, int]:
    """For each picture of `first` that is also in `second`, its position in each."""
    positions = {image.tobytes(): j for j, image in enumerate(second.images)}
    keys = enumerate(image.tobytes() for image in first.images)
    return {i: positions[key] for i, key in keys if key in positions}
