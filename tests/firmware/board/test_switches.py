import struct

from host_tools.emulator.inside import signals
from tests.firmware.board.rig import running

RECORDER = """
notes["presses"], notes["repeats"] = [], []
def turn(typed):
    while hardware.buttons.presses:
        button, held = hardware.buttons.presses.popleft()
        notes["repeats" if held else "presses"].append(button)
    notes["door"] = hardware.door_open
"""


def drive(terminal, button, *steps):
    """Each step is a level and how many milliseconds it lasts. The firmware is busy throughout."""
    pin = terminal.cabinet.board.buttons[button]
    edges = b"".join(struct.pack(">BBH", pin, level, ms) for level, ms in steps)
    terminal._handled(signals.LEVEL, edges)
    return terminal.describe()["presses"]


def test_every_press_arrives_once_and_in_order(tmp_path):
    buttons = [0, 1, 2, 3, 3, 3, 0] * 10
    with running(tmp_path, RECORDER) as terminal:
        for button in buttons:
            terminal.press(button)
        assert terminal.describe()["presses"] == buttons


def test_a_bouncing_contact_is_one_press_and_a_spike_is_none(tmp_path):
    # The clock stands still but for the steps, or a busy host could stretch a spike into a press.
    frozen = """
from firmware.board import switches
switches.ticks_ms = lambda: sys.modules["inside.host"].skipped_ms
"""
    bounce = [(0, 1), (1, 2), (0, 1), (1, 1)]
    with running(tmp_path, frozen + RECORDER) as terminal:
        assert drive(terminal, 1, (0, 9), (1, 50)) == []
        assert drive(terminal, 1, *bounce, (0, 40), (1, 2), *bounce, (1, 50)) == [1]


def test_a_button_kept_down_repeats_and_says_so(tmp_path):
    with running(tmp_path, RECORDER) as terminal:
        for _ in range(4):
            drive(terminal, 2, (0, 500))
        notes = terminal.describe()
    assert notes["presses"] == [2]
    assert notes["repeats"][:3] == [2, 2, 2]


def test_a_long_press_is_the_fourth_button_of_a_board_with_three(tmp_path):
    with running(tmp_path, RECORDER, "m5stack-core") as terminal:
        assert drive(terminal, 2, (0, 80), (1, 20)) == [2]
        assert drive(terminal, 2, (0, 700), (1, 20)) == [2, 3]
        assert drive(terminal, 2, (0, 700)) == [2, 3, 3], "it counts before the release"
        assert drive(terminal, 2, (0, 900), (1, 20)) == [2, 3, 3]


def test_a_door_opened_with_the_power_off_is_seen_at_boot(tmp_path):
    with running(tmp_path, RECORDER) as terminal:
        assert terminal.describe()["door"] is False
        terminal.set_power(False)
        terminal.set_door(True)
        terminal.set_power(True)
        assert terminal.wait_for(lambda notes: notes)["door"] is True
        terminal.set_door(False)
        terminal.wait_for(lambda notes: not notes["door"])


def test_buzzer_and_lamp_reach_their_pins(tmp_path):
    with running(tmp_path, "hardware.annunciator.set(880, (9, 8, 7))") as terminal:
        assert (terminal.cabinet.tone_hz, terminal.cabinet.lamp) == (880, (9, 8, 7))
