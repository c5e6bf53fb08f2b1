from firmware.board.wiring import Board, Screen

BOARD = Board(
    "Pico 2 with a 480x320 ST7796 module, buzzer, door switch and lamp",
    Screen(
        "st7796", (480, 320), orientation=0x28,
        bus=1, hz=40_000_000, sck=10, mosi=11, dc=8, cs=9, reset=12, backlight=13,
    ),
    buttons=(15, 17, 2, 3),
    uart=(0, 0, 1),
    buzzer=20, door=21, lamp=(22, 8),
)  # fmt: skip
