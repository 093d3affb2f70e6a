"""The example hub, as far as it can be tested without system accounts."""

import shutil
import sys
import tempfile
from pathlib import Path

import pytest
import requests
from loopback import ROOT, running_hub
from traitlets.config import PyFileConfigLoader

from dnn_app_utils.cli.notebooks import chapters


def test_only_a_hub_with_a_certificate_listens_to_the_network(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setenv("NODE_PATH", "")
    example = PyFileConfigLoader(str(ROOT / "hub/jupyterhub_config.py"))
    assert example.load_config().JupyterHub.bind_url.startswith("http://127.0.0.1:")
    (tmp_path / "hub").mkdir()
    (tmp_path / "hub/cert.pem").touch()
    assert example.load_config().JupyterHub.bind_url.startswith("https://")


def test_a_student_gets_a_private_copy_that_is_never_overwritten():
    pytest.importorskip("jupyterhub", reason="needs the hub extra")
    if not shutil.which("configurable-http-proxy"):
        pytest.skip("JupyterHub needs configurable-http-proxy on the PATH")
    # Not pytest's own folder, whose name is too long for a kernel's socket.
    with tempfile.TemporaryDirectory() as folder, running_hub(Path(folder)) as hub:
        home = Path(folder, "student1")
        (home / "dnn-course").mkdir(parents=True)
        (mine := home / "dnn-course" / chapters()["1"].name).write_text("my work")
        hub.call("POST", "/hub/api/users/student1")
        hub.start("student1")
        listing = hub.call("GET", "/user/student1/api/contents/dnn-course")["content"]
        assert {item["name"] for item in listing} > {path.name for path in chapters().values()}
        assert mine.read_text() == "my work"
        assert home.stat().st_mode & 0o077 == 0
        assert requests.get(f"{hub.url}/user/student1/api/contents").status_code == 403

        hub.call("POST", "/user/student1/api/kernels", name="python3")
        assert '"transport": "ipc"' in next(home.rglob("kernel-*.json")).read_text()
