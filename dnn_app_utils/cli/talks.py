"""The copies that `present` shows in a clone, so that a talk never changes the originals."""

from hashlib import sha256
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from .folders import write_whole
from .notebooks import chapters, read


def fingerprint(notebook: NotebookNode) -> str:
    """Changes with what a person writes, and not with what a run prints."""
    written = [(cell.source, cell.metadata.get("slideshow")) for cell in notebook.cells]
    return sha256(repr(written).encode()).hexdigest()


def copy_for_talk(chosen: Path) -> Path:
    """Copy the chapters into talks/, beside notebooks/. A copy that was typed in is kept."""
    folder = chosen.parent.with_name("talks")
    for path in chapters().values():  # all of them, since each links to the next
        original, copy = read(path), folder / path.name
        original.metadata.dnn_copied = fingerprint(original)
        if copy.exists():
            present = read(copy)
            if fingerprint(present) != present.metadata.get("dnn_copied"):
                print(f"Kept your changes in {copy}. For a fresh copy, rename or delete it.")
                continue
            if fingerprint(present) == fingerprint(original) and path.name != chosen.name:
                continue  # another talk may have it open
        write_whole(copy, nbformat.writes(original).encode())
    return folder / chosen.name
