"""The slide show's controls, in a real browser at 1280 x 720, on a small talk of its own."""

import os
import shutil
import sys
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from slide_show import COMMAND, PANEL, offline_page, visit

from dnn_app_utils.cli.folders import copy_course
from dnn_app_utils.cli.launch import JUPYTER
from dnn_app_utils.cli.notebooks import chapters

PAD = "dnn.DrawingLab(dnn.Checkpoint(dnn.softmax_regression(), list('0123456789')))"


def cell(make, kind, source, **more):
    return make(source, metadata={"slideshow": {"slide_type": kind}}, **more)


def write_talk(path, *cells):
    kernel = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(new_notebook(cells=list(cells), metadata={"kernelspec": kernel}), path)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slides") / "my 课程"
    copy_course(folder)
    saved = nbformat.v4.new_output("stream", text="saved result")
    write_talk(
        folder / "a talk.ipynb",
        cell(new_markdown_cell, "slide", "# A talk"),
        cell(new_markdown_cell, "notes", "For presenters: smile."),
        cell(new_code_cell, "skip", "import time\nimport dnn_app_utils as dnn"),
        cell(new_markdown_cell, "slide", r"## Maths $\frac{a}{b}$"),
        cell(new_markdown_cell, "slide", "## Tall\n\n" + "line\n\n" * 20 + "the foot"),
        cell(new_code_cell, "slide", "dnn.Playground()"),
        cell(new_code_cell, "slide", PAD),
        cell(new_code_cell, "slide", "print('asleep', flush=True)\ntime.sleep(pause)"),
        cell(new_code_cell, "slide", "print('new result')", outputs=[saved]),
        cell(new_markdown_cell, "-", "On to [part two](next.ipynb)."),
    )
    write_talk(
        folder / "next.ipynb",
        cell(new_markdown_cell, "slide", "# Part two"),
        *(cell(new_markdown_cell, "slide", f"## Step {n}\n\n" + "line\n\n" * 9) for n in range(30)),
        cell(new_code_cell, "slide", "import dnn_app_utils as dnn\ndnn.SurfaceLab()"),
    )
    return folder


@pytest.fixture(scope="module")
def talk(browser, serve, folder):
    with (
        serve([*COMMAND, "present", str(folder / "a talk.ipynb")], folder.parent) as (url, token),
        offline_page(browser, url) as page,
    ):
        with pytest.raises(HTTPError, match="403"):
            build_opener(ProxyHandler({})).open(f"{url}/api/contents")
        visit(page, f"{url}/?token={token}", ".dnn-shown h1")
        yield page


def place(page):
    return page.inner_text(".dnn-bar output")


def jump(page, number):
    page.evaluate("document.activeElement.blur()")
    page.keyboard.type(f"{number}\n")
    assert place(page).startswith(f"{number} /")


def test_stray_keys_and_double_clicks_change_nothing(talk):
    jump(talk, 1)
    talk.dblclick(".dnn-shown h1")
    talk.keyboard.type("x\n")  # in a notebook, these cut a cell and show its Markdown
    assert talk.evaluate(f"{PANEL}.model.cells.length") == 10
    assert talk.locator(".dnn-shown h1").is_visible()


def test_a_clicker_reaches_the_foot_of_a_tall_slide(talk):
    talk.select_option(".dnn-bar select", label="3. Tall")
    talk.keyboard.press("PageDown")
    assert place(talk) == "3 / 7"
    assert talk.locator(".dnn-shown p:text('the foot')").bounding_box()["y"] < 670
    talk.keyboard.press("PageDown")
    assert place(talk) == "4 / 7"


def test_a_reload_keeps_the_place_and_the_notes(talk):
    jump(talk, 2)
    with talk.expect_popup() as popup:
        talk.keyboard.press("s")
    notes = popup.value
    visit(talk, talk.url, ".dnn-shown mjx-math")
    assert place(talk) == "2 / 7"
    notes.keyboard.press("ArrowLeft")
    notes.wait_for_selector("text=For presenters: smile.")
    assert notes.locator("aside mfrac").count() == 1 and "frac" not in notes.inner_text("body")
    assert "For presenters" not in talk.inner_text(".dnn-deck")
    notes.close()


def test_a_run_names_the_slide_that_failed_and_can_be_stopped(talk):
    jump(talk, 7)
    talk.keyboard.press("r")
    assert "Slide 6 failed. NameError: name 'pause'" in talk.inner_text(".dnn-alert")
    assert talk.inner_text(".dnn-shown .jp-OutputArea-output") == "saved result"

    talk.click(".dnn-alert :text('Show it')")
    talk.wait_for_selector(".dnn-shown .jp-OutputArea-output:has-text('NameError')")
    talk.fill(".dnn-shown .cm-content", "print('again', flush=True)\ntime.sleep(600)")
    talk.click(".dnn-alert :text('Run on')")
    talk.wait_for_selector(".dnn-shown .jp-OutputArea-output:has-text('again')")
    talk.keyboard.press("i")
    assert "Slide 6 was stopped" in talk.inner_text(".dnn-alert")
    talk.click(".dnn-alert :text('Close')")

    jump(talk, 7)
    talk.keyboard.press("Shift+Enter")
    talk.wait_for_selector(".dnn-shown .jp-OutputArea-output:has-text('new result')")
    assert place(talk) == "7 / 7"


def test_labs_are_live_and_fill_their_slides(talk):
    jump(talk, 4)
    if not talk.locator(".dnn-ran").count():
        talk.keyboard.press("r")
        talk.click(".dnn-alert :text('Close')")
    picture, slider = ".dnn-shown .dnn-lab-picture", ".dnn-shown .noUi-handle"
    talk.wait_for_selector(f"{picture}[style*='--dnn-width']")
    assert talk.locator(picture).bounding_box()["width"] > 1000
    label = talk.locator(".dnn-shown .widget-label:visible").first
    assert label.evaluate("label => getComputedStyle(label).fontSize") == "20px"
    before = talk.get_attribute(picture, "src")
    talk.locator(slider).first.press("ArrowRight")
    talk.wait_for_selector(f"{picture}:not([src='{before}'])")
    assert place(talk) == "4 / 7"

    talk.keyboard.press("PageDown")
    talk.set_viewport_size({"width": 1920, "height": 1080})  # the pen must allow for the scale
    talk.wait_for_selector(".dnn-deck[style*='--dnn-scale: 1.5']")
    pad = talk.locator(".dnn-shown canvas")
    box = pad.bounding_box()
    talk.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.2)
    talk.mouse.down()
    talk.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.8, steps=4)
    talk.mouse.up()
    ink = "c => c.getContext('2d').getImageData(c.width / 2, c.height * 0.78, 1, 1).data[3]"
    assert pad.evaluate(ink)
    talk.wait_for_selector(".dnn-shown :text('For your drawing')")
    talk.set_viewport_size({"width": 1280, "height": 720})


def test_the_show_follows_a_link_to_the_next_chapter(talk):
    jump(talk, 7)
    talk.click(".dnn-shown a:text('part two')")
    talk.wait_for_selector(".dnn-deck .dnn-shown h1:has-text('Part two')")
    talk.keyboard.press("ArrowRight")
    assert place(talk) == "2 / 32" and talk.locator(".dnn-deck").count() == 1


@pytest.mark.parametrize("app", ["jupyterlab", "notebook"])
def test_slides_and_labs_work_under_plain_jupyter(browser, serve, folder, tmp_path, app):
    pytest.importorskip(app, reason="Notebook 7 comes with the hub extra")
    shutil.copytree(JUPYTER / "extensions", tmp_path / "labextensions")  # as an install does
    page_of = {"jupyterlab": "lab/workspaces/plain/tree", "notebook": "notebooks"}[app]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PATH", str(tmp_path), prepend=os.pathsep)
        command = [sys.executable, "-m", app, f"--ServerApp.root_dir={folder}"]
        command.append("--JupyterNotebookApp.expose_app_in_browser=True")
        with serve(command, tmp_path) as (url, token), offline_page(browser, url) as page:
            visit(page, f"{url}/{page_of}/next.ipynb?token={token}", ".jp-RenderedMarkdown h1")
            assert page.locator(".dnn-deck").count() == 0
            page.click("[data-command='dnn-slides:toggle']")
            page.wait_for_selector(".dnn-shown h1")
            page.keyboard.press("End")
            page.keyboard.press("r")
            before = page.get_attribute(picture := ".dnn-shown .dnn-lab-picture", "src")
            page.click(".dnn-shown button:text('Reset')")  # so nothing is in front of the slide
            page.wait_for_selector(f"{picture}:not([src='{before}'])")
            page.click(".dnn-bar :text('Notebook')")
            page.wait_for_selector(".dnn-deck", state="detached")
            assert 0 < page.locator(".dnn-lab").bounding_box()["y"] < 720  # it keeps the place


def test_the_course_opens_on_chapter_1(browser, serve, folder):
    with (
        serve([*COMMAND, "--dir", str(folder)], folder.parent) as (url, token),
        offline_page(browser, url) as page,
    ):
        visit(page, f"{url}/?token={token}", ".jp-RenderedMarkdown h1")
        assert page.evaluate(f"{PANEL}.context.path") == chapters()["1"].name
        assert page.evaluate(f"{PANEL}.sessionContext.session.kernel.commsOverSubshells") == (
            "disabled"
        )
        assert page.locator(".Toastify__toast, .jp-Dialog, .dnn-bar").count() == 0
