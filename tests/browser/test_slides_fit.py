"""Every slide of every chapter fits, with its saved results. Nothing is run.

Set DNN_APP_SCREENSHOTS to a folder to get a picture of each slide there too.
"""

import os
from pathlib import Path

import pytest
from slide_show import COMMAND, PANEL, offline_page, visit

from dnn_app_utils.cli.folders import copy_course
from dnn_app_utils.cli.notebooks import chapters

LAB = 400  # pixels that a live lab needs in place of its saved picture

MEASURE = f"""async index => {{
    Object.assign(document.querySelector('.dnn-bar select'), {{ selectedIndex: index }}).onchange();
    const cells = {PANEL}.content.widgets.filter(cell => cell.node.matches('.dnn-shown'));
    const frame = () => new Promise(requestAnimationFrame);
    const drawn = ({{ node, model }}) =>
        [...node.querySelectorAll('img')].every(picture => picture.complete) &&
        (model.type !== 'markdown' ? node.querySelector('.cm-line') :
            node.querySelector('.jp-RenderedMarkdown > *') &&
            (!/\\$.*\\$/s.test(model.sharedModel.getSource()) || node.querySelector('mjx-math')));
    for (let i = 0; i < 3000 && !cells.every(drawn); i++) await frame();
    await document.fonts.ready;
    dispatchEvent(new Event('resize'));  // which fits the pictures now
    const stage = document.querySelector('.dnn-deck .jp-WindowedPanel-outer');
    const inside = selector => cells.flatMap(cell => [...cell.node.querySelectorAll(selector)]);
    const parts = inside('.cm-scroller, .jp-RenderedMarkdown, .jp-OutputArea-output');
    const box = node => node.getBoundingClientRect();
    const saved = inside('.jp-OutputArea-child:has(.dnn-lab-note) + * img')[0];
    const lab = saved ? {LAB} - box(saved).height - box(inside('.dnn-lab-note')[0]).height : 0;
    return {{
        id: cells[0].model.id,
        spare: Math.round(box(stage).bottom - box(cells.at(-1).node).bottom - lab),
        exercise: cells.some(cell => cell.model.getMetadata('tags')?.includes('exercise')),
        wide: parts.some(part => part.clientWidth && part.scrollWidth > part.clientWidth + 8),
        broken: !cells.every(drawn) || inside('img').some(img => img.src && !img.naturalWidth),
    }};
}}"""


@pytest.fixture(scope="module")
def show(browser, serve, tmp_path_factory):
    copy_course(folder := tmp_path_factory.mktemp("slides"))
    with (
        serve([*COMMAND, "present", chapters()["1"].name], folder) as (url, token),
        offline_page(browser, url) as page,
    ):
        visit(page, f"{url}/?token={token}", ".dnn-shown h1")
        yield page


@pytest.mark.parametrize("chapter", chapters())
def test_every_slide_fits(show, chapter):
    name, faults = chapters()[chapter].name, []
    without_kernel = {"path": name, "kernelPreference": {"shouldStart": False, "canStart": False}}
    show.evaluate("a => void jupyterapp.commands.execute('docmanager:open', a)", without_kernel)
    show.wait_for_function(
        f"{PANEL}.context.path === '{name}' && {PANEL}.content.hasClass('dnn-deck')"
    )
    for number in range(1, int(show.inner_text(".dnn-bar output").split("/")[1]) + 1):
        slide = show.evaluate(MEASURE, number - 1)
        problems = {
            f"{-slide['spare']} px too tall": slide["spare"] < -8 and not slide["exercise"],
            "too wide": slide["wide"],
            "a picture or a formula is missing": slide["broken"],
        }
        faults += [f"{number}, {slide['id']}: {text}" for text, found in problems.items() if found]
        if shots := os.environ.get("DNN_APP_SCREENSHOTS"):
            show.screenshot(path=Path(shots, f"{chapter}-{number:02}-{slide['id']}.png"))
    if faults:
        pytest.fail("\n".join([name, *faults]), pytrace=False)
