import subprocess
import sys

import dnn_app_utils as dnn


def test_every_public_name_exists():
    assert all(getattr(dnn, name) is not None for name in dnn.__all__)


def test_importing_loads_nothing_heavy(tmp_path):
    script = "import sys, dnn_app_utils as dnn; dnn.L_layer_model; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert not {"matplotlib", "IPython", "h5py", "PIL"} & set(loaded.split())
