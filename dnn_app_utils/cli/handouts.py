"""Each chapter as one HTML file that holds its own figures and maths, and runs no script."""

import re
from base64 import b64encode
from html import escape
from pathlib import Path

import ziamath
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from ..data.locations import shipped
from .folders import write_new
from .notebooks import blank, chapters, read, without_notes

TEMPLATE = Path(__file__).with_name("jupyter") / "handout.html.j2"
SIZE, EM = 18, 16  # the maths font is a small one, so formulas are 18 high where text is 16


def formula(latex: str, inline: bool) -> str:
    """Typeset as a picture, which looks the same in every browser and on paper."""
    spaced = " ".join(latex.split())
    # These only adjust spacing, but the typesetter would drop the symbol that they hold.
    spaced = re.sub(r"\\math(rel|bin|ord|op|open|close|punct)\b", "", spaced)
    if re.search(r"matrix}|{cases}", latex):  # or a row of 1 and 0.5 would read as 10.5
        spaced = spaced.replace("&", r"\; & \;")
    try:
        svg = ziamath.Latex(spaced, size=SIZE, inline=inline).svg()
    except Exception as error:  # the typesetter has no error class of its own
        raise ValueError(f"could not typeset this formula for a handout: {latex}") from error
    box = re.findall(r'viewBox="(.*?)"', svg)[0]
    _, top, width, height = (float(number) / EM for number in box.split())
    style = f"width: {width:.2f}em; vertical-align: {-top - height:.2f}em"  # the baseline is at 0
    picture = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    kind = "inline" if inline else "displayed"
    return f'<img class="maths {kind}" alt="{escape(latex)}" style="{style}" src="{picture}">'


class Renderer(IPythonRenderer):
    """nbconvert's Markdown, which would otherwise leave the maths to a script on the web."""

    def inline_math(self, body: str) -> str:
        return formula(body, inline=True)

    def block_math(self, body: str) -> str:
        return formula(body, inline=False)

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")

    def block_html(self, html: str) -> str:
        """Jupyter typesets maths inside HTML too, as in a question's <summary>."""
        if "<img" in html:  # otherwise not: to embed it, nbconvert closes any open <details>
            html = super().block_html(html)
        return re.sub(r"\$([^$\n]+)\$", lambda maths: self.inline_math(maths[1]), html)

    def inline_html(self, html: str) -> str:
        return super().inline_html(html) if "<img" in html else html

    def link(self, text: str, url: str, title: str | None = None) -> str:
        """A link to a chapter goes to its handout. Other files of the course are not there."""
        if url.startswith(("http", "#")):
            return super().link(text, url, title)
        if ".ipynb" in url:
            return super().link(text, url.replace(".ipynb", ".html"), title)
        return text


class Exporter(HTMLExporter):
    def markdown2html(self, source: str) -> str:
        renderer = Renderer(escape=False, embed_images=True, path=str(shipped("images").parent))
        return MarkdownWithMath(renderer).render(source.replace("../images/", "images/"))


def handout(notebook: NotebookNode) -> str:
    exporter = Exporter(template_name="basic", raw_template=TEMPLATE.read_text(encoding="utf-8"))
    exporter.exclude_input_prompt = exporter.exclude_output_prompt = True
    resources = {
        "title": notebook.cells[0].source.partition("\n")[0].lstrip("# "),
        "colours": HtmlFormatter().get_style_defs(".highlight"),
    }
    return exporter.from_notebook_node(without_notes(notebook), resources)[0]


def write_handouts(folder: Path) -> str:
    paths = chapters().values()
    pages = {Path(f"{path.stem}.html"): handout(blank(read(path))).encode() for path in paths}
    return write_new(folder, pages)
