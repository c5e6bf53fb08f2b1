"""Chromium, and pages in it that fail on any script error or breach of the content policy."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.tools import program

PATIENCE_MS = 60_000


@contextmanager
def chromium():
    path = program("chromium", "chromium-browser")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path) as made:
        yield made


@contextmanager
def window(browser, url, width=1280, height=800, **options):
    faults = []
    size = {"width": width, "height": height}
    options = {"reduced_motion": "reduce"} | options  # Animating without a GPU is slow.
    with browser.new_context(base_url=url, viewport=size, **options) as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda said: _is_fault(said) and faults.append(said.text))
        page.on("request", lambda asked: url in asked.url or faults.append(asked.url))
        yield page
    assert not faults


def _is_fault(said):
    return said.type == "error" and not said.text.startswith("Failed to load resource")


@contextmanager
def hardway_serving(*arguments, **options):
    """Run a command until it prints a URL. Gives all it has printed, and that URL.

    Afterwards it must stop cleanly on Ctrl-C.
    """
    command = [sys.executable, "-m", "host_tools", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            printed = ""
            while not (url := re.search(r"https?://\S+", printed)):
                line = process.stdout.readline()
                assert line, f"it stopped after printing: {printed}"
                printed += line
            yield printed, url[0]
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(60)
            finally:
                process.kill()
    assert process.returncode == 0
