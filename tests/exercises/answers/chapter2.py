"""Chapter 2's exercises, as students answer them."""

from student_answers import edit

linear_back = edit(
    "A, W, b = cache; m = {m}\nreturn {dA}, {dW}, {db}",
    m="A.shape[1]",
    dA="np.dot(W.T, dZ)",
    dW="np.dot(dZ, A.T) / m",
    db="np.sum(dZ, axis=1, keepdims=True) / m",
)

RIGHT = {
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
}

WRONG = {
    "linear_forward": {
        "return W @ A, (A, W, b)": "never added",
        "return W @ A - b, (A, W, b)": "wrong sign",
        "return W @ A + b, (W, A, b)": "own order",
        "return W @ A + b": "cache",
        "return W @ A + b, A, W, b": "return Z, (A, W, b)",
        "return A @ W + b, (A, W, b)": "W is an array of shape (3, 2)",
    },
    "relu": {
        "return Z > 0, Z": "slope",
        "return np.minimum(Z, 0), Z": "keeps the negative",
        "return abs(Z), Z": "not positive",
        "return np.max(0, Z), Z": "np.maximum",
        "return np.max(Z, 0), Z": "np.maximum",
        "A = Z.clip(0)\nreturn A, A": "cache is Z",
        "A = Z\nA[A < 0] = 0\nreturn A, Z": "overwrites its argument Z",
        "return max(0, Z), Z": "max(0, Z)",
    },
    "tanh_backward": {
        "return 1 - np.tanh(cache) ** 2": "chain rule",
        "return dA * (1 - cache**2)": "Z, not A",
        "return dA * (1 - np.tanh(cache))": "square is missing",
        "return dA * (1 - np.tanh(cache)) ** 2": "misplaced",
        "return dA * 1 - np.tanh(cache) ** 2": "Brackets",
    },
    "relu_backward": {
        "return (cache > 0) * 1.0": "chain rule",
        "return np.maximum(dA, 0)": "sign of dA",
        "return dA * (cache <= 0)": "backwards",
        "return dA * relu(cache)[0]": "ReLU's value",
        "return dA": "Nothing is blocked",
        "return dA * cache > 0": "Brackets",
        "dA[cache <= 0] = 0\nreturn dA": "overwrites its argument dA",
        "return dA * cache.clip(0) / cache": "NaN",
    },
    "linear_backward": {
        linear_back(dW="dZ @ A.T"): "dW is m times too large",
        linear_back(db="dZ.sum(1, keepdims=True)"): "db is m times too large",
        linear_back(dA="W.T @ dZ / m"): "no 1/m",
        linear_back(m="len(A)"): "number of units",
        linear_back(dW="A @ dZ.T / m"): "transpose",
        linear_back(db="dZ.mean(1)"): "lost a dimension",
        linear_back(db="dZ.mean(0, keepdims=True)"): "wrong axis",
        linear_back(db="dZ.mean(0)"): "wrong axis",
        linear_back(dW="2 * dZ @ A.T / m"): "dW is 2 times",
        linear_back(db="dZ.sum() / m"): "lumps",
        linear_back(dA="dZ @ A.T / m", dW="W.T @ dZ"): "order is dA_prev, dW, db",
    },
}

CAUTIONS = {
    "relu_backward": {"return dA * (cache >= 0)": "published costs"},
}
