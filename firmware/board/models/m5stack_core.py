from firmware.board.wiring import Board, Screen

BOARD = Board(
    "M5Stack Core",
    Screen(
        "ili9342", (320, 240), orientation=0x08, inverted=None,
        bus=2, hz=40_000_000, sck=18, mosi=23, dc=27, cs=14, reset=33, backlight=32,
    ),
    buttons=(39, 38, 37), pull_ups=False,
    uart=(2, 17, 16),
    buzzer=25,
)  # fmt: skip
