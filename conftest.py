"""Settings shared by the tests and by nbval's runs of the notebooks."""

import os
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("course", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("course")

# Naming a folder turns downloads off. The notebooks' saved outputs were made on the drawn cats.
os.environ["DNN_APP_DATA"] = os.environ.get("DNN_APP_DATA") or str(
    Path(__file__).parent / "datasets"
)
os.environ["DNN_APP_CATS"] = "drawn"
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["MPLBACKEND"] = "Agg"


@pytest.fixture(scope="session")
def photographs():
    """What load_data() returns."""
    from dnn_app_utils import load_data

    try:
        return load_data()
    except FileNotFoundError:
        pytest.skip("needs the cat photographs: set DNN_APP_DATA to the folder that holds them")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.name == "appendix_paddlepaddle.ipynb" and not find_spec("paddle"):
            item.add_marker(pytest.mark.skip("needs PaddlePaddle: python start.py install paddle"))


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("DNN_APP_NO_SKIPS") == "1" and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nDNN_APP_NO_SKIPS=1, so the skipped tests count as a failure.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
