"""Any cell can be stopped, and run again, at any time. One kernel a chapter shows all of that."""

import re
from contextlib import contextmanager

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image, ImageDraw

from dnn_app_utils.cli.notebooks import chapters, has_tag, read, solved
from dnn_app_utils.exercises.catalog import CHAPTERS

PATHS = chapters()

# nbval does the full runs. Here there are fewer digits, and two epochs at most.
SHORTEN = """
import dataclasses, dnn_app_utils as dnn

def shorten():
    mnist, train = dnn.load_mnist(), dnn.Trainer.train
    few = mnist.sample(600).changed(test=mnist.test.sample(200))
    dnn.load_mnist = lambda: few
    dnn.Trainer.train = lambda self, reader, passes, *rest, **options: train(
        self, reader, min(passes, 2), *rest, **options
    )
    dnn.Recipe.lengthened = lambda self, examples: self
    for recipes in dnn.RECIPES.values():
        recipes["best"] = dataclasses.replace(recipes["best"], passes=2)

shorten()
"""
SMALLER = {
    "assert ": "_ = ",  # a shortened run misses the thresholds
    ", 2500": ", 50",
    ", 2000": ", 50",
    "split(2500)": "split(100)",
    "split(2000)": "split(150)",
    "cats.split(0.25)": "cats.sample(40).split(0.25)",
    '"catnet", cats,': '"catnet", cats.sample(40),',
    '"runs/catnet", cats)': '"runs/catnet", cats.sample(40))',
}

# Stop raises KeyboardInterrupt wherever the kernel is. This raises it in the second update.
PRESS_STOP = """
def press_stop():
    import sys, traceback

    updates = []

    def watch(frame, event, _):
        if event == "call" and frame.f_code.co_qualname in ("Optimizer.step", "update_parameters"):
            callers = {caller.f_code.co_qualname for caller, _ in traceback.walk_stack(frame)}
            if callers & {"Trainer.train", "fit"} and "trial" not in callers:  # not a rehearsal
                updates.append(frame)
            if len(updates) == 2:
                raise KeyboardInterrupt

    shell = get_ipython()

    def start(info):
        shell.events.unregister("pre_run_cell", start)
        sys.setprofile(watch)

    shell.events.register("pre_run_cell", start)
"""


class Kernel:
    def __init__(self, client):
        self.client = client

    def outputs(self, source):
        self.client.nb.cells = [nbformat.v4.new_code_cell(source)]
        return self.client.execute_cell(self.client.nb.cells[0], 0).outputs

    def run(self, source):
        """What the cell prints. It must raise nothing."""
        outputs = self.outputs(source)
        errors = [f"{each.ename}: {each.evalue}" for each in outputs if "ename" in each]
        assert not errors, source
        return "".join(each.text for each in outputs if each.get("name") == "stdout")

    def stop(self, source):
        self.run("press_stop()")
        errors = [each for each in self.outputs(source) if "ename" in each]
        assert [(each.ename, len(each.traceback)) for each in errors] == [("Stopped", 1)], source


@contextmanager
def kernel_in(folder):
    client = NotebookClient(nbformat.v4.new_notebook(), timeout=600, allow_errors=True)
    client.reset_execution_trackers()
    with client.setup_kernel(cwd=str(folder)):
        yield Kernel(client)


def code_cells(notebook, changes):
    """Without the cells that move the labs' sliders, which nbval runs."""
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    cells = [cell for cell in cells if not re.match(r"\w+\.set\(", cell.source)]
    for cell in cells:
        for old, new in changes.items():
            cell.source = cell.source.replace(old, new)
    return cells


@pytest.mark.parametrize("chapter", range(1, 7))
def test_a_solved_chapter_can_be_stopped_and_run_again(chapter, photographs, tmp_path, monkeypatch):
    monkeypatch.setenv("DNN_APP_CATS", "photos")
    monkeypatch.setenv("DNN_APP_WEIGHTS", str(tmp_path))  # chapter 6 must do without them
    for path in [PATHS[str(earlier)] for earlier in range(1, chapter)]:
        nbformat.write(solved(read(path)), tmp_path / path.name)
    cells = code_cells(solved(read(PATHS[str(chapter)])), SMALLER)
    has_long_runs = chapter >= 4
    assert any(has_tag(cell, "training") for cell in cells)

    with kernel_in(tmp_path) as kernel:
        kernel.run(PRESS_STOP + (SHORTEN if has_long_runs else ""))
        if has_long_runs:  # the later cells must work, even if no training was ever finished
            for cell in cells:
                (kernel.stop if has_tag(cell, "training") else kernel.run)(cell.source)

        first = {}
        for cell in cells:
            if has_tag(cell, "training") and not has_long_runs:
                kernel.stop(cell.source)
            first[cell.id] = kernel.run(cell.source)

        for cell in reversed(cells):
            again = kernel.run(cell.source)
            # A cell with a checkpoint goes on from it. A lab and the workbook remember too.
            if not re.search(r'resume="auto"|_lab\b|Workbook', cell.source):
                assert again == first[cell.id], cell.source

    printed, count = "".join(first.values()), len(CHAPTERS.get(chapter, []))
    assert "Yours: " in printed and "stands in" not in printed
    assert not count or f"{count} of {count} exercises passed" in printed
    assert has_long_runs or re.search(r"(\d+) of the \1 \w+ costs match", printed)
    assert chapter != 6 or "To get them by hand" in printed


@pytest.fixture
def outlines(tmp_path):
    """Outlined shapes on white, in a folder for each class, so that they load sorted by class."""
    random = np.random.default_rng(0)
    for name in ["ellipse", "line", "rectangle"]:
        (folder := tmp_path / "mine" / name).mkdir(parents=True)
        for i in range(20):
            picture = Image.new("RGB", (24, 20), "white")
            corners = random.integers(4, size=4) + [2, 2, 17, 14]
            colour = {"fill" if name == "line" else "outline": "navy"}
            getattr(ImageDraw.Draw(picture), name)(list(corners), width=2, **colour)
            picture.save(folder / f"{i}.png")
    return tmp_path


def validation_accuracies(printed):
    return [float(number) for number in re.findall(r"validation: ([\d.]+)%", printed)]


def test_every_network_of_chapter_4_learns_a_students_pictures(outlines):
    cells = code_cells(read(PATHS["4"]), {"MY_DATA = None": 'MY_DATA = "mine"'})
    with kernel_in(outlines) as kernel:
        accuracies = validation_accuracies("".join(kernel.run(cell.source) for cell in cells))
    assert len(accuracies) == 4 and min(accuracies) >= 80


@pytest.mark.parametrize(
    "settings, ending",
    [('"mine", None', "baseline"), ('"sizes.csv", "area"', "baseline RMSE")],
    ids=["pictures", "a quantity"],
)
def test_the_project_template_takes_a_students_data(settings, ending, outlines):
    rows = [f"{w},{h},{w * h + 0.5}" for w in range(1, 11) for h in range(1, 9)]
    (outlines / "sizes.csv").write_text("\n".join(["width,height,area", *rows]))
    changes = {
        "TARGET = None": f"MY_DATA, TARGET = {settings}",
        "FINISHED = False": "FINISHED = True",
        "(1, 2, 3)": "[1]",
    }
    cells = code_cells(read(PATHS["6"]), changes)
    start = next(i for i, cell in enumerate(cells) if has_tag(cell, "own-data"))
    with kernel_in(outlines) as kernel:
        printed = [kernel.run(cell.source) for cell in [cells[0], *cells[start:]]]
    assert ending in printed[-1] and "did not learn" not in "".join(printed)
