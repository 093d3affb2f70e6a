"""A pen that draws outlined shapes in its own coordinates: x to the right, y downwards."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageColor, ImageDraw

INK = "#241c24"
WHITE = "#f6f1e7"
PINK = "#ee92a0"
OUTLINE = 1.3


def points(path: str) -> np.ndarray:
    """Read "x,y x,y ..." as an (n, 2) array."""
    return np.array([pair.split(",") for pair in path.split()], dtype=float)


def rounded(corners: np.ndarray, closed: bool) -> np.ndarray:
    """Cut the corners off a path until it is a curve (Chaikin's method)."""
    for _ in range(3):
        a, b = (corners, np.roll(corners, -1, 0)) if closed else (corners[:-1], corners[1:])
        cut = np.stack([0.75 * a + 0.25 * b, 0.25 * a + 0.75 * b], axis=1).reshape(-1, 2)
        corners = cut if closed else np.vstack([corners[0], cut, corners[-1]])
    return corners


def mix(colour: str, other: str, share: float) -> str:
    """Stir a share of the other colour in."""
    a, b = np.array(ImageColor.getrgb(colour)), np.array(ImageColor.getrgb(other))
    return "#" + bytes(np.rint(a + share * (b - a)).astype(np.uint8)).hex()


@dataclass(frozen=True)
class Pen:
    """Draws on an image. Shapes return their pixel outline, which `inside` takes."""

    image: Image.Image
    origin: np.ndarray
    axes: np.ndarray

    @classmethod
    def on(cls, image: Image.Image) -> "Pen":
        """A pen for which the square image runs from -50 to 50 each way."""
        return cls(image, np.full(2, image.width / 2), np.eye(2) * image.width / 100)

    def at(self, x: float, y: float, scale: float = 1, turn: float = 0, flip: int = 1) -> "Pen":
        """A pen moved to (x, y), scaled, turned clockwise in degrees, and mirrored by flip=-1."""
        cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
        axes = scale * np.array([[flip * cos, flip * sin], [-sin, cos]]) @ self.axes
        return Pen(self.image, self._pixels(np.array([x, y])), axes)

    def both_sides(self) -> tuple["Pen", "Pen"]:
        return self, self.at(0, 0, flip=-1)

    def oval(
        self, x: float, y: float, rx: float, ry: float, colour: str, edge: bool = True
    ) -> np.ndarray:
        angles = np.linspace(0, 2 * np.pi, 32, endpoint=False)
        return self._fill(np.c_[x + rx * np.cos(angles), y + ry * np.sin(angles)], colour, edge)

    def dot(self, x: float, y: float, radius: float, colour: str) -> None:
        self.oval(x, y, radius, radius, colour, edge=False)

    def box(
        self, x0: float, y0: float, x1: float, y1: float, colour: str, edge: bool = True
    ) -> np.ndarray:
        return self._fill(np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1]]), colour, edge)

    def polygon(self, path: str, colour: str, edge: bool = True) -> np.ndarray:
        return self._fill(points(path), colour, edge)

    def blob(self, path: str, colour: str, edge: bool = True) -> np.ndarray:
        """A polygon with its corners rounded off."""
        return self._fill(rounded(points(path), closed=True), colour, edge)

    def line(self, path: str, width: float, colour: str = INK) -> None:
        self._stroke(self._pixels(rounded(points(path), closed=False)), width, colour)

    def limb(self, path: str, width: float, colour: str) -> None:
        """A thick outlined line: a leg, a tail, a stem."""
        self.line(path, width + 2 * OUTLINE)
        self.line(path, width, colour)

    @contextmanager
    def inside(self, shape: np.ndarray) -> Iterator[None]:
        """Keep only what is drawn within the shape."""
        before = self.image.copy()
        yield
        outside = Image.new("1", self.image.size, 1)
        ImageDraw.Draw(outside).polygon(shape.ravel().tolist(), fill=0)
        self.image.paste(before, mask=outside)

    def _pixels(self, path: np.ndarray) -> np.ndarray:
        return self.origin + path @ self.axes

    def _fill(self, path: np.ndarray, colour: str, edge: bool) -> np.ndarray:
        shape = self._pixels(path)
        if edge:
            self._stroke(np.vstack([shape, shape[0]]), 2 * OUTLINE, INK)
        ImageDraw.Draw(self.image).polygon(shape.ravel().tolist(), fill=colour)
        return shape

    def _stroke(self, pixels: np.ndarray, width: float, colour: str) -> None:
        draw = ImageDraw.Draw(self.image)
        radius = width * np.hypot(*self.axes[0]) / 2
        draw.line(pixels.ravel().tolist(), fill=colour, width=round(2 * radius))
        for x, y in pixels.tolist():
            draw.circle((x, y), max(radius - 0.5, 0), fill=colour)
