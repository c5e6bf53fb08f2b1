"""Makes the manual's pictures by working its day: `python -m tests.ballserver.web.pictures`."""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from tests.ballserver.web.boards import Watched
from tests.ballserver.web.consoles import serving
from tests.ballserver.web.day import Day
from tests.ballserver.web.screens import show
from tests.browsers import chromium, hardway_serving, window
from tests.host_tools.demo.test_page import audit, play

FOLDER = Path(__file__).parents[3] / "docs" / "images" / "console"


def shoot(page, name):
    page.mouse.move(0, 0)
    hidden = "document.querySelectorAll('.toasts p, .television nav').forEach(e => e.remove())"
    page.evaluate(hidden)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    small = picture.quantize(256, Image.Quantize.MEDIANCUT, kmeans=2, dither=Image.Dither.NONE)
    small.save(FOLDER / f"{name}.png", optimize=True)


def shoot_demo(browser):
    """In its second game, so that the audit has a whole one behind it."""
    with hardway_serving("demo") as (_, url), window(browser, url, 1440, 900) as page:
        play(page)
        expect(page.locator(".phase")).to_have_text("Game over", timeout=180_000)
        own = page.locator("hardway-terminal[keyboard]")
        own.get_by_role("button", name="LOBBY").click()
        expect(own).to_have_attribute("data-screen", "lobby")
        page.keyboard.press("4")
        expect(own).to_have_attribute("data-screen", "buy")
        for key in "333334":
            page.keyboard.press(key, delay=100)
        expect(page.get_by_text("Stage 1 of 3")).to_be_visible()
        audit(page)
        expect(page.locator(".spotlight.paid")).to_be_visible()
        shoot(page, "demo")


def shoot_table(browser, scratch):
    """The showdown of a hand that was played on the virtual clock."""
    with Watched(scratch / "table", players=6, name="Riverside Hall") as bench:
        bench.play_out(bench.on_sale_to_all("sixty-six"))
    with serving(bench.folder) as hall, window(browser, hall.url, 1280, 720) as page:
        page.goto("/flashboard")
        expect(page.get_by_text("Take a seat")).to_be_visible()
        show(page, bench.shown[-1])
        shoot(page, "table")


def main():
    FOLDER.mkdir(parents=True, exist_ok=True)
    with chromium() as browser, tempfile.TemporaryDirectory() as scratch:
        Day(browser, Path(scratch), shoot).work()
        shoot_table(browser, Path(scratch))
        shoot_demo(browser)


if __name__ == "__main__":
    main()
