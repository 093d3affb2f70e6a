"""Tell ink from paper, whatever their colours and however the light falls."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image, ImageFilter

Array = NDArray[np.float32]
Mask = NDArray[np.bool_]

FAINTEST = 0.05  # ink must differ from the paper by this much of the paper's brightness


def find_ink(picture: Image.Image, cropped: bool = False) -> tuple[Array, Mask]:
    """How much ink is on each pixel, from 0 to 1: all zeros for a blank page.

    A dark strip along the frame counts as a desk or a shadow, unless the digit is `cropped`
    so closely that it may be a stroke.

    Also gives where the paper is plain. At a shadow's edge or on a ruled line, a trace of ink
    may be only what is left of those.

    picture -> ink, plain; both (height, width)
    """
    colours = smoothed(opaque(picture))
    reach = max(picture.size) // 6 + 1
    if not shows_white_sheet(colours) and ink_is_light(colours, reach):
        colours = 255 - colours
    paper = bare_paper(colours, 2 * reach if cropped else reach, cropped).astype(np.float32)

    # A shadow dims ink and paper alike, so their ratio doesn't depend on the light.
    light = paper.mean(axis=0) + 40
    contrast = (paper - colours) / light
    ink = np.sqrt((contrast**2).mean(axis=0))

    low, grain = np.quantile(ink, [0.05, 0.3])
    plain = spread(light, reach // 4) + spread(-light, reach // 4) < 0.1 * light
    if not cropped:
        ruled, ink = ink, without_ruling(without_ruling(ink, grain).T, grain).T
        plain &= ~spread(ink != ruled, 2)
    strongest = np.quantile(ink, 1 - 0.1 / min(ink.shape))  # not the maximum: that may be a speck
    if strongest - grain < max(FAINTEST, 5 * (grain - low)):
        return np.zeros_like(ink), plain
    return ((ink - grain) / (strongest - grain)).clip(0, 1).astype(np.float32), plain


def opaque(picture: Image.Image) -> Image.Image:
    """Put paper behind the transparent parts."""
    if picture.mode != "RGBA":
        return picture
    pixels = np.asarray(picture)
    alpha = pixels[..., 3]
    solid = pixels[alpha >= alpha.max() / 2][:, :3]
    usual = np.median(solid, axis=0)
    has_paper = len(solid) > alpha.size / 2 and np.ptp(solid, axis=0).max() > 30
    colour = usual if has_paper else np.full(3, 0 if usual.mean() > 127 else 255)
    paper = Image.new("RGB", picture.size, tuple(colour.astype(int)))
    paper.paste(picture, mask=picture)
    return paper


def smoothed(picture: Image.Image) -> NDArray[np.uint8]:
    """Blur away a camera's noise, if there is any. -> (channels, height, width)"""
    steps = np.abs(np.diff(np.asarray(picture, dtype=np.int16), axis=1))
    if min(picture.size) >= 64 and np.median(steps[::4]) >= 2:
        picture = picture.filter(ImageFilter.GaussianBlur(1))
    return np.stack([np.asarray(channel) for channel in picture.split()])


def shows_white_sheet(colours: NDArray[np.uint8]) -> bool:
    """Is there one large, solid, light shape with marks in it? That is a page, even on a desk."""
    grey = colours.mean(axis=0)
    light = grey > (np.median(grey[[0, -1]]) + grey.max()) / 2
    inside = np.ones_like(light)
    for axis in (0, 1):  # inside the shape, there is light in all four directions
        inside &= np.logical_or.accumulate(light, axis)
        inside &= np.flip(np.logical_or.accumulate(np.flip(light, axis), axis), axis)
    box = light.any(axis=0).sum() * light.any(axis=1).sum()
    large_and_square = light.sum() > max(0.25 * light.size, 0.7 * box)
    return bool(large_and_square and 0.8 < light.sum() / inside.sum() < 0.999)


def without_ruling(ink: Array, grain: float) -> Array:
    """Rub out the lines of ruled paper: two or more that run right across, within 10 degrees."""
    height, width = ink.shape
    if min(height, width) < 100:
        return ink
    near = spread(ink, 1)  # so that we needn't hit a line exactly
    rows, columns = np.arange(height)[:, None], np.linspace(0, width - 1, 16).astype(int)
    drops = np.arange(-width // 6, width // 6, 2)[:, None, None]
    lines = (rows + np.rint(drops * (columns / width - 0.5)).astype(int)).clip(0, height - 1)
    strength = np.sort(near[lines, columns])  # (drops, height, 16), along every line we try
    found = strength[..., 1] > 2 * grain + 0.02
    runs = np.count_nonzero(np.diff(found.any(axis=0), prepend=False, append=False)) // 2
    if runs < 2 or found.any(axis=0).mean() > 0.5:
        return ink

    ruling, every = np.zeros_like(ink), np.arange(width)
    for drop, row in np.argwhere(found):
        line = (row + np.rint(drops[drop, 0] * (every / width - 0.5)).astype(int)).clip(
            0, height - 1
        )
        ruling[line, every] = np.maximum(ruling[line, every], strength[drop, row, 10])
    return np.where(ink > 1.4 * ruling, ink, ink - ruling).clip(0)  # ink on a line is darker


def ink_is_light(colours: NDArray[np.uint8], reach: int) -> bool:
    """Ink is both narrow and unlike most of what is around it. Is more of that light or dark?

    Either test alone is fooled: the hole in an 8 is narrow, and a shadow is unlike the page.
    """
    small = np.asarray(Image.fromarray(colours.mean(axis=0)).resize((16, 16), Image.Resampling.BOX))
    around = np.median(sliding_window_view(np.pad(small, 8, "edge"), (17, 17)), axis=(2, 3))
    grey = colours.mean(axis=0, keepdims=True).astype(np.uint8)
    size = grey.shape[2], grey.shape[1]
    lighter = grey - np.asarray(Image.fromarray(around).resize(size, Image.Resampling.BILINEAR))
    dark = np.minimum(bare_paper(grey, reach) - grey, -lighter).clip(0)
    light = np.minimum(bare_paper(255 - grey, reach) - (255 - grey), lighter).clip(0)
    return bool((light**4).sum() > (dark**4).sum())


def bare_paper(colours: NDArray[np.uint8], reach: int, cropped: bool = False) -> NDArray[np.uint8]:
    """The page without its writing. (channels, height, width) -> the same

    Spread the light parts until they swallow the strokes, then spread the dark parts back as
    far. Strokes do not return, but a wide shadow returns to just where it was.
    """
    margin = [(0, 0), (2 * reach, 2 * reach), (2 * reach, 2 * reach)]
    padded = np.pad(colours, margin, "reflect") if cropped else np.pad(colours, margin, "edge")
    return 255 - brightest(255 - brightest(padded, reach), reach)


def spread(values: NDArray, reach: int) -> NDArray:
    """The maximum within `reach` of each pixel. (height, width) -> the same"""
    return brightest(np.pad(values, reach, "edge")[None], reach)[0]


def brightest(colours: NDArray, reach: int) -> NDArray:
    """The maximum within `reach` of each pixel. The result loses that much from every edge."""
    width = 1
    while step := min(width, 2 * reach + 1 - width):  # two windows make one twice as wide
        colours = np.maximum(colours[:, step:], colours[:, :-step])
        colours = np.maximum(colours[:, :, step:], colours[:, :, :-step])
        width += step
    return colours
