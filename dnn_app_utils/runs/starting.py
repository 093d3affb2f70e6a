"""Where a job starts from: a new network, or the checkpoints of the same run."""

from copy import deepcopy
from dataclasses import replace
from time import perf_counter

from ..data.imageset import ImageSet
from ..data.preparation import Preparation
from .checkpoints import Checkpoint
from .folder import RunFolder
from .job import UNFINISHED, Job
from .network import Network
from .plan import Plan
from .recipes import OWN
from .reporter import Reporter
from .resuming import Resume, Say, go_on, trial
from .transfer import train_transfer


def job_for(
    plan: Plan, network: Network, folder: RunFolder | None, resume: Resume, say: Say
) -> Job:
    start = first_checkpoint(plan, network)
    if not folder:
        return Job(plan, network, start, start)
    start.settings.update(trial(plan, start))
    saved = go_on(folder, start.settings, resume, [*network.layers, network.loss], say)
    if not saved or not saved[0].history:
        return Job(plan, network, start, start)
    return Job(plan, network if plan.model == OWN else deepcopy(saved[0].network), *saved)


def transfer_job(plan: Plan, folder: RunFolder | None, resume: Resume, reporter: Reporter) -> Job:
    """Its one new layer is fitted in one go, so the job is left with no passes to make."""
    if folder and (saved := go_on(folder, plan.settings(), resume, [], reporter.say)):
        return Job(plan, saved[0].network, *saved)
    started, pictures = perf_counter(), plan.parts.data.subset(plan.parts.rows)
    assert isinstance(pictures, ImageSet)
    network = train_transfer(
        pictures, seed=plan.seed, progress=reporter.move, workbook=plan.workbook
    )
    start = replace(first_checkpoint(plan, network), seconds=perf_counter() - started)
    return Job(plan, network, start, start)


def first_checkpoint(plan: Plan, network: Network) -> Checkpoint:
    data, pictures = plan.parts.data, None
    if isinstance(data, ImageSet):
        resized = data.images.shape[1:] != network.input_shape  # which is slow, so do only a few
        pictures = Preparation.learn(
            data.sample(32).resized(network.input_shape) if resized else data
        )
    return Checkpoint(
        deepcopy(network),
        data.classes,
        pictures.kind if pictures else "photo",
        settings=plan.settings(),
        pictures=pictures,
        columns=plan.parts.columns,
        warning=UNFINISHED,
    )
