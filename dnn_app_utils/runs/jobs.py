"""The two ways to carry out a run: full-batch descent, and the mini-batch trainer."""

from copy import deepcopy
from dataclasses import dataclass, replace
from math import ceil
from typing import Any

import numpy as np
from tqdm import tqdm

from ..data.files.digits import looks_like_mnist
from ..data.imageset import ImageSet
from ..dense.propagation import flatten
from ..fast.threads import read_ahead
from ..nets.augmentation import augment
from ..nets.events import EndBatch, EndPass, Handler, best_pass
from ..nets.readers import batch, reader, shuffle
from ..ops import Array
from ..ops.costs import balanced_weights
from .checkpoints import Checkpoint, load_checkpoint
from .choosing import Answers
from .fit import fit
from .folder import RunFolder
from .models import from_dense
from .network import Network
from .published import DENSE_RECIPES
from .recipes import NETWORKS, Recipe
from .trainer import Trainer
from .verdicts import OVERFLOW

Outcome = tuple[Checkpoint, list[EndPass], str]  # the best pass, the history, and any warning


@dataclass(frozen=True)
class Job:
    """What both kinds of training need."""

    data: ImageSet
    rows: Array  # the positions of the pictures to learn from
    validation: ImageSet | None
    settings: dict[str, Any]
    folder: RunFolder | None
    saved: Checkpoint | None
    bar: tqdm
    workbook: Answers | None

    def progress(self, done: int, total: int) -> None:
        self.bar.total = total
        self.bar.update(done - self.bar.n)

    def checkpoint(self, network: Network) -> Checkpoint:
        preparation = "digit" if looks_like_mnist(self.data.images) else "photo"
        return Checkpoint(network, self.data.classes, preparation, settings=self.settings)


def train_dense(job: Job, iterations: int) -> Outcome:
    model, data = job.settings["model"], job.data.subset(job.rows)
    if len(data.classes) != 2:
        raise ValueError(
            f"{model} answers yes or no, so it needs 2 classes, but the data has "
            f"{len(data.classes)}. Use softmax, mlp, lenet or catnet."
        )
    recipe, X = DENSE_RECIPES[model], flatten(data.images)
    result = fit(
        X,
        data.labels,
        recipe.start(len(X), job.settings["seed"]),
        recipe.learning_rate,
        iterations,
        model=recipe.model,
        on_cost=lambda i, cost: job.progress(i, iterations),
        workbook=job.workbook,
    )
    if result.verdict is OVERFLOW:
        raise ValueError(str(OVERFLOW))
    checkpoint = job.checkpoint(from_dense(result.parameters, data.images.shape[1:]))
    if job.folder:
        job.folder.save(checkpoint)
    return checkpoint, [], str(result.verdict) * result.verdict.failed


def train_layers(job: Job, recipe: Recipe, event_handler: Handler | None) -> Outcome:
    data, rows, held = job.data, job.rows, job.validation
    seed, classes = job.settings["seed"], len(data.classes)
    network = NETWORKS[job.settings["model"]](data.images.shape[1:], classes, seed=seed)
    random = np.random.default_rng([seed, 1])
    # One shuffle of the whole set comes first, because users' files are often sorted by class.
    order = random.permutation(rows)
    examples = replace(reader(data.images, data.labels), order=lambda: order)
    batches = batch(shuffle(examples, recipe.shuffle_buffer, seed=random), recipe.batch_size)
    if recipe.distortion:
        batches = augment(batches, recipe.distortion, seed=random)
    steps = recipe.passes * ceil(len(rows) / recipe.batch_size)
    optimizer = recipe.optimizer(steps)
    weights = balanced_weights(data.labels[rows], classes) if recipe.balance_classes else None
    trainer = Trainer(network, optimizer, class_weights=weights, workbook=job.workbook)
    idle_core = len(trainer.slices(recipe.batch_size)) == 1
    if recipe.distortion and idle_core:
        batches = read_ahead(batches)
    best = template = job.checkpoint(network)

    if job.folder and job.saved:
        network.load_state(job.saved.network.state)
        optimizer.steps, optimizer.state = job.saved.optimizer_steps, job.saved.optimizer_state
        random.bit_generator.state = job.saved.random_state
        trainer.history = list(job.saved.history)
        job.folder.keep_best(trainer.history)  # the run may have died between its two writes
        best = load_checkpoint(job.folder.best)

    def on_event(event: EndBatch | EndPass) -> None:
        nonlocal best
        if isinstance(event, EndPass):
            now = replace(
                template,
                history=trainer.history,
                optimizer_steps=optimizer.steps,
                optimizer_state=optimizer.state,
                random_state=dict(random.bit_generator.state),
            )
            if job.folder:
                job.folder.save(now)
            if best_pass(trainer.history) is event:
                best = deepcopy(now)
        job.progress(optimizer.steps, steps)
        if event_handler:
            event_handler(event)

    validation = None if held is None else reader(held.images, held.labels)
    trainer.train(batches, recipe.passes - len(trainer.history), on_event, validation=validation)
    answers = best.network.predict(data.images[order[:256]])
    collapsed = "Collapsed: every picture gets the same class. Try another rate, or more passes."
    return best, trainer.history, collapsed * (len(set(answers)) == 1)
