"""Chapter 1's training loop, as students answer it."""

from student_answers import edit

loop = edit(
    """
    {before}
    for t in {steps}:
        {model}
        {report}
        {update}
    {end}
    """,
    before="",
    steps="range(num_iterations)",
    model="AL, grads = model(X, Y, parameters)",
    report="report(t, AL)",
    update="parameters = update_parameters(parameters, grads, learning_rate)",
    end="return parameters",
)
STEP = "descent_step(parameters[k], grads['d' + k], learning_rate)"
UPDATE = "update_parameters(parameters, grads, {})".format

RIGHT = {
    "descend": [
        loop(),
        loop(update=f"parameters = {{k: {STEP} for k in parameters}}"),
        loop(report="", update=f"parameters = {UPDATE('learning_rate')}; report(t, AL)"),
    ]
}

WRONG = {
    "descend": {
        loop(update=UPDATE("learning_rate")): "never change",
        loop(update=f"new = {UPDATE('learning_rate')}", end="return new"): "only one step",
        loop(update=f"parameters = {UPDATE('-learning_rate')}"): "uphill",
        loop(update=f"parameters = {UPDATE(1)}"): "never used",
        loop(update=f"parameters = {{k: {STEP} for k in ['W1', 'b1']}}"): "a model of two layers",
        loop(update=f"for k in parameters: parameters[k] = {STEP}"): "overwrites",
        loop(end="    return parameters"): "return inside the loop",
        loop(end=""): "returns nothing",
        loop(steps="range(1, num_iterations + 1)"): "should be [0, 1]",
        loop(report=""): "never calls report",
        loop(report="report(AL, t)"): "report(t, AL)",
        loop(report="report(t, AL.mean())"): "report(t, AL)",
        loop(report="report(t, Y)"): "just returned",
        loop(before="AL, grads = model(X, Y, parameters)", model=""): "model only once",
        loop(model="AL, grads = dnn.deep_model(X, Y, parameters)"): "never calls model",
    }
}

CAUTIONS = {}
