"""Whole runs: the command line, checkpoints, resuming, and what survives a failure."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
from PIL import Image

import dnn_app_utils as dnn
from dnn_app_utils.cli.main import main
from dnn_app_utils.runs.train import MODELS, divide

FIXTURE = Path(__file__).parent / "fixtures" / "checkpoint_v1.h5"
COMMAND = [sys.executable, "-m", "dnn_app_utils"]


@pytest.fixture(scope="module")
def digits():
    return dnn.load_mnist().subset(slice(600))


@pytest.fixture
def colours(tmp_path):
    """Reddish and bluish pictures of 18x24, sorted by class, as a user's folder would be."""
    random = np.random.default_rng(0)
    for name, colour in [("red", (180, 40, 40)), ("蓝", (40, 40, 180))]:
        (folder := tmp_path / "colours" / name).mkdir(parents=True)
        for i in range(20):
            pixels = colour + random.integers(60, size=(18, 24, 3))
            Image.fromarray(pixels.astype(np.uint8)).save(folder / f"{i}.png")
    return tmp_path / "colours"


def run(capsys, *arguments):
    status = main(list(map(str, arguments)))
    return status, *capsys.readouterr()


def weights(path):
    return {k: v.tolist() for k, v in dnn.load_checkpoint(path).network.state.items()}


def stop_after(pass_id):
    def handler(event):
        if event.pass_id > pass_id:
            raise KeyboardInterrupt

    return handler


@pytest.mark.parametrize("model", MODELS)
def test_every_model_learns_a_users_folder_and_labels_a_file(model, colours, tmp_path, capsys):
    status, out, _ = run(capsys, "train", model, "--data", colours, "--out", tmp_path / "run")
    assert status == 0 and out.splitlines()[-1].startswith("test accuracy: 100.00%")
    Image.new("RGB", (500, 300), (70, 70, 210)).save(photo := tmp_path / "photo.jpg")
    status, out, _ = run(capsys, "predict", tmp_path / "run" / "best.h5", photo)
    path, label, probability = out.rstrip("\n").split("\t")
    assert (status, path, label) == (0, str(photo), "蓝") and 0.5 < float(probability) <= 1


def test_a_new_process_reads_a_digit_without_loading_matplotlib(tmp_path):
    train = ["train", "lenet", "--recipe", "published", "--passes", "1"]
    script = f"import sys, dnn_app_utils.cli.main as c; c.main({train}); print(*sys.modules)"
    out = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, encoding="utf-8")
    *_, result, modules = out.splitlines()
    assert float(result.removeprefix("test accuracy: ").split("%")[0]) > 96
    assert not {"matplotlib", "IPython", "ipywidgets"} & set(modules.split())
    files = ["runs/lenet/best.h5", "missing.png", dnn.shipped("images") / "sample_digit.png"]
    done = subprocess.run(
        [*COMMAND, "predict", *files], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout.split("\t")[1] == "3"
    assert done.returncode == 1 and "missing.png" in done.stderr and "Traceback" not in done.stderr


def test_models_say_why_they_cannot_take_a_set(digits):
    with pytest.raises(ValueError, match="needs 2 classes"):
        dnn.train("deep", digits)
    with pytest.raises(ValueError, match="at least 16x16"):
        dnn.train("lenet", dnn.ImageSet(digits.images[:, :8, :8], digits.labels, digits.classes))
    with pytest.raises(ValueError, match="no 'published' recipe"):
        dnn.train("catnet", digits, recipe="published")


def test_the_best_pass_is_chosen_on_validation_and_is_the_one_saved(digits, tmp_path):
    recipe = dnn.Recipe(passes=25, learning_rate=0.002, adam=True, l2=0)
    result = dnn.train("mlp", digits, recipe=recipe, out=tmp_path)
    best = int(np.argmin([end.validation.cost for end in result.history])) + 1
    assert best < 25 and len(list(tmp_path.glob("pass_*.h5"))) == 25
    assert weights(tmp_path / "best.h5") == weights(tmp_path / f"pass_{best:05}.h5")
    assert result.network.state["0.W"].tolist() == weights(tmp_path)["0.W"]


@pytest.mark.parametrize(
    "model, recipe", [("lenet", "best"), ("catnet", "best"), ("mlp", "published")]
)
@pytest.mark.parametrize("stop", [0, 2])
def test_resuming_ends_exactly_where_an_unbroken_run_does(model, recipe, stop, digits, tmp_path):
    options = {"recipe": recipe, "passes": 3}
    whole = dnn.train(model, digits, out=tmp_path / "whole", **options)
    with pytest.raises(KeyboardInterrupt):
        dnn.train(model, digits, out=tmp_path / "cut", event_handler=stop_after(stop), **options)
    (tmp_path / "cut" / "best.h5").unlink(missing_ok=True)  # as if killed between the two writes
    resumed = dnn.train(model, digits, out=tmp_path / "cut", resume=True, **options)
    assert resumed.history == whole.history
    for name in ("best.h5", "pass_00003.h5"):
        assert weights(tmp_path / "cut" / name) == weights(tmp_path / "whole" / name)


def test_a_killed_process_resumes(colours, tmp_path, capsys):
    command = ["train", "mlp", "--data", str(colours), "--passes", "40", "--out"]
    with subprocess.Popen(
        [*COMMAND, *command, tmp_path / "cut"], stdout=subprocess.PIPE
    ) as process:
        assert process.stdout.readline().startswith(b"pass 1")
        process.kill()
    assert run(capsys, *command, tmp_path / "cut", "--resume")[0] == 0
    run(capsys, *command, tmp_path / "whole")
    assert weights(tmp_path / "cut") == weights(tmp_path / "whole")


def test_an_old_run_is_never_overwritten(digits, tmp_path):
    dnn.train("softmax", digits, passes=1, out=tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    same = {"model": "softmax", "data": digits, "passes": 1, "out": tmp_path, "resume": True}
    for change, message in [
        ({"resume": False}, "already holds a run"),
        ({"seed": 2}, "seed 1, not 2"),
        ({"model": "mlp"}, "model softmax"),
        ({"passes": 2}, "passes 1"),
        ({"data": digits.subset(slice(500))}, "other data"),
    ]:
        with pytest.raises(ValueError, match=message):
            dnn.train(**same | change)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_runs_without_out_get_folders_of_their_own(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for extra in ([], ["--seed", "2"], ["--seed", "2", "--resume"], ["--passes", "0"]):
        status = run(capsys, "train", "logistic", *extra)[0]
    assert status == 1 and sorted(p.name for p in Path("runs").iterdir()) == [
        "logistic",
        "logistic-2",
    ]


def test_a_full_disk_leaves_the_last_checkpoint_whole(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path, names = tmp_path / "best.h5", list("0123456789")
    dnn.save_checkpoint(path, dnn.Checkpoint(dnn.mlp(seed=1), names))
    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="best.h5: No space"):
        dnn.save_checkpoint(path, dnn.Checkpoint(dnn.mlp(seed=2), names))
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == before


def test_the_version_1_fixture_opens_whole():
    checkpoint = dnn.load_checkpoint(FIXTURE)
    assert (checkpoint.classes, checkpoint.preparation) == (["cat", "狗"], "photo")
    assert len(checkpoint.history) == 2 and checkpoint.history[-1].validation.cost > 0
    assert checkpoint.optimizer_steps == 4 and "0.W.mean" in checkpoint.optimizer_state
    assert checkpoint.random_state["bit_generator"] == "PCG64"
    image = np.arange(8 * 6 * 3, dtype=np.uint8).reshape(1, 8, 6, 3)
    assert checkpoint.network.probabilities(image)[1, 0] == pytest.approx(0.439836, abs=1e-5)


def test_damage_is_an_error_or_harmless_and_never_a_wrong_number(tmp_path):
    content, expected, path = FIXTURE.read_bytes(), weights(FIXTURE), tmp_path / "damaged.h5"
    for cut in (b"", b"<html>", content[: len(content) // 2]):
        path.write_bytes(cut)
        with pytest.raises(ValueError, match="damaged.h5 is damaged"):
            dnn.load_checkpoint(path)
    for place in range(0, len(content), 131):
        path.write_bytes(content[:place] + bytes([content[place] ^ 16]) + content[place + 1 :])
        try:
            assert weights(path) == expected
        except ValueError as error:
            assert "is damaged" in str(error)


def test_a_newer_or_missing_checkpoint_is_named(tmp_path):
    (path := tmp_path / "new.h5").write_bytes(FIXTURE.read_bytes())
    with h5py.File(path, "r+") as file:
        file.attrs["format_version"] = 2
    with pytest.raises(ValueError, match="newer"):
        dnn.load_checkpoint(path)
    with pytest.raises(FileNotFoundError, match="absent.h5"):
        dnn.load_checkpoint(tmp_path / "absent.h5")


def test_the_duplicate_photograph_is_kept_out_of_catnets_training(photographs):
    photos = dnn.load_cats("photos")
    assert dnn.copies(photos, photos.test) == {146: 17}
    assert dnn.train("catnet", photos, passes=1).best.optimizer_steps == 208 / 16


def test_lenets_default_recipe_learns_a_small_set_of_large_pictures():
    cats = dnn.load_cats("drawn")
    run = dnn.train("lenet", cats, passes=8)
    assert not run.warning and run.history[-1].cost < 0.5
    assert run.best.settings["batch_size"] == 16


def test_the_recipes_stay_as_they_are_on_mnist():
    for model in ("softmax", "mlp", "lenet"):
        for recipe in dnn.RECIPES[model].values():
            assert recipe.adapted(55_000, 784) == recipe


def test_no_picture_is_both_learned_and_held_out():
    images = np.random.default_rng(0).integers(256, size=(500, 3, 3), dtype=np.uint8)
    data = dnn.ImageSet(images, np.arange(500) % 2, ["a", "b"])
    rows, validation, test = divide(data, dnn.Recipe(), None)
    parts = [images[rows], validation.images, test.images]
    assert list(map(len, parts)) == [360, 40, 100]
    assert len(np.unique(np.concatenate(parts), axis=0)) == 500
    assert np.array_equal(test.images, data.train_test()[1].images)
    assert np.array_equal(divide(data, dnn.Recipe(), validation)[0], rows)
