"""Copies of the notebooks, which never replace anyone's work."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ..data.locations import shipped
from .notebooks import blank, chapters, read, solved

LINKED = re.compile(r"(?<=\]\()\.\./((images|docs)/([^)#\s]+))")


def with_diagrams(name: str, notebook: NotebookNode) -> dict[Path, bytes]:
    """The files that let a notebook stand alone: itself, its diagrams, and pages it links to."""
    text = nbformat.writes(notebook) + "\n"
    files = {Path(name): LINKED.sub(r"\1", text).encode()}
    for link, folder, file in LINKED.findall(text):
        if (path := shipped(folder) / file).is_file():  # a dead link is no reason to refuse
            files[Path(link)] = path.read_bytes()
    return files


def write_whole(path: Path, content: bytes) -> None:
    """All or nothing: half a file would be kept for ever, as if it were somebody's work."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.part")
    unfinished.write_bytes(content)
    unfinished.replace(path)


def write_new(folder: Path, files: dict[Path, bytes]) -> str:
    """Write those of the files that are not there yet, and say what happened."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"expected a folder, but {folder} is a file.")
    written, kept = 0, []
    for name, content in files.items():
        path = folder / name
        if not path.exists():
            write_whole(path, content)
            written += 1
        elif not path.is_file() or path.read_bytes() != content:
            kept.append(f"Kept your {name}. For a fresh copy, rename yours and repeat the command.")
    news = f"Wrote {written} of {len(files)} files" if written else "Nothing is missing"
    return "\n".join([f"{news} in {folder.resolve()}", *kept])


def copy_course(folder: Path, solutions: bool = False) -> str:
    files: dict[Path, bytes] = {}
    for path in chapters().values():
        notebook = blank(read(path))
        files |= with_diagrams(path.name, solved(notebook) if solutions else notebook)
    return write_new(folder, files)
