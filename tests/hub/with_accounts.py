"""The hub as docs/hub.md sets it up, with real accounts, which it removes again.

Only .ci/run runs this, as root: pytest does not collect a file with this name by itself.
DNN_APP_HUB is the folder that hub/install.sh filled. Its name is the group's name too.
"""

import csv
import io
import os
import secrets
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
import requests
from loopback import ROOT, running_hub
from playwright.sync_api import sync_playwright

from dnn_app_utils.cli.notebooks import chapters, exercise_names
from dnn_app_utils.exercises import solution

COURSE = Path(os.environ["DNN_APP_HUB"])
CHAPTER = chapters()["1"].name
PANEL = "window.jupyterapp?.shell.currentWidget"


def run_as(name, command):
    home = Path(f"~{name}").expanduser()
    environment = {"HOME": str(home), "USER": name, "PATH": f"{COURSE}/bin:/usr/bin:/bin"}
    account = {"user": name, "group": name, "extra_groups": [], "umask": 0o077}
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.run(command, shell=True, cwd=home, env=environment, **account, **output)


def must_run(name, command):
    result = run_as(name, command)
    assert result.returncode == 0, result.stdout
    return result.stdout


@pytest.fixture(scope="module")
def people():
    roles = ("teacher", "student", "other", "outsider")
    names = {role: f"dnn-{role}-{secrets.token_hex(3)}" for role in roles}
    try:
        script = ["bash", ROOT / "hub/add_accounts.sh", COURSE.name]
        made = subprocess.check_output(script, input="\r\n".join(names.values()), text=True)
        subprocess.run(["gpasswd", "--delete", names["outsider"], COURSE.name], check=True)
        yield SimpleNamespace(**names, passwords=dict(csv.reader(made.splitlines())))
    finally:
        for name in names.values():
            subprocess.run(["userdel", "--force", "--remove", name], capture_output=True)
        subprocess.run(["groupdel", COURSE.name])
        shutil.rmtree(COURSE / "exchange/dnn", ignore_errors=True)
        shutil.chown(COURSE / "exchange", "root")


@pytest.fixture(scope="module")
def hub(people, tmp_path_factory):
    with running_hub(tmp_path_factory.mktemp("hub"), COURSE) as hub:
        yield hub


@pytest.fixture(scope="module")
def page(hub, people):
    """The student's browser, signed in."""
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(120_000)
        page.goto(hub.url)
        page.fill("[name=username]", people.student)
        page.fill("[name=password]", people.passwords[people.student])
        page.keyboard.press("Enter")
        page.wait_for_selector(f".jp-DirListing-item:has-text('{CHAPTER}')")
        yield page


def test_only_the_class_can_sign_in_and_only_with_their_own_passwords(hub, people):
    def status(name, password):
        with requests.Session() as session:
            session.get(login := f"{hub.url}/hub/login")
            form = {"username": name, "password": password, "_xsrf": session.cookies["_xsrf"]}
            return session.post(login, form, allow_redirects=False).status_code

    assert status(people.other, people.passwords[people.other]) == 302
    assert status(people.other, people.passwords[people.student]) == 403
    assert status(people.outsider, people.passwords[people.outsider]) == 403


def test_a_student_cannot_read_anothers_work_or_change_what_is_shared(hub, people, page):
    hub.call("POST", "/hub/api/users", usernames=[people.other, people.teacher])
    hub.start(people.other)
    theirs = f"~{people.other}/dnn-course/{CHAPTER}"
    must_run(people.other, f"test -r {theirs}")
    for command in (f"cat {theirs}", f"touch {COURSE}/data/mine", f"ls {COURSE}/hub"):
        assert "Permission denied" in run_as(people.student, command).stdout
    reply = page.request.get(f"{hub.url}/user/{people.other}/api/contents")
    assert not reply.ok


def test_slides_and_a_lab_work(hub, people, page):
    page.goto(f"{hub.url}/user/{people.student}/lab/tree/dnn-course/{chapters()['2'].name}")
    page.wait_for_function(f"{PANEL}?.sessionContext?.session?.kernel?.status === 'idle'")
    page.click("[data-command='dnn-slides:toggle']")
    page.click(".dnn-run")
    page.wait_for_selector(".dnn-bar.dnn-ran:not(.dnn-busy)")
    assert page.locator(".dnn-alert").all_inner_texts() == []
    page.wait_for_selector(".noUi-handle", state="attached")
    for _ in range(200):
        if not page.locator(".dnn-shown .noUi-handle").count():
            page.keyboard.press("PageDown")
    picture = ".dnn-shown .dnn-lab-picture"
    before = page.get_attribute(picture, "src")
    page.locator(".dnn-shown .noUi-handle").first.press("ArrowRight")
    page.wait_for_selector(f"{picture}:not([src='{before}'])")
    page.click(".dnn-bar :text('Notebook')")
    page.evaluate("jupyterapp.commands.execute('docmanager:save')")


def test_an_assignment_goes_out_comes_back_and_is_marked(hub, people, page):
    shutil.chown(COURSE / "exchange", people.teacher)
    must_run(people.teacher, "dnn-course assignments my-class")
    for command in ("generate_assignment", "release_assignment"):
        must_run(people.teacher, f"cd my-class && nbgrader {command} chapter1")

    page.click(".lm-MenuBar-item:has-text('Nbgrader')")
    page.click(".lm-Menu-item:has-text('Assignment List')")
    page.click("#released_assignments_list button:text('Fetch')")
    page.wait_for_selector("#fetched_assignments_list button:text('Submit')")
    address = f"/user/{people.student}/api/contents/chapter1/{CHAPTER}"
    notebook = nbformat.from_dict(hub.call("GET", address)["content"])
    position, name = min(exercise_names(notebook).items())
    notebook.cells[position].source = solution(name)
    hub.call("PUT", address, type="notebook", content=notebook)
    page.click("#fetched_assignments_list button:text('Submit')")
    page.wait_for_selector("#submitted_assignments_list :text('UTC')")
    assert "Permission denied" in run_as(people.other, f"ls {COURSE}/exchange/dnn/inbound").stdout

    for command in ("collect --update chapter1", "autograde chapter1", "export"):
        must_run(people.teacher, f"cd my-class && nbgrader {command}")
    rows = csv.DictReader(io.StringIO(must_run(people.teacher, "cat my-class/grades.csv")))
    assert [(row["student_id"], float(row["score"])) for row in rows] == [(people.student, 1)]
