from dataclasses import replace

import numpy as np
import pytest

import dnn_app_utils as dnn
from dnn_app_utils.data.files.digits import centre_of_mass
from dnn_app_utils.nets import styles
from dnn_app_utils.runs.digit_sets import are_digits


@pytest.fixture(scope="module")
def digits():
    return dnn.load_mnist().test.subset(slice(400))


def test_new_digits_are_centred_and_repeatable(digits):
    images, labels = styles.other_styles(digits.images, digits.labels, 200)
    assert images.shape == (200, 28, 28) and images.dtype == np.uint8
    assert set(labels) == {1, 6, 7, 9}
    assert max(np.abs(centre_of_mass(image / 255) - 14).max() for image in images) < 1
    assert (images == styles.other_styles(digits.images, digits.labels, 200)[0]).all()


def test_an_upstroke_runs_down_to_the_left_from_the_top():
    ones = np.zeros((100, 28, 28), np.float32)
    ones[:, 4:24, 13:16] = 1
    ink = styles.with_upstroke(ones, np.random.default_rng(0)).mean(axis=0)
    assert ink[7:14, :11].sum() > 5 * ink[7:14, 18:].sum()
    assert ink[:6, :9].max() < 0.01  # where a 7 has its bar


def test_a_blank_or_full_picture_among_the_digits_does_no_harm(digits):
    for level in (0, 255):
        images, _ = styles.other_styles(np.full_like(digits.images, level), digits.labels, 100)
        assert images.shape == (100, 28, 28)


def test_mixing_keeps_each_picture_with_its_label():
    def batches():
        yield np.zeros((20, 2, 2), np.uint8), np.zeros(20, int)

    extra = np.arange(1, 6, dtype=np.uint8)
    ((images, labels),) = styles.mix_in(batches, np.tile(extra, (2, 2, 1)).T, extra, 0.25)()
    assert np.count_nonzero(labels) == 5 and (images[:, 0, 0] == labels).all()


OTHER_SETS = {
    "another script": lambda d: replace(d, images=d.images.transpose(0, 2, 1)),
    "other labels": lambda d: replace(d, labels=(d.labels + 1) % 10),
    "letters": lambda d: replace(d, classes=list("abcdefghij")),
    "dark on light": lambda d: replace(d, images=255 - d.images),
    "no sevens": lambda d: d.subset(np.flatnonzero(d.labels != 7)),
}


@pytest.mark.parametrize("case", OTHER_SETS)
def test_other_pictures_are_not_digits(digits, case):
    other = OTHER_SETS[case](digits)
    assert not are_digits(other.images, other.labels, other.classes)


@pytest.mark.parametrize("case", [None, "another script"])
def test_only_digits_train_differently(digits, case):
    data = OTHER_SETS[case](digits) if case else digits
    recipes = [dnn.Recipe(passes=1, other_styles=on) for on in (False, True)]
    off, on = (dnn.train("softmax", data, recipe=r, progress=False).history for r in recipes)
    assert (off == on) == bool(case)
