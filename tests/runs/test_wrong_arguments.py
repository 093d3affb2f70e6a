"""Natural mistakes with the public functions get a message that says what to give."""

import numpy as np
import pytest

import dnn_app_utils as dnn


@pytest.fixture(scope="module")
def pictures():
    images = np.random.default_rng(0).integers(256, size=(20, 4, 4), dtype=np.uint8)
    return dnn.ImageSet(images, np.arange(20) % 2, ["a", "b"])


@pytest.fixture(scope="module")
def run(pictures):
    return dnn.train("softmax", pictures, passes=1, progress=False)


def test_probabilities_are_not_scored_as_wrong_answers():
    with pytest.raises(ValueError, match="into classes first"):
        dnn.score([0.9, 0.1], [1, 0])
    with pytest.raises(ValueError, match="into classes first"):
        dnn.compare([1, 0], [0.9, 0.1], [1, 0])
    assert dnn.score([1.0, 0.0], [1, 0]).correct == 2


def test_a_run_takes_a_set_and_not_an_array(run, pictures):
    for method in (run.predict, run.score):
        with pytest.raises(ValueError, match=r"run\.network\.predict"):
            method(pictures.images)


def test_only_a_checkpoint_is_saved(run, tmp_path):
    for wrong in (run, run.network):
        with pytest.raises(ValueError, match=r"run\.best"):
            dnn.save_checkpoint(tmp_path / "mine.h5", wrong)


def test_a_trainer_takes_a_network_and_not_its_layers():
    with pytest.raises(ValueError, match=r"dnn\.Network\("):
        dnn.Trainer([dnn.Dense(2)], dnn.Adam())


def test_a_loss_needs_its_brackets_with_every_recipe(pictures):
    with pytest.raises(ValueError, match="loss must be"):
        dnn.train("logistic", pictures, recipe="published", loss=dnn.CrossEntropy)
