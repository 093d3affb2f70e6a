"""Find the cat photographs on this computer, or download them."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pooch
from tqdm import tqdm

from .files.checks import not_the_data, sha256
from .locations import shipped


class File(NamedTuple):
    name: str
    name_online: str
    sha256: str


REPOSITORY = "BaiduOSS/DeepLearningAndPaddleTutorial"
URL = (
    f"https://raw.githubusercontent.com/{REPOSITORY}/"
    "d71136c105b78b57c5df1fe98e19e2fd8ee65045/lesson5/datasets/"
)
FILES = [
    File(
        "train_catvnoncat.h5",
        "train_images.h5",
        "fbe56ab67c3ae28d564e3a644189117976d6b31af0a3ce9bb17dbf22908af242",
    ),
    File(
        "test_catvnoncat.h5",
        "test_images.h5",
        "6a9d39ce52fa85953c5834695b8534a30ed8cfd54971fb2f080b5a24d002b951",
    ),
]
TIMEOUT = 4.0  # seconds of silence before a download is given up
PAUSES = [1.0, 3.0]  # seconds, before each new try at a busy server
DAY = 24 * 3600


class PhotographsMissing(FileNotFoundError):
    """The cat photographs are not on this computer, and can't be downloaded."""


class WrongPhotographs(PhotographsMissing, ValueError):
    """A file has the name of the photographs, but other contents."""


def cache_folder() -> Path:
    return Path(pooch.os_cache("dnn_app_utils"))


def fetch(file: File, insist: bool) -> Path:
    """Find a true copy of one file, downloading it unless DNN_APP_DATA says where to look."""
    only = os.environ.get("DNN_APP_DATA")
    folders = [Path(only).expanduser()] if only else [shipped("datasets"), cache_folder()]
    places = [folder / name for folder in folders for name in (file.name, file.name_online)]
    found = [path for path in places if path.is_file()]
    for path in found:
        if sha256(path) == file.sha256:
            return path

    waited = cache_folder() / "download failed"  # so that each chapter need not wait again
    if only:
        reason = f"DNN_APP_DATA names a folder without {file.name}"
    elif not insist and waited.exists() and time.time() - waited.stat().st_mtime < DAY:
        reason = "the download failed earlier today, and dnn.load_data() tries it again"
    else:
        started = time.monotonic()
        try:
            return download(file, cache_folder())
        except OSError as error:
            reason = f"the download failed ({type(error).__name__})"
        except ValueError:
            reason = "the download was incomplete or was something else, such as a sign-in page"
        if time.monotonic() - started > TIMEOUT / 2:
            with suppress(OSError):
                waited.touch()
    addresses = " and ".join(URL + each.name_online for each in FILES)
    by_hand = (
        f"To get them by hand, save {addresses} in {folders[-1]} . If that host is blocked, run "
        f"`git clone https://github.com/{REPOSITORY}`, and copy the two files from its folder "
        "lesson5/datasets, or set DNN_APP_DATA to that folder."
    )
    if found:
        wrong = not_the_data(found[0], "the published file, with its checksum")
        raise WrongPhotographs(f"the cat photographs can't be read. {wrong} {by_hand}")
    raise PhotographsMissing(f"the cat photographs are missing: {reason}. {by_hand}")


def download_photographs(folder: str | os.PathLike[str]) -> None:
    """Put the photographs in a folder that every user can read, for DNN_APP_DATA to name."""
    for file in FILES:
        download(file, Path(folder).expanduser()).chmod(0o644)


def download(file: File, folder: Path) -> Path:
    """pooch gives the file its name only once the hash matches, so a failure leaves nothing."""
    cache = pooch.create(folder, URL, registry={file.name: file.sha256})
    cache.urls[file.name] = URL + file.name_online
    return Path(cache.fetch(file.name, downloader=save))


def save(address: str, path: str, _: pooch.Pooch) -> None:
    """Download with a progress bar. A busy server or a broken line gets more tries."""
    import requests

    for pause in [*PAUSES, None]:
        try:
            with requests.get(address, timeout=TIMEOUT, stream=True) as reply:
                reply.raise_for_status()
                size = int(reply.headers.get("Content-Length", 0)) or None
                bar = {"desc": "cat photographs", "total": size, "leave": False, "delay": 0.5}
                with Path(path).open("wb") as file, tqdm.wrapattr(file, "write", **bar) as counted:
                    for chunk in reply.iter_content(1 << 14):
                        counted.write(chunk)
            return
        except (requests.HTTPError, requests.exceptions.ChunkedEncodingError):
            if pause is None or reply.status_code not in (200, 429, 500, 502, 503, 504):
                raise
            time.sleep(pause)
