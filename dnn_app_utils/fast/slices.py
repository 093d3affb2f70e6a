"""Give each core a slice of the batch. A batch's gradient is the weighted mean of its slices'."""

from collections.abc import Callable, Sequence
from math import prod

import numpy as np

from ..nets import LOSSES, BatchNorm, Conv, Dense, Dropout, Sequential, are_ours
from ..nets.network import Network
from ..ops import Array
from .blocks import BLOCK, even
from .teams import LARGEST, together
from .threads import each, slices

Outcome = tuple[Array, dict[str, Array]]  # the outputs, examples last, and the gradients


def in_slices(
    function: Callable[[slice], Outcome], parts: Sequence[slice], meet: bool = False
) -> Outcome:
    """With `meet` the parts need each other's sums on the way."""
    if len(parts) == 1:
        return function(parts[0])

    def share(part: slice) -> Outcome:
        outputs, gradients = function(part)
        weight = (part.stop - part.start) / parts[-1].stop
        return outputs, {name: gradient * weight for name, gradient in gradients.items()}

    outputs, (total, *others) = zip(*(together if meet else each)(share, parts), strict=True)
    for gradients in others:
        for name, gradient in gradients.items():
            total[name] += gradient
    return np.concatenate(outputs, axis=-1), total


class Slicer:
    """Decides how to cut a network's batches, by its shape alone."""

    def __init__(self, network: Network) -> None:
        layers = list(network.all_layers.values())
        # Your own layer or loss may compare examples, or keep notes, so it gets whole batches.
        self.ours = are_ours(network.layers)
        self.meet = any(isinstance(layer, BatchNorm) for layer in layers)
        self.random = any(isinstance(layer, Dropout) for layer in layers)
        self.separable = self.ours and type(network.loss) in LOSSES.values()
        stacks = [network.body, *(layer for layer in layers if isinstance(layer, Sequential))]
        sized = [pair for s in stacks for pair in zip(s.layers, s.shapes[1:], strict=True)]
        self.multiplications = sum(  # for one example, forward
            layer.parameters["W"].size * prod(shape[1:])
            for layer, shape in sized
            if isinstance(layer, Dense | Conv)
        )
        self.widest = max(prod(shape) for stack in stacks for shape in stack.shapes)
        self.weights = network.parameter_count

    def for_training(self, m: int) -> list[slice]:
        """Two halves, or more where each is still large enough to be efficient."""
        # Each slice has its own gradient for every weight, which must be worth adding up.
        work = m * (self.multiplications + 30 * self.widest)
        most = work / max(1.2e7, 200 * self.weights)
        if not self.separable or most < 2:
            return [slice(0, m)]
        wanted = min(most, m / 8, m * self.widest / BLOCK)
        return slices(m, max(2, even(min(wanted / 4, LARGEST) if self.meet else wanted)))

    def for_inference(self, m: int) -> list[slice]:
        """Slices of one size, so that they can share a tape, and memory does not grow with m."""
        fitting = min(512, BLOCK // self.widest)
        worth_the_weights = min(self.weights // 2**20, 2**23 // self.widest, m // 2)
        size = max(1, fitting, worth_the_weights)
        return [slice(start, start + size) for start in range(0, m, size)]


def forget_tiny_numbers(state: dict[str, Array]) -> None:
    """An idle weight's memory fades toward numbers on which processors are very slow."""
    for value in state.values():
        value[abs(value) < 1e-25] = 0
