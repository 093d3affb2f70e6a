"""An optimiser moves the parameters, and remembers what its rule needs from step to step."""

from collections.abc import Callable
from functools import cached_property
from math import cos, pi

import numpy as np

from ..ops import Array
from ..ops.updates import adam_step, momentum_step

Schedule = Callable[[int], float]  # the learning rate at each step, counting from 0
Arrays = dict[str, Array]


def cosine_schedule(peak: float, steps: int) -> Schedule:
    """Rise to `peak` over the first twentieth of the steps, then fall to zero along a cosine."""

    def rate(step: int) -> float:
        warm_up = min(1, (step + 1) / (steps / 20))
        return peak * warm_up * (1 + cos(pi * min(1, step / steps))) / 2

    return rate


class Optimizer:
    """Write `update`, for one array at a time. Or write `step`, for all of them at once.

    `l2` adds l2 * W to the gradient of every weight matrix and filter, but not of a bias.
    """

    learning_rate: float | Schedule = 0.01
    l2 = 0.0
    steps = 0

    def __init__(self, learning_rate: float | Schedule = 0.01, l2: float = 0.0) -> None:
        self.learning_rate, self.l2 = learning_rate, l2

    @cached_property
    def state(self) -> Arrays:
        """What a checkpoint keeps, under names such as "0.W.velocity"."""
        return {}

    def step(self, parameters: Arrays, grads: Arrays) -> Arrays | None:
        """Put each parameter's new value in `parameters`. `grads` has the same keys."""
        schedule = self.learning_rate
        rate = float(schedule(self.steps) if callable(schedule) else schedule)
        self.steps += 1
        memories: dict[str, Arrays] = {}
        for key, value in self.state.items():
            name, _, slot = key.rpartition(".")
            memories.setdefault(name, {})[slot] = value
        for name, W in parameters.items():
            dW = self.l2 * W + grads[name] if self.l2 and name.endswith("W") else grads[name]
            memory = memories.get(name, {})
            W[...] = self.update(W, dW, memory, rate)
            self.state.update({f"{name}.{slot}": value for slot, value in memory.items()})
        return parameters

    def update(self, W: Array, dW: Array, memory: Arrays, rate: float) -> Array:
        """Return the new W. `memory` belongs to this array, and is empty at the first step."""
        raise NotImplementedError(
            f"{type(self).__name__} needs a method update(self, W, dW, memory, rate)."
        )


class Momentum(Optimizer):
    def __init__(
        self, learning_rate: float | Schedule = 0.01, momentum: float = 0.9, l2: float = 0.0
    ) -> None:
        super().__init__(learning_rate, l2)
        if not 0 <= momentum < 1:
            raise ValueError(f"momentum must be at least 0 and below 1, but got {momentum}.")
        self.momentum = momentum

    def update(self, W: Array, dW: Array, memory: Arrays, rate: float) -> Array:
        velocity = memory["velocity"] if memory else np.zeros_like(W)
        W, memory["velocity"] = momentum_step(W, dW, velocity, rate, self.momentum)
        return W


class Adam(Optimizer):
    def __init__(
        self,
        learning_rate: float | Schedule = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.99,
        epsilon: float = 1e-6,
        l2: float = 0.0,
    ) -> None:
        super().__init__(learning_rate, l2)
        if not (0 <= beta1 < 1 and 0 <= beta2 < 1 and epsilon > 0):
            raise ValueError(
                "beta1 and beta2 must be at least 0 and below 1, and epsilon above 0, "
                f"but got {beta1}, {beta2} and {epsilon}."
            )
        self.beta1, self.beta2, self.epsilon = beta1, beta2, epsilon

    def update(self, W: Array, dW: Array, memory: Arrays, rate: float) -> Array:
        if not memory:
            memory.update(mean=np.zeros_like(W), square=np.zeros_like(W))
        settings = (self.steps, rate, self.beta1, self.beta2, self.epsilon)
        W, mean, square = adam_step(W, dW, memory["mean"], memory["square"], *settings)
        memory.update(mean=mean, square=square)
        return W
