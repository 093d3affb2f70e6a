"""Did a run learn? Its answers decide that, and its costs then explain a failure."""

import numpy as np

from ..nets import CrossEntropy, MeanSquaredError
from ..nets.events import EndPass
from ..ops import Array
from .checkpoints import Checkpoint
from .parts import Parts
from .run import predictions
from .scores import quantity_score
from .verdicts import baseline_cost, judge, one_answer

SAMPLE = 1000


def failure(best: Checkpoint, history: list[EndPass], parts: Parts) -> str:
    """A sentence on why the run did not learn, or "" if it did."""
    classifies, random = best.classes is not None, np.random.default_rng(0)
    if history:
        rows = random.permutation(parts.rows)[:SAMPLE]
        examples, labels = parts.examples[rows], parts.data.labels[rows]
        if not beats_guessing(best.network.predict(examples), labels, classifies):
            return f"This run did not learn: {cause(best, history, examples, labels)}"
    held = parts.validation or parts.test
    most = SAMPLE if history else 40  # only a pretrained network has no history, and it is slow
    held = held.subset(random.permutation(len(held))[:most])
    if len(held) >= 20 and not beats_guessing(predictions(best, held), held.labels, classifies):
        return (
            "This run did not learn: on examples that it has not seen, it is no better than "
            "guessing. It may need more examples, or another model."
        )
    return ""


def beats_guessing(answers: Array, labels: Array, classifies: bool) -> bool:
    """Are these answers clearly better than any that ignore the input?

    With k classes, such answers have a mean recall of 1/k, however uneven the classes are.
    """
    if len(present := np.unique(labels)) < 2:
        return True  # with one class or one value, no answer can beat guessing
    if not classifies:
        return quantity_score(answers, labels).r_squared > 0.02
    chance = 1 / len(present)
    recall = np.mean([np.mean(answers[labels == label] == label) for label in present])
    return bool(recall > chance + min(chance, 0.1 * (1 - chance)))


def cause(best: Checkpoint, history: list[EndPass], examples: Array, labels: Array) -> str:
    loss, Z = best.network.loss, best.network.scores(examples)
    baselines = {CrossEntropy: baseline_cost(labels), MeanSquaredError: 1.0}
    identical = np.isclose(Z, np.median(Z, axis=1, keepdims=True), rtol=1e-9, atol=0).all(axis=0)
    verdict = judge(
        [end.cost for end in history],
        same_answer=loss.classifies and one_answer(loss.predict(Z), labels),
        baseline=baselines.get(type(loss)),
        dead_layer=bool(identical.mean() > 0.9 and Z.any()),
        batches=best.settings["batch_size"] is not None,
    )
    return "its cost fell, but its answers are only guesses." if verdict.learned else verdict.reason
