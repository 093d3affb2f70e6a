"""Forward to a prediction, and backward to the gradients."""

from collections.abc import Callable

from ..ops import Array
from ..ops.activations import relu, relu_backward, sigmoid, sigmoid_backward, tanh, tanh_backward
from ..ops.linear import LinearCache, linear_backward, linear_forward
from ..replaceable import replaceable
from . import Parameters

Cache = tuple[LinearCache, Array]
# One round trip through a network: (X, Y, parameters) -> (AL, grads)
Model = Callable[[Array, Array, Parameters], tuple[Array, Parameters]]


@replaceable
def flatten(images: Array) -> Array:
    """Stand each picture in a column, and scale its pixels to [0, 1].

    (m, height, width, channels) -> (height * width * channels, m)
    """
    return images.reshape(len(images), -1).T / 255


@replaceable
def logistic_gradients(X: Array, A: Array, Y: Array) -> tuple[Array, Array]:
    """Each example pulls on the weights in proportion to its error, A - Y.

    X (n, m), A (1, m), Y (1, m) -> dW (1, n), db (1, 1)
    """
    dZ = A - Y
    dW = dZ @ X.T / X.shape[1]
    db = dZ.mean(axis=1, keepdims=True)
    return dW, db


def logistic_model(X: Array, Y: Array, parameters: Parameters) -> tuple[Array, Parameters]:
    """One neuron, forward and backward."""
    A, _ = sigmoid(parameters["W1"] @ X + parameters["b1"])
    dW, db = logistic_gradients(X, A, Y)
    return A, {"dW1": dW, "db1": db}


def linear_activation_forward(
    A_prev: Array, W: Array, b: Array, activation: str
) -> tuple[Array, Cache]:
    """One layer: a linear step, then "relu", "sigmoid" or "tanh"."""
    g = {"relu": relu, "sigmoid": sigmoid, "tanh": tanh}[activation]
    Z, linear_cache = linear_forward(A_prev, W, b)
    A, activation_cache = g(Z)
    return A, (linear_cache, activation_cache)


def linear_activation_backward(
    dA: Array, cache: Cache, activation: str
) -> tuple[Array, Array, Array]:
    """Back through one layer: the activation first, then the linear step."""
    back = {"relu": relu_backward, "sigmoid": sigmoid_backward, "tanh": tanh_backward}[activation]
    linear_cache, activation_cache = cache
    return linear_backward(back(dA, activation_cache), linear_cache)


@replaceable
def shallow_model(
    X: Array, Y: Array, parameters: Parameters, activation: str = "relu"
) -> tuple[Array, Parameters]:
    """One hidden layer and an output neuron, forward and backward."""
    A1, cache1 = linear_activation_forward(X, parameters["W1"], parameters["b1"], activation)
    A2, cache2 = linear_activation_forward(A1, parameters["W2"], parameters["b2"], "sigmoid")
    linear_cache2, _ = cache2
    dA1, dW2, db2 = linear_backward(A2 - Y, linear_cache2)
    _, dW1, db1 = linear_activation_backward(dA1, cache1, activation)
    return A2, {"dW1": dW1, "db1": db1, "dW2": dW2, "db2": db2}


@replaceable
def L_model_forward(X: Array, parameters: Parameters) -> tuple[Array, list[Cache]]:
    """ReLU layers, then a sigmoid. X (n, m) -> AL (1, m), and a cache for each layer."""
    L = len(parameters) // 2
    A, caches = X, []
    for l in range(1, L + 1):
        activation = "sigmoid" if l == L else "relu"
        W, b = parameters[f"W{l}"], parameters[f"b{l}"]
        A, cache = linear_activation_forward(A, W, b, activation)
        caches.append(cache)
    return A, caches


@replaceable
def L_model_backward(AL: Array, Y: Array, caches: list[Cache]) -> Parameters:
    """Carry the error from the last layer to the first. Returns dWl, dbl and dA(l-1) for each."""
    L = len(caches)
    grads: Parameters = {}
    for l in range(L, 0, -1):
        if l == L:  # the cost and the sigmoid together give dZ = AL - Y, which is always finite
            dA, dW, db = linear_backward(AL - Y, caches[l - 1][0])
        else:
            dA, dW, db = linear_activation_backward(dA, caches[l - 1], "relu")
        grads[f"dA{l - 1}"], grads[f"dW{l}"], grads[f"db{l}"] = dA, dW, db
    return grads


def deep_model(X: Array, Y: Array, parameters: Parameters) -> tuple[Array, Parameters]:
    """Any number of layers, forward and backward."""
    AL, caches = L_model_forward(X, parameters)
    return AL, L_model_backward(AL, Y, caches)
