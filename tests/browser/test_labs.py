"""The labs under a real mouse, keyboard and finger, in JupyterLab."""

import sys

import numpy as np
import pytest
from lab_page import LabPage
from PIL import Image

CELLS = {
    "set-up": """%matplotlib inline
import dnn_app_utils as dnn
from matplotlib import pyplot
digits = dnn.load_mnist().sample(3000)
network = dnn.mlp()
dnn.Trainer(network, dnn.Adam()).train(dnn.batch(dnn.reader(digits.images, digits.labels), 32), 3)
checkpoint = dnn.Checkpoint(network, digits.classes, "digit")""",
    "make": "slow = dnn.BackpropLab()\nslow.interval = 10**6",
    "slow": "slow",
    "surface": "surface = dnn.SurfaceLab()\nsurface",
    "set": "surface.set(rate=0.037)",
    "pad": "dnn.DrawingLab(checkpoint)",
    "upload": "dnn.UploadLab(checkpoint)",
    "plot": "pyplot.plot([1, 2])\nprint('playing:', slow.playing)",
}


@pytest.fixture(scope="module")
def labs(browser, serve, tmp_path_factory):
    folder = tmp_path_factory.mktemp("labs")
    with serve([sys.executable, "-m", "jupyterlab"], folder) as (address, token):
        yield LabPage(browser, address, token, folder, CELLS, width=800)


def says(cell, words):
    cell.get_by_role("status").get_by_text(words).wait_for()


def test_a_lab_draws_during_a_drag_and_fits_a_narrow_window(labs):
    cell = labs["surface"]
    move = labs.press(cell.locator(".noUi-handle").first)
    labs.next_frame(lambda: move(40, 0.5))
    says(cell, "Lower the rate")
    labs.page.mouse.up()
    assert cell.locator("img:visible").count() == 1
    for part in cell.locator(".dnn-lab, .dnn-lab-player, .dnn-lab-picture").all():
        assert part.evaluate("e => e.scrollWidth <= e.clientWidth + 1")
        assert part.evaluate("e => e.getBoundingClientRect().right < 800")


def test_the_browser_leaves_a_value_from_code_as_it_is(labs):
    labs.settle()  # or the end of the drag above could arrive after the cell has run
    labs.run("set")
    readout = labs["surface"].locator(".widget-readout").first
    readout.get_by_text("0.037").wait_for()
    labs.settle()
    assert readout.inner_text() == "0.037"
    move = labs.press(labs["surface"].locator(".noUi-handle").first)
    labs.next_frame(lambda: move(60, 0.5))
    labs.page.mouse.up()
    labs.settle()
    assert readout.inner_text() == "1"  # the last stop is still within reach
    labs.run("set")
    readout.get_by_text("0.037").wait_for()
    labs.settle()


def test_keyboard_and_touch_work_and_a_run_that_ends_asks_for_nothing(labs):
    cell = labs["surface"]
    cell.get_by_role("button", name="Reset").press("Enter")
    says(cell, "A step goes the opposite way")
    picture = cell.locator(".dnn-lab-picture")
    box = picture.bounding_box()
    picture.tap(position={"x": 0.515 * box["width"], "y": 0.47 * box["height"]})
    says(cell, "nearly flat")  # that is the lowest point
    labs.next_frame(lambda: cell.locator(".noUi-handle").nth(1).press("ArrowLeft"))
    timeline = cell.locator(".dnn-lab-player .widget-readout")
    timeline.fill("55")
    labs.next_frame(lambda: timeline.press("Enter"))
    cell.get_by_role("button", name="Play").tap()
    timeline.get_by_text("60").wait_for()
    labs.settle()
    assert cell.get_by_role("button", name="Play").is_visible()


def test_a_cell_runs_while_a_lab_plays_and_its_own_cell_stops_it(labs):
    play = labs["slow"].get_by_role("button", name="Play")
    note = labs["slow"].get_by_text("This is a picture of a lab")  # once a new lab replaces it
    for own, at_rest in [("slow", play), ("make", note)]:
        play.click()
        labs["slow"].get_by_role("button", name="Pause").wait_for()
        labs.run("plot")
        assert "playing: True" in labs["plot"].locator(".jp-OutputArea").inner_text()
        labs["plot"].locator("img").wait_for()
        labs.run(own)
        at_rest.wait_for()


def test_the_pad_answers_before_the_pen_lifts_and_clears(labs):
    cell = labs["pad"]
    move = labs.press(cell.locator("canvas"), 0.5, 0.85)
    for turn in np.linspace(0, 6.3, 16):
        move(0.5 + 0.25 * np.sin(turn), 0.5 + 0.35 * np.cos(turn))
    says(cell, "your drawing, the network says 0")
    labs.page.mouse.up()
    cell.get_by_role("button", name="Clear").click()
    says(cell, "Draw on the pad")
    for _ in range(6):
        cell.locator("canvas").press("Shift+ArrowUp")
    says(cell, "your drawing, the network says 1")


def test_a_photo_over_10_megabytes_uploads_and_a_bad_file_is_explained(labs, tmp_path):
    cell = labs["upload"]
    pixels = np.random.default_rng(0).integers(220, 256, size=(1900, 1900, 3), dtype=np.uint8)
    pixels[400:1500, 900:1000] = 0
    Image.fromarray(pixels).save(photo := tmp_path / "a&amp;b.bmp")
    assert photo.stat().st_size > 10 * 2**20
    cell.locator("input").set_input_files(photo)
    says(cell, "For a&amp;b.bmp, the network says 1")
    (notes := tmp_path / "notes.png").write_text("no picture")
    cell.locator("input").set_input_files(notes)
    says(cell, "That did not work. notes.png")


def test_after_a_restart_a_lab_is_a_picture_with_a_note(labs):
    labs.command("docmanager:save")
    labs.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    labs.open()
    cell = labs["surface"]
    cell.get_by_text("This is a picture of a lab").wait_for()
    cell.get_by_text("model not found").wait_for(state="attached")
    assert "widget" not in cell.inner_text() and cell.locator("img:visible").count() == 1
