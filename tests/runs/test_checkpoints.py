"""Saving and loading: the user's own classes, and what survives a failure."""

import errno
import os
from pathlib import Path

import h5py
import numpy as np
import pytest

import dnn_app_utils as dnn

FIXTURE = Path(__file__).parents[1] / "fixtures" / "checkpoint_v1.h5"
ROWS = np.random.default_rng(0).normal(size=(5, 3))


class Leaky(dnn.Layer):
    def __init__(self, slope=0.01, notes=None):
        self.slope = slope

    def forward(self, A, mode):
        return np.where(A > 0, A, self.slope * A), A

    def backward(self, dZ, cache):
        return dZ * np.where(cache > 0, 1, self.slope), {}


class Block(dnn.Residual):
    def __init__(self, units, activation):
        super().__init__([dnn.Dense(units), activation()])


class ReLU(Leaky):
    """It has the name of one of the course's."""


class Absolute(dnn.Loss):
    def __init__(self, scale):
        self.scale = scale

    def forward(self, Z, Y):
        return self.scale * abs(Z - Y).sum(axis=0)

    def backward(self, Z, Y):
        return self.scale * np.sign(Z - Y)


def test_own_classes_come_back_at_any_depth_with_their_settings(tmp_path):
    notes = {"a": (1, [2.5, None]), 3: np.arange(4).reshape(2, 2), "type": np.float32(0.5)}
    layers = [dnn.Residual([Block(3, Leaky), Leaky(0.3, notes)]), ReLU(0.7), dnn.Dense(1)]
    network = dnn.Network(layers, (3,), loss=Absolute(2), seed=5)
    dnn.save_checkpoint(path := tmp_path / "own.h5", dnn.Checkpoint(network))
    with pytest.raises(ValueError, match=r"own Absolute and ReLU.*layers=\[Absolute, Block, L"):
        dnn.load_checkpoint(path, layers=[Leaky, Block])
    again = dnn.load_checkpoint(path, layers=[Leaky, Block, ReLU, Absolute]).network
    assert np.array_equal(again.predict(ROWS), network.predict(ROWS)) and again.loss.scale == 2
    assert repr(again.layers[0].layers[1].settings["notes"]) == repr(notes)


def test_a_class_that_has_changed_is_not_called_damage(tmp_path):
    network = dnn.Network([Leaky(0.3), dnn.Dense(2)], (3,))
    dnn.save_checkpoint(path := tmp_path / "own.h5", dnn.Checkpoint(network, ["a", "b"]))
    changed = type("Leaky", (Leaky,), {"__init__": lambda self, leak=0.1: None})
    with pytest.raises(ValueError, match="does not fit your Leaky: .* no argument notes, slope"):
        dnn.load_checkpoint(path, layers=[changed])


class Counting(Leaky):
    """It learns something in an attribute, which no checkpoint would keep."""

    count = 0

    def forward(self, A, mode):
        self.count += mode.training
        return super().forward(A + self.count, mode)


@pytest.mark.parametrize(
    "layer, message",
    [(Leaky(notes=np.tanh), "Leaky's setting 'notes' cannot"), (Counting(), "other answers")],
)
def test_what_cannot_be_saved_is_refused_before_training(layer, message, digits, tmp_path):
    events = []
    with pytest.raises(ValueError, match=message):
        dnn.train([layer, dnn.Dense(10)], digits, out=tmp_path, event_handler=events.append)
    assert not events and not list(tmp_path.glob("*.h5"))


def test_a_full_disk_leaves_the_last_checkpoint_whole(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path, names = tmp_path / "best.h5", list("0123456789")
    dnn.save_checkpoint(path, dnn.Checkpoint(dnn.mlp(seed=1), names))
    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="best.h5: No space"):
        dnn.save_checkpoint(path, dnn.Checkpoint(dnn.mlp(seed=2), names))
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == before


def test_damage_is_an_error_or_harmless_and_never_a_wrong_number(tmp_path, weights):
    dnn.save_checkpoint(path := tmp_path / "damaged.h5", dnn.load_checkpoint(FIXTURE))
    content, expected = path.read_bytes(), weights(FIXTURE)
    for cut in (b"", b"<html>", content[: len(content) // 2]):
        path.write_bytes(cut)
        with pytest.raises(ValueError, match="damaged.h5 is damaged"):
            dnn.load_checkpoint(path)
    for place in range(0, len(content), 131):
        path.write_bytes(content[:place] + bytes([content[place] ^ 16]) + content[place + 1 :])
        try:
            assert weights(path) == expected
        except ValueError as error:
            assert "is damaged" in str(error)


def test_a_newer_or_missing_checkpoint_is_named(tmp_path):
    (path := tmp_path / "new.h5").write_bytes(FIXTURE.read_bytes())
    with h5py.File(path, "r+") as file:
        file.attrs["format_version"] = 3
    with pytest.raises(ValueError, match="newer"):
        dnn.load_checkpoint(path)
    with pytest.raises(FileNotFoundError, match="absent.h5"):
        dnn.load_checkpoint(tmp_path / "absent.h5")
