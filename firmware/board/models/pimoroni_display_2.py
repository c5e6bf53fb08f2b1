from firmware.board.wiring import Board, Screen

BOARD = Board(
    "Pico with Pimoroni Display Pack 2.0",
    Screen(
        "st7789", (320, 240), orientation=0x70,
        bus=0, hz=62_500_000, sck=18, mosi=19, dc=16, cs=17, reset=None, backlight=20,
    ),
    buttons=(12, 13, 14, 15),
    uart=(0, 0, 1),
)  # fmt: skip
