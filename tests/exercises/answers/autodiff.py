"""The appendix on automatic differentiation, as students answer it."""

from student_answers import edit

NODE = "return Node({value}, {inputs}, lambda grad: {grads})"
multiply = edit(
    "a, b = left.value, right.value\n" + NODE,
    value="a * b",
    inputs="(left, right)",
    grads="(b * grad, a * grad)",
)
matmul = edit(
    "w, a = W.value, A.value\n" + NODE,
    value="np.dot(w, a)",
    inputs="[W, A]",
    grads="[grad @ a.T, w.T @ grad]",
)
rectify = edit("z = Z.value\n" + NODE, value="z.clip(0)", inputs="[Z]", grads="[grad * (z > 0)]")
cost = edit(
    "z, m = Z.value, Y.size\nA = 1 / (1 + np.exp(-z))\n" + NODE,
    value="np.mean(np.log1p(np.exp(z)) - Y * z)",
    inputs="[Z]",
    grads="[grad * (A - Y) / m]",
)
order = edit(
    """
    order = []
    def visit(node):
        if {new}:
            {before}
            for source in {inputs}:
                visit(source)
            {after}
    visit(result)
    return {result}
    """,
    new="node not in order",
    before="",
    inputs="node.inputs",
    after="order.append(node)",
    result="order",
)
unbroadcast = edit(
    """
    {front}
    ones = tuple(axis for axis, n in enumerate(shape) if n == 1)
    return np.{reduce}(grad, axis=ones, keepdims=True)
    """,
    front="grad = np.sum(grad, axis=tuple(range(grad.ndim - len(shape))))",
    reduce="sum",
)
backward = edit(
    """
    nodes = in_order(cost)
    for node in nodes:
        {clear}
    cost.grad = {one}
    for node in {nodes}:
        if node.inputs:
            for source, grad in zip(node.inputs, node.rule(node.grad)):
                source.grad = {total}
    """,
    clear="node.grad = 0",
    one="1",
    nodes="nodes[::-1]",
    total="source.grad + unbroadcast(grad, source.value.shape)",
)
ZEROS = "node.grad = np.zeros_like(node.value)"

RIGHT = {
    "multiply": [multiply(), multiply(inputs="[right, left]", grads="[a * grad, b * grad]")],
    "matmul": [matmul(), matmul(grads="(a.dot(grad.T).T, w.T.dot(grad))")],
    "rectify": [rectify(), rectify(grads="[relu_backward(grad, z)]")],
    "logit_cost": [cost(), cost(value="compute_cost(A, Y)")],
    "in_order": [order(), order(inputs="node.inputs[::-1]")],
    "unbroadcast": [
        unbroadcast(),
        unbroadcast(front="for _ in range(grad.ndim - len(shape)): grad = sum(grad)"),
    ],
    "backward": [backward(), backward(clear=ZEROS, one="np.ones(())")],
}

WRONG = {
    "multiply": {
        multiply(grads="[a * grad, b * grad]"): "its own value",
        multiply(grads="[b, a]"): "only the slope",
        multiply(grads="[grad, grad]"): "rule for a sum",
        multiply(grads="grad * b"): "one gradient for each of [left, right]",
        multiply(grads="[grad * right, grad * left]"): ".value",
        multiply(inputs="[a, b]"): "not their values",
        multiply(value="a + b"): "expected value",
        multiply(value="left * right"): "is its .value",
        "return left.value * right.value": "should return Node(",
        "return Node(left.value * right.value, [left, right])": "should be a function",
    },
    "matmul": {
        matmul(grads="[grad @ a.T / a.shape[1], w.T @ grad]"): "cost's rule alone",
        matmul(grads="[w.T @ grad, grad @ a.T]"): "swapped",
        matmul(grads="[a @ grad.T, w.T @ grad]"): "transpose",
    },
    "rectify": {
        rectify(grads="[z > 0]"): "only the slope",
        rectify(grads="[grad * (grad > 0)]"): "sign of grad",
        rectify(grads="[grad * z.clip(0)]"): "ReLU's value",
        rectify(grads="grad * (z > 0)"): "should return a list",
        rectify(inputs="Z"): "should be [Z]",
    },
    "logit_cost": {
        cost(grads="[(A - Y) / m]"): "only the slope",
        cost(grads="[grad * (z - Y) / m]"): "their sigmoid",
        cost(grads="[grad * (A - Y)]"): "1/m is missing",
        cost(value="np.logaddexp(0, z) - Y * z"): "single number",
        cost(grads="[grad * (sigmoid(z) - Y) / m]"): "returns a pair",
        cost(inputs="[Z, Y]"): "should be [Z]",
    },
    "in_order": {
        order(new="True"): "listed twice",
        order(before="order.append(node)", after=""): "before one of its inputs",
        order(result="order[::-1]"): "before one of its inputs",
        order(result="order[:-1]"): "result itself",
        order(result="[node.value for node in order]"): "not their values",
        order(result="None"): "should return a list",
        "return [*result.inputs, result]": "nodes are missing",
    },
    "unbroadcast": {
        unbroadcast(
            front="grad = np.mean(grad, axis=tuple(range(grad.ndim - len(shape))))", reduce="mean"
        ): "take the sum",
        "if grad.ndim > len(shape):\n    grad = grad.sum(axis=0)\n"
        "for axis, n in enumerate(shape):\n"
        "    grad = grad.sum(axis, keepdims=True) if n == 1 else grad\n"
        "return grad": "Use while",
        unbroadcast(front=""): "fewer axes than grad",
        "grad.sum(axis=None)\nreturn grad": "unchanged",
    },
    "backward": {
        backward(total="unbroadcast(grad, source.value.shape)"): "Add to each",
        backward(clear=ZEROS, one="np.zeros(())"): "own grad to 1",
        backward(clear=ZEROS, nodes="nodes"): "start from the cost",
        backward(clear="pass"): "second call",
        backward(total="source.grad + grad"): "Unbroadcast each",
    },
}

CAUTIONS = {"logit_cost": {cost(value="compute_cost(A, Y)"): "logaddexp"}}
