"""`dnn-course handouts`."""

import re
from base64 import b64decode

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from dnn_app_utils.cli.handouts import handout
from dnn_app_utils.cli.main import main
from dnn_app_utils.cli.notebooks import chapters, read


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handouts") / "第 1 周"
    assert main(["handouts", str(folder)]) == 0
    return folder


@pytest.mark.parametrize("path", chapters().values(), ids=chapters())
def test_a_handout_stands_alone_with_its_figures_and_maths(folder, path):
    page = BeautifulSoup((folder / f"{path.stem}.html").read_text("utf-8"), "html.parser")
    assert not page.select("script, link, iframe")
    assert all(picture["src"].startswith("data:image/") for picture in page.select("img"))
    for link in page.select("a[href]"):
        assert re.match("http|#", link["href"]) or (folder / link["href"].split("#")[0]).exists()
    outputs = [output for cell in read(path).cells for output in cell.get("outputs", [])]
    figures = sum("image/png" in output.get("data", {}) for output in outputs)
    assert len(page.select(".output img:not(.maths)")) == figures
    for code in page.select("pre, code"):
        code.decompose()
    assert not re.findall(r".*(?:\$|\\[a-z]).*", "".join(p.text for p in page.select(".text_cell")))


def test_no_formula_loses_a_symbol(folder):
    for path in folder.glob("*.html"):
        for picture in BeautifulSoup(path.read_text("utf-8"), "html.parser").select("img.maths"):
            latex = re.sub(r"\\(begin|end){.*?}({[lcr]+})?|\\[a-zA-Z]+|\\.", "", picture["alt"])
            drawn = b64decode(picture["src"].partition(",")[2]).count(b"<use")
            assert drawn >= len(re.findall(r"[^\s{}_^&]", latex)), picture["alt"]


def test_notes_are_left_out_and_only_maths_is_typeset():
    lab = {"application/vnd.jupyter.widget-view+json": {}, "text/plain": "VBox(children=)"}
    html = handout(
        new_notebook(
            cells=[
                new_markdown_cell("# A < B\n\n$a < b$, `$5 or $6`, and\n\n$$x^2$$"),
                new_markdown_cell("<details><summary>Why?</summary>\n\nBecause.\n</details>"),
                new_markdown_cell("Smile.", metadata={"slideshow": {"slide_type": "notes"}}),
                new_code_cell("lab", outputs=[new_output("display_data", lab)]),
            ]
        )
    )
    page = BeautifulSoup(html, "html.parser")
    assert page.title.text == "A < B" and page.code.text == "$5 or $6"
    assert [picture["alt"] for picture in page.select("img.maths")] == ["a < b", "x^2"]
    assert page.details.p.text == "Because."
    assert "Smile" not in html and "VBox" not in html
