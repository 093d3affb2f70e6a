"""Chapter 3's exercises, as students answer them."""

from student_answers import edit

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

RIGHT = {
    "initialize_parameters_deep": [
        initialize(),
        initialize(W="np.random.randn(n, k) * np.sqrt(2 / k)"),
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
}

WRONG = {
    "initialize_parameters_deep": {
        initialize(W="np.random.randn(n, k)"): "not scaled",
        initialize(W="np.random.randn(n, k) * 0.01"): "0.01",
        initialize(W="np.random.randn(n, k) / k"): "square root",
        initialize(W="np.random.randn(n, k) * k**0.5"): "multiplied",
        initialize(W="np.random.randn(n, k) / n**0.5"): "not its inputs",
        initialize(W="np.random.randn(n, k) * 2 / k**0.5"): "inside the root",
        initialize(W="np.random.randn(n, k) / k**0.5 / 3"): "too small",
        initialize(W="np.random.rand(n, k) / k**0.5"): "centred",
        initialize(W="np.random.randn(k, n) / k**0.5"): "(units, inputs)",
        initialize(W="np.zeros((n, k))"): "alike",
        initialize(b="np.ones((n, 1))"): "all zeros",
        initialize(b="np.zeros(n)"): "(120, 1)",
        initialize(stop="len(layer_dims) - 1"): "lacks W3, b3",
    },
    "L_model_forward": {
        forward(last="relu"): "last layer uses ReLU",
        forward(hidden="sigmoid"): "hidden layers use the sigmoid",
        forward(hidden="tanh"): "hidden layers use tanh",
        forward(caches="caches"): "the last included",
        forward(caches="[cache] + caches[::-1]"): "reverse order",
        forward(caches="caches + [cache] + [l][:0]"): "only for a network of one layer",
        forward(A="X"): "linear_activation_forward(X,",
    },
    "L_model_backward": {
        "return linear_backward(AL - Y, caches[-1])": "first item is the linear step's",
        backward(dA="l"): "one too high",
        backward(dAL="AL - Y"): "applied twice",
        backward(hidden="sigmoid"): "need ReLU's",
        backward(dAL="Y / AL - (1 - Y) / (1 - AL)"): "wrong sign",
        backward(stop="1"): "lacks dA0, dW1, db1",
        backward(cache="caches[l]"): "IndexError",
        backward(cache="caches.pop()"): "overwrites its argument caches",
    },
    "update_parameters": {
        "for k in parameters:\n    parameters[k] -= learning_rate * grads['d' + k]\n"
        "    return parameters": "return inside the loop",
        update(step="+= learning_rate *"): "uphill",
        update(step="-="): "never used",
        update(step="- learning_rate *"): "Nothing is updated",
        update(layers="range(1, L)"): "last layer is never updated",
        update(layers="range(2, L + 1)"): "first layer is never updated",
        update(end="    return parameters"): "Only the first",
        update(kinds="W"): "biases are never updated",
        update(layers="range(L)"): "KeyError: 'W0'",
        update(end=""): "returns nothing",
    },
}

CAUTIONS = {
    "initialize_parameters_deep": {
        initialize(W="np.random.RandomState(1).randn(n, k) / np.sqrt(k)"): "generator once"
    },
    "L_model_backward": {backward(): "AL - Y"},
}
