"""Chapter 5's exercise on the residual block."""

from typing import Any

import numpy as np

from ...nets.layer import Mode, flattened, walk
from ...nets.layers import Dense, Tanh
from ...nets.lessons import ResidualBlock
from ...ops import Array
from ..exercise import Exercise, Fault, Function, Mistake
from .chapter4_network import pair


def use_block(answer: Function, A: Array, dZ: Array) -> tuple[Array, Array, list[Array]]:
    block = answer([Dense(len(A)), Tanh()])
    block.build((len(A),), np.random.default_rng(1))
    Z, cache = pair(block.forward(A, Mode(training=True)), "forward", "Z, cache")
    dA, grads = pair(block.backward(dZ, cache), "backward", "dA, a dictionary")
    inside = walk(block.inner_layers())
    names = [f"{path}.{name}" for path, layer in inside for name in layer.parameters]
    if not isinstance(grads, dict) or set(flattened(grads)) != set(names):
        raise Fault(
            "The optimiser would not find the branch's gradients, so its weights would never "
            'move. Return them under the name of the attribute that holds it: {"branch": grads}.'
        )
    return Z, dA, [flattened(grads)[name] for name in names]


def right(A: Array, dZ: Array, part: int) -> Any:
    return use_block(ResidualBlock, A, dZ)[part]


EXERCISES = [
    Exercise(
        ResidualBlock,
        "Z, dA, grads",
        lambda draw: [(draw(n, m), draw(n, m)) for n, m in [(2, 1), (3, 4)]],
        probe=use_block,
        hints=[
            "self.branch is a layer, so self.branch.forward(A, mode) gives an output and a cache. "
            "Add A to that output, and pass the cache on.",
            "self.branch.backward(dZ, cache) gives the gradient that comes through the branch, "
            "and the branch's own gradients. dZ also comes through the shortcut, unchanged.",
            'So backward returns dZ + dA, {"branch": grads}.',
        ],
        mistakes=[
            Mistake(
                "forward has no shortcut. Add A to the branch's output.",
                lambda A, dZ: right(A, dZ, 0) - A,
                "Z",
            ),
            Mistake(
                "dA has only the path through the branch. A also reaches Z by the shortcut, so "
                "add dZ.",
                lambda A, dZ: right(A, dZ, 1) - dZ,
                "dA",
            ),
            Mistake(
                "dA has only the path through the shortcut. Add what the branch's backward gives.",
                lambda A, dZ: dZ,
                "dA",
            ),
            Mistake(
                "It adds 1, which is the shortcut's slope. The chain rule multiplies that by dZ.",
                lambda A, dZ: right(A, dZ, 1) - dZ + 1,
                "dA",
            ),
        ],
    ),
]
