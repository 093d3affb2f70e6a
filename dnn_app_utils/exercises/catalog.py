"""Every exercise, and every function that an answer may call by its plain name."""

from inspect import getmembers, isfunction

from ..dense import descent, initialization, propagation
from ..ops import activations, costs, linear, loops, shapes, updates
from .chapters import chapter1, chapter2, chapter3, chapter4, chapter4_convolution, chapter4_pooling
from .exercise import Exercise, Function

CHAPTERS = {
    1: chapter1.EXERCISES,
    2: chapter2.EXERCISES,
    3: chapter3.EXERCISES,
    4: chapter4.EXERCISES + chapter4_convolution.EXERCISES + chapter4_pooling.EXERCISES,
}
EXERCISES = {exercise.name: exercise for chapter in CHAPTERS.values() for exercise in chapter}

TAUGHT = (activations, costs, linear, loops, shapes, updates, descent, initialization, propagation)
COURSE_FUNCTIONS: dict[str, Function] = {
    name: function
    for module in TAUGHT
    for name, function in getmembers(module, isfunction)
    if function.__module__ == module.__name__
}


def find(which: str | Function) -> Exercise:
    """The exercise with this name, or with this function's name."""
    name = which if isinstance(which, str) else getattr(which, "__name__", type(which).__name__)
    if name not in EXERCISES:
        listing = [
            f"  chapter {number}: {', '.join(exercise.name for exercise in chapter)}"
            for number, chapter in CHAPTERS.items()
        ]
        problem = (
            f"there is no exercise called {name!r}. Write it with def, under one of these names:"
        )
        raise ValueError("\n".join([problem, *listing]))
    return EXERCISES[name]
