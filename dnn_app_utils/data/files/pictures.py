"""Any picture that a phone, scanner or paint program saves, as an array."""

import io
import os
import struct
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray
from pi_heif import HeifImageFile
from PIL import ExifTags, Image, ImageOps
from PIL.JpegImagePlugin import JpegImageFile

Source = str | os.PathLike[str] | IO[bytes]

MAX_PIXELS = 80_000_000
MAX_JPEG_PIXELS = 250_000_000  # a JPEG can be decoded at an eighth of its width
DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, struct.error)
TOO_BIG = (Image.DecompressionBombError, Image.DecompressionBombWarning)
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def load_photo(source: Source, *, shape: tuple[int, ...] = (64, 64, 3)) -> NDArray[np.uint8]:
    """The middle of a picture, upright and undistorted, with white behind anything transparent.

    A path or a binary file -> uint8 (height, width, 3), or (height, width) for grey
    """
    check_shape(shape)
    return fit(open_picture(source, detail=max(256, *shape)), shape)


def check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) < 2 or tuple(shape[2:]) not in [(), (3,)] or min(shape) < 1:
        raise ValueError(f"expected shape (height, width) or (height, width, 3), but got {shape}.")
    if shape[0] * shape[1] > MAX_PIXELS:
        raise ValueError(f"expected a shape of at most {MAX_PIXELS:,} pixels, but got {shape}.")


def fit(picture: Image.Image, shape: tuple[int, ...]) -> NDArray[np.uint8]:
    """Crop to the proportions of `shape`, and scale to its size."""
    if picture.mode == "RGBA":
        paper = Image.new("RGB", picture.size, "white")
        paper.paste(picture, mask=picture)
        picture = paper
    picture = ImageOps.fit(picture, (shape[1], shape[0]), Image.Resampling.BICUBIC)
    return np.array(picture.convert("RGB" if len(shape) == 3 else "L"))


def open_picture(source: Source, detail: int = 256) -> Image.Image:
    """Decode a picture, upright, in the 8-bit mode L, RGB or RGBA.

    A large one may come back smaller, which is much quicker, but not under `detail` pixels a side.
    """
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        if path.is_dir():
            raise ValueError(f"expected one picture, but {path} is a folder. Name a file in it.")
        if not path.exists():
            raise FileNotFoundError(f"there is no picture at {path.absolute()}. Check the name.")
        with path.open("rb") as file:
            return decode(file, detail)
    if not hasattr(source, "read") or isinstance(source, io.TextIOBase):
        raise ValueError(
            f"expected a path or a binary file, but got {type(source).__name__}. "
            "Wrap the bytes of a file in io.BytesIO."
        )
    return decode(source if source.seekable() else io.BytesIO(source.read()), detail)


def name_of(source: Source) -> str:
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    return str(getattr(source, "name", "the file"))


def decode(file: IO[bytes], detail: int) -> Image.Image:
    limit = MAX_PIXELS
    try:
        picture = read_header(file)
        if picture.format == "JPEG":
            limit = MAX_JPEG_PIXELS
        if picture.width * picture.height > limit:
            raise Image.DecompressionBombError
        picture.draft(None, (detail, detail))
        picture.load()
        turn = turn_needed(picture)
        picture = eight_bit(picture)
        return picture if turn is None else picture.transpose(turn)
    except TOO_BIG:
        raise ValueError(
            f"{name_of(file)} has more than the limit of {limit // 10**6} million pixels. "
            "Crop it, or save a smaller copy."
        ) from None
    except DAMAGE as error:
        raise ValueError(
            f"{name_of(file)} isn't a picture, or is incomplete. Expected a file such as "
            "JPEG, PNG, HEIC, WebP, TIFF, BMP or GIF: save or export it again as one of those."
        ) from error


def turn_needed(picture: Image.Image) -> Image.Transpose | None:
    """Read the one tag that matters. ImageOps.exif_transpose fails if any other is malformed."""
    try:
        return TURNS.get(picture.getexif().get(ExifTags.Base.Orientation, 1))
    except DAMAGE:
        return None


def read_header(file: IO[bytes]) -> Image.Image:
    """Learn the format and the size, without decoding any pixels.

    Image.open alone refuses the JPEGs of the largest phone cameras, and knows HEIC only if we
    change Pillow's settings for the whole program.
    """
    file.seek(0)
    start = file.read(12)
    file.seek(0)
    if start.startswith(b"\xff\xd8\xff"):
        return JpegImageFile(file)
    if start[4:8] == b"ftyp" and start[8:11] != b"avi":  # AVIF shares HEIC's container
        return HeifImageFile(file)
    return Image.open(file)


def eight_bit(picture: Image.Image) -> Image.Image:
    """Pillow would clip deep grey pictures to white, so we scale those ourselves."""
    if picture.mode[0] not in "IF":
        grey = picture.mode in ("1", "L")
        return picture.convert("RGBA" if picture.has_transparency_data else "L" if grey else "RGB")
    values = np.nan_to_num(np.asarray(picture, dtype=np.float32), posinf=0, neginf=0)
    if picture.mode.startswith("I;16") or picture.format == "PPM" and picture.mode == "I":
        white = 65535.0
    else:  # 32-bit files don't say what white is: take the first usual value that fits
        top = float(values.max())
        white = next((usual for usual in (1, 255, 65535, 2**31) if top <= 1.1 * usual), top)
    result = Image.fromarray(np.rint((values / white).clip(0, 1) * 255).astype(np.uint8))
    if "transparency" in picture.info:
        result = result.convert("RGBA")
        result.putalpha(Image.fromarray(values != picture.info["transparency"]))
    return result
