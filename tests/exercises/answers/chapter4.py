"""Chapter 4's exercises, as students answer them."""

from student_answers import edit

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
    for c, i, j, k in np.ndindex(dZ.shape):
        at = np.s_[c, i * size : (i + 1) * size, j * size : (j + 1) * size, k]
        top = A[at] == A[at].max()
        first = top & (top.cumsum().reshape(size, size) == 1)
        last = top & (top.cumsum().reshape(size, size) == top.sum())
        dA[at] = {share}
    return dA
    """,
    share="first * dZ[c, i, j, k]",
)
ORDER = "order = random.permutation(m)\n"
CUT = "return [order[i : i + batch_size] for i in range(0, m, batch_size)]"
NEW_V = "v = momentum * velocity + dW\n"
SPAN = "(size - filter_size + 2 * padding)"

RIGHT = {
    "softmax": [
        "E = np.exp(Z - np.max(Z, 0, keepdims=True))\nreturn E / np.sum(E, 0, keepdims=True)",
        "return np.exp(Z - np.logaddexp.reduce(Z.astype(float), axis=0))",
    ],
    "mini_batches": [
        "return np.split(random.permutation(m), range(batch_size, m, batch_size))",
        "order = list(range(m))\nrandom.shuffle(order)\n" + CUT,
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
        pool_back(share="last * dZ[c, i, j, k]"),
        "return dnn.max_pool_backward(dZ, dnn.max_pool_forward(A, size)[1])",
    ],
}

WRONG = {
    "softmax": {
        "return np.exp(Z) / np.exp(Z).sum(0)": "overflow",
        "E = np.exp(Z - Z.max())\nreturn E / E.sum(0)": "one maximum",
        "E = np.exp(Z - Z.max(0))\nreturn E / E.sum()": "whole array",
        "E = np.exp(Z.T - Z.max(1))\nreturn (E / E.sum(0)).T": "wrong axis",
        "E = np.exp(Z.min(0) - Z)\nreturn E / E.sum(0)": "sign",
        "E = np.exp(Z - Z.mean(0))\nreturn E / E.sum(0)": "NumPy warned: overflow",
        "Z -= Z.max(0)\nreturn np.exp(Z) / np.exp(Z).sum(0)": "overwrites",
    },
    "mini_batches": {
        "order = np.arange(m)\n" + CUT: "Shuffle them all",
        "order = random.integers(m, size=m)\n" + CUT: "exactly once",
        "order = random.permutation(m) * 1.0\n" + CUT: "array of ints",
        "order = np.random.permutation(m)\n" + CUT: "argument random",
        "order = np.random.default_rng(1).permutation(m)\n" + CUT: "argument random",
        ORDER + CUT.replace("0, m,", "0, m - batch_size + 1,"): "left over",
        ORDER + CUT.replace("0, m,", "0, m + 1,"): "empty batch",
        ORDER + "return np.array_split(order, batch_size)": "sizes should be [2, 2, 1]",
        ORDER + "return order": "in a list",
    },
    "momentum_step": {
        NEW_V + "return W - learning_rate * velocity, v": "steps with the old velocity",
        NEW_V + "return W - learning_rate * dW, v": "with the gradient",
        NEW_V + "return W + learning_rate * v, v": "uphill",
        NEW_V + "return W - learning_rate * v, velocity": "returns the old",
        "v = 0.9 * velocity + dW\nreturn W - learning_rate * v, v": "never reads momentum",
        NEW_V + "return W - learning_rate * v": "2 values",
        "v = momentum * velocity + (1 - momentum) * dW\nreturn W - learning_rate * v, v": "average",
        "v = momentum * velocity - learning_rate * dW\nreturn W + v, v": "inside the velocity",
    },
    "output_size": {
        f"return {SPAN} / stride + 1": "should be an int",
        f"return {SPAN} // stride": "1 too small",
        f"return {SPAN} + 1": "stride is never used",
        f"return ({SPAN} + 1) // stride": "after the division",
        f"return int(np.ceil({SPAN} / stride)) + 1": "rounds up",
        "return (size - filter_size + padding) // stride + 1": "both sides",
        "return (size - filter_size) // stride + 1": "padding is never used",
    },
    "conv_loops": {
        "Z = np.zeros((1, 2, 3, 1))\nZ[0, 0, 0, 0] = b[0]": "b[f, 0] is a number",
        conv(kernel="W[f, c, ::-1, ::-1]"): "flipped",
        conv(kernel="W[f, c].T"): "transposed",
        conv(bias="0"): "never added",
        conv(bias="b[:, :, None, None] * W[0].size"): "every product",
        conv(s="1"): "ignore the stride",
        conv(s="1", stride="1"): "stride is never used",
        conv(add="="): "last channel",
    },
    "conv_loops_backward": {
        conv_back(dA="="): "dA keeps only",
        conv_back(dW="="): "dW keeps only",
        conv_back(db="="): "db keeps only",
        conv_back(kernel="W[f, :, ::-1, ::-1]"): "flipped",
        conv_back(s="1"): "ignore the stride",
        conv_back(result="dA, dW, db"): "1/m is missing",
        conv_back(result="dA / m, dW / m, db / m"): "dA is m times too small",
        conv_back(result="dA, dW / m, db / dZ[0].size"): "over the positions",
    },
    "max_pool_loops": {
        pool(reduce="mean((1, 2))"): "mean",
        pool(reduce="min((1, 2))"): "smallest",
        pool(reduce="max((1, 2), initial=0)"): "start at 0",
        "c, h, w, m = A.shape\nP = np.zeros((c, h // size, w // size, m))\n"
        "for f, i, j, k in np.ndindex(P.shape):\n"
        "    P[f, i, j, k] = A[f, i : i + size, j : j + size, k].max()\nreturn P": "tiles overlap",
        pool(s="2"): "always 2 x 2",
        pool(reduce="max()"): "expected Z",
    },
    "max_pool_loops_backward": {
        pool_back(share="top * dZ[c, i, j, k]"): "every equal value",
        pool_back(share="top * dZ[c, i, j, k] / top.sum()"): "splits",
        pool_back(share="dZ[c, i, j, k]"): "whole tile",
        pool_back(share="first"): "gets 1",
    },
}
