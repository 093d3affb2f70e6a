"""Why values are wrong. A cause is named only if it accounts for every case that was tried."""

from collections.abc import Callable

import numpy as np

from ..ops import Array
from .describing import describe, show
from .exercise import Exercise, Mistake
from .forms import leaves
from .trials import Trial, same

# What may have become of the right value, given it and the number of examples.
SLIPS: dict[str, Callable[[Array, int], Array]] = {
    "{} has the wrong sign.": lambda right, m: -right,
    "{} is m times too large: the 1/m is missing, or m is wrong. Divide by the number of examples, "
    "which is the length of the last axis. len() gives the first.": lambda right, m: right * m,
    "{} has the wrong sign, and the 1/m is missing.": lambda right, m: -right * m,
    "{} is m times too small: it is divided by the number of examples once too often.": (
        lambda right, m: right / m
    ),
}


def known_mistake(exercise: Exercise, trials: list[Trial]) -> str:
    def accounts_for(mistake: Mistake, trial: Trial) -> bool:
        with np.errstate(all="ignore"):
            wrong = leaves(mistake.run(exercise, trial.case), mistake.part or exercise.returns)
        return all(same(trial.got.get(name), value) for name, value in wrong.items())

    found = (m.message for m in exercise.mistakes if all(accounts_for(m, t) for t in trials))
    return next(found, "")


def wrong_values(exercise: Exercise, trials: list[Trial]) -> str:
    """Explain the first wrong value, by a common slip or else by example."""
    trial = next(trial for trial in trials if trial.wrong)
    name = trial.wrong[0]
    trials = [t for t in trials if name in t.got and name in t.want]
    for other in exercise.returns.split(", "):
        if other != name and all(same(t.got[name], t.want.get(other, ())) for t in trials):
            return f"It returns {other} where {name} belongs. The order is {exercise.returns}."
    if trial.got[name].shape != trial.want[name].shape:
        return wrong_shape(name, trial, trials)
    first = trial.case[0] if trial.case else None
    if isinstance(first, np.ndarray) and first.ndim:  # its last axis counts the examples
        for message, slip in SLIPS.items():
            if all(same(t.got[name], slip(t.want[name], t.case[0].shape[-1])) for t in trials):
                return message.format(name)
    if np.abs(trial.want[name]).sum() and trial.got[name].size > 1:
        factor = np.abs(trial.got[name]).sum() / np.abs(trial.want[name]).sum()
        if 0 < factor < np.inf and all(same(t.got[name], t.want[name] * factor) for t in trials):
            return f"{name} is {factor:.4g} times what it should be."
    return example(name, trial)


def wrong_shape(name: str, trial: Trial, trials: list[Trial]) -> str:
    got, want = trial.got[name], trial.want[name]
    pairs = [(t.got[name], t.want[name]) for t in trials]
    fact = f"{name} should have shape {want.shape}, but has shape {got.shape}."
    if want.ndim == 0:
        fix = "Take the number out with .item()." if got.size == 1 else "Is a sum or mean missing?"
        return f"{name} should be a single number, but is an array of shape {got.shape}. {fix}"
    if all(same(g, w.T) for g, w in pairs):
        return f"{fact} It is the transpose of the right answer."
    if all(g.shape == w.shape[::-1] for g, w in pairs):
        return f"{fact} Its axes are the wrong way round."
    if all(g.ndim < w.ndim and g.squeeze().shape == w.squeeze().shape for g, w in pairs):
        return f"{fact} It has lost a dimension. A sum or mean keeps it if given keepdims=True."
    inputs = [f"  {key} is {describe(value)}" for key, value in trial.arguments.items()]
    return "\n".join([f"{fact} In that call:", *inputs])


def example(name: str, trial: Trial) -> str:
    got, want = trial.got[name], trial.want[name]
    problem = "is wrong" if np.isfinite(got).all() else "holds NaN or infinity"
    right = [key for key in trial.want if key not in trial.wrong and "[" not in key]
    also = f" (right here: {', '.join(right)})" if right else ""
    if want.size > 24:
        index = next(i for i in np.ndindex(want.shape) if not same(got[i], want[i]))
        entry, got, want = f"{name}{list(index)}", np.array(got[index]), np.array(want[index])
    else:
        entry = name
    outputs = [show(f"expected {entry}", want), show(f"    your {entry}", got)]
    inputs = [show(key, value) for key, value in trial.arguments.items()]
    warned = [f"NumPy warned: {warning}." for warning in trial.warnings[:1]]
    return "\n".join([f"{name} {problem}{also}. For this input:", *inputs, *outputs, *warned])
