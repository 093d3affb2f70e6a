"""From a table's rows to a network's inputs."""

import numpy as np
import pandas as pd
import pytest

from dnn_app_utils import Columns, load_table

FRAME = pd.DataFrame(
    {
        "body mass": [1, 2, 6, np.nan, 1000],
        "island": ["A1", "Dream", "dream ", "Dream", "Elsewhere"],
        "year": [2007, 2007, 2007, 2007, 2009],
        "label": list("ababa"),
    }
)
SPREAD = np.std([1, 2, 6])


@pytest.fixture(scope="module")
def table():
    return load_table(FRAME)


@pytest.fixture(scope="module")
def columns(table):
    return Columns.from_json(Columns.learn(table.subset(range(4))).to_json())


def test_all_is_learned_from_the_rows_given(table, columns):
    assert columns.names == ["body mass", "island: a1", "island: dream"]
    X = columns.apply(table)
    assert X.dtype == np.float32
    np.testing.assert_allclose(X[:, 0], (np.array([1, 2, 6, 2, 1000]) - 3) / SPREAD, rtol=1e-6)
    assert X[:, 1:].tolist() == [[1, 0], [0, 1], [0, 1], [0, 1], [0.25, 0.75]]
    assert "elsewhere" in columns.unseen(table)[0] and not columns.unseen(table.subset([0, 1]))


def test_new_rows_in_any_form(columns, tmp_path):
    row = {"notes": "x", "Island": "DREAM", "body_mass": 4.5}
    pd.DataFrame([row]).to_csv(tmp_path / "a.csv", sep=";", decimal=",", index=False)
    pd.DataFrame([row]).to_excel(tmp_path / "a.xlsx")
    lists = {name: [value] for name, value in row.items()}
    for rows in (row, [row], lists, pd.Series(row), pd.DataFrame([row]), *tmp_path.iterdir()):
        np.testing.assert_allclose(columns.apply(rows), [[1.5 / SPREAD, 0, 1]], rtol=1e-6)


def test_a_new_row_of_gaps_still_gets_an_answer(columns):
    rows = [{"island": None, "body mass": None}, {"island": "A1", "body mass": 3}]
    np.testing.assert_allclose(columns.apply(rows), [[-1 / SPREAD, 0.25, 0.75], [0, 1, 0]], 1e-6)


@pytest.mark.parametrize(
    "rows, message",
    [
        ({"island": "Dream"}, "lacks columns that training had: body mass"),
        ({"island": "Dream", "body mass": "heavy"}, "expected a number, but found 'heavy'"),
        (np.zeros((1, 2)), "named columns"),
    ],
)
def test_bad_rows(columns, rows, message):
    with pytest.raises(ValueError, match=message):
        columns.apply(rows)
