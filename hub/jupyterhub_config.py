"""JupyterHub for one class on one machine. install.sh puts this file in /opt/dnn/hub."""

import os
import sys
from pathlib import Path

c = get_config()  # noqa: F821
COURSE = Path(sys.prefix)  # /opt/dnn
os.environ.setdefault("NODE_PATH", "/usr/share/nodejs")  # where Debian keeps the proxy's parts

# Who may sign in: this machine's accounts in the group dnn, each with its own password.
c.JupyterHub.authenticator_class = "pam"
c.PAMAuthenticator.allowed_groups = {COURSE.name}

# Passwords never cross a network unencrypted: with no certificate, only this machine can connect.
if (COURSE / "hub/cert.pem").exists():
    c.JupyterHub.bind_url = "https://:443"
    c.JupyterHub.ssl_cert = str(COURSE / "hub/cert.pem")
    c.JupyterHub.ssl_key = str(COURSE / "hub/key.pem")
else:
    c.JupyterHub.bind_url = "http://127.0.0.1:8000"

# This runs as the student, each time that their server starts.
START = """
chmod 700 "$HOME" || exit  # nobody else may read their work
umask 077
ulimit -d 4000000  # past 4 GB, a notebook gets a MemoryError
python -m dnn_app_utils init "$HOME/dnn-course"  # writes only the files that are missing
exec jupyterhub-singleuser "$@"
"""
c.Spawner.cmd = ["/bin/sh", "-c", START, "sh"]
c.Spawner.notebook_dir = "~"
c.Spawner.default_url = "/lab/tree/dnn-course"
c.Spawner.environment = {
    "PATH": f"{COURSE}/bin:/usr/local/bin:/usr/bin:/bin",
    "DNN_APP_DATA": str(COURSE / "data"),
    "DNN_APP_WEIGHTS": str(COURSE / "data"),
    "OMP_NUM_THREADS": "1",  # one core each
}
c.Spawner.args = [
    "--KernelManager.transport=ipc",  # any account could listen to a kernel's TCP ports
    "--MappingKernelManager.cull_idle_timeout=7200",
    "--ServerApp.shutdown_no_activity_timeout=7200",
    "--ServerApp.terminado_settings={'shell_command': ['/bin/bash']}",  # keeps the PATH above
    "--LabApp.extension_manager=readonly",
]
c.Spawner.http_timeout = 300  # a whole class may sign in within one minute
c.JupyterHub.concurrent_spawn_limit = 200
