"""In a real kernel, a pass outlives its helpers and the first cell, and is saved with the file."""

import nbformat
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

import dnn_app_utils as dnn
from dnn_app_utils.exercises import solution

FIRST = "import numpy as np\nimport dnn_app_utils as dnn\nbook = dnn.Workbook(chapter=4)"
CELLS = [
    FIRST,
    "%time BASE = np.e\nfrom numpy import maximum",
    "def power(Z): return BASE ** (Z - maximum.reduce(Z))",
    "def softmax(Z): return power(Z) / power(Z).sum(axis=0)",
    "book.check(softmax, strict=True)",
    solution("Linear"),
    "book.check(Linear, strict=True)",
    "BASE = power = Linear = None",
    FIRST,
    "assert np.allclose(book.softmax(np.zeros((2, 1))), 0.5)",
    "assert 'Yours: softmax, Linear' in book.credit(dnn.Network([book.Linear(2)], (3,)))",
]


def test_passes_last_and_travel_though_their_cells_are_deleted(tmp_path, capsys):
    notebook = new_notebook(cells=[new_code_cell(source) for source in CELLS])
    NotebookClient(notebook, timeout=300).execute(cwd=str(tmp_path))
    notebook.cells = [cell for cell in notebook.cells if "book.check" in cell.source]
    nbformat.write(notebook, tmp_path / "saved.ipynb")
    dnn.Workbook(5).bring_forward(tmp_path / "saved.ipynb")
    assert capsys.readouterr().out == "Brought forward: softmax, Linear.\n"
