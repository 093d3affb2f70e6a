"""The course's exercises, and every function that an answer may call by its plain name."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from inspect import getmembers, isclass, isfunction
from pkgutil import iter_modules
from types import ModuleType

from .. import dense, ops
from . import chapters
from .exercise import Exercise, Function


def modules_of(package: ModuleType) -> Iterator[ModuleType]:
    for module in iter_modules(package.__path__):
        yield import_module(f"{package.__name__}.{module.name}")


def exercises_of(prefix: str) -> list[Exercise]:
    """The `EXERCISES` of each module in chapters/ whose name starts so, in order of name."""
    modules = [m for m in modules_of(chapters) if m.__name__.rpartition(".")[2].startswith(prefix)]
    return [exercise for module in modules for exercise in getattr(module, "EXERCISES", [])]


CHAPTERS: dict[int | str, list[Exercise]] = {n: exercises_of(f"chapter{n}") for n in range(1, 7)}
CHAPTERS["autodiff"] = exercises_of("autodiff")
EXERCISES = {exercise.name: exercise for chapter in CHAPTERS.values() for exercise in chapter}

COURSE_FUNCTIONS: dict[str, Function] = {
    name: function
    for module in [*modules_of(ops), *modules_of(dense)]
    for name, function in getmembers(module, lambda f: isfunction(f) or isclass(f))
    if function.__module__ == module.__name__
} | {name: exercise.reference for name, exercise in EXERCISES.items()}


def taught_by(chapter: int | str | None) -> list[str]:
    """The exercises of this chapter and of those before it."""
    count = list(CHAPTERS).index(chapter) + 1 if chapter in CHAPTERS else len(CHAPTERS)
    return [exercise.name for taught in list(CHAPTERS.values())[:count] for exercise in taught]


def find(which: str | Function, exercises: Mapping[str, Exercise] = EXERCISES) -> Exercise:
    """The exercise with this name, or with this function's name."""
    name = which if isinstance(which, str) else getattr(which, "__name__", type(which).__name__)
    if name not in exercises:
        listing = [
            f"  chapter {number}: {', '.join(exercise.name for exercise in chapter)}"
            for number, chapter in CHAPTERS.items()
            if chapter
        ]
        if added := [name for name in exercises if name not in EXERCISES]:
            listing.append(f"  this notebook: {', '.join(added)}")
        problem = (
            f"there is no exercise called {name!r}. Write it with def, under one of these names:"
        )
        raise ValueError("\n".join([problem, *listing, "To set a new exercise, use book.add."]))
    return exercises[name]
