"""`dnn-course` and `dnn-course present`, in a real browser at 1280 x 720.

To list the slides that overflow:  pytest tests/browser/test_slides.py -k fits --tb=short
Set DNN_APP_SCREENSHOTS to a folder to get a picture of each slide there too.
"""

import os
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from dnn_app_utils.cli.folders import copy_course
from dnn_app_utils.cli.notebooks import chapters, read

COMMAND = [sys.executable, "-m", "dnn_app_utils"]
PANEL = "window.jupyterapp?.shell.currentWidget"
IDLE = f"{PANEL}?.sessionContext?.session?.kernel?.status === 'idle'"
CONTROLS = 110  # pixels that a live lab needs above its saved picture

SHOWN = f"{PANEL}.content.widgets.filter(cell => cell.node.matches('.dnn-shown'))"
DRAWN = f"""{SHOWN}.every(({{ node, model }}) =>
    [...node.querySelectorAll('img')].every(picture => picture.complete) &&
    (model.type !== 'markdown' ? node.querySelector('.cm-line') :
        node.querySelector('.jp-RenderedMarkdown > *') &&
        (!model.sharedModel.getSource().includes('$') || node.querySelector('mjx-container'))))"""
MEASURE = f"""() => {{
    const cells = {SHOWN}, stage = document.querySelector('.dnn-deck .jp-WindowedPanel-outer');
    const inside = selector => cells.flatMap(cell => [...cell.node.querySelectorAll(selector)]);
    const outputs = cells.flatMap(cell => cell.model.toJSON().outputs ?? []);
    const parts = inside('.cm-scroller, .jp-RenderedMarkdown, .jp-OutputArea-output');
    const box = node => node.getBoundingClientRect();
    return {{
        id: cells[0].model.id,
        height: box(cells.at(-1).node).bottom - box(stage).top,
        room: stage.clientHeight,
        labs: outputs.filter(output => /^<lab/.test(output.data?.['text/plain'])).length,
        wide: parts.some(part => part.clientWidth && part.scrollWidth > part.clientWidth + 8),
        broken: inside('img').some(picture => picture.src && !picture.naturalWidth),
    }};
}}"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slides") / "my 课程"
    copy_course(folder)
    return folder


@contextmanager
def offline_page(browser, address):
    """A page that may reach only its own server, and must not even try to reach another."""
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    context.set_default_timeout(90_000)
    elsewhere = []
    context.route(
        lambda url: not url.startswith(address),
        lambda route: (elsewhere.append(route.request.url), route.abort()),
    )
    try:
        yield context.new_page()
    finally:
        context.close()
    assert elsewhere == []


def visit(page, url, selector):
    page.goto(url)
    page.wait_for_selector(selector)
    page.wait_for_selector("#jupyterlab-splash", state="detached")
    page.wait_for_function(IDLE)


def advance_to(page, selector):
    for _ in range(100):
        if page.locator(f".dnn-shown {selector}").count():
            return page.locator(f".dnn-shown {selector}").first
        page.keyboard.press("PageDown")
    pytest.fail(f"no slide has {selector}")


def test_the_course_opens_on_chapter_1_behind_a_token(browser, serve, folder):
    with (
        serve([*COMMAND, "--dir", str(folder)], folder.parent) as (address, token),
        offline_page(browser, address) as page,
    ):
        with pytest.raises(HTTPError, match="403"):
            build_opener(ProxyHandler({})).open(f"{address}/api/contents")
        visit(page, f"{address}/?token={token}", ".jp-RenderedMarkdown h1")
        assert page.evaluate(f"{PANEL}.context.path") == chapters()["1"].name
        page.wait_for_function("document.querySelector('.jp-RenderedMarkdown img')?.naturalWidth")
        assert page.locator(".Toastify__toast, .jp-Dialog, .dnn-bar").count() == 0


def test_a_talk_has_maths_notes_a_live_slider_and_the_drawing_pad(browser, serve, folder):
    notebook = read(folder / chapters()["1"].name)
    pad = "dnn.DrawingLab(dnn.Checkpoint(dnn.softmax_regression(), list('0123456789')))"
    notebook.cells.append(new_code_cell(pad, metadata={"slideshow": {"slide_type": "slide"}}))
    nbformat.write(notebook, talk := folder / "a talk.ipynb")
    with (
        serve([*COMMAND, "present", str(talk)], folder.parent) as (address, token),
        offline_page(browser, address) as page,
    ):
        visit(page, f"{address}/?token={token}", ".dnn-shown h1")
        page.keyboard.press("x")  # in a notebook, this cuts a cell
        assert page.evaluate(f"{PANEL}.model.cells.length") == len(notebook.cells)
        page.keyboard.press("r")
        page.wait_for_selector("canvas[aria-label='Drawing pad']", state="attached")
        assert page.locator(".dnn-shown h1").is_visible()

        with page.expect_popup() as popup:
            page.keyboard.press("s")
        for _ in notebook.cells:
            if "For presenters" in popup.value.inner_text("body"):
                break
            page.keyboard.press("ArrowRight")
        assert "For presenters" in popup.value.inner_text("body")
        assert "For presenters" not in page.inner_text(".dnn-deck")

        page.keyboard.press("Home")
        assert advance_to(page, "mjx-container mjx-math").is_visible()

        handle = advance_to(page, ".noUi-handle")
        picture = page.locator(".dnn-shown img.widget-image")
        before, slide = picture.get_attribute("src"), page.inner_text(".dnn-bar output")
        handle.hover()
        page.mouse.down()
        page.mouse.move(handle.bounding_box()["x"] - 50, handle.bounding_box()["y"], steps=4)
        page.mouse.up()
        page.wait_for_selector(f".dnn-shown img.widget-image:not([src='{before}'])")
        assert page.inner_text(".dnn-bar output") == slide

        page.set_viewport_size({"width": 1920, "height": 1080})  # the pen must allow for the scale
        canvas = advance_to(page, "canvas")
        canvas.hover()
        box = canvas.bounding_box()
        assert box["width"] == pytest.approx(360)
        page.mouse.down()
        page.mouse.move(box["x"] + 180, box["y"] + 300, steps=4)
        page.mouse.up()
        assert canvas.evaluate("c => c.getContext('2d').getImageData(120, 195, 1, 1).data[3]")
        page.wait_for_selector(".dnn-shown :text('For your drawing')")

        count = page.inner_text(".dnn-shown .jp-InputPrompt")
        page.keyboard.press("Shift+Enter")
        page.wait_for_selector(".dnn-shown :text('For our sample digit')")
        assert page.inner_text(".dnn-shown .jp-InputPrompt") != count


@pytest.fixture(scope="module")
def presenter(serve, folder):
    with serve([*COMMAND, "present", str(folder / chapters()["1"].name)], folder.parent) as server:
        yield server


@pytest.mark.parametrize("chapter", chapters())
def test_every_slide_fits(browser, presenter, chapter):
    (address, token), name, faults = presenter, chapters()[chapter].name, []
    with offline_page(browser, address) as page:
        url = f"{address}/lab/workspaces/{chapter}/tree/{name}?token={token}"
        visit(page, url, ".dnn-shown h1")
        for number in range(1, int(page.inner_text(".dnn-bar output").split("/")[1]) + 1):
            page.wait_for_function(DRAWN)
            page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
            slide = page.evaluate(MEASURE)
            height = round(slide["height"]) + CONTROLS * slide["labs"]
            problems = {
                f"{height} px high, of {slide['room']}": height > slide["room"],
                "too wide": slide["wide"],
                "a picture is missing": slide["broken"],
            }
            faults += [f"{slide['id']}: {text}" for text, found in problems.items() if found]
            if shots := os.environ.get("DNN_APP_SCREENSHOTS"):
                page.screenshot(path=Path(shots, f"{chapter}-{number:02}-{slide['id']}.png"))
            page.keyboard.press("ArrowRight")
    if faults:
        pytest.fail("\n".join([name, *faults]), pytrace=False)
