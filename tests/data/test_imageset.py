import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dnn_app_utils.data.imageset import ImageSet


def numbered(counts, test=None):
    """A set in which each one-pixel picture holds its own position."""
    labels = np.repeat(np.arange(len(counts)), counts)
    images = np.arange(len(labels), dtype=np.uint8).reshape(-1, 1, 1)
    return ImageSet(images, labels, [str(i) for i in range(len(counts))], test)


@given(st.lists(st.integers(2, 40), min_size=1, max_size=6), st.floats(0.01, 0.99), st.integers(0))
def test_a_split_loses_nothing_and_keeps_every_class(counts, fraction, seed):
    whole = numbered(counts)
    rest, held = whole.split(fraction, seed)
    assert sorted([*rest.images.flat, *held.images.flat]) == list(range(len(whole)))
    assert set(rest.labels) == set(whole.labels) and len(held) > 0
    assert (whole.labels[held.images.ravel()] == held.labels).all()


@pytest.mark.parametrize("held_out", [20, 0.2])
def test_each_class_gives_its_share(held_out):
    assert np.bincount(numbered([70, 20, 10]).split(held_out)[1].labels).tolist() == [14, 4, 2]


def test_the_seed_decides():
    a, b, c = (numbered([50, 50]).split(0.2, seed)[1].images.tolist() for seed in (1, 1, 2))
    assert a == b != c


@pytest.mark.parametrize("counts, held_out", [([1, 1], 0.5), ([5], 0), ([5], 5), ([5], 1.0)])
def test_impossible_splits(counts, held_out):
    with pytest.raises(ValueError, match="h[oe]ld out"):
        numbered(counts).split(held_out)


def test_a_sets_own_test_split_comes_first():
    test = numbered([1, 1])
    train, held = numbered([5, 5], test).train_test()
    assert held is test and len(train) == 10 and train.test is None
    assert [len(part) for part in numbered([5, 5]).train_test()] == [8, 2]


def test_relabelling_by_name():
    held = ImageSet(np.zeros((2, 1, 1), np.uint8), np.array([0, 1]), ["cat", "fox", "unused"])
    assert held.with_classes(["cat", "dog", "fox"]).labels.tolist() == [0, 2]
    with pytest.raises(ValueError, match="also has fox"):
        held.with_classes(["cat", "dog"])


def test_a_sample_keeps_each_class_and_its_share():
    assert np.bincount(numbered([160, 39, 1]).sample(20).labels).tolist() == [15, 4, 1]
    assert len(numbered([3, 3]).sample(20)) == 6


def test_the_summary():
    assert numbered([3, 2], numbered([1, 1])).summary() == (
        "5 grey pictures of 1x1, and 2 more for testing. 2 classes: 0 (3), 1 (2)."
    )


def test_a_set_made_by_hand_is_tidied_or_refused():
    images = np.zeros((4, 2, 2), np.uint8)
    data = ImageSet(list(images), [0.0, 1.0, 1.0, 0.0], np.arange(2))
    assert data.classes == ["0", "1"] and data.split(2)[1].labels.dtype == np.int64
    for labels in ([1, 2, 2, 1], [0, 1, 1], ["a", "b", "a", "b"]):
        with pytest.raises(ValueError, match="a label from 0 to 1 for each of 4"):
            ImageSet(images, labels, ["a", "b"])
