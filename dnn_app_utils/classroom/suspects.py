"""Four trainers for chapter 3's bug hunt. Read no further until you have done it."""

from dataclasses import dataclass

import numpy as np

from ..dense import Parameters
from ..dense.descent import update_parameters
from ..dense.propagation import L_model_backward, L_model_forward
from ..ops import Array


@dataclass(frozen=True)
class Suspect:
    name: str

    def model(self, X: Array, Y: Array, parameters: Parameters) -> tuple[Array, Parameters]:
        AL, caches = L_model_forward(X, parameters)
        if self.name == "C":  # the second layer's ReLU blocks nothing on the way back
            caches[1] = (caches[1][0], np.ones_like(caches[1][1]))
        grads = L_model_backward(AL, Y, caches)
        if self.name == "A":  # the biases' gradients are sums, not means
            grads |= {name: g * Y.size for name, g in grads.items() if name.startswith("db")}
        return AL, grads

    def step(self, X: Array, Y: Array, parameters: Parameters, rate: float = 0.1) -> Parameters:
        """One iteration of this suspect's training."""
        updated = update_parameters(parameters, self.model(X, Y, parameters)[1], rate)
        if self.name == "D":  # the loop over the layers stops one short
            L = len(parameters) // 2
            updated |= {name: parameters[name] for name in (f"W{L}", f"b{L}")}
        return updated


SUSPECTS = tuple(Suspect(name) for name in "ABCD")
