"""Made-up digits in the styles that people learn in different countries.

No person wrote these. Each style is a few points for a pen to pass through, and each digit moves
them at random. They share no code and no pictures with the augmentation that they measure.
"""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

# A point is "x,y" in a box 100 high, with y downwards. The pen curves through a stroke's points,
# turns a corner at "|", and lifts at ";".
STYLES = {
    "0 oval": "35,0 8,22 3,65 28,100 57,75 62,28 35,0",
    "0 narrow": "22,0 3,30 2,72 18,100 37,70 39,25 22,0",
    "0 overlapped": "45,3 15,15 2,60 25,100 60,78 64,28 38,4 12,18",
    "1 plain": "30,0 28,50 27,100",
    "1 short upstroke": "12,20 32,0 | 30,50 29,100",
    "1 long upstroke": "0,42 42,0 | 40,50 39,100",
    "1 curved upstroke": "0,52 26,32 46,0 | 43,50 43,100",
    "1 upstroke to the line": "0,78 20,42 38,0 | 44,50 48,100",
    "1 upstroke and foot": "8,24 32,0 | 31,50 31,99; 4,100 58,99",
    "1 flag and small foot": "16,12 31,0 | 30,50 30,99; 14,100 47,100",
    "2 plain": "5,22 30,0 56,20 40,60 3,98 | 32,97 66,98",
    "2 looped": "8,20 35,0 57,28 40,78 14,100 2,86 20,74 45,90 68,98",
    "2 swan": "18,36 7,18 32,0 52,22 30,66 4,100 | 22,90 44,100 64,90",
    "3 round": "6,14 32,0 52,20 24,46 | 54,58 54,88 26,100 2,86",
    "3 flat top": "6,1 56,0 | 24,40 | 54,54 55,84 28,100 3,88",
    "4 open": "12,0 8,28 3,56 | 66,54; 52,2 50,50 49,100",
    "4 closed": "48,0 0,66 | 68,65; 48,0 48,50 47,100",
    "4 short stem": "34,0 16,36 0,70 | 68,68; 44,42 42,100",
    "5 plain": "14,2 8,44 | 34,36 57,60 40,96 2,90; 14,2 62,0",
    "5 one stroke": "58,2 28,2 12,10 10,38 42,46 54,76 28,100 2,88",
    "6 round": "46,0 16,30 4,72 26,100 54,80 40,54 6,68",
    "6 flat top": "64,2 38,0 14,12 3,55 12,92 38,100 58,76 38,52 5,64",
    "6 arched top": "58,16 40,0 14,16 3,58 14,94 40,98 57,72 34,50 5,66",
    "6 small loop": "36,0 12,42 4,82 18,100 33,88 24,73 5,82",
    "7 plain": "0,2 30,1 62,0 | 40,48 24,100",
    "7 with a serif": "2,22 3,2 | 60,0 | 44,50 32,100",
    "7 crossed": "2,2 30,1 60,0 | 42,50 24,100; 14,53 68,50",
    "7 crossed, wavy": "0,14 12,0 34,7 58,0 | 46,48 36,100; 18,56 72,48",
    "8 one stroke": "52,14 30,0 8,18 30,47 54,78 30,100 5,80 28,48 52,14",
    "8 two rings": "30,0 9,20 30,43 51,20 30,0; 30,43 3,72 30,100 57,72 30,43",
    "8 small top": "39,8 28,0 16,12 30,32 54,70 30,100 5,72 26,34 39,8",
    "9 straight": "52,12 28,0 3,22 22,46 52,24 54,6 | 52,50 50,100",
    "9 curled": "54,14 30,0 4,22 24,47 55,28 | 56,62 44,94 20,100 2,84",
    "9 flat tail": "52,10 26,0 4,24 26,44 54,18 | 55,60 48,92 28,100 0,99",
    "9 small loop": "35,8 20,0 5,12 17,26 35,13 | 33,55 28,100",
}
MEDIA = ["drawing pad", "pen, uneven pressure", "small scan"]
CANVAS = 384


def curve(points: NDArray) -> NDArray:
    """A smooth line through the points (a Catmull-Rom spline)."""
    padded = np.vstack([points[0], points, points[-1]])
    a, b, c, d = (padded[i : i + len(points) - 1, None] for i in range(4))
    t = np.linspace(0, 1, 48)[:, None]
    bend = (2 * a - 5 * b + 4 * c - d) * t**2 + (3 * b - a - 3 * c + d) * t**3
    return (b + ((c - a) * t + bend) / 2).reshape(-1, 2)


def trace(style: str, rng: np.random.Generator) -> NDArray:
    """The points that one writer's pen passes through, fitted to a square of side 1."""
    parts = []
    for stroke in STYLES[style].split(";"):
        end: list[NDArray] = []
        for part in stroke.split("|"):
            points = np.array([point.split(",") for point in part.split()], float)
            points = np.vstack([*end, points + rng.normal(0, 2, points.shape)])
            parts.append(curve(points))
            end = [points[-1]]
    path = np.vstack(parts) / 100
    path += 0.04 * np.sin(path @ rng.normal(0, 3, (2, 2)) + rng.uniform(0, 7, 2))  # a wobble
    width, slant, tilt = rng.uniform(0.75, 1.35), rng.normal(0.08, 0.15), rng.normal(0, 0.08)
    path = path @ np.array([[width, tilt], [-slant, 1]])
    return (path - (path.min(axis=0) + path.max(axis=0)) / 2) / np.ptp(path, axis=0).max() + 0.5


def write_digit(style: str, medium: str, rng: np.random.Generator) -> io.BytesIO:
    """One digit, as a PNG file."""
    size = CANVAS * rng.uniform(0.5, 0.8)
    path = CANVAS / 2 + size * (trace(style, rng) - 0.5)
    radius = size * rng.uniform(0.015, 0.055)
    pressure = np.ones(len(path))
    if medium != "drawing pad":
        wave = np.sin(np.linspace(0, rng.uniform(3, 9), len(path)) + rng.uniform(0, 7))
        pressure = np.interp(wave, [-0.6, 0.2], [rng.uniform(0.18, 0.8), 1])
    page = Image.new("L", (CANVAS, CANVAS), 255)
    for i in np.argsort(pressure):
        box = [*(path[i] - radius), *(path[i] + radius)]
        ImageDraw.Draw(page).ellipse(box, round(255 - 220 * pressure[i]))
    side = 32 if medium == "small scan" else 96
    pixels = np.asarray(page.resize((side, side), Image.Resampling.BILINEAR), float)
    if medium != "drawing pad":
        pixels = 0.92 * pixels + rng.normal(0, 1.5, pixels.shape)
    file = io.BytesIO()
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(file, "PNG")
    return file
