"""Give a trained network a picture of your own: upload one, or draw one."""

import io
from copy import deepcopy
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ...data.locations import shipped
from ...runs.checkpoints import Checkpoint
from ...runs.classify import classify
from ..pictures import draw_picture, short_names
from ..style import BLUE, GREY
from .browser import MAX_UPLOAD, PictureSource
from .lab import Lab
from .stage import panel


def as_file(content: bytes, name: str) -> io.BytesIO:
    file = io.BytesIO(content)
    file.name = name
    return file


class UploadLab(Lab):
    """Shows a picture as the network gets it, and the probabilities of the likeliest classes."""

    description = "lab: a picture as the network sees it, and its probabilities"
    size = (9.5, 3.6)
    kind = "chooser"

    def __init__(self, checkpoint: Checkpoint) -> None:
        if len(checkpoint.network.input_shape) == 1 or checkpoint.classes is None:
            raise ValueError("this lab needs a network that sorts pictures into classes.")
        self.checkpoint, self.classes = deepcopy(checkpoint), list(checkpoint.classes)
        self.name, self.content, self.too_large = "", b"", False
        names = [str(name).lower() for name in checkpoint.classes]
        for sample, name in [("digit", "3"), ("cat", "cat")]:  # only one that it could get right
            if any(name == other.split()[-1] for other in names if other.strip()):
                self.name = f"our sample {sample}"
                self.content = (shipped("images") / f"sample_{sample}.png").read_bytes()
        self.source = PictureSource(self.receive, kind=self.kind)
        super().__init__(self.source)

    def receive(self, request: dict[str, Any], piece: bytes) -> None:
        if request["first"]:
            self.name, self.content = request["name"], b""
            self.too_large = request["size"] > MAX_UPLOAD
            if self.kind == "chooser":
                self.screen.words = "Working…"
        self.content += piece
        if request["last"]:
            self.refresh()

    def set_up(self, fig: Figure) -> None:
        self.picture = panel(fig, 0.01, 0.33, 0.03)
        self.rows = min(10, len(self.classes))
        left = 0.4 if max(len(str(name)) for name in self.classes) < 5 else 0.56
        limits = {"xlim": (0, 1), "ylim": (self.rows - 0.4, -0.6), "yticks": []}
        self.bars = panel(fig, left, 0.96, 0.17, 0.98, xlabel="probability", **limits)
        self.bars.xaxis.set_major_formatter(PercentFormatter(1))

    def draw(self) -> str:
        if self.too_large:
            raise ValueError(f"{self.name} is over the limit of {MAX_UPLOAD // 10**6} MB.")
        if not self.name:
            return "Choose a picture." if self.kind == "chooser" else "Draw on the pad."
        answer = classify(self.checkpoint, as_file(self.content, self.name))
        draw_picture(self.picture, answer.seen, "what the network sees")
        P = answer.probabilities
        shown = np.argsort(-P)[: self.rows] if len(P) > self.rows else np.arange(len(P))
        self.bars.barh(range(self.rows), P[shown], color=np.where(P[shown] == P.max(), BLUE, GREY))
        for row, name in enumerate(short_names([self.classes[k] for k in shown], 20)):
            self.bars.text(-0.02, row, name, ha="right", va="center")
        said = f"For {self.name}, the network says {answer.label} ({answer.probability:.1%})."
        return f"{said} {answer.warning}".strip()


class DrawingLab(UploadLab):
    """Draw with a mouse, pen, finger or keyboard. The network answers while you draw."""

    size = (8.0, 3.6)
    kind = "pad"

    def arrange(self, controls: widgets.Box) -> widgets.Box:
        return widgets.HBox([self.source, self.screen])

    def draw(self) -> str:
        try:
            return super().draw()
        except ValueError:  # the pad is blank, or holds only a dot so far
            return "Draw on the pad."
