"""The last exercise of chapter 1: the training loop."""

from copy import deepcopy
from typing import Any

import numpy as np

from ...dense import Parameters
from ...dense.descent import descend, update_parameters
from ...dense.line import line_model
from ...dense.propagation import Model, deep_model, logistic_model
from ...ops import Array
from ..exercise import Case, Draw, Exercise, Fault, Function, Mistake
from ..trials import same


def cases(draw: Draw) -> list[Case]:
    line = {"W1": draw(1, 1), "b1": draw(1, 1)}
    neuron = {"W1": draw(1, 2), "b1": draw(1, 1)}
    network = {"W1": draw(3, 2), "b1": abs(draw(3, 1)), "W2": draw(1, 3), "b2": draw(1, 1)}
    return [
        (line_model, draw(1, 3), draw(1, 3), line, 0.1, 2),
        (logistic_model, draw(2, 3), draw.labels(3), neuron, 0.5, 5),
        (deep_model, draw(2, 4), draw.labels(4), network, 0.3, 3),
    ]


def watch(
    loop: Function,
    model: Model,
    X: Array,
    Y: Array,
    parameters: Parameters,
    learning_rate: float,
    num_iterations: int,
) -> Any:
    """Run the loop, and see that it reports each iteration's number and the model's answers."""
    answers, heard = [], []

    def watched(X: Array, Y: Array, parameters: Parameters) -> tuple[Array, Parameters]:
        AL, grads = model(X, Y, parameters)
        answers.append(AL.copy())
        return AL, grads

    def report(t: int, AL: Array) -> None:
        if np.ndim(t) or np.shape(AL) != Y.shape:
            raise Fault("report takes the iteration's number, then the answers: report(t, AL).")
        heard.append((t, deepcopy(AL)))

    result = loop(watched, X, Y, parameters, learning_rate, num_iterations, report)
    if not isinstance(result, dict):
        return result
    numbers = [t for t, _ in heard]
    if not answers:
        raise Fault("It never calls model. Use that argument, so that the loop suits any model.")
    if not heard:
        raise Fault("It never calls report. Call report(t, AL) in every iteration.")
    if len(heard) == 1:
        raise Fault("It reports only once. Is the return inside the loop, or report outside it?")
    if numbers != list(range(num_iterations)):
        raise Fault(
            f"With num_iterations = {num_iterations}, it reports the iterations {numbers}. "
            f"They should be {list(range(num_iterations))}, as range(num_iterations) gives."
        )
    if len(answers) == 1:
        raise Fault(
            "It calls model only once. The gradients change, so call it in every iteration."
        )
    if not all(same(AL, wanted) for (_, AL), wanted in zip(heard, answers, strict=False)):
        raise Fault("report should get the AL that model has just returned, before the update.")
    return result


def at_rate(rate: Function) -> Function:
    return lambda model, X, Y, parameters, learning_rate, count: descend(
        model, X, Y, parameters, rate(learning_rate), count, lambda t, AL: None
    )


def one_step(model: Model, X: Array, Y: Array, start: Parameters, rate: float, _: int) -> Any:
    return update_parameters(start, model(X, Y, start)[1], rate)


EXERCISES = [
    Exercise(
        descend,
        "parameters",
        cases,
        hints=[
            "Loop with for t in range(num_iterations). Each time round, begin with "
            "AL, grads = model(X, Y, parameters).",
            "Call report(t, AL). Then store what update_parameters returns under the name "
            "parameters, so that the next iteration starts from there. Return it after the loop.",
        ],
        mistakes=[
            Mistake(
                "The parameters never change. update_parameters returns the new ones, so keep "
                "them: parameters = update_parameters(...)",
                at_rate(lambda rate: 0),
            ),
            Mistake(
                "The result is only one step from the start. Each iteration must begin from the "
                "parameters that the last one made, and the update belongs inside the loop.",
                one_step,
            ),
            Mistake("It steps uphill. The minus is already in the step.", at_rate(lambda r: -r)),
            Mistake("The learning rate is never used.", at_rate(lambda rate: 1)),
        ],
        layout="Return every parameter that came in. update_parameters handles any number.",
        probe=watch,
        where=lambda model, *rest: "a model of two layers" if model is deep_model else "",
    ),
]
