from firmware.board.wiring import Board, Screen

BOARD = Board(
    "Pico with Waveshare Pico-LCD-2",
    Screen(
        "st7789", (320, 240), orientation=0x60,
        bus=1, hz=62_500_000, sck=10, mosi=11, dc=8, cs=9, reset=12, backlight=13,
    ),
    buttons=(15, 17, 2, 3),
    uart=(0, 0, 1),
)  # fmt: skip
