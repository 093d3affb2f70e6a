"""Chapter 1's exercises, as students answer them."""

ROWS = "images.reshape(len(images), -1)"
TERMS = "(Y * np.log(AL) + (1 - Y) * np.log(1 - AL))"
DB = "(A - Y).mean(keepdims=True)"

RIGHT = {
    "flatten": [
        "m, *rest = images.shape\nreturn np.transpose(images.reshape(m, np.prod(rest))) / 255.0",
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
}

WRONG = {
    "flatten": {
        f"return {ROWS}.T": "Divide by 255",
        f"return {ROWS} / 255": "transpose",
        f"return {ROWS}.T / 256": "not 256",
        f"return {ROWS}.T // 255": "rounds",
        f"return {ROWS}.T / images.max()": "brightest pixel it was given",
        "return images.reshape(-1, len(images)) / 255": "mixes pixels",
        "return images.reshape(-1, len(images))": "mixes pixels",
        f"return {ROWS}": "wrong way round",
        "m, h, w, c = images.shape\nreturn images.reshape(m, h * w * c).T / 255": "only for grey",
        "images /= 255\nreturn images": "Make a new array",
        "return images.T.reshape(-1, len(images)) / 255": "Reshape before",
        "return images.reshape(209, -1).T / 255": "images.reshape(209, -1)",
    },
    "sigmoid": {
        "return 1 / (1 + np.exp(Z)), Z": "sign in the exponent",
        "return 1 / 1 + np.exp(-Z), Z": "brackets",
        "return 1 / (1 - np.exp(-Z)), Z": "sign in the denominator",
        "return 1 / (1 + np.exp(-Z))": "2 values (A, cache)",
        "A = 1 / (1 + np.exp(-Z))\nreturn A, A": "cache is Z",
        "return Z, 1 / (1 + np.exp(-Z))": "order is A, cache",
        "A = 1 / (1 + np.exp(-Z))": "returns nothing",
        "A = 1 / (1 + np.exp(-Z))\nraise NotImplementedError": "still reaches",
        "return 1 / (1 + np.e ^ -Z), Z": "written **",
        "return 1 / (1 + np.exp(-z)), Z": "only its arguments (Z)",
        "return sigmoid(Z)": "calls itself",
        "return 1 / (1 + 2.0**-Z), Z": "expected A",
        "import math\nreturn 1 / (1 + np.vectorize(math.exp)(-Z)), Z": "OverflowError",
    },
    "compute_cost": {
        f"return -{TERMS}.sum()": "1/m is missing",
        f"return -{TERMS}.sum() / len(Y)": "len() gives the first",
        f"return -{TERMS.replace('log', 'ln')}.mean()": "is np.log",
        f"return {TERMS}.mean()": "wrong sign",
        f"return {TERMS}.sum()": "wrong sign, and the 1/m",
        f"return -{TERMS}.mean() / Y.size": "once too often",
        f"return -{TERMS} / Y.size": "single number",
        f"return -{TERMS}.mean(axis=1)": ".item()",
        f"return -{TERMS.replace('log', 'log10')}.mean()": "base 10",
        f"return -{TERMS.replace('log', 'log2')}.mean()": "base 2",
        f"Y = 1 - Y\nreturn -{TERMS}.mean()": "wrong way round",
        "return -np.mean(Y * np.log(AL))": "labelled 1",
        "return np.mean(-Y * np.log(AL) + (1 - Y) * np.log(1 - AL))": "minus covers both",
    },
    "logistic_gradients": {
        f"return (A - Y) @ X.T, {DB}": "1/m is missing",
        f"return (Y - A) @ X.T / Y.size, {DB}": "wrong sign",
        f"return X @ (A - Y).T / Y.size, {DB}": "transpose",
        f"return (A - Y) @ X.T / len(X), {DB}": "number of features",
        f"return (A - Y) * A * (1 - A) @ X.T / Y.size, {DB}": "slope again",
        "return (A - Y) @ X.T / Y.size, np.mean(A - Y)": "keepdims",
        "return (A - Y) @ X.T / Y.size, np.mean(A - Y, 0, keepdims=True)": "wrong axis",
    },
    "descent_step": {
        "return W + learning_rate * dW": "uphill",
        "return W - dW": "never used",
        "W - learning_rate * dW\nreturn W": "unchanged",
        "return -learning_rate * dW": "only the step",
        "W -= learning_rate * dW\nreturn W": "overwrites its argument W",
    },
}

CAUTIONS = {
    "sigmoid": {
        "return np.exp(Z) / (np.exp(Z) + 1), Z": "gives NaN",
        "Z = Z.clip(-500, 500)\nreturn 1 / (1 + np.exp(-Z)), Z": "Clip a copy",
    },
    "compute_cost": {
        RIGHT["compute_cost"][0]: "log(0)",
        f"AL = np.clip(AL, 1e-20, 1 - 1e-20)\nreturn -{TERMS}.mean()": "np.maximum(1 - AL",
    },
}
