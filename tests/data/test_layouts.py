"""Picture files, in the layouts that people and competitions give them."""

import gc
import io
import tarfile
import zipfile

import numpy as np
import pytest
from PIL import Image

from dnn_app_utils import load_images, load_photo, load_set
from dnn_app_utils.data.files import archives, checks

LEVELS = {"cat": 100, "dog": 200}


def png(level, size=4):
    Image.new("L", (size, size), level).save(file := io.BytesIO(), "png")
    return file.getvalue()


def build(root, *patterns):
    """Each * stands for cat and for dog. A picture's level tells its class, whatever its name."""
    for pattern in patterns:
        for i, (name, level) in enumerate(LEVELS.items()):
            path = root / pattern.replace("*", name).replace("#", str(i))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(png(level))
    return root


def counts(data):
    """The sizes of the parts, once every label is seen to be right."""
    assert data.classes == ["cat", "dog"]
    parts = [data] if data.test is None else [data, data.test]
    for part in parts:
        assert (part.images[:, 0, 0] == np.array([100, 200])[part.labels]).all()
    return [len(part) for part in parts]


@pytest.mark.parametrize(
    "train, test",
    [
        ("training_set", "test_set"),
        ("seg_train/seg_train", "seg_test/seg_test"),
        ("archive/pets/TrainData", "archive/pets/testset"),
        ("训练集", "测试集"),
        ("train", "eval"),
        ("train/images", "valid/images"),
        ("most", "holdout"),
    ],
)
def test_the_parts_by_any_name(tmp_path, train, test):
    build(tmp_path, f"{train}/*/1.png", f"{train}/*/2.png", f"{test}/*/1.png")
    assert counts(load_images(tmp_path)) == [4, 2]


@pytest.mark.parametrize(
    "patterns, expected, said",
    [
        ("wrap/again/*/1.png", [2], ""),
        ("Dataset/*/1.png Examples/#.png", [2], "left out Examples"),
        ("pets/train/*/1.png pets/test/*/1.png Examples/a/#.png Examples/b/#.png", [2, 2], "Exam"),
        ("train/*/1.png test/#.png", [2], "test, whose pictures have no labels"),
        ("train/*/1.png test/unknown/#.png val/*/1.png", [2, 2], "no labels"),
        ("train/*/1.png test/*/1.png seg_pred/seg_pred/#.png", [2, 2], "Left out seg_pred"),
        ("train/*/1.png test/*/1.png copy/train/*/1.png copy/test/*/1.png", [2, 2], "copy"),
        ("train/*/1.png test/*_1.png", [2, 2], "files' names"),
        ("*/train/1.png */train/2.png */test/1.png", [4, 2], ""),
        ("*/images/1.png", [2], ""),
        ("*/small_*/1.png */large_*/1.png", [4], ""),
        ("*.0.png *.1.png", [4], "files' names"),
        ("pets/*12.png pets/*_3.png pets/*(4).png pets/*.png", [8], "files' names"),
        ("1_*.png 2_*.png", [4], "files' names"),
        ("train/*.0.png train/*.1.png test1/#.png", [4], "no labels"),
        ("*/1.png runs/lenet/best.h5", [2], "no pictures: runs"),
    ],
)
def test_layouts(tmp_path, patterns, expected, said):
    data = load_set(build(tmp_path, *patterns.split()))
    assert counts(data) == expected and said in data.summary()


@pytest.mark.parametrize(
    "patterns, message",
    [
        ("first/*/1.png second/*/1.png", "Rename them train and test"),
        ("train/*/1.png other/*/1.png", "Rename them train and test"),
        ("pets/*/1.png samples/#.png", "name .*pets"),
        ("a/train/*/1.png a/test/*/1.png b/train/*/1.png b/test/*/1.png", "more than one set"),
        ("train/#.png test/#.png", "no labels"),
        ("IMG_#.png IMG_1#.png DSC0#.png DSC1#.png", "no labels"),
        ("2024010#_1200.png 2024010#_1300.png", "no labels"),
    ],
)
def test_what_is_unclear_is_asked(tmp_path, patterns, message):
    with pytest.raises(ValueError, match=message):
        load_images(build(tmp_path, *patterns.split()))


@pytest.mark.parametrize(
    "patterns, tables, expected",
    [
        ("a#.png b#.png", {"labels.csv": "a0.png,cat\na1.png,dog\nb0.png,cat\nb1.png,dog"}, [4]),
        ("train/#.png test/#.png", {"labels.csv": "id,breed\n1,dog\n0,cat\n7,cat"}, [2]),
        (
            "Train/#.png Test/#.png",
            {"Train.csv": "w,Label,path\n4,cat,D:\\x\\Train\\0.png\n4,dog,D:\\x\\Train\\1.png"}
            | {"Test.csv": "w,Label,path\n4,cat,Test/0.png\n4,dog,Test/1.png"},
            [2, 2],
        ),
        (
            "images/a#.png images/b#.png",
            {"train.csv": "image_id,cat,dog\na0,1,0\na1,0,1", "test.csv": "image_id\nb0\nb1"}
            | {"sample_submission.csv": "image_id,cat,dog\nb0,0,1\nb1,0,1"},
            [2],
        ),
        (
            "images_part_1/a#.png images_part_2/b#.png",
            {"meta.csv": ",file,dx\n0,a0,cat\n1,a1,dog\n2,b0,cat\n3,b1,dog"},
            [4],
        ),
        ("*/a#.png", {"sizes.csv": "file,width\na0.png,4\na1.png,5"}, [2]),
    ],
)
def test_labels_in_a_table(tmp_path, patterns, tables, expected):
    for name, text in tables.items():
        (tmp_path / name).write_text(text)
    assert counts(load_set(build(tmp_path, *patterns.split()))) == expected


def test_naming_the_table_and_its_column(tmp_path):
    table = build(tmp_path, "images/#.png") / "labels.csv"
    table.write_text("file,age,pet\n0.png,3,cat\n1.png,5,dog")
    with pytest.raises(ValueError, match=r"label_column= \(one of age, pet\)"):
        load_set(table)
    assert counts(load_set(table, label_column="pet")) == [2]


def test_every_broken_picture_is_named_at_once(tmp_path):
    build(tmp_path, "*/1.png")
    for name in ("cat/0.jpg", "dog/2.png", "dog/3.png"):
        (tmp_path / name).write_bytes(png(0)[:30])
    with pytest.raises(ValueError, match=r"(?s)3 pictures.*0\.jpg.*2\.png.*3\.png"):
        load_images(tmp_path)


def pack(path, files):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
    else:
        with tarfile.open(path, "w:gz") as archive:
            for name, content in files.items():
                member = tarfile.TarInfo(name)
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    return path


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(archives.tempfile, "tempdir", str(tmp_path / "scratch"))
    return tmp_path / "scratch"


@pytest.mark.parametrize("name", ["pets.zip", "pets.tar.gz"])
def test_an_archive_lasts_as_long_as_its_set(tmp_path, scratch, name):
    noise = np.random.default_rng(0).integers(0, 256, (130, 130), dtype=np.uint8)
    Image.fromarray(noise).save(photo := tmp_path / "a.png")
    files = {"p/cat/a.png": photo.read_bytes(), "p\\狗\\b.png": png(9), "__MACOSX/p/._a.png": b""}
    data = load_images(pack(tmp_path / name, files))
    assert data.classes == ["cat", "狗"] and data.name == name
    larger = data.subset([0]).resized((128, 128, 3))
    assert (larger.images[0] == load_photo(photo, shape=(128, 128, 3))).all()
    del data, larger
    gc.collect()
    assert not list(scratch.iterdir())


def test_a_table_in_an_archive(tmp_path):
    files = {"a/train.csv": b"x,y\n1,a\n2,b", "a/test.csv": b"x,y\n3,b", "a/README.md": b""}
    assert len(load_set(pack(tmp_path / "a.zip", files)).test) == 1
    with pytest.raises(ValueError, match=r"b\.zip.a\.csv, line 2"):
        load_set(pack(tmp_path / "b.zip", {"a.csv": b"x,y\n1,2,3\n1,2"}))


@pytest.mark.parametrize("name", ["a.zip", "a.tar.gz"])
def test_bad_archives(tmp_path, scratch, monkeypatch, name):
    with pytest.raises(ValueError, match="points outside"):
        load_images(pack(tmp_path / name, {"../out.png": png(0)}))
    assert not list(tmp_path.rglob("out.png"))
    path = pack(tmp_path / name, {"a.png": png(0), "b.png": bytes(2000)})
    with monkeypatch.context() as patch:
        patch.setattr(checks, "MAX_SET_BYTES", 1000)
        patch.setattr(archives.Scratch, "write", None)  # so that any unpacking would fail
        with pytest.raises(ValueError, match="limit"):
            load_images(path)
    path.write_bytes(path.read_bytes()[:-60])
    with pytest.raises(ValueError, match="incomplete"):
        load_images(path)


def test_a_test_folder_beside_the_classes_is_no_class(tmp_path):
    assert counts(load_images(build(tmp_path / "a", "*/1.png", "test_images/#.png"))) == [2]
    assert counts(load_images(build(tmp_path / "b", "*/1.png", "test/*/1.png"))) == [2, 2]
    assert "test tube" in load_images(build(tmp_path / "c", "*/1.png", "test tube/#.png")).classes


def test_figures_saved_with_a_run_are_no_class(tmp_path):
    build(tmp_path, "*/1.png", "runs/mlp/#.png", "runs/mlp/best.h5")
    assert counts(load_images(tmp_path)) == [2]
