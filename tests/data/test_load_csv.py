import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dnn_app_utils.data.files.sets import load_images

IMAGES = np.random.default_rng(0).integers(100, 256, (4, 4, 4), dtype=np.uint8)
LABELS = [0, 1, 1, 0]


def table(labels=LABELS, images=IMAGES, at=0, header="label", sep=","):
    rows = [[str(value) for value in image.flat] for image in images]
    if header:
        rows, labels = [[f"pixel{i}" for i in range(images[0].size)], *rows], [header, *labels]
    return [sep.join([*r[:at], str(y), *r[at:]]) for r, y in zip(rows, labels, strict=True)]


def read(folder, lines, name="set.csv", encoding="utf-8", **options):
    (folder / name).write_text("\n".join(lines), encoding=encoding)
    return load_images(folder / name, **options)


def is_right(data):
    return np.array_equal(data.images, IMAGES) and data.labels.tolist() == LABELS


@given(
    sep=st.sampled_from([",", ";", "\t", "|", ", "]),
    at=st.integers(0, 16),
    header=st.sampled_from(["label", "LABEL", "Species", '"class"']),
    title=st.sampled_from([[], ["My digits, 2024"], ["sep=;"], ["Digits,,,,", ""]]),
    gap=st.sampled_from([[], [""], [",,,,"]]),
    trailing=st.booleans(),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_however_it_was_saved(tmp_path_factory, sep, at, header, title, gap, trailing, encoding):
    lines = [line + sep * trailing for line in table(at=at, header=header, sep=sep)]
    gap = [line.replace(",", sep) for line in gap]
    lines = title + lines[:2] + gap + lines[2:] + gap
    assert is_right(read(tmp_path_factory.mktemp("csv"), lines, encoding=encoding))


FORMS = {
    "bare": table(header=None),
    "bare, label last": table(header=None, at=16),
    "bare, names": table(["cat", "dog", "Dog ", "cat"], header=None, at=5),
    "float labels": table([1.0, 2.0, 2, 1]),
    "fractions": table(images=IMAGES / 255),
    "decimal commas": [line.replace(".", ",") for line in table(images=IMAGES / 255, sep=";")],
    "pandas index": [f"{i - 1 if i else ''},{line}" for i, line in enumerate(table())],
    "numbered header": [",".join(map(str, range(17))), *table(header=None)],
    "notes": [f'{line},"a, b"' for line in table()],
    "columns reversed": [",".join(line.split(",")[::-1]) for line in table()],
    "joined, each with a mark": [*table()[:3], "\ufeff" + table()[0], *table()[3:]],
    "header repeated": table()[:3] + table()[:1] + table()[3:],
}


@pytest.mark.parametrize("form", FORMS)
def test_other_forms(tmp_path, form):
    assert is_right(read(tmp_path, FORMS[form]))


@pytest.mark.parametrize(
    "lines, message",
    [
        (table([0, "", 1, 0]), "line 3: the label is missing"),
        (table([0, "#REF!", 1, 0]), "#REF!"),
        (table([0.5, 1.5, 1, 0]), "whole numbers"),
        ([*table(), "1,2,3"], "line 6: expected 17 cells"),
        (["1,2,3", *table(header=None)], "line 1: expected 17 cells"),
        ([*table(), "1" + ",300" * 16], "line 6: .*found 300"),
        ([*table(), "1" + ",nan" * 16], "line 6, column 'pixel0'.*'nan'"),
        (table(header=None, at=5), "label_column"),
        (table(header=None, images=IMAGES // 50), "label_column"),
        (table(images=IMAGES[:, :3, :2]), "shape="),
        (["length,width,height,mass,species", "5.1,3.5,1.4,0.2,setosa"], "load_table"),
        (table()[:1], "isn't the data"),
        (["", "<!DOCTYPE html>"], "web page"),
    ],
)
def test_faults_are_named(tmp_path, lines, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, lines)


def test_options_settle_what_is_unclear(tmp_path):
    assert is_right(read(tmp_path, table(header=None, at=5), label_column=5))
    assert read(tmp_path, table(), shape=(2, 8), label_column="Label").images.shape == (4, 2, 8)
    with pytest.raises(ValueError, match="no column 'kind'"):
        read(tmp_path, table(), label_column="kind")


def test_a_whole_picture_in_one_cell(tmp_path):
    images = np.tile(IMAGES, (1, 2, 2))
    rows = [
        f"{y},{' '.join(map(str, x.flat))},Training" for y, x in zip(LABELS, images, strict=True)
    ]
    data = read(tmp_path, ["emotion,pixels,Usage", *rows])
    assert (data.images == images).all() and data.labels.tolist() == LABELS
    with pytest.raises(ValueError, match="line 6: expected 64 pixels"):
        read(tmp_path, ["emotion,pixels,Usage", *rows, "1,2 3,Training"])


def test_colours_in_either_order(tmp_path):
    y, x, colour = np.indices((8, 8, 3))
    images = np.stack([y + 2 * x + 80 * colour + i for i in range(4)])
    for stored in (images, images.transpose(0, 3, 1, 2)):
        assert (read(tmp_path, table(images=stored)).images == images).all()


def test_a_test_file_counts_if_it_has_labels(tmp_path):
    read(tmp_path, table(), "mnist_train.csv")
    read(tmp_path, table([1], IMAGES[:1]), "mnist_test.csv")
    assert load_images(tmp_path).test.labels.tolist() == [1]
    with pytest.raises(ValueError, match="no labels"):
        read(tmp_path, [line.split(",", 1)[1] for line in table()], "mnist_test.csv")
    assert load_images(tmp_path).test is None
    assert load_images(tmp_path, label_column="label").test is None
    assert load_images(tmp_path, label_column=0).test is None


def test_counts_in_the_names_may_differ_and_a_small_sample_may_miss_a_class(tmp_path):
    read(tmp_path, table(), "mnist_train_100.csv")
    read(tmp_path, table([1, 7], IMAGES[:2]), "mnist_test_10.csv")
    data = load_images(tmp_path)
    assert data.classes == ["0", "1", "7"] and data.test.labels.tolist() == [1, 2]


@pytest.mark.parametrize("header", ["label", None])
def test_signs_can_be_classes(tmp_path, header):
    assert read(tmp_path, table(["-", "#", "+", "-"], header=header)).classes == ["#", "+", "-"]
    assert read(tmp_path, table(["1", "-", "2", "-"], header=header)).classes == ["-", "1", "2"]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_long_file_is_read_in_blocks(tmp_path, newline):
    images = np.random.default_rng(0).integers(0, 256, (700, 28, 28))
    lines = table(np.arange(700) % 3, images)
    lines[0] = lines[0].replace("pixel", "")  # a header of numbers, which is repeated
    lines[300:300] = [lines[0]]
    (path := tmp_path / "long.csv").write_text(newline.join(lines), newline="")
    data = load_images(path)
    assert (data.images == images).all() and (data.labels == np.arange(700) % 3).all()
    lines[650] += ",1" * 20
    path.write_text(newline.join(lines), newline="")
    with pytest.raises(ValueError, match="line 651"):
        load_images(path)
