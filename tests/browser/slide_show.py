"""What the tests of the slides share."""

import sys
from contextlib import contextmanager

COMMAND = [sys.executable, "-m", "dnn_app_utils"]
PANEL = "window.jupyterapp?.shell.currentWidget"


@contextmanager
def offline_page(browser, address):
    """A page that may reach only its own server, and must not even try to reach another."""
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    context.set_default_timeout(120_000)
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
    page.wait_for_function(f"{PANEL}?.sessionContext?.session?.kernel?.status === 'idle'")
