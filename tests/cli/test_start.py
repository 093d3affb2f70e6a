"""What start.py decides to do, with a stand-in for pip and venv."""

import importlib.util
import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


class Clone:
    def __init__(self, folder):
        self.folder, self.pip_outcome, self.pip_log, self.lacking = folder, 0, "", None

    def script(self):
        spec = importlib.util.spec_from_file_location("start", self.folder / "start.py")
        spec.loader.exec_module(start := importlib.util.module_from_spec(spec))
        return start

    def install(self, *extras):
        """Run start.py's install, and return its steps: "venv", and what pip was asked for."""
        start, steps = self.script(), []

        def call(command, **options):
            steps.append("venv" if "venv" in command else command[-1])
            if "venv" in command:
                start.PYTHON.parent.mkdir()
                start.PYTHON.touch()
            elif isinstance(self.pip_outcome, BaseException):
                raise self.pip_outcome
            elif self.lacking and self.lacking in command[-1]:
                start.LOG.write_text("ERROR: No matching distribution found for paddlepaddle>=3.0")
                return 1
            else:
                start.LOG.write_text(self.pip_log)
            return 0 if "venv" in command else self.pip_outcome

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(start.subprocess, "call", call)
            patch.setattr(start, "python_works", lambda *_: start.PYTHON.exists())
            start.main(["install", *extras])
        return steps


@pytest.fixture
def clone(tmp_path):
    (folder := tmp_path / "my 课程").mkdir()
    for name in ("start.py", "pyproject.toml", "requirements.txt"):
        shutil.copy(ROOT / name, folder)
    clone = Clone(folder)
    assert clone.install() == ["venv", "."]
    return clone


def test_each_thing_is_installed_once(clone):
    assert clone.install() == []
    assert clone.install("test") == [".[test]"]
    assert clone.install("grade") == [".[grade,test]"]
    assert clone.install() == clone.install("test") == []


@pytest.mark.parametrize("name", ["requirements.txt", "pyproject.toml"])
def test_changed_requirements_are_noticed(clone, name):
    with (clone.folder / name).open("a") as file:
        file.write("# changed\n")
    assert clone.install() == ["."]


def test_a_moved_folder_gets_a_new_environment_with_the_same_extras(clone):
    clone.install("grade")
    clone.folder = clone.folder.rename(clone.folder.with_name("elsewhere"))
    assert clone.install() == ["venv", ".[grade]"]


def test_an_interrupted_install_starts_again(clone):
    clone.pip_outcome = KeyboardInterrupt()
    with pytest.raises(KeyboardInterrupt):
        clone.install("test")
    clone.pip_outcome = 0
    assert clone.install() == ["venv", "."]


def test_failing_to_get_an_extra_leaves_the_course_working_offline(clone):
    clone.pip_outcome = 1
    with pytest.raises(SystemExit, match="install failed"):
        clone.install("test")
    assert clone.install() == []


@pytest.mark.parametrize("first_install", [True, False])
def test_an_extra_that_cannot_be_had_is_forgotten(clone, first_install):
    if first_install:
        shutil.rmtree(clone.folder / ".venv")
    clone.lacking = "paddle"
    with pytest.raises(SystemExit, match="PaddlePaddle needs Python 3.11 to 3.13"):
        clone.install("paddle")
    assert clone.install() == (["venv", "."] if first_install else [])
    assert clone.install() == []


def test_an_extra_that_can_no_longer_be_had_is_dropped(clone):
    clone.install("paddle")
    clone.folder, clone.lacking = clone.folder.rename(clone.folder.with_name("new")), "paddle"
    assert clone.install() == ["venv", ".[paddle]", "."]
    assert clone.install() == []


@pytest.mark.parametrize(
    "log, cause",
    [
        ("ERROR: No matching distribution found for h5py>=3.11", "no h5py .* 3.11 to 3.14"),
        ("Max retries exceeded with url\nNo matching distribution found for h5py", "network"),
        ("ERROR: No matching distribution found for hatchling", "network"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("HINT: ... https://pip.pypa.io/warnings/enable-long-paths", "too long for Windows"),
        ("ERROR: something new", "pip says why above"),
    ],
)
def test_a_failure_names_its_likely_cause(clone, log, cause):
    clone.pip_outcome, clone.pip_log = 1, log
    with pytest.raises(SystemExit, match=cause):
        clone.install("test")


def test_the_course_is_found_without_its_pth_file(clone, monkeypatch):
    start = clone.script()
    monkeypatch.setenv("PYTHONPATH", "mine")
    monkeypatch.setattr(start.os, "execv", lambda *_: None)
    monkeypatch.setattr(start.signal, "signal", lambda *_: None)
    monkeypatch.setattr(start.subprocess, "call", lambda _: 0)
    start.hand_over("dnn_app_utils")
    assert os.environ["PYTHONPATH"].split(os.pathsep) == [str(clone.folder.resolve()), "mine"]


def test_an_environment_made_by_hand_is_kept(clone):
    (clone.folder / ".venv" / "course.json").unlink()
    assert clone.install() == ["."]


def test_an_unknown_extra_is_refused(clone):
    with pytest.raises(SystemExit, match="The extras are .* but got padel"):
        clone.install("padel")
