"""A lecturer's own exercise, from a reference function and a few cases."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

from .describing import describe
from .exercise import Case, Exercise, Function, Mistake
from .forms import leaves, packing_fault
from .trials import same, sealed


def own_exercise(
    reference: Function,
    cases: Sequence[Any],
    hints: Sequence[str],
    mistakes: Mapping[str, Function],
    returns: str,
    probe: Function | None,
) -> Exercise:
    """Refuses an exercise that a wrong answer could pass by giving one constant."""
    name = getattr(reference, "__name__", "")
    if not callable(reference) or not name.isidentifier():
        raise ValueError("the reference must be a function written with def, or a class.")
    if isinstance(reference, type) and not probe:
        raise ValueError(f"{name} is a class, so it needs probe=, a function that tries it.")
    calls = deepcopy([case if isinstance(case, tuple) else (case,) for case in cases])
    exercise = Exercise(
        reference,
        returns,
        lambda draw: deepcopy(calls),
        [hints] if isinstance(hints, str) else hints,
        [Mistake(message, wrong) for message, wrong in mistakes.items()],
        probe=probe,
    )
    results = [expected(exercise, number, case) for number, case in enumerate(calls, 1)]
    if all(same(r.get(key), value) for r in results for key, value in results[0].items()):
        raise ValueError(
            f"{name} needs at least two cases with different results, "
            "or an answer that returns a constant would pass."
        )
    return exercise


def expected(exercise: Exercise, number: int, case: Case) -> dict[str, Any]:
    """The reference's numbers for one case. Each known mistake must run on it too."""
    try:
        with sealed():
            result = exercise.run(exercise.reference, deepcopy(case))
            for mistake in exercise.mistakes:
                mistake.run(exercise, case)
    except Exception as error:
        raise ValueError(
            f"{exercise.name}, or one of its mistakes, fails on case {number} with "
            f"{type(error).__name__}: {error}\nA case is a tuple of the arguments for one call."
        ) from error
    numbers = leaves(result, exercise.returns)
    if not numbers or packing_fault(result, result, exercise.returns):
        raise ValueError(
            f"{exercise.name} must return numbers or arrays, alone or in a tuple, a list or a "
            f"dictionary, but on case {number} it returns {describe(result)}."
        )
    return numbers
