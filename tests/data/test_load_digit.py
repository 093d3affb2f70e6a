import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFilter

from dnn_app_utils.data.files.digits import load_digit, looks_like_mnist
from dnn_app_utils.data.files.strokes import connected
from dnn_app_utils.data.mnist import load_mnist


def four(ink="black", paper="white", width=12, size=150, at=(70, 60), mode="RGB"):
    picture = Image.new(mode, (300, 280), paper)
    for stroke in [[(0.2, 0), (0, 0.6), (0.8, 0.6)], [(0.6, 0), (0.55, 1)]]:
        points = [(at[0] + size * x, at[1] + size * y) for x, y in stroke]
        ImageDraw.Draw(picture).line(points, ink, width, joint="curve")
    return picture


def read(picture, format="PNG", **options):
    file = io.BytesIO()
    picture.save(file, format, **options)
    return load_digit(file)


def likeness(a, b):
    """The correlation, at the best shift of up to a pixel, since centring rounds."""
    shifted = [np.roll(a, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1)]
    return max(np.corrcoef(moved.ravel(), b.ravel())[0, 1] for moved in shifted)


def photographed(picture):
    y, x = np.indices((picture.height, picture.width))
    light = (0.9 - x / 1000) * np.where(x + y > 300, 0.55, 1)
    noise = np.random.default_rng(0).normal(0, 4, light.shape)
    pixels = np.asarray(picture.convert("L")) * light + noise
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def drawn_on(picture, *boxes, fill="black"):
    for box in boxes:
        ImageDraw.Draw(picture).rectangle(box, fill)
    return picture


def ruled(picture):
    pixels = np.array(picture.convert("L"))
    pixels[15::40] = np.minimum(pixels[15::40], 190)
    pixels[:, 15::40] = np.minimum(pixels[:, 15::40], 190)
    return Image.fromarray(pixels)


def on_desk(picture):
    desk = Image.new("RGB", (460, 420), (70, 50, 30))
    desk.paste(picture, (80, 70))
    return desk


def half_faded(picture):
    pixels = np.array(picture)
    pixels[:, 140:] = 255 - (255 - pixels[:, 140:]) // 6
    return Image.fromarray(pixels)


def over(picture, box, grey, blur=0):
    marks = drawn_on(four("white"), box, fill=(grey,) * 3).filter(ImageFilter.GaussianBlur(blur))
    return Image.fromarray(np.minimum(picture, marks))


CASES = {
    "chalk": lambda: four("white", "darkgreen"),
    "yellow": lambda: four("yellow"),
    "hairline": lambda: four(width=1),
    "marker": lambda: four(width=26),
    "corner": lambda: four(size=40, width=3, at=(5, 235)),
    "cropped": lambda: four().crop((66, 60, 190, 210)),
    "chalk, cropped": lambda: four("white", "black", 24).crop((60, 58, 192, 212)),
    "black on nothing": lambda: four("black", (0, 0, 0, 0), mode="RGBA"),
    "white on nothing": lambda: four("white", (0, 0, 0, 0), mode="RGBA"),
    "clear corner": lambda: drawn_on(four(mode="RGBA"), (0, 0, 30, 30), fill=(0, 0, 0, 0)),
    "16 bits": lambda: Image.fromarray(np.asarray(four(40, 200, mode="L")) * np.uint16(257)),
    "shadow": lambda: photographed(four()),
    "specks": lambda: drawn_on(four(), (10, 10, 13, 13), (280, 250, 284, 254)),
    "pen skips": lambda: drawn_on(four(), (0, 100, 300, 102), fill="white"),
    "squared paper": lambda: ruled(four("grey", width=3)),
    "half faint": lambda: half_faded(four(width=6)),
    "half faint, tiny": lambda: half_faded(four()).resize((32, 30)),
    "half faint, cropped": lambda: half_faded(four(width=6)).crop((66, 60, 190, 210)),
    "smudge": lambda: over(four(width=5), (165, 160, 230, 230), 210, blur=8),
    "one faint rule": lambda: over(four(width=5), (0, 190, 300, 191), 210),
    "desk": lambda: on_desk(four()),
}


@pytest.mark.parametrize("case", CASES)
def test_the_same_digit_however_it_was_made(case):
    digit = read(CASES[case]())
    assert digit.dtype == np.uint8 and looks_like_mnist(digit[None])
    assert likeness(digit, read(four())) > 0.85


@given(st.integers(40, 170), st.integers(10, 100), st.integers(10, 100), st.integers(1, 5))
def test_size_place_and_pen_do_not_matter(size, x, y, width):
    assert likeness(read(four(size=size, at=(x, y), width=width)), read(four())) > 0.85


@pytest.mark.parametrize("loop", [24, 30, 40])
def test_a_small_loop_stays_open(loop):
    nine = Image.new("L", (260, 260), 255)
    ImageDraw.Draw(nine).ellipse((130 - loop, 30, 130, 30 + loop), outline=0, width=2)
    ImageDraw.Draw(nine).line((130, 30 + loop / 2, 130, 230), 0, 2)
    ink = read(nine) > 100
    assert len(connected(~ink)) == 2  # the paper around it, and the paper inside


def test_a_turned_camera():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert likeness(read(four().rotate(90, expand=True), "JPEG", exif=exif), read(four())) > 0.95


def test_mnist_comes_through():
    for digit in load_mnist().images[:20]:
        assert (read(Image.fromarray(digit)) == digit).all()
        assert (read(Image.fromarray(255 - digit)) == digit).all()


@pytest.mark.parametrize(
    "blank",
    [
        four("white"),
        photographed(four("white")),
        ruled(four("white")),
        drawn_on(four("white"), (50, 50, 51, 51)),
        Image.new("RGBA", (50, 50)),
        Image.new("L", (28, 28)),
        Image.new("L", (1, 1)),
    ],
)
def test_a_blank_page(blank):
    with pytest.raises(ValueError, match="no digit was found"):
        read(blank)


@given(st.integers(1, 120), st.integers(1, 120), st.floats(0, 1), st.integers(0, 99))
def test_any_picture_gives_a_digit_or_is_called_blank(height, width, inked, seed):
    random = np.random.default_rng(seed)
    blobs = (random.random((6, 6)) > inked) * random.integers(100, 256, (6, 6))
    picture = Image.fromarray(blobs.astype(np.uint8)).resize((width, height))
    try:
        digit = read(picture)
    except ValueError as error:
        assert "no digit was found" in str(error)
    else:
        assert digit.shape == (28, 28) and digit.max() == 255
