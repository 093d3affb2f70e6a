"""Chapter 2's two-layer model, as students answer it."""

from student_answers import edit

model = edit(
    """
    p = parameters
    A1, first = linear_activation_forward(X, p["W1"], p["b1"], {hidden})
    A2, second = linear_activation_forward(A1, p["W2"], p["b2"], {output})
    dA1, dW2, db2 = {last}
    dA0, dW1, db1 = {back}
    return {result}
    """,
    hidden="activation",
    output="'sigmoid'",
    last="linear_backward(A2 - Y, second[0])",
    back="linear_activation_backward(dA1, first, activation)",
    result="A2, dict(dW2=dW2, db2=db2, dW1=dW1, db1=db1)",
)
RELU_BACK = "linear_activation_backward(dA1, first, 'relu')"

RIGHT = {
    "shallow_model": [
        model(),
        model(result="A2, dict(dA0=dA0, dW1=dW1, db1=db1, dW2=dW2, db2=db2)"),
        model(last="linear_activation_backward((1 - Y) / (1 - A2) - Y / A2, second, 'sigmoid')"),
    ]
}

WRONG = {
    "shallow_model": {
        model(hidden="'relu'", back=RELU_BACK): "hidden layer always uses ReLU",
        model(back=RELU_BACK): "always uses ReLU's slope",
        model(output="activation"): 'needs "sigmoid"',
        model(back="linear_backward(dA1, first[0])"): "slope is left out",
        model(last="linear_activation_backward(A2 - Y, second, 'sigmoid')"): "applied twice",
        model(last="linear_backward(Y - A2, second[0])"): "wrong sign",
        model(last="linear_backward((A2 - Y) / Y.size, second[0])"): "divided by m twice",
        model(last="linear_backward(A2 - Y, second)"): "cache is a pair",
        model(result="A2, dict(W1=dW1, b1=db1, W2=dW2, b2=db2)"): "lacks dW1",
        model(result="A2, dW1, db1, dW2, db2"): "should return 2 values",
    }
}

CAUTIONS = {}
