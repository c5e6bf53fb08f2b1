"""The model must be as unforgiving as the glass, or a broken driver would pass."""

import pytest

from firmware.board import models
from host_tools.emulator.panel import Panel

SCREEN = models.load("waveshare-lcd-2").screen
RED, BLUE, CYAN, BLACK = [255, 0, 0], [0, 0, 255], [0, 255, 255], [0, 0, 0]
START_UP = {0x3A: b"\x55", 0x36: b"\x60", 0x21: b"", 0x11: b"", 0x29: b""}
RED_AT_5_2 = {0x2A: b"\0\5\0\5", 0x2B: b"\0\2\0\2", 0x2C: b"\xf8\x00"}


def picture(commands, selected=True, backlight=1):
    panel = Panel(SCREEN)
    panel.pin(SCREEN.backlight, backlight)
    panel.pin(SCREEN.cs, int(not selected))
    for command, data in commands.items():
        if data is not None:
            panel.pin(SCREEN.dc, 0)
            panel.clock_in(bytes([command]))
            panel.pin(SCREEN.dc, 1)
            for byte in data:
                panel.clock_in(bytes([byte]))
    return panel.picture()


@pytest.mark.parametrize(
    ("changed", "x", "y", "colour"),
    [
        ({}, 5, 2, RED),
        ({0x36: b"\x68"}, 5, 2, BLUE),
        ({0x36: b"\xa0"}, 314, 237, RED),
        ({0x21: None}, 5, 2, CYAN),
        ({0x11: None}, 5, 2, BLACK),
        ({0x29: None}, 5, 2, BLACK),
    ],
)
def test_each_start_up_command_matters(changed, x, y, colour):
    assert picture(START_UP | changed | RED_AT_5_2)[y, x].tolist() == colour


def test_pixels_need_the_right_format_the_chip_select_and_the_backlight():
    assert picture(START_UP | {0x3A: b"\x66"} | RED_AT_5_2)[2, 5].tolist() != RED
    assert not picture(START_UP | RED_AT_5_2, selected=False).any()
    assert not picture(START_UP | RED_AT_5_2, backlight=0).any()
