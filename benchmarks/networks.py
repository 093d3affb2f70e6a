"""Train networks beside PyTorch: `python benchmarks/networks.py [NAME or SEED ...]`.

A name is one of NAMED below, and a number draws a network at random from that seed. Each side
runs in a process of its own, in turns, and its best turn counts. PyTorch gets its better layout.
Run it on an idle machine, and compare within one run only.
"""

import linecache
import statistics
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from functools import partial
from multiprocessing import get_context
from time import perf_counter, sleep

import numpy as np

import dnn_app_utils as dnn
from dnn_app_utils.exercises import solution


def unit(filters, size=3, stride=1, norm=True):
    return [dnn.Conv(filters, size, stride, size // 2), *[dnn.BatchNorm()] * norm, dnn.ReLU()]


def stack():
    layers = [*unit(32), *unit(32), dnn.MaxPool(), *unit(64), *unit(64), dnn.MaxPool()]
    return dnn.Network([*layers, dnn.Dense(10)], (32, 32, 3))


def wide_mlp():
    layers = [dnn.Dense(1024), dnn.ReLU(), dnn.Dense(512), dnn.ReLU(), dnn.Dense(10)]
    return dnn.Network(layers, (32, 32, 3))


def resnet18():
    layers = [*unit(64, 7, 2), dnn.MaxPool(3, 2, 1)]
    for filters, stride in [(n, s) for n in (64, 128, 256, 512) for s in (1 + (n > 64), 1)]:
        shortcut = unit(filters, 1, 2)[:-1] if stride == 2 else []
        body = [*unit(filters, 3, stride), *unit(filters)[:-1]]
        layers += [dnn.Residual(body, shortcut), dnn.ReLU()]
    return dnn.Network([*layers, dnn.GlobalAveragePool(), dnn.Dense(1000)], (224, 224, 3))


NAMED = {  # the network, the batch, and whether to train
    "lenet": (dnn.lenet, 128, True),
    "lenet-own": (dnn.lenet, 128, True),
    "mlp": (dnn.mlp, 128, True),
    "wide-mlp": (wide_mlp, 128, True),
    "softmax": (dnn.softmax_regression, 128, True),
    "catnet": (dnn.catnet, 16, True),
    "stack": (stack, 64, True),
    "lenet-inference": (dnn.lenet, 10_000, False),
    "resnet-1": (resnet18, 1, False),
    "resnet-256": (resnet18, 256, False),
}


def drawn(seed):
    """A network as a student might build it, with its batch size."""
    random = np.random.default_rng(seed)

    def pick(*choices):
        return choices[random.integers(len(choices))]

    side = first_side = pick(16, 24, 28, 32, 48, 64, 96, 128)
    m = pick(*(m for m in (16, 32, 64, 128, 256) if m * side**2 <= 2**19))
    layers, filters, norm = [], pick(8, 16, 24, 32), pick(True, True, False)
    for _ in range(pick(2, 3, 4)):
        stride = pick(1, 1, 2) if side >= 8 else 1
        layers += unit(filters, pick(3, 3, 3, 5, 7), stride, norm)
        extra = pick("none", "conv", "residual")
        if extra == "conv":
            layers += unit(filters, pick(1, 3, 3, 5), 1, norm)
        elif extra == "residual":
            body = [*unit(filters, pick(1, 3, 3), 1, norm), *unit(filters, 3, 1, norm)[:-1]]
            layers += [dnn.Residual(body), dnn.ReLU()]
        if stride == 1 and side >= 8:
            layers.append(pick(dnn.MaxPool(), dnn.MaxPool(), dnn.MaxPool(3, 2, 1)))
        side, filters = side // 2 if side >= 8 else side, min(2 * filters, 128)
    layers += pick([dnn.GlobalAveragePool()], [], [dnn.Dense(128), dnn.ReLU()])
    shape = (first_side, first_side, *pick((), (3,), (3,)))
    return dnn.Network([*layers, dnn.Dense(10)], shape), m


def job(name):
    if name in NAMED:
        make, m, train = NAMED[name]
        network = make()
    else:
        (network, m), train = drawn(int(name)), True
    random = np.random.default_rng(0)
    images = random.integers(256, size=(m, *network.input_shape), dtype=np.uint8)
    return network, images, random.integers(network.class_count, size=m), train


def timed(step, warm, steps):
    for _ in range(warm):
        step()
    started = perf_counter()
    for _ in range(steps):
        step()
    return (perf_counter() - started) / steps


def solved(*exercises):
    """A workbook in which these exercises have been answered, as a student would have it."""
    book, notebook = dnn.Workbook(), {"np": np, "output_size": dnn.output_size}
    for name in ("linear_activation_forward", "linear_activation_backward"):
        notebook[name] = getattr(dnn, name)
    for name in exercises:
        source = solution(name)
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
        exec(compile(source, name, "exec"), notebook)
        with redirect_stdout(None):
            book.check(notebook[name], strict=True)
    return book


WARM = 3  # steps of training that neither side is charged for


def ours(name):
    """A function that runs so many steps, and returns the seconds that each took."""
    network, images, labels, train = job(name)
    if not train:
        return partial(timed, lambda: network.predict(images), 0)
    book = dnn.Workbook()
    if name.endswith("-own"):
        book = solved("patches", "conv_forward", "max_pool_forward")
    trainer = dnn.Trainer(network, dnn.Momentum(1e-5, l2=0.0005), workbook=book)

    def run(steps):
        times = []
        trainer.train(
            lambda: [(images, labels)] * (WARM + steps), 1, lambda _: times.append(perf_counter())
        )
        return (times[-2] - times[WARM - 1]) / steps

    return run


def theirs(name, layout):
    import torch
    from peers import torch_twin

    network, images, labels, train = job(name)
    layout = getattr(torch, layout)
    model = torch_twin(network.body).to(memory_format=layout).train(train)
    X = torch.tensor(np.moveaxis(network.inputs(images), 3, 0)).contiguous(memory_format=layout)
    optimizer = torch.optim.SGD(model.parameters(), 1e-5, 0.9, weight_decay=0.0005)
    Y = torch.tensor(labels)

    def step():
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(model(X), Y).backward()
        optimizer.step()

    def infer():
        with torch.inference_mode():
            for part in X.split(8 if "resnet" in name else 128):  # its quickest sizes
                model(part)

    return partial(timed, step, WARM) if train else partial(timed, infer, 0)


READY = {}


def turn(side, *arguments):
    """Seconds a step, over about a quarter of a second."""
    if arguments not in READY:
        if not any(key[0] == arguments[0] for key in READY):
            READY.clear()
        run = side(*arguments)
        READY[arguments] = run, int(0.25 / run(1)) + 1
    run, steps = READY[arguments]
    seconds = run(steps)
    sleep(0.05)  # until the library's threads stop spinning
    return seconds


def describe(name):
    network, images, *_ = job(name)
    layers = network.all_layers.values()
    sizes = [
        f"{layer.size}{'s' * (layer.stride > 1)}" for layer in layers if hasattr(layer, "filters")
    ]
    return f"{'x'.join(map(str, images.shape[1:]))}, batch {len(images)}, filters {' '.join(sizes)}"


if __name__ == "__main__":
    ratios = {}
    with (
        ProcessPoolExecutor(1, get_context("spawn")) as here,
        ProcessPoolExecutor(1, get_context("spawn")) as there,
    ):
        for name in sys.argv[1:] or [*NAMED, *map(str, range(100, 120))]:
            layouts, mine, peer = ["channels_last", "contiguous_format"], [], []
            for _ in range(2 if name == "resnet-256" else 3):
                mine.append(here.submit(turn, ours, name).result())
                peer += [there.submit(turn, theirs, name, layout).result() for layout in layouts]
            ratios[name] = min(peer) / min(mine)
            times = f"{1000 * min(mine):.2f} ms | {1000 * min(peer):.2f} ms"
            print(f"| {name} | {describe(name)} | {times} | {ratios[name]:.2f} |", flush=True)
    if found := [ratio for name, ratio in ratios.items() if name not in NAMED]:
        summary = min(found), statistics.median(found), max(found)
        print("Drawn: worst {:.2f}, median {:.2f}, best {:.2f}".format(*summary))
