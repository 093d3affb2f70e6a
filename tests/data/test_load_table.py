"""Tables of numbers, words, dates and gaps, as people save them."""

import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dnn_app_utils import Columns, ImageSet, Table, load_penguins, load_set, load_table

FRAME = pd.DataFrame(
    {
        "size": [1.5, -2.25, np.nan, 1234.5, 7.0, 8.0],
        "città": ["Roma", "Bari", "Roma", np.nan, "Bari", "Roma"],
        "kind": ["cat", "狗", "cat", "狗", "cat", "狗"],
    }
)


def read(folder, text, name="set.csv", **options):
    (folder / name).write_text(text, encoding="utf-8")
    return load_table(folder / name, **options)


def column(folder, cells, sep=",", name="x"):
    """A table of these cells, beside a plain feature and a target."""
    rows = [f'"{cell}"{sep}{i % 3}{sep}{"ab"[i % 2]}' for i, cell in enumerate(cells)]
    return read(folder, "\n".join([sep.join([name, "plain", "label"]), *rows]))


def is_right(table):
    same = table.rows.to_csv(index=False) == FRAME.iloc[:, :2].to_csv(index=False)
    return same and table.classes == ["cat", "狗"] and table.labels.tolist() == [0, 1] * 3


@given(
    sep=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    gap=st.sampled_from(["", "NA", "?", "#N/A"]),
    title=st.sampled_from(["", "My pets, 2024\n\n", "sep=;\n"]),
    end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gbk"]),
    index=st.booleans(),
    name=st.sampled_from(["a.csv", "a.CSV", "a.csv.gz", "a.data", "a.txt"]),
)
def test_however_it_was_saved(
    tmp_path_factory, sep, decimal, gap, title, end, encoding, index, name
):
    text = title + FRAME.to_csv(
        sep=sep, decimal=decimal, na_rep=gap, index=index, lineterminator=end
    )
    path = tmp_path_factory.mktemp("table") / name
    path.write_bytes((gzip.compress if name.endswith("gz") else bytes)(text.encode(encoding)))
    assert is_right(load_table(path, target="Kind", encoding="gbk" if encoding == "gbk" else None))


def test_a_workbook_and_a_data_frame(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame({"about": ["my pets"]}).to_excel(book, sheet_name="Notes")
        FRAME.to_excel(book, sheet_name="Pets", startrow=2, startcol=1, index=False)
    table = load_table(tmp_path / "a.xlsx", target="kind")
    assert is_right(table) and "'Pets'" in table.summary()
    assert is_right(load_table(FRAME, target=-1))


def test_another_encoding_is_asked_for(tmp_path):
    (tmp_path / "a.csv").write_bytes(FRAME.to_csv().encode("gbk"))
    with pytest.raises(ValueError, match='encoding="gbk".*encoding="cp1252"'):
        load_table(tmp_path / "a.csv", target="kind")


@pytest.mark.parametrize(
    "cells, sep, expected",
    [
        (["1,234", "950", "$1,000.50", "(20)", "−3"], ",", [1234, 950, 1000.5, -20, -3]),
        (["1.234", "950", "1.000,5 €", "2 500"], ";", [1234, 950, 1000.5, 2500]),
        (["1,234", "2,345", "3,456"], ";", [1.234, 2.345, 3.456]),
        (["1.234", "950", "2"], ",", [1.234, 950, 2]),
        (["12%", "50 %", "-"], ",", [0.12, 0.5, np.nan]),
        ([f"{n} kg" for n in range(12)], ",", range(12)),
    ],
)
def test_numbers_as_people_write_them(tmp_path, cells, sep, expected):
    np.testing.assert_allclose(column(tmp_path, cells, sep).rows["x"], expected)


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-04-03", "2024-04-13"],
        ["03/04/2024", "13/04/2024"],
        ["4/3/24", "4/13/24"],
        ["03.04.2024", "2024-04-13T00:00:00Z"],
        ["3 Apr 2024", "April 13, 2024"],
        ["2024年4月3日", "2024/4/13"],
    ],
)
def test_dates(tmp_path, cells):
    table = column(tmp_path, cells)
    assert table.rows["x"].dt.strftime("%Y-%m-%d").tolist() == ["2024-04-03", "2024-04-13"]
    columns = Columns.learn(table)  # alone, the first date could be in March
    assert (columns.apply({"x": cells[0], "plain": 0}) == columns.apply(table)[:1]).all()


@pytest.mark.parametrize(
    "name, cells, why",
    [
        ("PassengerId", range(100, 130), "ids"),
        ("Name", [f"Person {chr(65 + i)}x" for i in range(30)], "free text"),
        ("Serial", range(1, 31), "row numbers"),
        ("x", ["03/04/2024", "05/06/2024"], "can't tell day from month"),
        ("x", ["", "NA"], "empty"),
    ],
)
def test_what_is_left_out_is_named(tmp_path, name, cells, why):
    table = column(tmp_path, cells, name=name)
    assert list(table.rows) == ["plain"] and why in table.summary()


def test_groups_that_look_like_numbers_are_words(tmp_path):
    assert set(column(tmp_path, ["0", "1", "2", "1.0", "3+"] * 3).rows["x"]) == {
        "0",
        "1",
        "2",
        "3+",
    }
    assert set(column(tmp_path, [7, 9] * 5, name="shop_id").rows["shop_id"]) == {"7", "9"}


@pytest.mark.parametrize(
    "targets, task, classes",
    [
        ([10, 2, "2.0", 10, 2, 10], None, ["2", "10"]),
        (["Yes", "no", "yes ", "NO", "?", ""], None, ["Yes", "no"]),
        (["+", "-", "#", "-"], None, ["#", "+", "-"]),
        ([1, 2, 1, 2, 1, 2], "quantity", None),
        ([100, 150, 120, 180, 130, 90], None, None),
        ([0.5, 1, 0.5, 1], None, None),
        ([0.5, 1, 0.5, 1], "classes", ["0.5", "1"]),
    ],
)
def test_classes_or_a_quantity(tmp_path, targets, task, classes):
    text = "x,y\n" + "\n".join(f"{i},{y}" for i, y in enumerate(targets))
    table = read(tmp_path, text, task=task)
    assert table.classes == classes and table.labels.dtype == (np.int64 if classes else float)


def test_totals_and_footnotes_are_not_rows(tmp_path):
    table = read(tmp_path, "town,x,y\na,1,10.5\nb,2,20\na,3,30\nTotal,6,60.5\nSource: me\n")
    assert table.labels.tolist() == [10.5, 20, 30] and "line 5" in table.summary()


def test_years_can_name_columns_and_average_can_be_a_class(tmp_path):
    table = read(tmp_path, "mark,2019,2020,2021\ngood,1,5,2\naverage,3,3,4\n", target=0)
    assert list(table.rows) == ["2019", "2020", "2021"] and table.classes == ["average", "good"]


def test_without_a_header(tmp_path):
    table = read(tmp_path, "5.1,3.5,setosa\n7.0,3.2,virginica\n4.9,3,setosa\n\n", "iris.data")
    assert table.classes == ["setosa", "virginica"] and table.rows.shape == (3, 2)
    words = read(tmp_path, "p,x,s\ne,x,y\ne,b,s\np,x,y\n", target=0)
    assert len(words) == 4
    (tmp_path / "new.csv").write_text("b,s\n")
    columns = Columns.learn(words)
    assert (columns.apply(tmp_path / "new.csv") == columns.apply(words)[2]).all()


@pytest.mark.parametrize(
    "text, message",
    [
        ("a,b\n1,2\n", r"target= \(one of a, b\)"),
        ("x,y\n1.5,a\n2,b\n3..1,a\n", "line 4, column 'x': expected a number.*'3..1'"),
        ("x,y\n1,0\n2,1\n3,0\n4,#REF!\n", "line 5, column 'y'"),
        ("x;y\n950;a\n1.234;b\n", "line 3.*thousands from decimals"),
        ("x,y\n1,a\n1,5,b\n", "line 3: expected 2 cells"),
        ('x,y\n1,"a\n2,b\n', "never closed"),
        ("x,y\n", "no rows"),
        ("id,y\n1,a\n2,b\n", "no column to learn from"),
        ("x,y\n" + "\n".join(f"{i % 2},n{i}" for i in range(30)), "most of its rows differ"),
        ("<!DOCTYPE html>", "web page"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, text)


def test_a_value_is_not_taken_for_the_name_of_a_column():
    with pytest.raises(ValueError, match="no column 'male': it has the columns species, island"):
        load_penguins("male")


def test_a_test_file_counts_if_it_has_targets(tmp_path):
    (tmp_path / "gender_submission.csv").write_text("id,y\n")
    (tmp_path / "train.csv").write_text("x,z,y\n1,p,a\n2,q,b\n")
    (tmp_path / "test.csv").write_text("Y,z,x\nb,q,3\n")
    test = load_table(tmp_path, ignore="z").test
    assert test.labels.tolist() == [1] and test.rows.to_numpy().tolist() == [[3]]
    (tmp_path / "test.csv").write_text("x,z\n3,q\n")
    assert "Left out test.csv" in load_table(tmp_path).summary()


@pytest.mark.parametrize("count, kind", [(4, Table), (16, Table), (64, ImageSet), (65, Table)])
def test_a_table_is_told_from_pictures(tmp_path, count, kind):
    frame = pd.DataFrame(np.random.default_rng(0).integers(0, 256, (6, count))).add_prefix("v")
    frame.assign(label=[0, 1] * 3).to_csv(path := tmp_path / "a.csv", index=False)
    assert type(load_set(path)) is type(load_set(path, label_column="label")) is kind
    assert type(load_set(path, table=True)) is Table
    assert load_set(path, shape=(1, count)).images.shape == (6, 1, count)


def test_the_penguins():
    assert load_penguins().summary() == (
        "penguins: 344 rows of 7 features. "
        "The target, species, is one of 3 classes: Adelie (152), Chinstrap (68), Gentoo (124)."
    )
    mass = load_penguins("body_mass_g")
    assert mass.classes is None and len(mass) == 342 and mass.labels[0] == 3750
    train, test = mass.train_test()
    assert len(test) == 68 and not set(train.rows.index) & set(test.rows.index)


def rows_of(header, row, count=60):
    return "\n".join([header, *map(row, range(count))])


def test_y_beside_x_is_a_coordinate(tmp_path):
    text = rows_of("x,y,label", lambda i: f"{i / 7},{i / 3},{i % 2}")
    assert read(tmp_path, text).target == "label"
    with pytest.raises(ValueError, match="target="):
        read(tmp_path, text.replace("label", "colour"))
    assert read(tmp_path, rows_of("x,y", lambda i: f"{i},{i / 3}")).target == "y"


def test_a_column_called_label_may_number_many_classes(tmp_path):
    text = rows_of("size,label", lambda i: f"{i / 7},{i % 26}")
    assert len(read(tmp_path, text).classes) == 26
    assert read(tmp_path, text.replace("label", "age"), target="age").classes is None


def test_a_sign_among_numbers_is_a_class_if_classes_are_asked_for(tmp_path):
    text = rows_of("size,label", lambda i: f"{i / 7},{'12-'[i % 3]}")
    assert read(tmp_path, text, task="classes").classes == ["-", "1", "2"]


def test_a_quantity_may_depend_on_a_count_of_days(tmp_path):
    text = rows_of("day,rain,y", lambda i: f"{i + 1},{i % 3},{i * 1.5}")
    assert list(read(tmp_path, text).rows) == ["day", "rain"]


def test_a_frame_s_columns_may_be_named_by_numbers():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(9, 4)), columns=[1, 2, 3, 4])
    table = load_table(frame, target=np.int64(2), ignore=[3])
    assert list(table.rows) == ["1", "4"] and np.allclose(table.labels, frame[2])
    with pytest.raises(ValueError, match="found 'inf'"):
        Columns.learn(table).apply(table.rows.assign(**{"4": np.inf}))


def test_a_square_number_of_features_with_a_quantity_is_a_table(tmp_path):
    header = ",".join(f"f{j}" for j in range(64)) + ",price"
    (tmp_path / "a.csv").write_text(rows_of(header, lambda i: f"{i % 9}," * 64 + f"{i / 4}"))
    assert load_set(tmp_path / "a.csv", label_column="price").classes is None


def test_a_table_in_arrays_is_not_folded_into_pictures(tmp_path):
    np.savez(tmp_path / "iris.npz", X=np.eye(4), y=[0, 1, 0, 1])
    with pytest.raises(ValueError, match="looks like a table"):
        load_set(tmp_path / "iris.npz")


def test_a_header_may_take_two_lines(tmp_path):
    with pytest.raises(ValueError, match="line 5"):
        read(tmp_path, '"mass\n(g)",y\n1.5,a\n2.5,b\noops,a\n4.5,b')
