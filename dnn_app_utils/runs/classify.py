"""Label a picture file, prepared just as the network's training pictures were."""

from dataclasses import dataclass, field
from pathlib import Path

from ..data.files.digits import load_digit
from ..data.files.pictures import Source, load_photo
from ..ops import Array
from .checkpoints import Checkpoint, load_checkpoint


@dataclass(frozen=True)
class Answer:
    label: str
    probability: float
    probabilities: Array = field(repr=False)  # for every class
    seen: Array = field(repr=False)  # the picture as the network got it


def classify(checkpoint: Checkpoint | str | Path, picture: Source) -> Answer:
    """`checkpoint` is one in memory or its path; `picture` is a path or a binary file."""
    if not isinstance(checkpoint, Checkpoint):
        checkpoint = load_checkpoint(checkpoint)
    if checkpoint.preparation == "digit":
        seen = load_digit(picture)
    else:
        seen = load_photo(picture, shape=checkpoint.network.input_shape)
    P = checkpoint.network.probabilities(seen[None])[:, 0]
    return Answer(checkpoint.classes[P.argmax()], float(P.max()), P, seen)
