"""`dnn-course train` and `dnn-course predict`."""

import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import dnn_app_utils as dnn
from dnn_app_utils.cli.training import in_flags
from dnn_app_utils.runs.job import Job

COMMAND = [sys.executable, "-m", "dnn_app_utils"]


@pytest.mark.parametrize("model", ["deep", "lenet"])
def test_a_users_folder_is_learned_and_wildcards_are_expanded(model, colours, command):
    status, out, _ = command("train", model, "--data", colours, "--passes", 15, "--out", "run")
    assert status == 0 and out.splitlines()[-1].startswith("test accuracy: 100.00%")
    Image.new("RGB", (500, 300), (70, 70, 210)).save("photo [1].jpg")
    Image.new("RGB", (500, 300), (210, 70, 70)).save("photo [2].jpg")
    status, out, err = command("predict", "run", "photo [*.jpg", "*.gif", "photo [2].jpg")
    lines = [line.split("\t") for line in out.splitlines()]
    assert [line[1] for line in lines] == ["蓝", "red", "red"] and lines[0][0] == "photo [1].jpg"
    assert 0.5 < float(lines[0][2]) <= 1 and status == 1 and "*.gif" in err


def test_a_new_process_reads_a_digit_without_loading_matplotlib_or_pandas(tmp_path):
    train = ["train", "softmax", "--recipe", "published", "--passes", "1"]
    script = f"import sys, dnn_app_utils.cli.main as c; c.main({train}); print(*sys.modules)"
    out = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, encoding="utf-8")
    *_, result, modules = out.splitlines()
    assert float(result.removeprefix("test accuracy: ").split("%")[0]) > 88
    assert not {"matplotlib", "IPython", "ipywidgets", "pandas"} & set(modules.split())
    answer = dnn.classify(tmp_path / "runs/softmax", dnn.shipped("images") / "sample_digit.png")
    assert answer.label == "3"


def test_a_killed_process_resumes(colours, command, weights):
    words = ["train", "softmax", "--data", str(colours), "--passes", "200", "--out"]
    with subprocess.Popen([*COMMAND, *words, "cut"], stdout=subprocess.PIPE) as process:
        assert any(line.startswith(b"pass 1:") for line in process.stdout)
        process.kill()
    status, out, _ = command(*words, "cut", "--resume")
    assert status == 0 and "pass 1:" not in out
    command(*words, "whole")
    assert weights("cut") == weights("whole")


def test_runs_without_out_get_folders_of_their_own(colours, command):
    for extra in ([], ["--seed", "2"], ["--seed", "2", "--resume"], ["--passes", "0"]):
        status = command("train", "logistic", "--data", colours, "--passes", 5, *extra)[0]
    assert status == 1 and {path.name for path in Path("runs").iterdir()} == {
        "logistic",
        "logistic-2",
    }
    status, _, err = command("train", "logistic", "--data", colours, "--out", "runs/logistic")
    assert status == 1 and "(--resume), or choose another folder (--out)" in err


def test_a_run_that_did_not_learn_has_a_status_of_its_own(colours, command):
    options = ["--recipe", "published", "--learning-rate", 50, "--passes", 50, "--out", "run"]
    status, out, _ = command("train", "deep", "--data", colours, *options)
    assert status == 3 and "did not learn" in out.splitlines()[-1]
    assert "did not learn" in command("predict", "run", colours / "red" / "0.png")[2]


def test_a_table_in_gbk_trains_and_labels_new_rows(command):
    areas = [7 * i % 61 for i in range(60)]
    rows = [f"{i},{'北南'[i % 2]},{'小大'[i >= 30]},{10 * i + 100 * (i % 2)}" for i in areas]
    Path("homes.csv").write_bytes("\n".join(["面积,区,型,价格", *rows]).encode("gbk"))
    Path("new.csv").write_bytes("区,面积,型\n南,50,大\n东,5,小\n".encode("gbk"))
    words = ["train", "softmax", "--data", "homes.csv", "--label-column", "价格"]
    status, _, err = command(*words)
    assert status == 1 and "--encoding" in err and "encoding=" not in err
    status, out, _ = command(*words, "--encoding", "gbk", "--task", "quantity")
    assert (
        status == 0 and "a quantity" in out and out.splitlines()[-1].startswith("test error: RMSE")
    )
    status, out, err = command("predict", "runs/softmax", "new.csv", "--encoding", "gbk")
    (source, value), _ = (line.split("\t") for line in out.splitlines())
    assert (status, source) == (0, "new.csv:2") and float(value) == pytest.approx(600, abs=10)
    assert "东" in err


def test_advice_names_the_commands_options():
    advice = 'Give target=, shape=(32, 32, 3), encoding="gbk" or resume=True for a/out=1.csv.'
    expected = "Give --label-column, --shape 32x32x3, --encoding gbk or --resume for a/out=1.csv."
    assert in_flags(advice) == expected


def test_running_out_of_memory_gets_a_message(colours, command, monkeypatch):
    monkeypatch.setattr(Job, "snapshot", lambda *args, **options: bytearray(2**62))
    status, _, err = command("train", "softmax", "--data", colours)
    assert status == 1 and "ran out of memory" in err and "--shape" in err
