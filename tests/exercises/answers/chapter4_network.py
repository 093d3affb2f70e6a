"""Chapter 4's layer class, matrix convolution and LeNet, as students answer them."""

from student_answers import edit

linear = edit(
    """
    class Linear(dnn.Layer):
        def __init__(self, units):
            self.units = units

        def build(self, shape, random):
            self.W, self.b = {W}, {b}
            {keep}
            return {shape}

        def forward(self, A, mode):
            self.A = A
            W, b = {read}
            return {forward}

        def backward(self, dZ, cache):
            A, m = {A}, {m}
            return self.parameters["W"].T @ dZ, {grads}(W=dZ @ A.T / m, b={db})
    """,
    W="random.normal(0, (2 / shape[0]) ** 0.5, (self.units, shape[0]))",
    b="np.zeros((self.units, 1))",
    keep="self.parameters = dict(W=self.W, b=self.b)",
    shape="(self.units,)",
    read='self.parameters["W"], self.parameters["b"]',
    forward="np.dot(W, A) + b, A",
    A="cache",
    m="dZ.shape[-1]",
    grads="dict",
    db="dZ.mean(1)[:, None]",
)
windows = edit(
    """
    V = np.lib.stride_tricks.sliding_window_view(A, (size, size), axis=(1, 2))[:, ::{s}, ::{s}]
    return V.transpose({axes}).reshape(len(A) * size**2, -1){then}
    """,
    s="stride",
    axes="0, 4, 5, 1, 2, 3",
    then="",
)
product = edit(
    """
    F, m, s = W.shape[2], A.shape[3], {s}
    rows, columns = (dnn.output_size(side, F, s) for side in A.shape[1:3])
    Z = {W}.reshape(len(W), -1) @ dnn.patches(A, F, s) + {b}
    return Z.reshape(len(W), {shape}){then}{cache}
    """,
    s="stride",
    W="W",
    b="b",
    shape="rows, columns, m",
    then="",
    cache=", (A, W, b, stride)",
)
pool = edit(
    """
    s = {s}
    rows, columns = A.shape[1] // s, A.shape[2] // s
    cut = A[:, : rows * s, : columns * s]
    return {source}.reshape(len(A), {shape}, A.shape[3]).{reduce}, ({cache}, size)
    """,
    s="size",
    source="cut",
    shape="rows, s, columns, s",
    reduce="max(2).max(3)",
    cache="A",
)
lenet = edit(
    "return [dnn.Conv({first}), {between}, dnn.Conv(50, 5), {between}, {last}]",
    first="20, 5",
    between="dnn.MaxPool(2), dnn.ReLU()",
    last="dnn.Dense(classes)",
)
SIZE = "(self.units, shape[0])"

RIGHT = {
    "Linear": [linear(), linear(forward="dnn.linear_forward(A, W, b)", A="cache[0]")],
    "patches": [
        windows(),
        """
        rows, columns = (dnn.output_size(side, size, stride) for side in A.shape[1:3])
        out = np.zeros((len(A), size, size, rows, columns, A.shape[3]))
        for down, across in np.ndindex(size, size):
            out[:, down, across] = A[:, down::stride, across::stride][:, :rows, :columns]
        return out.reshape(len(A) * size**2, -1)
        """,
    ],
    "conv_forward": [product(), product(shape="rows, -1, m", cache=", [A, W, b, s]")],
    "max_pool_forward": [pool(), pool(reduce="max(axis=(2, 4))")],
    "lenet_layers": [lenet(), lenet(between="dnn.ReLU(), dnn.MaxPool(stride=2)")],
}

WRONG = {
    "Linear": {
        linear(shape="(self.units)"): "needs its comma",
        linear(W="random.randn(self.units, shape[0])"): "random.standard_normal",
        linear(keep="pass"): "should set self.parameters",
        linear(W="random.normal(size=(shape[0], self.units))"): "W of shape (50, 200)",
        linear(b="np.zeros(self.units)"): "b of shape (50, 1)",
        linear(b="np.ones((self.units, 1))"): "start as zeros",
        linear(W=f"random.random({SIZE})"): "both signs",
        linear(W=f"random.normal(size={SIZE}) / np.sqrt(shape[0])"): "He's scale",
        linear(W=f"np.random.normal(size={SIZE}) * np.sqrt(2 / shape[0])"): "argument random",
        linear(read="self.W, self.b"): "on every call",
        linear(forward="W @ A + b"): "forward should return 2 values",
        linear(forward="W @ A, A"): "never adds the bias",
        linear(A="self.A"): "keeps its input in self",
        linear(m="1"): "1/m is missing",
        linear(grads="(lambda W, b: dict(dW=W, db=b))"): "under its parameter's name",
        linear(db="dZ.sum() / m"): "one number for the whole layer",
        linear(db="dZ.mean(1)"): "keepdims",
    },
    "patches": {
        windows(axes="0, 5, 4, 1, 2, 3"): "Each patch is transposed",
        windows(axes="4, 5, 0, 1, 2, 3"): "channels are mixed",
        windows(axes="0, 4, 5, 3, 1, 2"): "example by example",
        windows(axes="0, 4, 5, 2, 1, 3"): "reading order",
        windows(axes="0, 1, 2, 3, 4, 5"): "a column is not a patch",
        windows(s="1"): "stride is never used",
        windows(then=".T"): "transpose of the right answer",
    },
    "conv_forward": {
        product(b="0"): "never added",
        product(s="1"): "stride is never used",
        product(shape="columns, rows, m"): "changed places",
        product(shape="-1"): "not yet a map",
        product(shape="m, rows, columns", then=".transpose(0, 2, 3, 1)"): "examples are mixed",
        product(W="W.transpose(0, 2, 3, 1)"): "another order",
        product(cache=""): "four arguments",
    },
    "max_pool_forward": {
        pool(reduce="mean((2, 4))"): "mean",
        pool(shape="s, rows, s, columns", reduce="max((1, 3))"): "far apart",
        pool(shape="rows, columns, s, s", reduce="max((3, 4))"): "along a row",
        pool(s="2"): "always 2 x 2",
        pool(cache="cut"): "whole of A",
        pool(source="A"): "left over",
    },
    "lenet_layers": {
        lenet(between="dnn.MaxPool(2), dnn.ReLU"): "Call it",
        lenet(between="[dnn.MaxPool(2), dnn.ReLU()]"): "only layers",
        lenet(between="dnn.MaxPool(2)"): "yours has 5",
        lenet(between="dnn.MaxPool(2), dnn.Tanh()"): "Layer 3 should be a ReLU",
        lenet(between="dnn.MaxPool(2, 1), dnn.ReLU()"): "no stride",
        lenet(first="5, 20"): "filters=20",
        lenet(last="dnn.Dense(10)"): "With 3 classes",
        lenet(last="dnn.Dense(classes), dnn.ReLU()"): "ends in a ReLU",
    },
}
