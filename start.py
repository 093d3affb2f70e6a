"""Set the course up in .venv, beside this file, and start it. Needs only Python 3.11 to 3.14.

python start.py                     open the course; options such as --port=9000 go to Jupyter
python start.py test [OPTIONS]      run the tests and the notebooks; the options go to pytest
python start.py install [EXTRA...]  only install, with extras such as paddle or grade
python start.py COMMAND ...         any command of dnn-course, such as: present 1

If there is no `python`, type `python3` on macOS and Linux, or `py` on Windows.
"""

import hashlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036 (an old Python must parse this whole file)
    sys.exit(
        f"The course needs Python 3.11 or later, but this is {sys.version.split()[0]}.\n"
        "Install one from 3.11 to 3.14, from python.org, and run start.py with that."
    )

import tomllib

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
RECORD = VENV / "course.json"  # where .venv was made, and what is in it
BUSY = VENV / "installing"  # still there afterwards only if an install was cut short
LOG = VENV / "pip.log"
VERSIONS = "3.11 to 3.14"
LAUNCHER = "py" if os.name == "nt" else "python3"
NETWORK = (  # as pip's log shows it. hatchling is fetched first, and suits every Python.
    r"Max retries exceeded|Retry\(total=0|Read timed out|incomplete-download|HTTP error 5"
    r"|No matching distribution found for hatchling"
)


def python_works(*arguments: str) -> bool:
    try:
        return subprocess.run([PYTHON, *arguments], capture_output=True).returncode == 0
    except OSError:
        return False


def read_record() -> dict:
    try:
        return json.loads(RECORD.read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return {}


def make_environment() -> None:
    print(f"Making a new environment in {VENV}", flush=True)
    for old in set(VENV.iterdir()) - {BUSY, RECORD}:
        if old.is_dir() and not old.is_symlink():
            shutil.rmtree(old)
        else:
            old.unlink()
    if subprocess.call([sys.executable, "-m", "venv", VENV]):
        sys.exit("Python could not make an environment. On Debian or Ubuntu, install python3-venv.")


def link_by_relative_path() -> None:
    """Before 3.13, Python on Windows misreads a .pth file that names a folder such as 课程."""
    for link in VENV.glob("[Ll]ib/**/site-packages/*dnn_app_utils*.pth"):
        link.write_text(os.path.relpath(ROOT, link.resolve().parent), encoding="utf-8")


def install(extras: list[str]) -> None:
    """Bring .venv up to date. If it already is, this takes a moment and needs no network."""
    project = (ROOT / "pyproject.toml").read_bytes()
    known = tomllib.loads(project.decode())["project"]["optional-dependencies"]
    if not set(extras) <= set(known):
        sys.exit(f"The extras are {', '.join(known)}, but got {', '.join(extras)}.")
    record = read_record()
    kept = sorted(set(record.get("extras", [])) & set(known))  # those that once installed well
    digest = hashlib.sha256(project + (ROOT / "requirements.txt").read_bytes()).hexdigest()
    wanted = {"folder": str(ROOT), "requirements": digest, "extras": sorted({*extras, *kept})}
    moved = record.get("folder", str(ROOT)) != str(ROOT)
    broken = moved or BUSY.exists() or not python_works("-c", "")
    if record == wanted and not broken:
        return
    if broken and Path(sys.prefix).resolve() == VENV.resolve():
        sys.exit("The environment must be made again, but is in use. Type deactivate, and retry.")

    VENV.mkdir(exist_ok=True)
    BUSY.touch()
    if broken:
        RECORD.write_text(json.dumps({"extras": kept}), encoding="utf-8")
        make_environment()
    python_works("-m", "ensurepip")  # a .venv that uv made has no pip
    print("Installing the course's packages. The first time takes a few minutes.", flush=True)
    status = pip_install(sorted({*extras, *kept}))
    if status == 1 and (old := sorted(set(kept) - set(extras))) and not pip_said(NETWORK):
        print(f"Trying again without {', '.join(old)}, which you can add later.", flush=True)
        status, wanted["extras"] = pip_install(extras), sorted(set(extras))
    link_by_relative_path()
    if status == 0:
        RECORD.write_text(json.dumps(wanted), encoding="utf-8")
    if status == 0 or status == 1 and not broken:  # pip gave up in good order: keep what worked
        BUSY.unlink()
    if status:
        sys.exit(f"\nThe install failed. {likely_cause()}")
    LOG.unlink(missing_ok=True)


def pip_install(extras: list[str]) -> int:
    """Building these packages from source would take long, and on most computers then fail."""
    LOG.unlink(missing_ok=True)
    options = ["--prefer-binary", "--only-binary=h5py,numpy,pandas,pi-heif", f"--log={LOG}"]
    target = f".[{','.join(extras)}]" if extras else "."
    return subprocess.call([str(PYTHON), "-m", "pip", "install", *options, "-e", target], cwd=ROOT)


def pip_said(pattern: str) -> list[str]:
    log = LOG.read_text(encoding="utf-8", errors="replace") if LOG.exists() else ""
    return re.findall(pattern, log)


def likely_cause() -> str:
    if pip_said(r"No space left|not enough space|Disk quota exceeded"):
        return "The disk is full. The course needs about 1 GB, and PaddlePaddle 1 GB more."
    if pip_said(r"enable-long-paths|WinError 206"):
        return "A path is too long for Windows. Move the course to a short one, such as C:\\dnn."
    if pip_said(r"OSError: \[(?:Errno 13|WinError 5|WinError 32)\]"):
        return "A file is in use or protected. Close JupyterLab and editors, and try again."
    if pip_said(NETWORK):
        return "pip can't reach its packages. Check the network and any proxy, and try again."
    lacking = pip_said(r"(?:No matching distribution found|Failed building wheel) for ([\w.-]+)")
    if lacking and "paddle" in lacking[-1]:
        return (
            "PaddlePaddle needs Python 3.11 to 3.13, on x86-64 Linux or Windows, or Apple silicon. "
            f"Only its appendix uses it: `{LAUNCHER} start.py` starts the course without."
        )
    if lacking:
        return (
            f"There is no {lacking[-1]} for this Python and computer. The course works with 64-bit "
            f"Python {VERSIONS}, from python.org. Delete {VENV}, and run start.py with that."
        )
    return f"pip says why above, and in {LOG}. The course works with Python {VERSIONS}."


def hand_over(*arguments: str) -> int:
    """Become the environment's Python, so that closing this process leaves nothing behind."""
    # .venv finds the course through a .pth file, which Python skips once iCloud marks it hidden.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.getenv("PYTHONPATH")]))
    command = [str(PYTHON), "-m", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Windows has no exec. Ctrl+C reaches both.
    return subprocess.call(command)


def main(arguments: list[str]) -> int:
    command, rest = "".join(arguments[:1]), arguments[1:]
    if command in ("-h", "--help"):
        print(__doc__, end="")
        return 0
    if command == "install":
        install(rest)
        return 0
    if command == "test":
        install(["test"])
        os.chdir(ROOT)
        return hand_over("pytest", "--nbval", "--nbval-current-env", "tests", "notebooks", *rest)
    install([])
    return hand_over("dnn_app_utils", *arguments)


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run the same command again to finish the install.")
    except OSError as error:
        sys.exit(f"{error}\nIs the course complete, and in a folder that you can write to?")
