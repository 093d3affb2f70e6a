"""MNIST, the choice of cats, and the download, from a server on this computer."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import h5py
import numpy as np
import pytest

from dnn_app_utils.data import cats, download, locations
from dnn_app_utils.data.files.digits import looks_like_mnist
from dnn_app_utils.data.mnist import load_mnist


def test_mnist_is_whole_from_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    digits = load_mnist()
    assert digits.images.shape == (60000, 28, 28) and len(digits.test) == 10000
    header = np.array([0x803, 60000, 28, 28], ">u4").tobytes()
    published = "6bbc9ace898e44ae57da46a324031adb"
    assert hashlib.md5(header + digits.images.tobytes()).hexdigest() == published
    assert digits.labels[:5].tolist() == [5, 0, 4, 1, 9] and digits.classes == list("0123456789")
    assert looks_like_mnist(digits.images)
    assert not looks_like_mnist(255 - digits.images[:50])
    assert not looks_like_mnist(np.roll(digits.images[:50], 3, axis=2))
    assert not looks_like_mnist(digits.images[:50, 1:])


def test_a_wheel_has_its_own_files(tmp_path, monkeypatch):
    monkeypatch.setattr(locations, "PACKAGE", tmp_path)
    (tmp_path / "shipped" / "images").mkdir(parents=True)
    assert locations.shipped("images") == tmp_path / "shipped" / "images"


def test_the_photographs(photographs):
    train_x, train_y, test_x, test_y, classes = photographs
    assert train_x.shape == (209, 64, 64, 3) and test_x.shape == (50, 64, 64, 3)
    assert train_y.shape == (1, 209) and (train_y.sum(), test_y.sum()) == (72, 33)
    assert classes.tolist() == [b"non-cat", b"cat"]


def write_cats(path, *parts):
    with h5py.File(path, "w") as file:
        file["list_classes"] = np.array([b"non-cat", b"cat"])
        for part in parts:
            file[f"{part}_set_x"] = np.zeros((2, 4, 4, 3), np.uint8)
            file[f"{part}_set_y"] = [0, 1]
    return path.read_bytes()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        fault, body = self.server.fault, self.server.files[self.path[1:]]
        self.server.requests += 1
        if fault == "hang":
            self.server.finished.wait()
            return
        body = b"<html>Sign in</html>" if fault == "web page" else body
        busy = fault == "busy" or fault == "busy twice" and self.server.requests <= 2
        self.send_response(404 if fault == "not found" else 503 if busy else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:100] if fault == "cut short" else body)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Stand-ins for the photographs and the drawings, and an empty cache."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.fault, server.requests, server.finished = None, 0, threading.Event()
    server.files, files = {}, []
    for file, part in zip(download.FILES, ["train", "test"], strict=True):
        server.files[file.name_online] = body = write_cats(tmp_path / part, part)
        files.append(file._replace(sha256=hashlib.sha256(body).hexdigest()))
    write_cats(tmp_path / "drawn_cats.h5", "train", "test")
    for module in (cats, download):
        monkeypatch.setattr(module, "FILES", files)
        monkeypatch.setattr(module, "shipped", lambda name: tmp_path)
    monkeypatch.setattr(download, "PAUSES", [0, 0])
    monkeypatch.setattr(download, "URL", f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.setattr(download, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("DNN_APP_DATA", raising=False)
    monkeypatch.delenv("DNN_APP_CATS", raising=False)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.finished.set()
    server.shutdown()
    server.server_close()


def test_downloads_once(server, capsys):
    assert cats.load_data()[1].tolist() == [[0, 1]]
    assert cats.load_cats().name == "cat photographs"
    assert server.requests == 2
    assert capsys.readouterr() == ("Using the cat photographs: 2 to train on, 2 to test.\n", "")


@pytest.mark.parametrize("fault", ["hang", "web page", "not found", "cut short", "busy"])
def test_a_failed_download_leaves_nothing(server, tmp_path, monkeypatch, fault):
    server.fault = fault
    monkeypatch.setattr(download, "TIMEOUT", 0.2)
    with pytest.raises(cats.PhotographsMissing, match="train_images.h5.*cache.*git clone"):
        cats.load_data()
    assert {path.name for path in (tmp_path / "cache").iterdir()} <= {"download failed"}


def test_a_busy_server_is_tried_again(server):
    server.fault = "busy twice"
    assert len(cats.load_data()[0]) == 2 and server.requests == 4


def test_only_the_first_chapter_waits_in_vain(server, tmp_path, monkeypatch, capsys):
    server.fault = "hang"
    monkeypatch.setattr(download, "TIMEOUT", 0.2)
    assert cats.load_cats().name == "drawn cats"
    server.fault = None
    monkeypatch.setattr(download, "TIMEOUT", 30)
    assert cats.load_cats().name == "drawn cats" and "earlier today" in capsys.readouterr().out
    assert len(cats.load_data()[0]) == 2
    assert cats.load_cats().name == "cat photographs"


def test_downloading_for_a_whole_class(server, tmp_path, monkeypatch):
    download.download_photographs(tmp_path / "for all")
    monkeypatch.setenv("DNN_APP_DATA", str(tmp_path / "for all"))
    assert len(cats.load_data()[0]) == 2
    assert [path.stat().st_mode & 0o004 for path in (tmp_path / "for all").iterdir()] == [4, 4]


def test_a_damaged_cache_is_mended(server, tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache" / "train_catvnoncat.h5").write_bytes(b"half")
    assert len(cats.load_data()[0]) == 2


def test_a_named_folder_is_checked_and_never_downloaded_to(server, tmp_path, monkeypatch):
    monkeypatch.setenv("DNN_APP_DATA", str(tmp_path))
    with pytest.raises(cats.PhotographsMissing, match="DNN_APP_DATA"):
        cats.load_data()
    for name, body in server.files.items():
        (tmp_path / name).write_bytes(body)
    assert len(cats.load_data()[0]) == 2
    (tmp_path / "test_images.h5").write_bytes(b"<!DOCTYPE html>")
    with pytest.raises(ValueError, match="test_images.h5 isn't the data.*web page"):
        cats.load_data()
    assert server.requests == 0


def test_falling_back_says_why_in_one_line(server, capsys):
    server.fault = "not found"
    assert cats.load_cats().name == "drawn cats"
    (line,) = capsys.readouterr().out.splitlines()
    assert "drawn cats" in line and "download failed" in line and "by hand" in line
    with pytest.raises(cats.PhotographsMissing):
        cats.load_cats("photos")


def test_forcing_the_choice(server, monkeypatch, capsys):
    monkeypatch.setenv("DNN_APP_CATS", "drawn")
    assert cats.load_cats().classes == ["non-cat", "cat"] and server.requests == 0
    assert capsys.readouterr().out == "Using the drawn cats: 2 to train on, 2 to test.\n"
    assert cats.load_cats("photos").name == "cat photographs"
    with pytest.raises(ValueError, match="'photos' or 'drawn'"):
        cats.load_cats("dogs")
