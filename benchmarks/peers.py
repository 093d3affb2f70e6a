"""The same jobs in PyTorch, PaddlePaddle and the plain NumPy loop. Each returns its seconds.

The frameworks get every advantage: data already scaled and in tensors, a warm-up, and both cores.
"""

from itertools import pairwise
from time import perf_counter

import numpy as np

import dnn_app_utils as dnn


def plain_dense(X, Y, dims, iterations):
    """A hand-written loop over the course's plain functions. Also returns the weights."""
    started = perf_counter()
    start = dnn.initialize_parameters_deep(dims)
    weights = dnn.descend(dnn.deep_model, X, Y, start, 0.0075, iterations, lambda i, AL: None)
    return perf_counter() - started, weights


def torch_dense(X, Y, dims, iterations, dtype):
    """Also returns the weights."""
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


def paddle_dense(X, Y, dims, iterations):
    import paddle
    from paddle import nn

    X, Y = (paddle.to_tensor(np.ascontiguousarray(a.T), "float32") for a in (X, Y))
    model = nn.Sequential(*[p for n in pairwise(dims) for p in (nn.Linear(*n), nn.ReLU())][:-1])
    optimizer = paddle.optimizer.SGD(0.0075, model.parameters())
    started = perf_counter()
    for _ in range(iterations):
        nn.functional.binary_cross_entropy_with_logits(model(X), Y).backward()
        optimizer.step()
        optimizer.clear_grad()
    return perf_counter() - started


def digit_model(name, nn, conv, pool):
    if name == "lenet":
        maps = [conv(1, 20, 5), pool(2), nn.ReLU(), conv(20, 50, 5), pool(2), nn.ReLU()]
        return nn.Sequential(*maps, nn.Flatten(), nn.Linear(800, 10))
    sizes = pairwise([784, 128, 64, 10] if name == "mlp" else [784, 10])
    return nn.Sequential(nn.Flatten(), *[p for n in sizes for p in (nn.Linear(*n), nn.ReLU())][:-1])


def one_pass(step, m):
    order = np.random.default_rng(0).permutation(m)
    step(order[:128])
    started = perf_counter()
    for first in range(0, m, 128):
        step(order[first : first + 128])
    return perf_counter() - started


def scaled(data):
    return data.images[:, None].astype(np.float32) / 127.5 - 1


def torch_digits(name, data, layout="contiguous_format", train=True, adam=False):
    """One pass of training, or else inference at the best of three batch sizes."""
    import torch
    from torch import nn

    layout = getattr(torch, layout)
    model = digit_model(name, nn, nn.Conv2d, nn.MaxPool2d).to(memory_format=layout)
    X, Y = torch.tensor(scaled(data)).to(memory_format=layout), torch.tensor(data.labels)
    optimizer = torch.optim.SGD(model.parameters(), 0.01, 0.9, weight_decay=0.0005)
    if adam:
        optimizer = torch.optim.Adam(model.parameters(), 0.002, (0.9, 0.99), 1e-6, 1e-5)

    def step(index):
        optimizer.zero_grad()
        index = torch.from_numpy(index)
        nn.functional.cross_entropy(model(X[index]), Y[index]).backward()
        optimizer.step()

    def infer(size):
        started = perf_counter()
        with torch.inference_mode():
            torch.cat([model(part).softmax(1) for part in X.split(size)])
        return perf_counter() - started

    return one_pass(step, len(X)) if train else min(map(infer, (64, 128, 512)))


def paddle_digits(name, data):
    import paddle
    from paddle import nn

    model, X = digit_model(name, nn, nn.Conv2D, nn.MaxPool2D), scaled(data)
    optimizer = paddle.optimizer.Momentum(0.01, 0.9, model.parameters(), weight_decay=0.0005)

    def step(index):
        scores = model(paddle.to_tensor(X[index]))
        nn.functional.cross_entropy(scores, paddle.to_tensor(data.labels[index])).backward()
        optimizer.step()
        optimizer.clear_grad()

    return one_pass(step, len(X))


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
