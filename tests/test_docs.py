"""The examples in the README and docs/ run, and their links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pillow_heif
import pytest
from PIL import Image

import dnn_app_utils as dnn
from dnn_app_utils.cli import main as cli

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture
def users_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    images, cats = dnn.shipped("images"), dnn.load_cats("drawn")
    shutil.copy(images / "sample_digit.png", "seven.jpg")
    pillow_heif.from_pillow(Image.open(images / "sample_cat.png")).save("my_cat.heic")
    for i in range(12):
        (folder := Path("pets", cats.classes[cats.labels[i]])).mkdir(parents=True, exist_ok=True)
        Image.fromarray(cats.images[i]).save(folder / f"{i}.png")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_and_links(page, users_files):
    if page.name == "transfer.md" and not dnn.fetch_resnet18():
        pytest.skip("needs ResNet-18's weights: see docs/transfer.md")
    text, names = page.read_text(encoding="utf-8"), {}
    for link in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / link).exists(), link
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.S | re.M):
        if language == "python":
            exec(block, names)
        for line in re.findall(r"^dnn-course (.*)", block, re.M):
            arguments = shlex.split(line, comments=True)
            if arguments[:1] in (["train"], ["predict"], ["init"]):
                assert cli.main(arguments) == 0, line
            else:  # these start a server or need an extra, and have tests of their own
                assert cli.parse(arguments).run


def test_the_api_page_names_only_what_exists():
    text = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    tables = text[: text.index("## Environment")]
    tables = re.sub(r"### Code written.*?\n## ", "", tables, flags=re.S)
    for cell in re.findall(r"^\| (`.*?) \|", tables, re.M):
        for name in re.findall(r"`(\w+)[`(]", cell) if "paddle" not in cell else []:
            assert name in dnn.__all__
