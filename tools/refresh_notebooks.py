"""Run notebooks and save their outputs: `python tools/refresh_notebooks.py [NOTEBOOK ...]`.

The outputs are made on the drawn cats, so that no photograph is ever saved. The "published run"
sections show only numbers, and need DNN_APP_DATA to name the folder of the photographs.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from dnn_app_utils import load_data, shipped
from dnn_app_utils.cli.notebooks import stamp

WIDGET = "application/vnd.jupyter.widget-view+json"


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as folder:
        for chapter in path.parent.glob("*.ipynb"):  # later chapters read the earlier ones
            shutil.copy(chapter, folder)
        options = {"record_timing": False, "store_widget_state": False, "coalesce_streams": True}
        NotebookClient(notebook, timeout=1200, **options).execute(cwd=folder)
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            # Without its kernel a widget is an error message, so keep only its picture.
            output.get("data", {}).pop(WIDGET, None)
    stamp(notebook)
    nbformat.write(notebook, path)


if __name__ == "__main__":
    os.environ["DNN_APP_CATS"] = "drawn"
    os.environ["TQDM_DISABLE"] = "1"  # a progress bar would be saved with the outputs
    load_data()
    for path in map(Path, sys.argv[1:] or sorted(shipped("notebooks").glob("*.ipynb"))):
        print(path.name, flush=True)
        refresh(path)
