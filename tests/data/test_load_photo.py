import contextlib
import io
import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from dnn_app_utils.data.files.pictures import load_photo

FLAG = np.zeros((96, 96, 3), np.uint8)
FLAG[:48, :, 0] = FLAG[48:, :, 2] = 255  # red above blue


def saved(picture, format="PNG", **options):
    file = io.BytesIO()
    if format == "HEIF":
        pillow_heif.from_pillow(picture).save(file, **options)
    else:
        picture.save(file, format, **options)
    return file


def is_flag(photo):
    return np.allclose(photo[[5, -5], 32], [(255, 0, 0), (0, 0, 255)], atol=12)


@pytest.mark.parametrize(
    "kind", ["PNG RGBA", "GIF P", "JPEG CMYK", "TIFF CMYK", "BMP RGB", "WEBP RGB", "HEIF RGB"]
)
def test_formats_and_modes(kind):
    format, mode = kind.split()
    photo = load_photo(saved(Image.fromarray(FLAG).convert(mode), format))
    assert photo.shape == (64, 64, 3) and photo.dtype == np.uint8 and is_flag(photo)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "WEBP", "HEIF"])
@pytest.mark.parametrize("orientation, turns", [(3, 2), (6, 1), (8, 3)])
def test_a_turned_camera(format, orientation, turns):
    exif = Image.Exif()
    exif[0x0112] = orientation
    picture = Image.fromarray(np.rot90(FLAG[:, :80], turns))
    assert is_flag(load_photo(saved(picture, format, exif=exif.tobytes())))


@pytest.mark.parametrize(
    "value, format",
    [(np.uint8(128), "PNG"), (np.uint16(32896), "PNG"), (np.uint16(32896), "PPM")]
    + [(np.int32(32896), "TIFF"), (np.float32(0.502), "TIFF")],
)
def test_every_depth_of_grey(value, format):
    assert (load_photo(saved(Image.fromarray(np.full((9, 9), value)), format)) == 128).all()


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P", "I;16"])
def test_transparent_is_white(mode):
    options = {} if "A" in mode else {"transparency": 0}
    assert (load_photo(saved(Image.new(mode, (9, 9)), **options)) == 255).all()


@given(st.integers(60, 400), st.integers(60, 400))
def test_a_square_stays_square(height, width):
    y, x = np.ogrid[:height, :width]
    square = np.maximum(abs(y - height // 2), abs(x - width // 2)) < min(height, width) / 4
    photo = load_photo(saved(Image.fromarray(square)), shape=(64, 64)) > 127
    assert abs(photo.any(axis=0).sum() - 32) <= 2 and abs(photo.any(axis=1).sum() - 32) <= 2


@given(st.sampled_from(["PNG", "JPEG", "GIF", "BMP"]), st.integers(0, 700), st.binary(max_size=4))
def test_damage_gives_a_picture_or_a_value_error(format, at, junk):
    whole = saved(Image.fromarray(FLAG), format).getvalue()
    for data in (whole[:at], whole[:at] + junk + whole[at + len(junk) :]):
        with contextlib.suppress(ValueError):
            assert load_photo(io.BytesIO(data)).shape == (64, 64, 3)


@pytest.mark.parametrize("side", [9_000, 100_000])
def test_a_header_past_the_limit(side):
    data = bytearray(saved(Image.new("L", (1, 1))).getvalue())
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(ValueError, match="limit of 80 million"):
        load_photo(io.BytesIO(data))


def test_errors_name_the_file(tmp_path):
    path = tmp_path / "cat.jpg"
    with pytest.raises(FileNotFoundError, match="cat.jpg"):
        load_photo(path)
    path.write_bytes(saved(Image.fromarray(FLAG), "JPEG").getvalue()[:-80])
    with pytest.raises(ValueError, match="cat.jpg isn't a picture, or is incomplete"):
        load_photo(path)
    with pytest.raises(ValueError, match="folder"):
        load_photo(tmp_path)
    with pytest.raises(ValueError, match="expected shape"):
        load_photo(path, shape=(3, 64, 64))


def test_pillow_is_left_as_it_was():
    load_photo(saved(Image.fromarray(FLAG), "HEIF"))
    assert "HEIF" not in Image.OPEN


def test_a_malformed_tag_does_not_spoil_a_good_photo():
    orientation = struct.pack("<HHIHH", 0x0112, 3, 1, 6, 0)
    resolution_as_text = struct.pack("<HHI4s", 0x011A, 2, 4, b"abc\0")
    exif = b"Exif\0\0II*\0\x08\0\0\0\x02\0" + orientation + resolution_as_text + bytes(4)
    assert is_flag(load_photo(saved(Image.fromarray(np.rot90(FLAG)), "JPEG", exif=exif)))
