"""Optimisers remember what an update rule needs from one step to the next."""

from collections.abc import Callable
from math import cos, inf, pi

import numpy as np

from ..ops import Array
from ..ops.substitution import Substitutes, pick
from ..ops.updates import adam_step, momentum_step

Schedule = Callable[[int], float]  # the learning rate at each step, counting from 0


def cosine_schedule(peak: float, steps: int) -> Schedule:
    """Climb to `peak` over the first twentieth of the steps, then glide down to zero."""

    def rate(step: int) -> float:
        warm_up = min(1, (step + 1) / (steps / 20))
        return peak * warm_up * (1 + cos(pi * min(1, step / steps))) / 2

    return rate


class Optimizer:
    """`l2` adds l2 * W to the gradient of every weight matrix and filter, but not of a bias."""

    slots: tuple[str, ...]  # what it remembers about each parameter

    def __init__(self, learning_rate: float | Schedule, l2: float) -> None:
        first = learning_rate(0) if callable(learning_rate) else learning_rate
        if not (0 <= first < inf and 0 <= l2 < inf):
            raise ValueError(f"learning_rate and l2 must be 0 or more, but got {first} and {l2}.")
        self.learning_rate, self.l2 = learning_rate, l2
        self.steps = 0
        self.state: dict[str, Array] = {}

    def step(
        self,
        parameters: dict[str, Array],
        grads: dict[str, Array],
        workbook: Substitutes | None = None,
    ) -> None:
        """Update the parameters in place."""
        rate = (
            self.learning_rate(self.steps) if callable(self.learning_rate) else self.learning_rate
        )
        self.steps += 1
        for name, W in parameters.items():
            dW = self.l2 * W + grads[name] if self.l2 and name.endswith("W") else grads[name]
            keys = [f"{name}.{slot}" for slot in self.slots]
            memory = [self.state[key] if key in self.state else np.zeros_like(W) for key in keys]
            W[...], memory = self.update(W, dW, memory, float(rate), workbook)
            if self.steps % 64 == 0:
                # An idle weight's memory fades toward numbers so small that CPUs crawl on them.
                memory = [np.where(abs(value) < 1e-25, 0, value) for value in memory]
            self.state.update(zip(keys, memory, strict=True))

    def update(
        self, W: Array, dW: Array, memory: list[Array], rate: float, workbook: Substitutes | None
    ) -> tuple[Array, list[Array]]:
        raise NotImplementedError


class Momentum(Optimizer):
    slots = ("velocity",)

    def __init__(
        self, learning_rate: float | Schedule = 0.01, momentum: float = 0.9, l2: float = 0.0
    ) -> None:
        super().__init__(learning_rate, l2)
        if not 0 <= momentum < 1:
            raise ValueError(f"momentum must be at least 0 and below 1, but got {momentum}.")
        self.momentum = momentum

    def update(
        self, W: Array, dW: Array, memory: list[Array], rate: float, workbook: Substitutes | None
    ) -> tuple[Array, list[Array]]:
        W, velocity = pick(workbook, momentum_step)(W, dW, memory[0], rate, self.momentum)
        return W, [velocity]


class Adam(Optimizer):
    slots = ("mean", "square")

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
        self.betas, self.epsilon = (beta1, beta2), epsilon

    def update(
        self, W: Array, dW: Array, memory: list[Array], rate: float, workbook: Substitutes | None
    ) -> tuple[Array, list[Array]]:
        mean, square = memory
        W, averages = adam_step(W, dW, (mean, square), self.steps, rate, self.betas, self.epsilon)
        return W, list(averages)
