import numpy as np
import pytest
from PIL import Image

import dnn_app_utils as dnn
from dnn_app_utils.cli.main import main


@pytest.fixture(scope="session")
def digits():
    return dnn.load_mnist().subset(slice(300))


@pytest.fixture
def colours(tmp_path):
    """Reddish and bluish pictures of 16x18, sorted by class, as a user's folder would be."""
    random = np.random.default_rng(0)
    for name, colour in [("red", (180, 40, 40)), ("蓝", (40, 40, 180))]:
        (folder := tmp_path / "colours" / name).mkdir(parents=True)
        for i in range(15):
            pixels = colour + random.integers(60, size=(16, 18, 3))
            Image.fromarray(pixels.astype(np.uint8)).save(folder / f"{i}.png")
    return tmp_path / "colours"


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs dnn-course in an empty folder, and returns its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: (main(list(map(str, words))), *capsys.readouterr())


@pytest.fixture
def stop_after():
    """Makes a handler that presses Stop in the middle of the next pass."""

    def make(passes):
        def handler(event):
            if event.pass_id > passes:
                raise KeyboardInterrupt

        return handler

    return make


@pytest.fixture
def weights():
    """The arrays of a network, or of a checkpoint on disk, in a form that == compares."""

    def of(source):
        network = source if isinstance(source, dnn.Network) else dnn.load_checkpoint(source).network
        return {name: value.tobytes() for name, value in network.state.items()}

    return of
