"""`dnn-course init`, the solutions, and the commands' answers to bad input."""

import re
import subprocess
import sys

import nbformat
import numpy as np
import pytest

import dnn_app_utils as dnn
from dnn_app_utils.cli.main import main, parse
from dnn_app_utils.cli.notebooks import chapters, exercise_names, read, solved


def test_every_diagram_and_link_of_a_copy_leads_somewhere(tmp_path):
    folder = tmp_path / "my 课程" / "week 1"
    assert main(["init", str(folder)]) == 0
    assert len(list(folder.glob("*.ipynb"))) == len(chapters())
    links = []
    for path in folder.glob("*.ipynb"):
        nbformat.validate(notebook := read(path))
        prose = "\n".join(c.source for c in notebook.cells if c.cell_type == "markdown")
        links += re.findall(r"\]\((?!http|#)([^)#]+)", prose)
    assert {"images/neuron.png", "02_shallow_network.ipynb"} <= set(links)
    assert [link for link in links if not (folder / link).is_file()] == []


@pytest.mark.parametrize("options", [[], ["--solutions"]])
def test_work_is_kept_and_what_is_missing_comes_back(tmp_path, capsys, options):
    main(["init", str(tmp_path)])
    mine, lost = tmp_path / chapters()["1"].name, tmp_path / chapters()["2"].name
    mine.write_text("my work")
    lost.unlink()
    assert main(["init", str(tmp_path), *options]) == 0
    assert mine.read_text() == "my work" and lost.is_file()
    assert f"Kept your {mine.name}" in capsys.readouterr().out


def test_the_solutions_pass_their_checks_and_show_no_stale_output(tmp_path):
    main(["init", str(tmp_path), "--solutions"])
    for number in "1234":
        notebook, namespace = read(tmp_path / chapters()[number].name), {"np": np, "dnn": dnn}
        namespace["__name__"] = "__main__"
        assert not any(cell.get("outputs") for cell in notebook.cells)
        assert exercise_names(notebook)
        for position, name in exercise_names(notebook).items():
            exec(notebook.cells[position].source, namespace)
            dnn.check(namespace[name], strict=True)


def test_a_copy_keeps_the_presenters_notes(tmp_path):
    main(["init", str(tmp_path)])
    cells = read(tmp_path / chapters()["1"].name).cells
    assert {"slide_type": "notes"} in [cell.metadata.get("slideshow") for cell in cells]


def test_solving_leaves_the_original_alone():
    notebook = read(chapters()["1"])
    assert solved(notebook) != notebook == read(chapters()["1"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["init", "bad.ipynb"], "is a file"),
        (["assignments", "bad.ipynb"], "is a file"),
        (["--dir", "nowhere"], "no notebooks in nowhere"),
        (["present", "9"], "expected one of 1, 2, 3, 4, "),
        (["present", "missing.ipynb"], "no notebook at"),
        (["present", "bad.ipynb"], "could not be read"),
    ],
)
def test_bad_input_gets_a_plain_message(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bad.ipynb").write_text("[]")
    assert main(arguments) == 1
    assert message in capsys.readouterr().err


def test_only_the_commands_that_start_jupyter_take_its_options():
    for command in ([], ["open"], ["present", "1"]):
        args = parse([*command, "--port", "9000", "--debug"])
        assert args.jupyter_options == ["--port", "9000", "--debug"]
    with pytest.raises(SystemExit):
        parse(["train", "mlp", "--pases=3"])


def test_the_command_line_loads_no_jupyter():
    code = "import sys, dnn_app_utils.cli.main as cli; cli.parser(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"nbformat", "jupyterlab", "matplotlib", "IPython"} & set(loaded)
