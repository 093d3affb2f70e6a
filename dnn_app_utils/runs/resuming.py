"""Is the run in a folder the one that is now asked for?"""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from ..replaceable import Functions
from .checkpoints import Checkpoint, check_savable, take_apart
from .choosing import Answers
from .descriptions import classes_in, describe
from .folder import RunFolder
from .job import Job
from .parts import checksum
from .plan import Plan
from .recipes import OWN

Resume = bool | Literal["auto"]
Say = Callable[[str], object]
CHECKSUMS = {"data": "other data", "validation": "another validation set", "layers": "other layers"}
CHECKSUMS |= {"answers": "other functions of yours", "trial": "other code or starting weights"}


def go_on(
    folder: RunFolder, settings: dict[str, Any], resume: Resume, layers: list[Any], say: Say
) -> tuple[Checkpoint, Checkpoint] | None:
    """The last and the best checkpoint of the same run, if the folder has it.

    Another run is an error, or with "auto" it is moved aside.
    """
    if not folder.files():
        return None
    auto = resume == "auto"
    try:
        if other := difference(folder.settings(), settings, strict=auto):
            raise ValueError(f"the run in {folder.path} was started with {other}.")
        last, best = folder.load(list(classes_in(layers)))
        if auto and len(last.history) > settings["passes"]:
            raise ValueError(f"the run in {folder.path} made more passes.")
    except ValueError as error:
        if not auto:
            advice = "Give the same settings to resume it, or choose another folder (out=)."
            raise ValueError(f"{error} {advice}") from None
        say(f"Starting afresh, because {error} It is kept in {folder.set_aside()}.")
        return None
    if len(last.history) >= settings["passes"] or settings["model"] == "transfer":
        say(f"{folder.path} already holds this run, so there is nothing left to train.")
        if last.settings.get("name") == settings["name"]:
            return last, best
    elif last.history:
        say(f"Going on from pass {len(last.history)}, in {folder.path}.")
    return replace(last, settings=settings), replace(best, settings=settings)


def difference(saved: dict[str, Any], wanted: dict[str, Any], strict: bool) -> str:
    """How the saved run differs, such as "seed 1, not 2". Older runs recorded fewer settings.

    Only a `strict` comparison takes in the trial, whose rounding differs between machines.
    """
    ignored = {"name"} if strict else {"name", "answers", "trial"}
    if not wanted["schedule"]:  # at a constant rate, a run can go on for more passes
        ignored.add("passes")
    for name, value in wanted.items():
        known = strict or name in saved or name == "model"
        if name not in ignored and known and saved.get(name) != value:
            was = f"{name.replace('_', ' ')} {saved.get(name)}, not {value}"
            return CHECKSUMS.get(name, was)
    return ""


def trial(plan: Plan, start: Checkpoint) -> dict[str, Any]:
    """Train a copy of the network for three tiny steps, and note what came of them.

    The result changes with any edit that matters, in a layer's code or in a constant that
    the code reads. And a network that cannot be saved is refused now, and not after training.
    """
    rows = np.random.default_rng(0).permutation(plan.parts.rows)[:8]
    parts = replace(plan.parts, rows=rows, validation=None)
    recipe = replace(plan.recipe, passes=3, balance_classes=False)
    witness = None if plan.workbook is None else Witness(plan.workbook)
    tiny = replace(plan, parts=parts, recipe=recipe, workbook=witness)
    layers = describe([*start.network.layers, start.network.loss])
    job = Job(tiny, deepcopy(start.network), start, start)
    job.run(lambda event: None)
    take_apart(job.last)  # which refuses what an optimiser remembers, if no file could hold it
    check_savable(job.last)
    result = [*job.network.state.values(), *job.last.optimizer_state.values()]
    result += [job.network.scores(parts.examples[rows], workbook=witness)]
    result += [np.array([end.cost for end in job.last.history])]
    if plan.optimizer and callable(schedule := plan.optimizer.learning_rate):
        steps = plan.recipe.passes * plan.recipe.batches(len(plan.parts.rows))
        result += [np.array([schedule(step) for step in range(0, steps, 1 + steps // 1000)])]
    return {
        "layers": checksum(str(layers)) if plan.model == OWN else None,
        "answers": sorted(witness.called) if witness else [],
        "trial": checksum(*result),
    }


@dataclass
class Witness:
    """A workbook that notes which of its answers are called."""

    workbook: Answers
    called: set[str] = field(default_factory=set)

    def answers(self) -> Functions:
        def noting(name: str, answer: Callable[..., Any]) -> Callable[..., Any]:
            def call(*args: Any, **options: Any) -> Any:
                self.called.add(name)
                return answer(*args, **options)

            return call

        return {name: noting(name, answer) for name, answer in self.workbook.answers().items()}
