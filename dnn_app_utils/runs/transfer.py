"""Transfer learning: keep what ResNet-18 has learned to see, and train only a new last layer."""

from collections.abc import Callable

import numpy as np
from tqdm import tqdm

from ..data.imageset import ImageSet
from ..nets import Dense
from ..nets.optimizers import Adam, cosine_schedule
from ..ops import Array
from ..ops.costs import balanced_weights
from .choosing import Answers, choosing
from .network import Network
from .notebook import stoppable
from .pretrained import Folder
from .resnet import is_picture, load_resnet18, resnet18
from .trainer import Trainer

SIDE, L2 = 160, 0.1  # docs/results.md says how they were chosen
AT_ONCE = 32  # pictures, so that memory does not grow with the set
BATCH_SIZE = 256

Progress = Callable[[int, int], None]  # is told how many pictures are done, and of how many


def train_transfer(
    data: ImageSet,
    *,
    seed: int = 1,
    progress: Progress = lambda done, total: None,
    workbook: Answers | None = None,
) -> Network:
    """A whole ResNet-18, whose last layer gives a score for each class of `data`."""
    body = load_resnet18(side=SIDE, last_layer=False)
    with choosing(workbook):
        X = features(body, data, progress)
        W, b = train_last_layer(X, data.labels, len(data.classes), seed=seed)
    network, last = resnet18(SIDE, len(data.classes)), len(body.layers)
    network.load_state(body.state | {f"{last}.W": W, f"{last}.b": b})
    return network


def train_last_layer(
    X: Array, labels: Array, classes: int, *, l2: float = L2, seed: int = 1
) -> tuple[Array, Array]:
    """Softmax regression on features (n, m), with every class counting equally. -> W, b"""
    mean = X.mean(axis=1, keepdims=True)
    spread = (X - mean).std() or 1
    rows = ((X - mean) / spread).T
    network = Network([Dense(classes)], (len(X),))
    layer = network.layers[0].parameters
    layer["W"][...] = 0  # one layer has no symmetry to break, and random weights only add noise

    steps, random = max(300, 20 * len(rows) // BATCH_SIZE), np.random.default_rng(seed)
    optimizer = Adam(cosine_schedule(0.003, steps), l2=l2)
    trainer = Trainer(network, optimizer, class_weights=balanced_weights(labels, classes))
    for _ in range(steps):
        batch = random.choice(len(rows), min(BATCH_SIZE, len(rows)), replace=False)
        trainer.step(rows[batch], labels[batch])
    W = layer["W"] / spread  # so that the layer takes the features as they come
    return W, layer["b"] - W @ mean


def resnet_features(
    pictures: ImageSet | Array,
    *,
    side: int = SIDE,
    folder: Folder = None,
    workbook: Answers | None = None,
) -> Array:
    """What ResNet-18 sees in each picture, just before its last layer.

    A set, or uint8 pictures of any size, examples first -> (512, m)
    """
    if not isinstance(pictures, ImageSet):
        images = np.asarray(pictures)
        one_in_colour = images.ndim == 3 and images.shape[2] == 3
        if images.ndim < 3 or one_in_colour or not len(images) or not is_picture(images[0]):
            raise ValueError(
                "expected uint8 pictures, (m, height, width) or (m, height, width, 3), but got "
                f"{images.dtype} of shape {images.shape}. For one picture, pass picture[None]."
            )
        pictures = ImageSet(images, np.zeros(len(images), np.int64), [""])
    body = load_resnet18(folder, side=side, last_layer=False)
    with (
        tqdm(total=len(pictures), desc="ResNet-18", unit=" pictures", leave=False, delay=1) as bar,
        stoppable("Stopped, before ResNet-18 had seen every picture."),
        choosing(workbook),
    ):
        return features(body, pictures, lambda done, total: bar.update(done - bar.n))


def features(body: Network, data: ImageSet, progress: Progress) -> Array:
    parts = []
    for start in range(0, len(data), AT_ONCE):
        some = data.subset(slice(start, start + AT_ONCE)).resized(body.input_shape)
        parts.append(body.scores(some.images))
        progress(start + len(some), len(data))
    return np.hstack(parts)
