"""IDX, the format of MNIST: a few bytes that give the shape, and then the numbers."""

import re
import struct
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..imageset import ImageSet
from .checks import check_size, not_the_data, unzipped
from .labels import Part, labelled

IDX_NAME = re.compile(r"(.*?)(images|labels)[-._]idx\d(?:[-._]ubyte)?(?:\.gz)?", re.IGNORECASE)
TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}
CHUNK = 1 << 20


def read_idx(train: Path, test: Path | None = None) -> ImageSet:
    """Read files of pictures, each with the file of labels that lies beside it."""
    return labelled(read_part(train), read_part(test) if test else None)


def read_part(path: Path) -> Part:
    return Part(path, read_array(path), read_array(partner(path, "labels")))


def partner(path: Path, kind: str) -> Path:
    """The file of "images" or "labels" whose name starts as this file's does."""
    start = re.split("images|labels", path.name.lower())[0]
    for other in sorted(path.parent.iterdir()):
        name = IDX_NAME.fullmatch(other.name.lower())
        if name and name.groups() == (start, kind) and other.is_file():
            return other
    example = f"{start}{kind}-idx{3 if kind == 'images' else 1}-ubyte"
    raise FileNotFoundError(f"{path} needs its {kind}: put {example} in the same folder.")


def read_array(path: Path) -> NDArray:
    """One IDX file, gzipped or not, read straight into its array."""
    try:
        with unzipped(path, "a whole IDX file") as file:
            zeros, code, ndim = struct.unpack(">HBB", file.read(4))
            if zeros != 0 or code not in TYPES or not 1 <= ndim <= 4:
                raise not_the_data(path, "an IDX file")
            shape = struct.unpack(f">{ndim}I", file.read(4 * ndim))
            dtype = np.dtype(TYPES[code])
            check_size(path, tuple(max(n, 1) for n in shape), dtype.itemsize)

            # The buffer grows with what is really there, whatever the header promised.
            expected = int(np.prod(shape, dtype=np.int64)) * dtype.itemsize
            data = bytearray()
            while len(data) <= expected and (chunk := file.read(CHUNK)):
                data += chunk
    except struct.error as error:
        raise not_the_data(path, "a whole IDX file") from error
    if len(data) != expected:
        problem = "incomplete" if len(data) < expected else "longer than its header says"
        raise ValueError(
            f"{path} is {problem}: expected {expected:,} bytes, for an array of shape {shape}. "
            "Download or save it again."
        )
    return np.frombuffer(data, dtype).reshape(shape)
