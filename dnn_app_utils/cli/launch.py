"""Start JupyterLab on the course, as notebooks or as slides."""

import os
import platform
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from jupyterlab.labapp import LabApp

from ..data.locations import PACKAGE, shipped
from .folders import copy_course
from .notebooks import chapters, read
from .talks import copy_for_talk

JUPYTER = Path(__file__).with_name("jupyter")
SNAP_BROWSERS = [Path("/snap/bin", name) for name in ("firefox", "chromium", "brave", "opera")]


def course_folder() -> Path:
    """A clone's own notebooks. An installed package is no place for work, so there, a copy."""
    if not shipped("notebooks").is_relative_to(PACKAGE):
        return shipped("notebooks")
    folder = Path.home() / "dnn-course"
    copy_course(folder)
    return folder


def open_course(folder: Path | None, options: list[str]) -> None:
    folder = folder or course_folder()
    notebooks = sorted(folder.glob("*.ipynb"))
    if not notebooks:
        raise FileNotFoundError(
            f'there are no notebooks in {folder}. To put them there: dnn-course init "{folder}"'
        )
    first = folder / chapters()["1"].name
    run_lab(first if first in notebooks else notebooks[0], options, {})


def present(chapter: str, options: list[str]) -> None:
    if chapter in chapters():
        notebook = course_folder() / chapters()[chapter].name
    elif (notebook := Path(chapter)).suffix != ".ipynb":
        names = ", ".join(chapters())
        raise ValueError(f"expected one of {names} or a notebook's path, but got {chapter!r}.")
    if not notebook.is_file():
        raise FileNotFoundError(f"there is no notebook at {notebook}.")
    read(notebook)  # so that a damaged one is reported here, and not by an empty slide
    for original in chapters().values():
        if notebook.samefile(original):
            if original.is_relative_to(PACKAGE):
                notebook = course_folder() / original.name
            else:
                notebook = copy_for_talk(original)
    # A talk starts from the default look and layout, and leaves your own as they were.
    with TemporaryDirectory() as scratch:
        settings: dict[str, object] = {
            "ServerApp.tornado_settings": {"page_config_data": {"dnnPresent": True}},
            "LabApp.user_settings_dir": Path(scratch, "settings"),
            "LabApp.workspaces_dir": Path(scratch, "workspaces"),
        }
        run_lab(notebook, options, settings)


def setting_name(option: str) -> str:
    """Jupyter spells a setting in several ways: --allow-root is --ServerApp.allow_root=True."""
    name = option.partition("=")[0].rpartition(".")[2].lstrip("-").replace("-", "_")
    return "root_dir" if name == "notebook_dir" else name


def run_lab(notebook: Path, options: list[str], settings: dict[str, object]) -> None:
    """Run JupyterLab in this very process, so that nothing is left behind when it ends."""
    folder = notebook.parent.resolve()
    in_clone = folder.name in ("notebooks", "talks") and (folder.parent / "images").is_dir()
    root = folder.parent if in_clone else folder  # a clone's diagrams are in ../images
    address = quote((folder / notebook.name).relative_to(root).as_posix())
    defaults = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.allow_root": True,
        "ServerApp.root_dir": root,
        "LabApp.default_url": f"/lab/tree/{address}",
        "LabApp.app_settings_dir": JUPYTER / "settings",
        "LabApp.extra_labextensions_path": JUPYTER / "extensions",
        # Windows cannot open a file of WSL's, so there the browser gets the address itself.
        "ServerApp.use_redirect_file": "microsoft" not in platform.release().lower(),
        **settings,
    }
    given = {setting_name(option) for option in options}  # Jupyter refuses a setting given twice
    ours = [f"--{key}={value}" for key, value in defaults.items() if setting_name(key) not in given]
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # this Python's kernel, before any other "python3"
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    # Jupyter hands the browser its token in a file. A snap cannot read the usual, hidden, folder.
    if any(browser.exists() for browser in SNAP_BROWSERS):
        os.environ.setdefault("JUPYTER_RUNTIME_DIR", str(Path.home() / "jupyter-runtime"))
    print(f"Your notebooks are in {folder}\nTo stop, press Ctrl+C twice.", flush=True)
    LabApp.launch_instance([*ours, *options])
