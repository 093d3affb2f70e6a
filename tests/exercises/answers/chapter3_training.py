"""Chapter 3's gradient check and L2, as students answer them."""

from student_answers import edit

estimate = edit(
    """
    dW, nudge = np.zeros_like(W), np.zeros_like(W)
    for index in {indices}:
        {clear}
        nudge[index] = {h}
        dW[index] = {slope}
    return dW
    """,
    indices="np.ndindex(W.shape)",
    clear="nudge[...] = 0",
    h="h",
    slope="(cost(W + nudge) - cost(W - nudge)) / (2 * h)",
)
in_place = edit(
    """
    dW = np.zeros(W.shape)
    for index in np.ndindex(W.shape):
        W[index] += h
        above = {above}
        W[index] -= 2 * h
        dW[index] = ({use} - cost(W)) / 2 / h
        {restore}
    return dW
    """,
    above="cost(W)",
    use="above",
    restore="W[index] += h",
)
decay = edit(
    """
    L = len(parameters) // 2
    for l in {layers}:
        for kind in "{kinds}":
            W, dW = parameters[kind + str(l)], grads["d" + kind + str(l)]
            grads["d" + kind + str(l)] = {new}
    return grads
    """,
    layers="range(1, L + 1)",
    kinds="W",
    new="dW + l2 * W",
)
GAP = "(cost(W + nudge) - cost(W - nudge))"

RIGHT = {
    "numerical_gradient": [estimate(), in_place()],
    "l2_gradients": [
        decay(),
        "return {k: g + l2 * parameters[k[1:]] if 'W' in k else g for k, g in grads.items()}",
    ],
}

WRONG = {
    "numerical_gradient": {
        estimate(slope=f"{GAP} / h"): "2 * h apart",
        estimate(slope=f"{GAP} / 2 * h"): "Brackets",
        estimate(slope=f"-{GAP} / (2 * h)"): "wrong sign",
        estimate(slope="(cost(W + nudge) - cost(W)) / h"): "one direction",
        estimate(slope="(cost(W + h) - cost(W - h)) / (2 * h)"): "every entry at once",
        estimate(clear=""): "pile up",
        estimate(h="1e-5", slope=f"{GAP} / 2e-5"): "argument h",
        estimate(indices="np.ndindex(W.shape[0], W.shape[1])"): "do not have two axes",
        in_place(restore=""): "not left as it was",
        in_place(above="W", use="cost(above)"): "Every estimate is 0",
    },
    "l2_gradients": {
        decay(new="dW"): "Nothing is added",
        decay(kinds="Wb"): "biases",
        decay(new="dW - l2 * W"): "would grow",
        decay(new="dW + l2 / 2 * W"): "half cancels",
        decay(new="dW + l2 / 2 * W**2"): "belong in the cost",
        decay(new="l2 * W"): "replaces dW",
        decay(new="dW * (1 + l2)"): "times the weights",
        decay(layers="range(1, L)"): "last layer",
        "return {k: g + l2 * parameters[k[1:]] for k, g in grads.items() if 'W' in k}": "lacks db1",
    },
}

CAUTIONS = {}
