"""Give each core a slice of the batch. A batch's gradient is the weighted mean of its slices'."""

from collections.abc import Callable, Sequence
from math import prod

import numpy as np

from ..nets import LAYERS, LOSSES, BatchNorm, Conv, Dense, Dropout, Sequential
from ..nets.network import Network
from ..ops import Array
from .threads import each, slices

Outcome = tuple[Array, dict[str, Array]]  # the outputs, examples last, and the gradients


def in_slices(function: Callable[[slice], Outcome], parts: Sequence[slice]) -> Outcome:
    if len(parts) == 1:
        return function(parts[0])

    def share(part: slice) -> Outcome:
        outputs, gradients = function(part)
        weight = (part.stop - part.start) / parts[-1].stop
        return outputs, {name: gradient * weight for name, gradient in gradients.items()}

    outputs, (total, *others) = zip(*each(share, parts), strict=True)
    for gradients in others:
        for name, gradient in gradients.items():
            total[name] += gradient
    return np.concatenate(outputs, axis=-1), total


class Slicer:
    """Decides how to cut a network's batches, by its shape alone."""

    def __init__(self, network: Network) -> None:
        layers = list(network.all_layers.values())
        # Your own layer or loss may compare examples, or keep notes, so it gets whole batches.
        self.ours = all(type(layer) in LAYERS.values() for layer in layers)
        whole = any(isinstance(layer, BatchNorm | Dropout) for layer in layers)
        self.separable = self.ours and type(network.loss) in LOSSES.values() and not whole
        stacks = [network.body, *(layer for layer in layers if isinstance(layer, Sequential))]
        sized = [pair for s in stacks for pair in zip(s.layers, s.shapes[1:], strict=True)]
        self.multiplications = sum(  # for one example, forward
            layer.parameters["W"].size * prod(shape[1:])
            for layer, shape in sized
            if isinstance(layer, Dense | Conv)
        )
        self.widest = max(prod(shape) for stack in stacks for shape in stack.shapes)

    def for_training(self, m: int) -> list[slice]:
        worth_it = self.separable and self.multiplications * m > 3e7
        return slices(m, max(2, m // 64) if worth_it else 1)

    def for_inference(self, m: int) -> list[slice]:
        """Small enough to stay in the cache, so memory does not grow with m."""
        return slices(m, -(-m // max(1, min(512, 2**20 // self.widest))))


def forget_tiny_numbers(state: dict[str, Array]) -> None:
    """An idle weight's memory fades toward numbers on which processors are very slow."""
    for value in state.values():
        value[abs(value) < 1e-25] = 0
