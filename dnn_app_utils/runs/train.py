"""Train a network from start to finish: one of the course's, or your own."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from math import inf
from pathlib import Path
from time import perf_counter
from typing import Any, Literal

from ..data.cats import load_cats
from ..data.mnist import load_mnist
from ..nets import Loss
from ..nets.events import EndBatch, EndPass, Handler
from ..nets.optimizers import Optimizer
from .building import Model, build
from .choosing import Answers
from .failures import failure
from .folder import RunFolder
from .job import UNFINISHED, Job
from .network import Network
from .notebook import Stopped
from .parts import Data
from .plan import Plan, choose_recipe
from .recipes import OWN, Recipe
from .reporter import Reporter
from .resuming import Resume
from .rewinding import in_place
from .run import Run, run_of
from .starting import job_for, transfer_job
from .train_checks import check_arguments, open_folder


def train(
    model: Model,
    data: Data | None = None,
    *,
    name: str | None = None,
    recipe: str | Recipe = "best",
    passes: int | None = None,
    learning_rate: float | None = None,
    optimizer: Optimizer | None = None,
    loss: Loss | None = None,
    seed: int = 1,
    validation: Data | None = None,
    out: str | Path | None = None,
    resume: Resume = False,
    keep: Literal["best", "all"] = "best",
    event_handler: Handler | None = None,
    progress: bool | None = None,
    workbook: Answers | None = None,
) -> Run:
    """Train `model` on pictures or a table. docs/training.md has every option.

    `model` is a name such as "lenet", a list of layers, or a Network, which is trained in place.
    The best pass is chosen on `validation`, or else on a tenth of the training examples.
    Files are written only to `out`. With `resume="auto"` the same run goes on from them, and
    a changed run starts afresh. `progress=False` silences all but a warning.
    """
    changes: dict[str, Any] = {"passes": passes, "learning_rate": learning_rate}
    check_arguments(model, data, seed, recipe=recipe, optimizer=optimizer, loss=loss, **changes)
    kind = model if isinstance(model, str) else OWN
    folder = open_folder(out, resume, keep)
    if data is None:
        data = load_mnist() if kind in ("softmax", "mlp", "lenet") else load_cats()

    with ExitStack() as stack:
        reporter = stack.enter_context(Reporter(name or kind, event_handler, progress))
        stack.enter_context(short_endings(reporter, folder, resume))
        saved = folder.settings() if folder and resume is True else {}
        chosen, parts = choose_recipe(kind, recipe, data, validation, saved)
        chosen = replace(chosen, **{key: v for key, v in changes.items() if v is not None})
        recipe_name = recipe if isinstance(recipe, str) else "custom"
        plan = Plan(name or kind, kind, parts, chosen, recipe_name, optimizer, seed, workbook)
        if folder:
            stack.enter_context(folder.locked(resume=bool(resume)))
        say = reporter.say
        say(f"{parts.summary()}\n{plan.summary()}")
        if isinstance(model, Network):
            stack.enter_context(in_place(model, folder.path if folder else None, say))
        if kind == "transfer":
            job = transfer_job(plan, folder, resume, reporter)
        else:
            job = job_for(plan, build(model, parts, chosen, loss, seed), folder, resume, say)
        carry_out(job, folder, reporter)
    if job.best.warning:
        print(job.best.warning)
    return run_of(job.last, job.best, parts)


def carry_out(job: Job, folder: RunFolder | None, reporter: Reporter) -> None:
    """Train, judge the result, and see that the folder has it however the training ends."""
    recipe, saved_at = job.plan.recipe, -inf
    # A small set's passes can be over sooner than a checkpoint is written, so wait between them.
    megabytes = sum(value.nbytes for value in job.network.state.values()) / 1e6
    pause = min(max(2, 3 * megabytes), 60)

    def tell(event: EndBatch | EndPass) -> None:
        nonlocal saved_at
        due = folder and (folder.keep_all or perf_counter() - saved_at > pause)
        if folder and due and isinstance(event, EndPass) and job.last.history:
            folder.save(job.last, job.best)
            saved_at = perf_counter()
        reporter.tell(event)

    reporter.begin(recipe.passes, recipe.batches(len(job.plan.parts.rows)), job.last.history)
    stopped = False
    try:
        job.run(tell)
        if job.best.warning == UNFINISHED:
            job.mark(warning=failure(job.best, job.last.history, job.plan.parts))
    except KeyboardInterrupt:
        stopped = True
        raise
    finally:
        done = bool(job.last.history) or job.best.warning != UNFINISHED
        if done:
            job.network.load_state(job.best.network.state)
        if folder and (done or stopped):
            folder.save(job.last, job.best)


@contextmanager
def short_endings(reporter: Reporter, folder: RunFolder | None, resume: Resume) -> Iterator[None]:
    """Stop, and a lack of memory, end in a message of a line or two."""
    try:
        yield
    except KeyboardInterrupt:
        message = f"Stopped{reporter.where()}."
        if folder and reporter.passes and folder.files():
            again = "Run the cell again" if resume else 'Run it again with resume="auto"'
            message += f" The best network so far is saved in {folder.path}. {again} to go on."
        raise Stopped(message) from None
    except MemoryError:
        raise MemoryError(
            "training ran out of memory. Close other programs, use fewer examples, or load "
            "smaller pictures with shape=(32, 32, 3)."
        ) from None
