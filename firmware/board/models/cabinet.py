from firmware.board.models.waveshare_lcd_2 import BOARD as BARE
from firmware.board.wiring import Board

BOARD = Board(
    "Pico with Waveshare Pico-LCD-2, buzzer, door switch and lamp",
    BARE.screen,
    buttons=BARE.buttons,
    uart=BARE.uart,
    buzzer=20, door=21, lamp=(22, 8),
)  # fmt: skip
