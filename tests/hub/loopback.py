"""A real JupyterHub on loopback, with the example's settings. benchmarks/hub.py uses it too."""

import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import requests

ROOT = Path(__file__).parents[2]

ON_LOOPBACK = """
load_subconfig({example!r})
c.JupyterHub.bind_url = "http://127.0.0.1:{ports[0]}"
c.JupyterHub.hub_port = {ports[1]}
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
c.JupyterHub.services = [dict(name="test", api_token={token!r})]
scopes = ["admin:users", "admin:servers", "access:servers"]
c.JupyterHub.load_roles = [dict(name="test", services=["test"], scopes=scopes)]
c.Spawner.args += ["--LabApp.expose_app_in_browser=True", "--LabApp.news_url=None"]
c.Spawner.args += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
c.Spawner.environment["DNN_APP_CATS"] = "drawn"
"""
# Every student is this account, in a home folder of their own. Only the token can start them.
WITHOUT_ACCOUNTS = """
c.JupyterHub.authenticator_class = "null"
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {folder!r} + "/{{username}}"
c.Spawner.args += ["--allow-root"]
c.Spawner.environment["PYTHONPATH"] = {root!r}
"""


def free_ports(count):
    with ExitStack() as stack:
        probes = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [probe.getsockname()[1] for probe in probes]


def wait_for(condition, what):
    for _ in range(1500):
        if condition():
            return
        time.sleep(0.2)
    raise TimeoutError(what)


class Hub:
    def __init__(self, port, token):
        self.url, self.token = f"http://127.0.0.1:{port}", token

    def call(self, method, path, **json):
        headers = {"Authorization": f"token {self.token}"}
        reply = requests.request(method, self.url + path, headers=headers, json=json or None)
        reply.raise_for_status()
        return reply.json() if reply.content else None

    def is_up(self):
        try:
            return self.call("GET", "/hub/api/users") is not None
        except requests.RequestException:
            return False

    def start(self, name):
        self.call("POST", f"/hub/api/users/{name}/server")
        wait_for(lambda: not self.call("GET", f"/hub/api/users/{name}")["pending"], name)

    def stop(self, name):
        self.call("DELETE", f"/hub/api/users/{name}/server")
        wait_for(lambda: not self.call("GET", f"/hub/api/users/{name}")["pending"], name)


@contextmanager
def running_hub(folder, installed=None):
    """`installed` is where hub/install.sh put the course. Without it, no accounts are needed."""
    example = installed / "hub" if installed else ROOT / "hub"
    ports, token = free_ports(3), secrets.token_hex()
    settings = (ON_LOOPBACK + ("" if installed else WITHOUT_ACCOUNTS)).format(
        example=str(example / "jupyterhub_config.py"),
        ports=ports,
        token=token,
        folder=str(folder),
        root=str(ROOT),
    )
    (folder / "jupyterhub_config.py").write_text(settings)
    python = installed / "bin/python" if installed else sys.executable
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    with (folder / "hub.log").open("w") as log:
        command = [python, "-m", "jupyterhub"]
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    hub = Hub(ports[0], token)
    hub.pid = process.pid
    try:
        wait_for(lambda: process.poll() is not None or hub.is_up(), "the hub")
        assert process.poll() is None, (folder / "hub.log").read_text()
        yield hub
    finally:
        process.terminate()  # which stops the students' servers too
        process.wait(120)
