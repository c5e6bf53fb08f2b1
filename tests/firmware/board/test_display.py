import numpy as np
import pytest

from firmware.board import models
from firmware.screens.colours import PALETTE
from tests.firmware.board.rig import running

STRIPES = """
display = hardware.display
stripes = bytearray(display.width * display.height // 2)
for at in range(len(stripes)):
    stripes[at] = at * 7 % 251
display.send(0, 0, display.width, display.height, stripes)
"""


def expected(screen):
    packed = np.arange(screen.width * screen.height // 2) * 7 % 251
    indices = np.stack([packed >> 4, packed & 15], axis=-1).reshape(screen.height, screen.width)
    colours = np.array([list(rgb.to_bytes(3)) for rgb in PALETTE])
    return colours[indices]


def as_sent(picture):
    return picture & [0xF8, 0xFC, 0xF8]


@pytest.mark.parametrize("board", models.NAMES)
def test_the_glass_shows_what_is_sent_pixel_for_pixel(tmp_path, board):
    with running(tmp_path, STRIPES, board) as terminal:
        assert (as_sent(terminal.picture()) == as_sent(expected(models.load(board).screen))).all()


def test_a_box_of_odd_width_changes_only_its_own_pixels(tmp_path):
    script = STRIPES + "display.send(101, 51, 31, 77, b'\\x55' * 16 * 77)"
    with running(tmp_path, script) as terminal:
        wanted = expected(terminal.cabinet.board.screen)
        wanted[51:128, 101:132] = list(PALETTE[5].to_bytes(3))
        assert (as_sent(terminal.picture()) == as_sent(wanted)).all()


def test_the_machine_code_expands_pixels_as_the_plain_version_does(tmp_path):
    comparison = """
from firmware.board import pixels
from firmware.screens.colours import PALETTE
for width in (1, 36, 37):
    outputs = notes[str(width)] = []
    for expand in (pixels.expand, pixels.expand_plain):
        out = bytearray(600)
        expand(out, stripes, pixels.to_rgb565(PALETTE), 333, width, 7)
        outputs.append(out.hex())
"""
    with running(tmp_path, STRIPES + comparison) as terminal:
        for width in (1, 36, 37):
            fastest, plain = map(bytes.fromhex, terminal.describe()[str(width)])
            assert fastest == plain
            assert len(plain.rstrip(b"\0")) in (14 * width - 1, 14 * width)
