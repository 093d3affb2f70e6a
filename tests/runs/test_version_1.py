"""Checkpoints that the first release wrote open with the same answers, and resume.

That release made the files in fixtures/version1 from pictures.npz. An unfinished one was
stopped after two passes of the four that its finished twin had.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import dnn_app_utils as dnn

FOLDER = Path(__file__).parents[1] / "fixtures" / "version1"
ANSWERS = json.loads((FOLDER / "answers.json").read_text(encoding="utf-8"))


def data_of(model):
    with np.load(FOLDER / "pictures.npz") as pictures:
        images = pictures["large" if model in ("lenet", "catnet") else "small"]
    return dnn.ImageSet(images, np.arange(len(images)) % 2, ["cat", "狗"])


def answers(network, model):
    return network.probabilities(data_of(model).images[:4])[1]


@pytest.mark.parametrize("name", ANSWERS)
def test_it_opens_with_the_same_answers(name):
    checkpoint = dnn.load_checkpoint(FOLDER / name)
    assert checkpoint.classes == ["cat", "狗"] and not checkpoint.warning
    assert answers(checkpoint.network, name.split("_")[0]) == pytest.approx(ANSWERS[name], abs=1e-5)


@pytest.mark.parametrize("model", ["softmax", "mlp", "lenet", "catnet"])
def test_an_unfinished_run_ends_where_it_would_have(model, tmp_path):
    for name in ("best.h5", "pass_00002.h5"):
        shutil.copy(FOLDER / f"{model}_unfinished.h5", tmp_path / name)
    assert len(dnn.load_run(tmp_path, data_of(model)).history) == 2
    recipe, events = "published" if model == "softmax" else "best", []
    options = {"recipe": recipe, "passes": 4, "event_handler": events.append}
    run = dnn.train(model, data_of(model), out=tmp_path, resume=True, **options)
    assert events[0].pass_id == 3 and len(run.history) == 4
    assert answers(run.network, model) == pytest.approx(ANSWERS[f"{model}_finished.h5"], abs=2e-3)


@pytest.mark.parametrize("model", ["logistic", "shallow", "deep"])
def test_a_dense_run_is_made_again_as_it_was(model, tmp_path):
    shutil.copy(FOLDER / f"{model}_finished.h5", tmp_path / "best.h5")
    assert dnn.load_run(tmp_path, data_of(model)).finished
    run = dnn.train(model, data_of(model), passes=300, out=tmp_path, resume=True)
    assert answers(run.network, model) == pytest.approx(ANSWERS[f"{model}_finished.h5"], abs=1e-6)


def test_its_other_contents_are_whole():
    checkpoint = dnn.load_checkpoint(FOLDER.parent / "checkpoint_v1.h5")
    assert (checkpoint.classes, checkpoint.preparation) == (["cat", "狗"], "photo")
    assert len(checkpoint.history) == 2 and checkpoint.history[-1].validation.cost > 0
    assert checkpoint.optimizer_steps == 4 and "0.W.mean" in checkpoint.optimizer_state
    assert checkpoint.random_state["bit_generator"] == "PCG64"
    image = np.arange(8 * 6 * 3, dtype=np.uint8).reshape(1, 8, 6, 3)
    assert checkpoint.network.probabilities(image)[1, 0] == pytest.approx(0.439836, abs=1e-5)
