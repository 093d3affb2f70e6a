import os

import pytest
from hypothesis import settings

settings.register_profile("course", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("course")


@pytest.fixture(scope="session")
def photographs():
    """What load_data() returns. Tests never download, so DNN_APP_DATA must name the folder."""
    if not os.environ.get("DNN_APP_DATA"):
        pytest.skip("needs the cat photographs: set DNN_APP_DATA to the folder that holds them")
    from dnn_app_utils.data.cats import load_data

    return load_data()
