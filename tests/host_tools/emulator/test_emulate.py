"""`hardway emulate`, run as its users run it."""

import json
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from ballserver.config import Config
from ballserver.rules.settings import Settings
from ballserver.server.running import running_in_thread
from host_tools.enrolment import enrol
from host_tools.founding import found
from tests.tools import hardway, program

ROOT = Path(__file__).parents[3]


@contextmanager
def emulating(*arguments, cwd=ROOT):
    command = [sys.executable, "-m", "host_tools", "emulate", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=cwd) as process:

        def said(pattern):
            return next(filter(None, (re.search(pattern, line) for line in process.stdout)))[0]

        try:
            yield said
        finally:
            process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0


def showing(address, wanted):
    look = {"version": -1, "description": {}}
    while not (look["description"] and wanted(look["description"])):
        seen = {"seen": json.dumps({"terminal": look["version"]})}
        look = httpx.get(address + "news", params=seen, timeout=60).json().get("terminal", look)
    return look["description"]


def test_the_page_plays_by_mouse_and_keyboard_and_works_the_switches(tmp_path):
    chromium = program("chromium", "chromium-browser", "google-chrome")
    with emulating() as said, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto(said(r"http://\S+"))

        def shows(screen):
            device = page.locator("hardway-terminal")
            expect(device).to_have_attribute("data-screen", screen, timeout=60_000)

        shows("lobby")
        page.get_by_role("button", name="MENU").click()
        shows("menu")
        page.keyboard.press("1")
        shows("lobby")
        for switch, screen in ("Open door", "door"), ("Cut link", "connecting"), ("Cut power", ""):
            page.get_by_role("button", name=switch).click()
            shows(screen)
            page.get_by_role("button", name=switch).click()
            shows("lobby")
        with page.expect_download() as download:
            page.get_by_role("link", name="Screenshot").click()
        assert download.value.path().read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("table", "screen"), [("thirteen-card", "table"), ("bino-practice", "bino")]
)
def test_a_table_is_dealt_with_only_the_rival_or_nobody_for_company(table, screen):
    with emulating("--table", table) as said:
        address = said(r"http://\S+")
        for wanted in ("lobby", "buy"):
            showing(address, lambda view, wanted=wanted: view["screen"] == wanted)
            for action in ("down", "up"):
                headers = {"x-hardway-emulator": "1"}
                httpx.post(address + "terminals/terminal", json={action: 3}, headers=headers)
        assert showing(address, lambda view: view["body"].get("hand"))["screen"] == screen


def test_watch_reloads_on_save_and_reports_mistakes_and_crashes(tmp_path):
    shutil.copytree(ROOT / "firmware", tmp_path / "firmware")  # The first on the command's path.
    loop = tmp_path / "firmware" / "board" / "loop.py"
    with emulating("--watch", cwd=tmp_path) as said:
        said("The terminal is at")
        loop.write_text("def (")
        said("loop.py does not compile")
        loop.write_text("\n\nraise ValueError('saved')")
        said("Reloaded")
        said(r'firmware/board/loop.py", line 3')
        assert said("ValueError: saved")


def test_an_enrolled_identity_joins_a_real_hall_run_after_run(tmp_path):
    hall = found(tmp_path / "hall", Settings(name="Real Hall"))
    enrol(hall.path, "T1", 1).save(tmp_path / "seat.json")
    with running_in_thread(hall, Config(terminals="127.0.0.1:0")) as server:
        for _ in range(2):  # The second would be taken for a clone, had the counter been lost.
            with emulating("--identity", tmp_path / "seat.json", "--server", server) as said:
                view = showing(said(r"http://\S+"), lambda view: view["screen"] != "connecting")
                assert view["screen"] == "welcome"


def test_serial_gives_mpremote_a_board(tmp_path):
    with emulating("--serial", "--dir", tmp_path) as said:
        port = said(r"/\S+usb")
        command = [sys.executable, "-m", "mpremote", "connect", port, "eval", "6 * 7"]
        assert subprocess.check_output(command, text=True, timeout=60).strip() == "42"
    assert not Path(port).is_symlink()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--board", "toaster"], 1, "waveshare-lcd-2"),
        (["--chip", "rp2040"], 2, "go together"),
        (["--table", "regular"], 1, "hardway demo --game regular"),
        (["--table", "bino", "--serial"], 2, "--table takes no"),
        (["--dir", __file__], 1, "is not a folder"),
        (["--identity", __file__], 1, "not a terminal's identity"),
    ],
)
def test_mistakes_are_explained(arguments, status, message):
    answer = hardway("emulate", *arguments)
    assert (answer.returncode, message in answer.stderr) == (status, True)
    assert "Traceback" not in answer.stderr
