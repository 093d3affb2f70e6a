"""What `open` and `present` ask of JupyterLab, and which files they give it."""

import os
import shutil
from pathlib import Path

import nbformat
import pytest

from dnn_app_utils.cli import launch, notebooks
from dnn_app_utils.cli.main import main
from dnn_app_utils.cli.notebooks import chapters, exercise_names, read


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copytree(launch.shipped("notebooks"), tmp_path / "notebooks")
    (tmp_path / "images").mkdir()
    for module in (launch, notebooks):
        monkeypatch.setattr(module, "shipped", lambda name: tmp_path / name)
    return tmp_path


@pytest.fixture
def start(clone, monkeypatch):
    """Runs a command, and returns the settings that JupyterLab would have got."""
    options = []
    monkeypatch.setattr(launch.LabApp, "launch_instance", options.extend)
    monkeypatch.setattr(os, "environ", os.environ.copy())

    def run(*arguments):
        assert main(arguments) == 0
        return dict(option.partition(".")[2].split("=", 1) for option in options)

    return run


def opened(settings):
    return Path(settings["root_dir"], settings["default_url"].removeprefix("/lab/tree/"))


def type_in(path, text):
    notebook = read(path)
    notebook.cells[min(exercise_names(notebook))].source = text
    nbformat.write(notebook, path)


def test_an_answer_typed_in_a_talk_is_kept_and_the_original_is_untouched(start, capsys):
    before = chapters()["1"].read_bytes()
    type_in(talk := opened(start("present", "1")), "typed in class")
    assert chapters()["1"].read_bytes() == before
    assert opened(start("present", str(chapters()["1"]))) == talk
    assert "typed in class" in talk.read_text(encoding="utf-8")
    assert f"Kept your changes in {talk}" in capsys.readouterr().out


def test_a_copy_that_was_only_run_follows_the_original(start):
    talk = opened(start("present", "appendix"))
    notebook = read(talk)
    for cell in notebook.cells:
        cell.get("outputs", []).clear()
    nbformat.write(notebook, talk)
    type_in(chapters()["2"], "the lecturer's edit")
    assert read(opened(start("present", "appendix"))).cells == read(chapters()["appendix"]).cells
    assert read(talk.with_name(chapters()["2"].name)).cells == read(chapters()["2"]).cells


def test_a_notebook_of_your_own_is_presented_itself(start, clone):
    shutil.copy(chapters()["1"], mine := clone / "mine.ipynb")
    assert opened(start("present", str(mine))) == mine


@pytest.mark.parametrize(
    ("release", "by_file"), [("6.1.0-amd64", "True"), ("5.15-microsoft-standard-WSL2", "False")]
)
def test_only_on_wsl_is_the_token_on_the_browsers_command_line(
    start, monkeypatch, release, by_file
):
    monkeypatch.setattr(launch.platform, "release", lambda: release)
    assert start()["use_redirect_file"] == by_file


def test_a_snap_browser_gets_a_file_that_it_may_read(start, clone, monkeypatch):
    monkeypatch.setattr(launch, "SNAP_BROWSERS", [clone])
    os.environ.pop("JUPYTER_RUNTIME_DIR", None)
    start()
    assert Path(os.environ["JUPYTER_RUNTIME_DIR"]) == Path.home() / "jupyter-runtime"
