"""Find the published weights of ResNet-18 on this computer, or download them once."""

import os
from pathlib import Path

from ..data.files.checks import sha256
from ..data.locations import shipped

REPOSITORY, FILE = "timm/resnet18.a1_in1k", "model.safetensors"
REVISION = "491b427b45c94c7fb0e78b5474cc919aff584bbf"
SHA256 = "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612"
TIMEOUT = 4.0  # seconds to wait for the hub's first answer

Folder = str | os.PathLike[str] | None


class WeightsMissing(FileNotFoundError):
    """ResNet-18's weights are not on this computer, and can't be downloaded."""


class WrongWeights(WeightsMissing, ValueError):
    """A file has the name of the weights, but other contents."""


def fetch_resnet18(folder: Folder = None) -> bool:
    """Can the weights be had? Downloads them if need be, or else prints how to get them."""
    try:
        weights_file(folder)
    except WeightsMissing as error:
        print(error)
        return False
    return True


def weights_file(folder: Folder = None) -> Path:
    """A true copy of the weights. A `folder`, or else DNN_APP_WEIGHTS, turns downloads off."""
    named = folder or os.environ.get("DNN_APP_WEIGHTS")
    path = Path(named).expanduser().absolute() if named else shipped("datasets")
    path = path if path.is_file() else path / FILE
    if path.is_file():
        return checked(path)
    if named:
        raise WeightsMissing(f"ResNet-18's weights are not in {path.parent}. {by_hand(path)}")
    try:
        return from_hub()
    except Exception as error:  # the hub's client has many kinds, and they vary with its version
        raise WeightsMissing(
            "ResNet-18's weights are not on this computer, and the download failed "
            f"({type(error).__name__}). Connect to the internet, and try again. {by_hand(path)} "
            "Where the hub is blocked, set the environment variable HF_ENDPOINT to a mirror."
        ) from error


def from_hub() -> Path:
    import huggingface_hub as hub

    cached = hub.try_to_load_from_cache(REPOSITORY, FILE, revision=REVISION)
    if isinstance(cached, str) and sha256(Path(cached)) == SHA256:
        return Path(cached)
    # Ask for the file's details first: a download that can't connect keeps trying for a long time.
    hub.get_hf_file_metadata(address(), token=False, timeout=TIMEOUT)
    damaged = isinstance(cached, str)
    path = hub.hf_hub_download(
        REPOSITORY, FILE, revision=REVISION, token=False, force_download=damaged
    )
    return checked(Path(path))


def address() -> str:
    from huggingface_hub import hf_hub_url

    return hf_hub_url(REPOSITORY, FILE, revision=REVISION)


def by_hand(path: Path) -> str:
    return f"To get them by hand, download {address()} (47 MB) and save it as {path}."


def checked(path: Path) -> Path:
    if sha256(path) != SHA256:
        raise WrongWeights(
            f"{path} is incomplete, or is not ResNet-18's weights: its checksum is wrong. "
            f"{by_hand(path)}"
        )
    return path
