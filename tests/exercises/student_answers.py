"""Answers as a student might write them: the bodies of functions, right and wrong."""

import linecache
from itertools import count
from textwrap import dedent, indent

import numpy as np

import dnn_app_utils as dnn
from dnn_app_utils.exercises import solution

CELLS = count()


def run_cell(source, name, notebook=None):
    """Run source as a notebook would, where a traceback can find it, and return a function."""
    notebook = {} if notebook is None else notebook
    notebook.update(__name__="__main__", np=np, dnn=dnn)
    file = f"/home/student/cell{next(CELLS)}.py"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    exec(compile(source, file, "exec"), notebook)
    return notebook[name]


def write(name, body, notebook=None):
    header = solution(name).splitlines()[0]
    return run_cell(f"{header}\n{indent(dedent(body).strip(), '    ')}\n", name, notebook)


def edit(template, **defaults):
    """A body with gaps, which hold the right code unless told otherwise."""
    return lambda **changes: template.format(**defaults | changes)


linear_back = edit(
    "A, W, b = cache; m = {m}\nreturn {dA}, {dW}, {db}",
    m="A.shape[1]",
    dA="np.dot(W.T, dZ)",
    dW="np.dot(dZ, A.T) / m",
    db="np.sum(dZ, axis=1, keepdims=True) / m",
)
initialize = edit(
    """
    {setup}
    p = dict()
    for l in range(1, {stop}):
        n, k = layer_dims[l], layer_dims[l - 1]
        p["W" + str(l)], p["b" + str(l)] = {W}, {b}
    return p
    """,
    setup="np.random.seed(3)",
    stop="len(layer_dims)",
    W="np.random.randn(n, k) / np.sqrt(k)",
    b="np.zeros((n, 1))",
)
forward = edit(
    """
    A, caches, L = X, [], len(parameters) // 2
    W, b = ([parameters[kind + str(l + 1)] for l in range(L)] for kind in "Wb")
    for l in range(L - 1):
        A, cache = linear_activation_forward({A}, W[l], b[l], "{hidden}")
        caches.append(cache)
    AL, cache = linear_activation_forward(A, W[-1], b[-1], "{last}")
    return AL, {caches}
    """,
    A="A",
    hidden="relu",
    last="sigmoid",
    caches="caches + [cache]",
)
backward = edit(
    """
    grads, L = dict(), len(caches)
    dA = {dAL}
    for l in range(L, {stop}, -1):
        dA, dW, db = linear_activation_backward(dA, {cache}, "sigmoid" if l == L else "{hidden}")
        grads["dA" + str({dA})], grads["dW" + str(l)], grads["db" + str(l)] = dA, dW, db
    return grads
    """,
    dAL="-Y / AL + (1 - Y) / (1 - AL)",
    stop="0",
    cache="caches[l - 1]",
    hidden="relu",
    dA="l - 1",
)
update = edit(
    """
    L = len(parameters) // 2
    for l in {layers}:
        for kind in "{kinds}":
            parameters[kind + str(l)] {step} grads["d" + kind + str(l)]
    {end}
    """,
    layers="range(1, L + 1)",
    kinds="Wb",
    step="-= learning_rate *",
    end="return parameters",
)
conv = edit(
    """
    n, s = W.shape[2], {s}
    rows, columns = (output_size(side, n, {stride}) for side in A.shape[1:3])
    Z = np.zeros((len(W), rows, columns, A.shape[3]))
    for f, i, j, k in np.ndindex(Z.shape):
        for c in range(len(A)):
            Z[f, i, j, k] {add} np.sum(A[c, i * s : i * s + n, j * s : j * s + n, k] * {kernel})
    return Z + {bias}
    """,
    s="stride",
    stride="stride",
    add="+=",
    kernel="W[f, c]",
    bias="b[:, :, None, None]",
)
conv_back = edit(
    """
    n, m, s = W.shape[2], A.shape[3], {s}
    dA, dW, db = np.zeros_like(A), np.zeros_like(W), np.zeros((len(W), 1))
    for f, i, j, k in np.ndindex(dZ.shape):
        at = np.s_[:, i * s : i * s + n, j * s : j * s + n, k]
        dA[at] {dA} {kernel} * dZ[f, i, j, k]
        dW[f] {dW} A[at] * dZ[f, i, j, k]
        db[f] {db} dZ[f, i, j, k]
    return {result}
    """,
    s="stride",
    dA="+=",
    dW="+=",
    db="+=",
    kernel="W[f]",
    result="dA, dW / m, db / m",
)
pool = edit(
    """
    s = {s}
    P = np.zeros((len(A), A.shape[1] // s, A.shape[2] // s, A.shape[3]))
    for i, j in np.ndindex(P.shape[1:3]):
        P[:, i, j] = A[:, i * s : i * s + s, j * s : j * s + s].{reduce}
    return P
    """,
    s="size",
    reduce="max(axis=(1, 2))",
)
pool_back = edit(
    """
    dA = np.zeros_like(A)
    for c, i, j, k in np.ndindex(dP.shape):
        at = np.s_[c, i * size : (i + 1) * size, j * size : (j + 1) * size, k]
        top = A[at] == A[at].max()
        first = top & (top.cumsum().reshape(size, size) == 1)
        last = top & (top.cumsum().reshape(size, size) == top.sum())
        dA[at] = {share}
    return dA
    """,
    share="first * dP[c, i, j, k]",
)

RIGHT = {
    "flatten": [
        "m, h, w, c = images.shape\nreturn np.transpose(images.reshape(m, h * w * c)) / 255.0",
        "return np.stack([picture.ravel() for picture in images], axis=1).astype('f') / 255",
    ],
    "sigmoid": [
        "return 1 / (1 + np.exp(-Z)), Z",
        "return [np.exp(Z) / (np.exp(Z) + 1), Z.copy()]",
        "return (1 + np.tanh(Z / 2)) / 2, Z",
        "return dnn.sigmoid(Z)",
    ],
    "compute_cost": [
        "return -np.mean(Y * np.log(AL) + (1 - Y) * np.log(1 - AL))",
        "return np.squeeze(-(Y @ np.log(AL).T + (1 - Y) @ np.log(1 - AL).T) / Y.shape[1])",
        "return -np.log(np.where(Y, AL, 1 - AL) + 1e-8).mean()",
        "import math\nps = [a if y else 1 - a for a, y in zip(AL[0], Y[0])]\n"
        "return -sum(map(math.log, ps)) / len(ps)",
    ],
    "logistic_gradients": [
        "m = Y.size\nreturn np.dot(X, (A - Y).T).T / m, np.array([[np.sum(A - Y) / m]])",
        "return (X * (A - Y)).mean(axis=1)[None], (A - Y).mean(keepdims=True)",
    ],
    "descent_step": [
        "W = W.copy()\nW -= dW * learning_rate\nreturn W",
        "return np.add(W, -learning_rate * dW)",
    ],
    "linear_forward": [
        "return np.dot(W, A) + b, (A, W, b)",
        "return np.einsum('oi,im->om', W, A) + b, [A, W, b]",
    ],
    "relu": ["return np.where(Z > 0, Z, 0), Z", "return Z * (Z > 0), Z", "return Z.clip(0), Z"],
    "tanh_backward": [
        "return dA / np.cosh(cache) ** 2",
        "A, _ = tanh(cache)\nreturn dA * (1 - A * A)",
    ],
    "relu_backward": [
        "dZ = dA.copy()\ndZ[cache <= 0] = 0\nreturn dZ",
        "return np.where(cache >= 0, dA, 0)",
    ],
    "linear_backward": [linear_back(), linear_back(db="dZ.mean(axis=1).reshape(-1, 1)")],
    "initialize_parameters_deep": [
        initialize(),
        initialize(setup="r = np.random.default_rng()", W="r.normal(0, k**-0.5, (n, k))"),
        initialize(setup="", W="np.random.uniform(-1, 1, (n, k)) * np.sqrt(3 / k)"),
    ],
    "L_model_forward": [
        forward(),
        """
        caches = []
        for l in range(1, len(parameters) // 2 + 1):
            Z, cache = linear_forward(X, parameters[f"W{l}"], parameters[f"b{l}"])
            X = relu(Z)[0]
            caches.append((cache, Z))
        return sigmoid(Z)[0], tuple(caches)
        """,
    ],
    "L_model_backward": [
        backward(),
        """
        grads, dZ = {"spare": AL}, AL - Y
        for l in reversed(range(len(caches))):
            dA, grads[f"dW{l + 1}"], grads[f"db{l + 1}"] = linear_backward(dZ, caches[l][0])
            grads[f"dA{l}"] = dA
            dZ = relu_backward(dA, caches[l - 1][1]) if l else None
        return grads
        """,
    ],
    "update_parameters": [
        update(),
        "return {k: descent_step(v, grads['d' + k], learning_rate) for k, v in parameters.items()}",
    ],
    "softmax": [
        "E = np.exp(Z - np.max(Z, 0, keepdims=True))\nreturn E / np.sum(E, 0, keepdims=True)",
        "return np.exp(Z - np.logaddexp.reduce(Z.astype(float), axis=0))",
    ],
    "momentum_step": [
        "v = dW + momentum * velocity\nreturn descent_step(W, v, learning_rate), v",
        "v = np.float64(momentum) * velocity + dW\nreturn [W - v * learning_rate, v]",
    ],
    "output_size": [
        "return int((size + 2 * padding - filter_size) / stride) + 1",
        "return len(range(-padding, size + padding - filter_size + 1, stride))",
        "return np.floor_divide(size + 2 * padding - filter_size + stride, stride)",
    ],
    "conv_loops": [conv(), "return dnn.conv_forward(A, W, b, stride)[0]"],
    "conv_loops_backward": [
        conv_back(),
        "return dnn.conv_backward(dZ, dnn.conv_forward(A, W, np.zeros((len(W), 1)), stride)[1])",
    ],
    "max_pool_loops": [pool(), "return dnn.max_pool_forward(A, size)[0]"],
    "max_pool_loops_backward": [
        pool_back(),
        pool_back(share="last * dP[c, i, j, k]"),
        "return dnn.max_pool_backward(dP, dnn.max_pool_forward(A, size)[1])",
    ],
}
