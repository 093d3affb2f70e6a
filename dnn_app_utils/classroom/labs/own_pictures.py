"""Give a trained network a picture of your own: upload one, or draw one."""

import io
from copy import deepcopy
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import numpy as np
import traitlets
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ...data.locations import shipped
from ...runs.checkpoints import Checkpoint
from ...runs.classify import classify
from ..pictures import class_name, draw_picture
from ..style import BLUE, GREY
from .lab import Lab

MAX_UPLOAD = 200 * 10**6  # bytes


class PictureSource(anywidget.AnyWidget):
    """A file chooser, or a drawing pad. The picture arrives in pieces, as Jupyter drops any
    message over 10 MB, and it is kept out of the widget's state, which a notebook may save."""

    _esm = Path(__file__).with_name("picture_source.js").read_text(encoding="utf-8")
    pad = traitlets.Bool().tag(sync=True)
    limit = traitlets.Int(MAX_UPLOAD).tag(sync=True)


class UploadLab(Lab):
    """Shows a picture as the network gets it, and the probability of each class."""

    description = "lab: a picture as the network sees it, and its probabilities"
    size = (7.0, 3.0)
    pad = False

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = deepcopy(checkpoint)
        sample = "digit" if self.pad or checkpoint.preparation == "digit" else "cat"
        self.name = f"our sample {sample}"
        self.content = (shipped("images") / f"sample_{sample}.png").read_bytes()
        self.too_large = False
        self.source = PictureSource(pad=self.pad)
        self.source.on_msg(self.receive)
        super().__init__(self.source)

    def receive(self, source: object, message: dict[str, Any], pieces: list[bytes]) -> None:
        if message["first"]:
            self.name, self.content = message["name"], b""
            self.too_large = message["size"] > MAX_UPLOAD
            self.say("Working…")
        self.content += b"".join(pieces)
        if message["last"]:
            self.refresh()

    def draw(self, fig: Figure) -> str:
        if self.too_large:
            raise ValueError(f"{self.name} is over the limit of {MAX_UPLOAD // 10**6} MB.")
        file = io.BytesIO(self.content)
        file.name = self.name
        answer = classify(self.checkpoint, file)
        left, right = fig.subplots(1, 2, width_ratios=[2, 3])
        draw_picture(left, answer.seen, "what the network sees")
        P = answer.probabilities
        shown = np.sort(np.argsort(-P)[:10])
        right.barh(range(len(shown)), P[shown], color=np.where(P[shown] == P.max(), BLUE, GREY))
        right.set_yticks(range(len(shown)), [class_name(self.checkpoint.classes[k]) for k in shown])
        right.set(xlim=(0, 1), xlabel="probability", ylabel="class")
        right.xaxis.set_major_formatter(PercentFormatter(1))
        right.invert_yaxis()
        return f"For {self.name}, the network says {answer.label} ({answer.probability:.1%})."


class DrawingLab(UploadLab):
    """Draw with a mouse, pen or finger. The answer comes each time you lift it."""

    pad = True

    def arrange(self, controls: widgets.Box) -> widgets.Box:
        controls.layout.flex = "none"
        return widgets.HBox([controls, widgets.VBox([self.status, self.image])])
