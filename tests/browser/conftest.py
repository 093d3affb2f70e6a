"""A real JupyterLab on loopback, driven by a real Chromium."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

import dnn_app_utils as dnn


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="browser tests need the dev extra")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("browser tests need chromium on the PATH")
    with api.sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@contextmanager
def server(command, folder):
    """Run a command that starts Jupyter and takes its options. Yields the address and token."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token, settings = secrets.token_hex(), folder / ".settings"
    tracker = settings / "@jupyterlab" / "notebook-extension" / "tracker.jupyterlab-settings"
    tracker.parent.mkdir(parents=True, exist_ok=True)
    tracker.write_text('{"windowingMode": "none"}')
    environment = os.environ | {
        "DNN_APP_CATS": "drawn",
        "JUPYTER_TOKEN": token,
        "JUPYTERLAB_SETTINGS_DIR": str(settings),
        "JUPYTERLAB_WORKSPACES_DIR": str(settings / "workspaces"),
    }
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    options += ["--LabApp.expose_app_in_browser=True", "--LabApp.news_url=None"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    options += ["--LabApp.extension_manager=readonly"]
    process = subprocess.Popen([*command, *options], cwd=folder, env=environment)
    try:
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            assert process.poll() is None, "Jupyter did not start"
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}", token
    finally:
        process.terminate()
        process.wait(60)


@pytest.fixture(scope="session")
def serve():
    return server


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """A copy of the notebooks, so that JupyterLab's autosave never touches the real ones."""
    folder = tmp_path_factory.mktemp("course")
    for name in ("notebooks", "images"):
        shutil.copytree(dnn.shipped(name), folder / name, ignore=shutil.ignore_patterns("runs"))
    return folder
