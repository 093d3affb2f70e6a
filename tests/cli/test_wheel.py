"""The wheel holds the whole course, and nothing else that a well-used clone has gathered."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

ROOT = Path(__file__).parents[2]
CLUTTER = [
    "datasets/train_catvnoncat.h5",
    "datasets/test_images.h5",
    "datasets/my photographs.h5",
    "notebooks/.ipynb_checkpoints/01_logistic_regression-checkpoint.ipynb",
    "notebooks/01_logistic_regression-Copy1.ipynb",
    "notebooks/Untitled.ipynb",
    "notebooks/runs/lenet/best.h5",
    "dnn_app_utils/.ipynb_checkpoints/cli-checkpoint.py",
]


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    """One built directly, and one from the sdist."""
    pytest.importorskip("build", reason="building a wheel needs the test extra")
    clone = tmp_path_factory.mktemp("clone")
    for name in ("dnn_app_utils", "datasets", "images", "notebooks", "tools"):
        shutil.copytree(ROOT / name, clone / name)
    for name in ("pyproject.toml", "requirements.txt", "README.md"):
        shutil.copy(ROOT / name, clone)
    for name in CLUTTER:
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        (clone / name).write_text("private")
    for options in (["--wheel", "--outdir=direct"], ["--outdir=by_sdist"]):
        subprocess.run([sys.executable, "-m", "build", *options], cwd=clone, check=True)
    return [ZipFile(next((clone / name).glob("*.whl"))) for name in ("direct", "by_sdist")]


def test_both_wheels_hold_the_course_and_no_clutter(wheels):
    direct, by_sdist = (
        {name.removeprefix("dnn_app_utils/") for name in w.namelist()} for w in wheels
    )
    assert direct == by_sdist
    assert not {Path(name).name for name in CLUTTER} & {Path(name).name for name in direct}
    package = ROOT / "dnn_app_utils"
    files = [path for path in package.rglob("[!.]*") if path.is_file() and path.suffix != ".pyc"]
    own = {path.relative_to(package).as_posix() for path in files}
    shared = {name for name in own if name.startswith("cli/jupyter/")}  # these go to share/jupyter
    assert direct >= own - shared
    assert {Path(name).name for name in direct} >= {Path(name).name for name in shared}
    assert direct >= {
        "shipped/datasets/imagenet_classes.txt",
        "shipped/datasets/drawn_cats.h5",
        "shipped/datasets/penguins.csv",
        "shipped/datasets/train-images-idx3-ubyte.gz",
        "shipped/images/sample_digit.png",
        "shipped/notebooks/appendix_paddlepaddle.ipynb",
    }


def test_an_installed_course_has_its_data_and_works_in_the_home_folder(wheels, tmp_path):
    site, home = tmp_path / "site", tmp_path / "小明 home"
    wheels[0].extractall(site)
    code = """
import dnn_app_utils as dnn
from dnn_app_utils.cli.launch import course_folder
assert dnn.shipped("datasets").parent.name == "shipped"
assert len(dnn.load_mnist()) == 60000 and len(dnn.load_cats()) == 209
assert len(dnn.load_penguins()) == 344
course_folder()
"""
    places = {"PYTHONPATH": str(site), "HOME": str(home), "USERPROFILE": str(home)}
    environment = os.environ | places | {"DNN_APP_CATS": "drawn"}
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=environment, check=True)
    assert len(list(home.glob("dnn-course/*.ipynb"))) == 8
    assert (home / "dnn-course/images/neuron.png").is_file()
