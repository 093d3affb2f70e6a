"""The quicker functions, by the names of the textbook's functions that they replace."""

from collections.abc import Callable, Collection
from typing import Any

from . import convolution, dense, normalization, pooling

# Each group comes with the textbook's functions that it does without.
GROUPS: list[tuple[list[Any], set[str]]] = [
    ([dense.linear_forward, dense.linear_backward, dense.cross_entropy_backward], set()),
    (
        [
            normalization.norm_layer_forward,
            normalization.norm_layer_backward,
            normalization.update_running_mean,
        ],
        {"batch_norm_forward", "batch_norm_backward"},
    ),
    ([normalization.norm_layer_inference], {"batch_norm_inference"}),
    (
        [convolution.conv_layer_forward, convolution.conv_layer_backward],
        {"conv_forward", "conv_backward", "patches", "patches_backward"},
    ),
    ([convolution.conv_backward], {"patches_backward"}),
    (
        [pooling.pool_layer_forward, pooling.pool_layer_backward],
        {"max_pool_forward", "max_pool_backward"},
    ),
]
SKIPPED = set().union(*(skipped for _, skipped in GROUPS))


def equals(must_run: Collection[str]) -> dict[str, Callable[..., Any]]:
    """Every quicker function but those that would keep one of `must_run` from running."""
    return {
        f.__name__: f for group, skipped in GROUPS if skipped.isdisjoint(must_run) for f in group
    }
