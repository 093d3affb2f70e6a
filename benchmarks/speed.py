"""Time the dense networks and whole commands: `python benchmarks/speed.py [SECTION ...]`.

The sections are deep, shapes, command, classroom and scaling. The first two need PyTorch, and the
last two Linux. Run it on an idle machine, and compare within one run only.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from time import perf_counter

import numpy as np
import peers
from networks import solved
from threadpoolctl import threadpool_info

import dnn_app_utils as dnn

DEEP = [12288, 20, 7, 5, 1]
SHAPES = [  # layers, examples, iterations
    ([2, 8, 1], 300, 3000),
    ([20, 16, 1], 50_000, 100),
    ([784, 1], 10_000, 200),
    ([784, 64, 32, 1], 5000, 100),
    ([1000, 30, 1], 1500, 300),
    ([3072, 256, 64, 1], 600, 100),
    ([500, 512, 512, 1], 100, 200),
    ([12288, 20, 7, 5, 1], 2000, 20),
]


def alone(function, *args, **options):
    """Run in a new process, so that no library's idle threads disturb another's timing."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *args, **options).result()


def timed(function, *args, **options):
    """The best seconds of three calls, and the last result."""
    seconds = []
    for _ in range(3):
        started, result = perf_counter(), function(*args, **options)
        seconds.append(perf_counter() - started)
    return min(seconds), result


def row(job, ours, theirs, note=""):
    print(f"| {job} | {ours:.3f} s | {theirs:.2f} s | {theirs / ours:.1f} |{note}", flush=True)


def deep():
    cats = dnn.load_cats()
    X, Y = dnn.flatten(cats.images), cats.labels[None]
    pieces = "sigmoid compute_cost descent_step descend linear_forward relu relu_backward "
    pieces += "linear_backward initialize_parameters_deep L_model_forward L_model_backward"
    books, turns = [None, solved(*pieces.split(), "update_parameters")], []
    for _ in range(3):
        ours = [timed(dnn.L_layer_model, X, Y, DEEP, 0.0075, 2500, workbook=b)[0] for b in books]
        turns.append([*ours, alone(peers.torch_dense, X, Y, DEEP, 2500, "float32")[0]])
    library, student, theirs = np.min(turns, axis=0)
    row("The published deep run", library, theirs)
    row("The same, with all of a student's functions", student, theirs)


def shapes():
    random = np.random.default_rng(0)
    for dims, m, iterations in SHAPES:
        X = random.normal(size=(dims[0], m))
        Y, turns = (X[:1] * X[1:2] > 0).astype(float), []
        for _ in range(2):
            seconds, theirs = alone(peers.torch_dense, X, Y, dims, iterations, "float64")
            ours, weights = timed(dnn.L_layer_model, X, Y, dims, 0.0075, iterations)
            turns.append([ours, seconds])
        gap = max(abs(weights[name] - W).max() for name, W in theirs.items())
        job = f"{'-'.join(map(str, dims))}, {m}, {iterations}"
        row(job, *np.min(turns, axis=0), f" weights within {gap:.0e}")


def start_training(model, *options, **popen):
    command = [sys.executable, "-m", "dnn_app_utils", "train", model, *options]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    return subprocess.Popen(command, **streams, **popen)


def command_pass(model, recipe):
    """The median time between the command's pass lines, with validation and the checkpoint."""
    with tempfile.TemporaryDirectory() as folder:
        with start_training(model, "--recipe", recipe, "--passes", "4", cwd=folder) as process:
            times = [perf_counter() for line in process.stdout if line.startswith("pass ")]
        return statistics.median(np.diff(times))


def command():
    for model in ("lenet", "mlp", "softmax"):
        for recipe in ("published", "best"):
            print(f"A pass of `{model}`, `{recipe}`: {command_pass(model, recipe):.2f} s")


def classroom():
    def slowest(students, cores, *options):
        """The longest wall time of whole commands, started together."""
        allowed = sorted(os.sched_getaffinity(0))[:cores]
        with tempfile.TemporaryDirectory() as folder:
            started, pin = perf_counter(), lambda: os.sched_setaffinity(0, allowed)
            jobs = [start_training(*options, cwd=folder, preexec_fn=pin) for _ in range(students)]
            assert all("test accuracy" in job.communicate()[0] for job in jobs)
            return perf_counter() - started

    for options in (["deep", "--passes", "25000"], ["lenet", "--passes", "2"]):
        rounds = [(slowest(1, 1, *options), slowest(4, 2, *options)) for _ in "123"]
        one, four = np.median(rounds, axis=0)
        print(f"`{' '.join(options)}`: alone on one core {one:.1f} s; ", end="")
        print(f"four on two cores {four:.1f} s, {four / one:.2f} times as long")


def lenet_pass(copies):
    data = dnn.load_mnist()
    data = dnn.ImageSet(
        np.tile(data.images, (copies, 1, 1)), np.tile(data.labels, copies), data.classes, data.test
    )
    recipe = replace(dnn.RECIPES["lenet"]["best"], passes=1, validate=False)  # learn from all
    seconds = dnn.train("lenet", data, recipe=recipe, progress=False).seconds
    size = data.images.nbytes + data.labels.nbytes
    with open("/proc/self/status") as status:  # noqa: PTH123
        peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
    return f"{size / 2**20:.0f} MiB of data: {seconds:.1f} s, peak {peak / 1024:.0f} MiB"


def scaling():
    for copies in (1, 10):
        print("A LeNet pass on", alone(lenet_pass, copies))
    for use in ("", "dnn_app_utils.L_layer_model"):
        command = [sys.executable, "-c", f"import dnn_app_utils; {use}"]
        print(f"`python -c '{command[2]}'`: {timed(subprocess.check_call, command)[0]:.2f} s")


if __name__ == "__main__":
    print("NumPy", np.__version__, [blas.get("architecture") for blas in threadpool_info()])
    sections = {f.__name__: f for f in (deep, shapes, command, classroom, scaling)}
    for name in sys.argv[1:] or sections:
        sections[name]()
