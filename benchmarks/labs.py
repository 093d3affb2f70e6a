"""Time every lab in Chromium: `python benchmarks/labs.py [LAB ...]`, on an idle machine.

"first frame" runs from a move of the mouse until the browser has loaded the next picture.
`python benchmarks/labs.py film` records the README's animation instead.
"""

import io
import shutil
import statistics
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

from PIL import Image
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests" / "browser"))

from lab_page import LabPage  # noqa: E402

from conftest import server  # noqa: E402

SET_UP = """import dnn_app_utils as dnn
book, cats, mnist = dnn.Workbook(), dnn.load_cats(), dnn.load_mnist()
lenet = dnn.train("lenet", mnist.sample(6000), passes=1, progress=False).best
digits = mnist.test
"""
LABS = {  # its cell, and what to drag: a slider by its label, the picture or the pad
    "SurfaceLab": ("workbook=book", "learning rate"),
    "RateLab": ("'deep', cats, workbook=book", "learning rate"),
    "BackpropLab": ("workbook=book", "x₂"),
    "Playground": ("workbook=book", "hidden units"),
    "ScaleLab": ("cats, workbook=book", "initial scale"),
    "ArchitectureLab": ("cats, workbook=book", "learning rate"),
    "OptimizerLab": ("mnist, digits, workbook=book", "learning rate"),
    "KernelLab": ("digits", "picture"),
    "ShapeLab": ("", "input side"),
    "FeatureLab": ("lenet.network, digits", "img"),
    "ConfusionLab": ("digits, lenet.network.probabilities(digits.images)", "img"),
    "DrawingLab": ("lenet", "canvas"),
    "RaceLab": ("workbook=book", "learning rate"),
    "TeachLab": ("lenet, workbook=book", "learning rate"),
}


@contextmanager
def notebook(cells, **options):
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        jupyter = [sys.executable, "-m", "jupyterlab", "--log-level=ERROR"]
        with server(jupyter, Path(name)) as (address, token):
            yield LabPage(browser, address, token, Path(name), cells, **options)


def cells_for(names):
    return {"set-up": SET_UP} | {name: f"dnn.{name}({LABS[name][0]})" for name in names}


def rate(times):
    return 1000 * (len(times) - 1) / (times[-1] - times[0])


def measure(labs, name):
    cell, target, page = labs[name], LABS[name][1], labs.page
    page.evaluate("addEventListener('pointermove', (e) => (window.moved = e.timeStamp), true)")
    low, high = {"FeatureLab": (0.27, 0.53), "ConfusionLab": (0.08, 0.38)}.get(name, (0.1, 0.9))
    if target in ("img", "canvas"):
        move = labs.press(cell.locator(f".dnn-lab {target}"), low, 0.3)
    else:
        track = cell.locator(".widget-slider", has_text=target).locator(".noUi-target")
        labs.press(track.locator(".noUi-handle"))
        box = track.bounding_box()

        def move(across, down):
            page.mouse.move(box["x"] + across * box["width"], box["y"])

    waits = []
    for k in (1, 5, 2, 6, 3):
        labs.settle()
        count = len(labs.frames())
        labs.next_frame(lambda k=k: move(low + (high - low) * k / 6, 0.2 + k / 12))
        waits.append(labs.frames()[count] - page.evaluate("moved"))
    labs.settle()
    count = len(labs.frames())
    started = perf_counter()
    for k in range(90):  # to and fro, as a hand would
        part = abs(k % 30 - 15) / 15
        move(low + (high - low) * part, 0.2 + k / 150)
        page.wait_for_timeout(10)
    dragging = f"{rate(labs.frames()[count:]):.0f} of {90 / (perf_counter() - started):.0f} moves"
    page.mouse.up()
    labs.settle()
    playing = ""
    if name != "BackpropLab" and (play := cell.get_by_role("button", name="Play")).count():
        labs.next_frame(cell.get_by_role("button", name="Reset").click)
        cell.locator(".noUi-handle").first.press("ArrowRight")  # a run that it has not yet made
        labs.settle()
        count = len(labs.frames())
        labs.next_frame(play.click)
        labs.settle()
        playing = f"{rate(labs.frames()[count:]):.0f}"
    return f"{statistics.median(waits):.0f}", f"{max(waits):.0f}", dragging, playing


def film():
    source = "lab = dnn.Playground()\nlab.set(shape='spiral', units=9, rate=0.5, iteration=0)\nlab"
    with notebook({"lab": f"import dnn_app_utils as dnn\n{source}"}, width=1040) as labs:
        lab, pictures = labs["lab"].locator(".dnn-lab"), []
        timeline = lab.locator(".noUi-handle").last
        for stops in [0] + [2] * 8 + [5] * 8 + [16] * 4:
            for _ in range(stops):
                labs.next_frame(lambda: timeline.press("ArrowRight"))
            labs.settle()
            pictures.append(Image.open(io.BytesIO(lab.screenshot())).convert("RGB"))
    palette = pictures[6].quantize(40, Image.Quantize.FASTOCTREE)
    first, *rest = (p.quantize(palette=palette, dither=Image.Dither.NONE) for p in pictures)
    durations = [700] + [200] * (len(rest) - 1) + [2000]
    options = {"save_all": True, "append_images": rest, "duration": durations, "loop": 0}
    first.save(ROOT / "docs" / "playground.gif", **options)


def main(names):
    row = "{:18}{:>18}{:>12}{:>22}{:>22}".format
    with notebook(cells_for(names)) as labs:
        print(row("", "first frame, ms", "at worst", "frames/s, dragging", "frames/s, playing"))
        for name in names:
            print(row(name, *measure(labs, name)), flush=True)


if __name__ == "__main__":
    film() if sys.argv[1:] == ["film"] else main(sys.argv[1:] or list(LABS))
