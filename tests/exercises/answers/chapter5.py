"""Chapter 5's exercises, as students answer them."""

from student_answers import edit

adam = edit(
    """
    M, S = {M}, {S}
    M_hat, S_hat = M / (1 - beta1**{t}), S / {c2}
    return W {sign} learning_rate * {direction}, {averages}
    """,
    M="mean + (1 - beta1) * (dW - mean)",
    S="beta2 * square + (1 - beta2) * dW * dW",
    t="step",
    c2="(1 - beta2**step)",
    sign="-",
    direction="M_hat / (S_hat**0.5 + epsilon)",
    averages="M, S",
)
dropout = edit(
    "mask = ({kept}){scale}\nreturn {Z}, mask",
    kept="random.random(A.shape) < 1 - p",
    scale=" / (1 - p)",
    Z="A * mask",
)
norm = edit(
    "mean, variance = {statistics}\nN = {centred} / {spread}\nreturn {Z}{cache}",
    statistics="A.mean(1)[:, None], A.var(1)[:, None]",
    centred="(A - mean)",
    spread="(variance + 1e-5) ** 0.5",
    Z="N * gamma + beta",
    cache=", (N, gamma, mean, variance)",
)
GIVEN = {"statistics": "mean, variance", "cache": ""}
FORMULAS = [
    ({"spread": "(variance + 1e-5)"}, "square root"),
    ({"spread": "np.sqrt(variance)"}, "never varies"),
    ({"Z": "N"}, "never used"),
    ({"Z": "gamma * (N + beta)"}, "Add it last"),
    ({"centred": "A"}, "never subtracted"),
]
block = edit(
    """
    class ResidualBlock(dnn.Layer):
        def __init__(self, layers):
            self.{name} = dnn.Sequential(layers)

        def build(self, shape, random):
            return self.{name}.build(shape, random)

        def forward(self, A, mode):
            out, cache = self.{name}.forward(A, mode)
            {Z}
            return Z, cache

        def backward(self, dZ, cache):
            dA, grads = self.{name}.backward(dZ, cache)
            return {dA}, {grads}
    """,
    name="branch",
    Z="Z = out + A",
    dA="dA + dZ",
    grads="dict(branch=grads)",
)

RIGHT = {
    "adam_step": [adam(), adam(direction="M_hat * (np.sqrt(S_hat) + epsilon) ** -1")],
    "dropout_forward": [dropout(), dropout(kept="random.binomial(1, 1 - p, A.shape)")],
    "dropout_backward": ["return mask * dZ", "return np.where(mask, dZ * mask, 0)"],
    "batch_norm_forward": [norm(), norm(spread="np.sqrt(np.var(A, 1, keepdims=True) + 1e-5)")],
    "batch_norm_inference": [norm(**GIVEN), norm(**GIVEN, spread="np.sqrt(1e-5 + variance)")],
    "ResidualBlock": [block(), block(name="inner", grads="dict(inner=grads)")],
}

WRONG = {
    "adam_step": {
        adam(averages="M_hat, S_hat"): "corrected averages",
        adam(averages="S, M"): "The order is W, mean, square",
        adam(M="beta1 * mean + dW"): "fading sum",
        adam(S="beta1 * square + (1 - beta1) * dW**2"): "its own number",
        adam(S="beta2 * square + (1 - beta2) * dW"): "should average dW**2",
        adam(sign="+"): "uphill",
        adam(direction="M / (S**0.5 + epsilon)"): "not corrected",
        adam(c2="1"): "Only mean",
        adam(direction="M_hat / (S_hat + epsilon) ** 0.5"): "inside the square root",
        adam(direction="M_hat / (S_hat + epsilon)"): "root is missing",
        adam(direction="M_hat / S_hat**0.5"): "never added",
        adam(t="(step + 1)", c2="(1 - beta2 ** (step + 1))"): "counts from 1",
    },
    "dropout_forward": {
        dropout(kept="random.random(A.shape) < p"): "probability of dropping",
        dropout(kept="random.normal(size=A.shape) > p"): "between 0 and 1",
        dropout(kept="random.random(A.shape[-1]) > p"): "a draw of its own",
        dropout(kept="np.random.random(A.shape) > p"): "argument random",
        dropout(kept="np.random.default_rng(1).random(A.shape) > p"): "argument random",
        dropout(scale=""): "not scaled up",
        dropout(scale="", Z="A * mask / (1 - p)"): "Put it in the mask",
        dropout(scale=" * (1 - p)"): "should hold 1 / (1 - p)",
        dropout(Z="A * mask / (1 - p)"): "that same mask",
    },
    "dropout_backward": {
        "return dZ": "Dropped units get gradient",
        "return np.where(mask, dZ, 0)": "scaled up too",
        "return dZ * mask**2": "scaled twice",
    },
    "batch_norm_forward": {
        norm(statistics="A.mean(0), A.var(0)"): "layer normalisation",
        norm(statistics="A.mean(), A.var()"): "share one mean",
        norm(statistics="A.mean(1)[:, None], A.var(1, ddof=1)[:, None]"): "m - 1",
        norm(cache=""): "Return Z, (N, gamma, mean, variance)",
        **{norm(**change): words for change, words in FORMULAS},
    },
    "batch_norm_inference": {
        norm(cache=""): "batch's own",
        **{norm(**GIVEN, **change): words for change, words in FORMULAS},
    },
    "ResidualBlock": {
        block(Z="Z = out"): "no shortcut",
        block(Z="Z = out", dA="dA"): "no shortcut",
        block(Z="A += out; Z = A"): "overwrites",
        block(dA="dA"): "only the path through the branch",
        block(dA="dZ"): "only the path through the shortcut",
        block(dA="dA + 1"): "chain rule",
        block(grads="grads"): "would never move",
        block(grads="dict()"): "would never move",
    },
}
