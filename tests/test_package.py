import ast
import subprocess
import sys
from pathlib import Path

import pytest

import dnn_app_utils as dnn

PACKAGE = Path(dnn.__file__).parent
MAY_USE = {"ops": [], "data": [], "dense": ["ops"], "nets": ["ops"]}
MAY_USE["runs"] = ["ops", "data", "dense", "nets"]


def test_every_public_name_exists():
    assert all(getattr(dnn, name) is not None for name in dnn.__all__)


def test_importing_loads_nothing_heavy(tmp_path):
    script = "import sys, dnn_app_utils as dnn; dnn.L_layer_model; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert not {"matplotlib", "IPython", "h5py", "PIL"} & set(loaded.split())


@pytest.mark.parametrize("folder", MAY_USE)
def test_imports_run_one_way(folder):
    for path in (PACKAGE / folder).glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level == 2:
                assert node.module.split(".")[0] in MAY_USE[folder], path
