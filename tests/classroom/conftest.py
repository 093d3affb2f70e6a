import pytest
from matplotlib import pyplot

import dnn_app_utils as dnn


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


@pytest.fixture(scope="session")
def cats():
    return dnn.load_cats("drawn").subset(slice(40))


@pytest.fixture(scope="session")
def digits():
    return dnn.load_mnist().subset(slice(300))
