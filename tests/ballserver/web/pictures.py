"""Makes the manual's pictures by working its day: `python -m tests.ballserver.web.pictures`."""

import io
import tempfile
from pathlib import Path

from PIL import Image

from tests.ballserver.web.day import Day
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


def main():
    FOLDER.mkdir(parents=True, exist_ok=True)
    with chromium() as browser, tempfile.TemporaryDirectory() as scratch:
        Day(browser, Path(scratch), shoot).work()
        with hardway_serving("demo") as (_, url), window(browser, url, 1440, 900) as page:
            play(page)
            audit(page)
            shoot(page, "demo")


if __name__ == "__main__":
    main()
