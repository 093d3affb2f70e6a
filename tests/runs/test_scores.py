"""Scores, against hand-worked cases and plain counting."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dnn_app_utils as dnn


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1))
def test_the_confusion_matrix_counts_each_pair(pairs):
    labels, predictions = zip(*pairs, strict=True)
    matrix = dnn.confusion_matrix(predictions, labels, list("abcd"))
    assert matrix.tolist() == [[pairs.count((i, j)) for j in range(4)] for i in range(4)]
    assert matrix.trace() == dnn.score(predictions, labels).correct


def test_precision_and_recall_by_hand():
    precision, recall = dnn.precision_recall([[True, True, True, False]], [1, 0, 0, 0], 3)
    assert precision == pytest.approx([1, 1 / 3, 0]) and recall == pytest.approx([1 / 3, 1, 0])


@pytest.mark.parametrize(
    "predictions, message",
    [([0.2, 0.9], "probabilities"), ([0, -1], "class numbers"), ([0, 2], "class 2"), ([0], "one")],
)
def test_what_is_not_a_class_is_refused(predictions, message):
    with pytest.raises(ValueError, match=message):
        dnn.confusion_matrix(predictions, [0, 1], 2)


def test_a_quantitys_score_by_hand():
    result = dnn.quantity_score([[1, 37]], [0, 30])
    assert (result.rmse, result.mae, result.baseline) == (5, 4, 15)
    assert result.r_squared == pytest.approx(8 / 9)
    assert str(result) == "RMSE 5 (mean absolute error 4; 2 examples; baseline RMSE 15)"
