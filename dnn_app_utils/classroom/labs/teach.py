"""Chapter 6's lab: teach a network for digits your own handwriting, from a few drawings."""

import io
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from math import inf
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from PIL import Image, ImageDraw

from ...data.files.digits import load_digit
from ...data.files.pictures import Source
from ...data.mnist import load_mnist
from ...exercises.workbook import Workbook
from ...nets.augmentation import Distortion
from ...nets.optimizers import Adam
from ...ops import Array
from ...ops.updates import adam_step
from ...runs.checkpoints import Checkpoint
from ...runs.choosing import choosing
from ...runs.network import Network
from ...runs.trainer import Trainer
from ..pictures import every_class
from ..style import BLUE, GREY, RED
from .browser import PictureSource
from .controls import LogSlider, button, float_slider, menu
from .own_pictures import as_file
from .playing import PlayingLab
from .stage import panel

BATCH, TESTS, SHOWN = 20, 200, 8
VARY = Distortion(shift=0.06, rotation=10, stretch=0.12, shear=0.15)
# A hand that is rare in MNIST. Each stroke is a line through (x, y) points on a 10 x 10 pad.
SAMPLES = [
    (1, [[(1, 7), (6, 1), (6, 9)]]),
    (1, [[(2, 5), (6, 1), (6, 9)], [(3, 9), (9, 9)]]),
    (1, [[(1, 6), (7, 1), (6, 9)]]),
    (7, [[(2, 3), (2, 1), (8, 1), (5, 9)], [(3, 5), (9, 5)]]),
    (7, [[(2, 1), (8, 1), (7, 9)], [(4, 5), (10, 5)]]),
    (2, [[(2, 1), (8, 1), (2, 9), (8, 9)]]),
    (4, [[(5, 1), (1, 7), (9, 7)], [(6, 5), (6, 9)]]),
    (9, [[(7, 4), (3, 4), (3, 1), (7, 1), (7, 9), (2, 9)]]),
]


def written(strokes: list[list[tuple[int, int]]]) -> Array:
    paper = Image.new("L", (240, 240), "white")
    for stroke in strokes:
        points = [(20 + 20 * x, 20 + 20 * y) for x, y in stroke]
        ImageDraw.Draw(paper).line(points, "black", 16, joint="curve")
    paper.save(file := io.BytesIO(), "png")
    return load_digit(as_file(file.getvalue(), "a sample"))


class TeachLab(PlayingLab):
    """Fine-tunes a copy of the checkpoint's network. `taught` is the result."""

    description = "lab: drawn digits with the network's answers, and its accuracy as it is taught"
    size = (9.0, 3.8)
    length, stride = 40, 1
    films = 2  # each holds a network for every moment

    def __init__(self, checkpoint: Checkpoint, *, workbook: Workbook | None = None) -> None:
        digits = [str(digit) for digit in range(10)]
        if checkpoint.network.input_shape != (28, 28) or list(checkpoint.classes or []) != digits:
            raise ValueError("this lab needs a network that was trained on MNIST's ten digits.")
        self.checkpoint = deepcopy(checkpoint)
        train, test = load_mnist().train_test()
        self.mnist = train.subset(every_class(train.labels, 1000))
        self.test = test.subset(every_class(test.labels, TESTS))
        self.drawings = [(written(strokes), digit) for digit, strokes in SAMPLES]
        self.samples = True  # until the first drawing of your own
        self.on_pad: Array | None = None
        self.source = PictureSource(self.receive, kind="pad")
        self.digit = menu("my drawing is a", list(range(10)))
        super().__init__(
            widgets.HBox([self.digit, button("Keep", self.keep), button("Undo", self.undo)]),
            workbook=workbook,
            rate=LogSlider("learning rate", 0.001, 1e-5, 0.03),
            mnist=float_slider("share of MNIST", 0.5, 0, 0.9, 0.1),
        )

    def arrange(self, controls: widgets.Box) -> widgets.Box:
        view = super().arrange(controls)
        view.children = [controls, widgets.HBox([self.source, self.screen])]
        return view

    def receive(self, request: dict[str, Any], content: bytes) -> None:
        try:
            self.on_pad = load_digit(as_file(content, "your drawing"))
        except ValueError:  # the pad is blank, or holds only a dot so far
            self.on_pad = None
        self.refresh()

    def remember(self, drawing: Array, digit: int) -> None:
        self.drawings = [*([] if self.samples else self.drawings), (drawing, digit)]
        self.samples = False
        self.forget()

    def keep(self) -> None:
        if self.on_pad is None:
            self.screen.words = "Draw a digit on the pad first."
            return
        self.remember(self.on_pad, self.digit.value)
        self.on_pad = None
        self.source.cleared += 1
        self.go_to(self.length)

    def undo(self) -> None:
        """Drop the newest drawing. Without any, the samples come back."""
        self.samples = self.samples or len(self.drawings) == 1
        samples = [(written(strokes), digit) for digit, strokes in SAMPLES if self.samples]
        self.drawings = samples or self.drawings[:-1]
        self.forget()
        self.go_to(self.length)

    def add(self, picture: Source, digit: int) -> None:
        """Teach it a photograph or drawing of one digit, from a path or a binary file."""
        if digit not in range(10):
            raise ValueError(f"digit must be a number from 0 to 9, but got {digit!r}.")
        self.remember(load_digit(picture), int(digit))
        self.set()

    @property
    def taught(self) -> Checkpoint:
        """The checkpoint at the end of the run that is on show."""
        with choosing(self.workbook):
            film = self.film(**self.settings)
            network = deepcopy(film.moments[film.reach(self.length, inf)][0])
        return replace(self.checkpoint, network=network, optimizer_steps=0, optimizer_state={})

    def set_up(self, fig: Figure) -> None:
        places = [(0.005 + 0.13 * j, y) for y in (0.54, 0.1) for j in range(SHOWN // 2)]
        self.cells = [panel(fig, x, x + 0.12, y, y + 0.29) for x, y in places]
        limits: dict[str, Any] = {"xlim": (0, self.length), "ylim": (0, 1.03)}
        self.curve = panel(
            fig, 0.64, 0.98, top=0.87, xlabel="iteration", ylabel="accuracy", **limits
        )
        self.curve.yaxis.set_major_formatter(PercentFormatter(1))
        self.curve.plot([], c=BLUE, label="drawings")
        self.curve.plot([], "--", c=GREY, label="MNIST")
        fig.legend(loc="upper right", ncols=2, fontsize=13, borderaxespad=0)

    def learn(self, rate: float, mnist: float) -> Iterator[tuple[Network, Array, Array]]:
        """Yields the network, its answers for the drawings, and both accuracies so far."""
        network, random = deepcopy(self.checkpoint.network), np.random.default_rng(1)
        trainer, old = Trainer(network, Adam(rate)), round(mnist * BATCH)
        images, labels = map(np.array, zip(*self.drawings, strict=True))
        accuracies = np.zeros((self.length + 1, 2))
        for i in range(self.length + 1):
            answers = network.predict(np.concatenate([images, self.test.images]))
            right = answers == np.concatenate([labels, self.test.labels])
            accuracies[i] = right[: len(labels)].mean(), right[len(labels) :].mean()
            yield deepcopy(network), answers[: len(labels)], accuracies[: i + 1]
            mine = random.integers(len(labels), size=BATCH - old)
            theirs = random.integers(len(self.mnist), size=old)
            batch = np.concatenate([VARY(images[mine], random), self.mnist.images[theirs]])
            trainer.step(batch, np.concatenate([labels[mine], self.mnist.labels[theirs]]))

    def draw(self, moment: tuple[Network, Array, Array], **settings: float) -> str:
        (network, answers, accuracies), self.settings = moment, settings
        shown = list(zip(self.drawings, answers.tolist(), strict=True))[-SHOWN:]

        def draw_drawings() -> None:
            for axes, ((image, digit), answer) in zip(self.cells, shown, strict=False):
                axes.imshow(image)
                title = f"{digit} ✓" if answer == digit else f"{digit}, said {answer}"
                style: dict[str, Any] = {
                    "c": BLUE if answer == digit else RED,
                    "transform": axes.transAxes,
                }
                axes.text(0.5, 1.06, title, ha="center", **style)

        self.stage.scenery([(image.tobytes(), d, a) for (image, d), a in shown], draw_drawings)
        for values, colour, dashes in zip(accuracies.T, [BLUE, GREY], ["-", "--"], strict=True):
            self.curve.plot(values, dashes, c=colour, marker="o", markevery=[-1], clip_on=False)
        (mine, theirs), (mine_now, theirs_now) = np.rint(
            accuracies[[0, -1]] * (len(answers), TESTS)
        )
        self.outcome = (
            f"{'The samples' if self.samples else 'Your drawings'}: {mine:g} of {len(answers)} "
            f"right before, {mine_now:g} now. "
            f"MNIST: {theirs:g} of {TESTS} before, {theirs_now:g} now."
        )
        self.credit(self.checkpoint.network, adam_step)
        if self.on_pad is None:
            return self.outcome
        before, now = (n.predict(self.on_pad[None])[0] for n in (self.checkpoint.network, network))
        return f"{self.outcome} For the pad, it said {before} before teaching, and says {now} now."
