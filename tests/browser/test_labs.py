"""The labs under a real mouse, in JupyterLab."""

import time

import nbformat
import numpy as np
import pytest
from PIL import Image

import dnn_app_utils as dnn

CHAPTERS = sorted(path.name for path in dnn.shipped("notebooks").glob("0*.ipynb"))


def lab(page, control):
    """The first lab that has this control."""
    found = page.locator(".jp-OutputArea-output", has=page.locator(control)).first
    found.scroll_into_view_if_needed()
    return found


def answer(page, lab, action):
    """Do something, wait for a new picture, and return what the lab then says."""
    picture, status = lab.locator("img"), lab.get_by_role("status")
    before = picture.get_attribute("src"), picture.screenshot()
    action()
    deadline = time.monotonic() + 60
    while picture.get_attribute("src") == before[0] or "Working" in status.inner_text():
        assert time.monotonic() < deadline, status.inner_text()
        page.wait_for_timeout(20)
    page.wait_for_timeout(200)
    assert picture.screenshot() != before[1] and lab.locator("img").count() == 1
    return status.inner_text()


def drag(page, handle, distance):
    handle.hover()
    box = handle.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + distance, box["y"] + box["height"] / 2, steps=4)
    page.mouse.up()


@pytest.fixture(scope="module")
def chapter(run_all, course):
    path = course / "notebooks" / CHAPTERS[3]
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:  # nbval does the long runs in full
        cell.source = cell.source.replace("event_handler=curves", "event_handler=curves, passes=2")
        cell.source = cell.source.replace("assert MY_DATA or", "_ =").replace("), 3000)", "), 30)")
    nbformat.write(notebook, path)
    pages = {}

    def page(number):
        if number not in pages:
            pages[number] = run_all(CHAPTERS[number - 1])
            assert not pages[number].locator("[data-mime-type$='stderr']").all_inner_texts()
        return pages[number]

    return page


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_dragging_every_learning_rate_slider_retrains(number, chapter):
    page = chapter(number)
    sliders = page.locator(".widget-slider", has_text="learning rate")
    assert sliders.count() == [1, 2, 2, 1][number - 1]
    for slider in sliders.all():
        view = slider.locator("xpath=ancestor::*[contains(@class, 'jp-OutputArea-output')]")
        handle = slider.locator(".noUi-handle")
        said = answer(page, view, lambda handle=handle: drag(page, handle, -25))
        assert any(word in said for word in ["Learning", "Stalled", "Unstable", "Collapsed"])


def test_a_drawn_digit_gets_its_label(chapter):
    page = chapter(4)
    pad = lab(page, "canvas")

    def stroke(*points):
        pad.locator("canvas").hover(position=dict(zip("xy", points[0], strict=True)))
        box = pad.locator("canvas").bounding_box()
        page.mouse.down()
        for x, y in points:
            page.mouse.move(box["x"] + x, box["y"] + y, steps=5)
        page.mouse.up()

    assert "says 7" in answer(page, pad, lambda: stroke((50, 50), (180, 50), (100, 200)))
    pad.get_by_text("Clear").click()
    zero = [(120 + 50 * np.sin(t), 120 + 80 * np.cos(t)) for t in np.linspace(0, 6.3, 16)]
    assert "says 0" in answer(page, pad, lambda: stroke(*zero))


def test_a_20_megabyte_photo_uploads_and_a_bad_file_is_explained(chapter, tmp_path):
    page = chapter(1)
    upload = lab(page, "input[type=file]")
    pixels = np.random.default_rng(0).integers(256, size=(4000, 5000, 3), dtype=np.uint8)
    Image.fromarray(pixels).save(photo := tmp_path / "phone.jpg", quality=95)
    assert photo.stat().st_size > 20e6
    said = answer(page, upload, lambda: upload.locator("input").set_input_files(photo))
    assert "For phone.jpg, the network says" in said

    (notes := tmp_path / "notes.png").write_text("no picture")
    upload.locator("input").set_input_files(notes)
    upload.get_by_text("That did not work").wait_for()
    assert "notes.png" in upload.get_by_role("status").inner_text()
