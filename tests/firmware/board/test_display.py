import numpy as np
import pytest

from firmware.board import models
from firmware.screens.colours import PALETTE
from tests.firmware.board.rig import running

STRIPES = """
canvas = hardware.canvas
canvas.clear(0, 0, canvas.width, canvas.height, 0)
for at in range(len(canvas.buffer)):
    canvas.buffer[at] = at * 7 % 251
"""


def expected(screen):
    packed = np.arange(screen.width * screen.height // 2) * 7 % 251
    indices = np.stack([packed >> 4, packed & 15], axis=-1).reshape(screen.height, screen.width)
    colours = np.array([list(rgb.to_bytes(3)) for rgb in PALETTE])
    return colours[indices]


def as_sent(picture):
    return picture & [0xF8, 0xFC, 0xF8]


@pytest.mark.parametrize("board", models.NAMES)
def test_the_glass_shows_the_canvas_pixel_for_pixel(tmp_path, board):
    with running(tmp_path, STRIPES, board) as terminal:
        assert (as_sent(terminal.picture()) == as_sent(expected(models.load(board).screen))).all()


def test_only_the_box_that_changed_is_sent(tmp_path):
    script = (
        STRIPES
        + """
hardware.show()
def turn(typed):
    if hardware.buttons.presses:
        hardware.buttons.presses.popleft()
        canvas.fill(5)
        canvas.clear(100, 51, 30, 77, 5)
"""
    )
    with running(tmp_path, script) as terminal:
        terminal.press(0)
        wanted = expected(terminal.cabinet.board.screen)
        wanted[51:128, 100:130] = list(PALETTE[5].to_bytes(3))
        assert (as_sent(terminal.picture()) == as_sent(wanted)).all()


def test_the_machine_code_expands_pixels_as_the_plain_version_does(tmp_path):
    script = (
        STRIPES
        + """
from firmware.board import pixels
pairs = pixels.colour_pairs(canvas.palette)
notes["outputs"] = []
for expand in (pixels.expand, pixels.expand_plain):
    out = bytearray(1100)
    expand(out, canvas.buffer, pairs, 333, 37, 7, 160)
    notes["outputs"].append(out.hex())
"""
    )
    with running(tmp_path, script) as terminal:
        fastest, plain = map(bytes.fromhex, terminal.describe()["outputs"])
    assert fastest == plain
    assert any(plain[4 * 37 * 7 - 4 : 4 * 37 * 7])
    assert not any(plain[4 * 37 * 7 :])
