"""The network that users get: check its layers and its input, and answer quickly."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import fast
from ..fast.arranging import arranged
from ..fast.equals import SKIPPED
from ..fast.replaying import keeping_tapes, on_tape
from ..fast.slices import Slicer
from ..fast.threads import each
from ..nets import Layer, Loss, Sequential, are_ours, network
from ..nets.layer import Mode, flattened, walk
from ..ops import Array
from .choosing import Answers, choosing, may_skip
from .dense_checks import as_numbers, check_finite
from .layer_checks import check_kinds, check_loss, numpy_seeded, rehearse


class Network(network.Network):
    """Layers, built for rows of `input_shape` (n,), or pictures of (height, width[, channels]).

    It takes examples first: floats (m, n), or uint8 pictures, which it scales to `pixel_range`.
    With the default loss, cross-entropy, the last layer gives a score for each class, or a single
    score for class 1 of two. With `loss=MeanSquaredError()`, it gives quantities.
    """

    def __init__(
        self,
        layers: Iterable[Layer],
        input_shape: Sequence[int],
        *,
        loss: Loss | None = None,
        pixel_range: tuple[float, float] = (-1.0, 1.0),
        seed: int = 1,
        dtype: str = "float32",
    ) -> None:
        if np.ndim(input_shape) != 1 or len(input_shape) not in (1, 2, 3) or min(input_shape) < 1:
            raise ValueError(
                "input_shape must be (features,), (height, width) or (height, width, 3), "
                f"but got {input_shape}."
            )
        check_loss(loss)
        check_kinds(layers := list(layers))
        rehearse(layers, network.first_shape(input_shape), backward=False)
        options: dict[str, Any] = {"pixel_range": pixel_range, "seed": seed, "dtype": dtype}
        with nullcontext() if are_ours(layers) else numpy_seeded([seed, 3]):
            super().__init__(layers, input_shape, loss=loss, **options)
        self.as_built = list(self.layers)
        if len(self.shapes[-1]) != 1:
            raise ValueError(
                f"the last layer must give a row of scores, but gives maps of {self.shapes[-1]}. "
                "End with Dense."
            )

    @cached_property
    def slicer(self) -> Slicer:
        return Slicer(self)

    @cached_property
    def quick_body(self) -> Sequential:
        return arranged(self.body)

    def chosen_body(self) -> Sequential:
        """The textbook's own stack, or the quickest equal that still runs the student's code."""
        if self.layers != self.as_built:
            raise ValueError(
                "the network's list of layers was changed after it was built. "
                "Make a new one from the list: dnn.Network(layers, input_shape)."
            )
        if not may_skip("relu", "relu_backward"):
            return self.body
        return on_tape(self.quick_body) if may_skip(*SKIPPED) else self.quick_body

    def forward(self, examples: Array, mode: Mode) -> tuple[Array, Any]:
        with nullcontext() if self.slicer.ours else numpy_seeded(mode.random.integers(2**32)):
            return super().forward(examples, mode)

    def load_state(self, state: dict[str, Array]) -> None:
        """Copy in the parameters and statistics of a network like this one."""
        own = self.state
        shapes = [{name: a.shape for name, a in arrays.items()} for arrays in (own, state)]
        if shapes[0] != shapes[1]:
            raise ValueError(f"the network holds arrays {shapes[0]}, but got {shapes[1]}.")
        for name, value in state.items():
            own[name][...] = value

    def check_examples(self, examples: ArrayLike) -> Array:
        X, is_table = as_numbers(examples, "the examples"), len(self.input_shape) == 1
        kind = "row" if is_table else "picture"
        if X.shape[1:] != self.input_shape or not len(X):
            fix = ""
            if X.shape == self.input_shape:
                fix = f" For one {kind}, pass {kind}[None]."
            elif is_table and X.shape[:1] == self.input_shape:
                fix = " Did you mean X.T?"
            elif self.input_shape == (1,) and X.ndim == 1:
                fix = " Make it a column, with X[:, None]."
            raise ValueError(
                f"the network expects one or more {kind}s of shape {self.input_shape}, examples "
                f"first, but got an array of shape {X.shape}.{fix}"
            )
        if is_table:
            check_finite(X, "the table")
        elif X.dtype != np.uint8:
            raise ValueError(
                f"the network expects uint8 pixels from 0 to 255, but got {X.dtype}. "
                "It does its own scaling, so pass the pictures as they were loaded."
            )
        return X

    def scores(self, examples: ArrayLike, *, workbook: Answers | None = None) -> Array:
        """The last layer's outputs, (outputs, m). Memory does not grow with m."""
        X, plain = self.check_examples(examples), super().scores
        parts = [X[part] for part in self.slicer.for_inference(len(X))]
        with choosing(workbook), keeping_tapes(), np.errstate(over="ignore", under="ignore"):
            shared = fast.is_on() and self.slicer.ours
            return np.hstack(each(plain, parts) if shared else [plain(part) for part in parts])

    def probabilities(self, examples: ArrayLike, *, workbook: Answers | None = None) -> Array:
        """(classes, m)"""
        if not self.loss.classifies:
            raise ValueError("this network predicts quantities, and not classes. Use predict.")
        with choosing(workbook):
            return self.loss.probabilities(self.scores(examples))

    def predict(self, examples: ArrayLike, *, workbook: Answers | None = None) -> Array:
        """Each example's likeliest class, or its quantity: (m,), or (m, outputs) for several."""
        return self.loss.predict(self.scores(examples, workbook=workbook))

    def activations(self, example: Array, *, workbook: Answers | None = None) -> list[Array]:
        """What each layer makes of one example."""
        outputs = [self.inputs(self.check_examples(np.asarray(example)[None]))]
        with choosing(workbook):
            for layer in self.layers:
                outputs.append(layer.forward(outputs[-1], Mode(training=False))[0])
        return [A[..., 0] for A in outputs[1:]]

    def __repr__(self) -> str:
        def row(name: str, shape: Sequence[int], count: int) -> str:
            name = name if len(name) < 49 else name[:44] + "...)"
            return f"{name:48}{'x'.join(map(str, shape)):>10}{count:>12,}"

        lines = [f"{'layer':48}{'output':>10}{'parameters':>12}", row("input", self.shapes[0], 0)]
        for layer, shape in zip(self.layers, self.shapes[1:], strict=True):
            arrays = flattened([part.parameters for _, part in walk({"": layer})])
            lines.append(row(repr(layer), shape, sum(value.size for value in arrays.values())))
        return "\n".join([*lines, row("total", (), self.parameter_count)])
