"""The same jobs in PyTorch.

It gets every advantage: data already scaled and in tensors, a warm-up, and all the cores.
"""

from itertools import pairwise
from time import perf_counter

import numpy as np

import dnn_app_utils as dnn


def torch_dense(X, Y, dims, iterations, dtype):
    """Full-batch descent. Returns its seconds, and the weights."""
    import torch
    from torch import nn

    start, dtype = dnn.initialize_parameters_deep(dims), getattr(torch, dtype)
    X, Y = (torch.tensor(np.ascontiguousarray(a.T), dtype=dtype) for a in (X, Y))
    linears = [nn.Linear(*sizes, dtype=dtype) for sizes in pairwise(dims)]
    model = nn.Sequential(*[part for linear in linears for part in (linear, nn.ReLU())][:-1])
    for l, linear in enumerate(linears, 1):
        linear.weight.data = torch.tensor(start[f"W{l}"], dtype=dtype)
        nn.init.zeros_(linear.bias)
    optimizer = torch.optim.SGD(model.parameters(), 0.0075)
    model(X).sum().backward()
    started = perf_counter()
    for _ in range(iterations):
        optimizer.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(model(X), Y).backward()
        optimizer.step()
    weights = {f"W{l}": linear.weight.detach().numpy() for l, linear in enumerate(linears, 1)}
    return perf_counter() - started, weights


def torch_twin(layer, shape=None):
    """A PyTorch module with the design of one of our built layers, and weights of its own."""
    from torch import nn

    class Residual(nn.Module):
        def __init__(self, body, shortcut):
            super().__init__()
            self.body, self.shortcut = body, shortcut

        def forward(self, X):
            return self.body(X) + self.shortcut(X)

    match layer:
        case dnn.Sequential():
            body = nn.Sequential(*map(torch_twin, layer.layers, layer.shapes))
            return (
                Residual(body, torch_twin(layer.shortcut)) if hasattr(layer, "shortcut") else body
            )
        case dnn.Conv():
            return nn.Conv2d(shape[0], layer.filters, layer.size, layer.stride, layer.padding)
        case dnn.Dense():
            return nn.Sequential(nn.Flatten(), nn.Linear(int(np.prod(shape)), layer.units))
        case dnn.MaxPool():
            return nn.MaxPool2d(layer.size, layer.stride, layer.padding)
        case dnn.BatchNorm():
            return nn.BatchNorm2d(shape[0])
        case dnn.GlobalAveragePool():
            return nn.AdaptiveAvgPool2d(1)
        case dnn.ReLU():
            return nn.ReLU(inplace=True)
