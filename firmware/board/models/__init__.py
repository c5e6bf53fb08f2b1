"""The boards we know. To add one, put a file beside these and its name in `NAMES`."""

from firmware.board.wiring import Board

NAMES = ("waveshare-lcd-2", "pimoroni-display-2", "m5stack-core", "cabinet", "cabinet-480x320")


def load(name: str) -> Board:
    if name not in NAMES:
        raise ValueError("unknown board: " + name)
    module = __import__(__name__ + "." + name.replace("-", "_"), None, None, ("BOARD",))
    board: Board = module.BOARD
    return board
