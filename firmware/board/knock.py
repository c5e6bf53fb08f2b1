"""The deliberate way back to the REPL, for flashing.

A running terminal ignores Ctrl-C, since 0x03 is an ordinary byte on a serial link. It listens for
`KNOCK` on its USB port instead. The watchdog can't be stopped, so the terminal answers by leaving
a note and resetting. The boot loader finds the note and stays at the REPL, once.
"""

# Between frame ends, so no frame can contain it. The Ctrl-C wipes it from a REPL's input line.
KNOCK = b"\xc0~hardway: stop for flashing~\xc0\x03"

_NOTE = "/knocked"


class Listener:
    """Hears the knock however the stream is cut into pieces."""

    def __init__(self) -> None:
        self._tail = b""

    def hears(self, data: bytes) -> bool:
        recent = self._tail + data
        self._tail = recent[1 - len(KNOCK) :]
        return KNOCK in recent


def leave_note() -> None:
    open(_NOTE, "wb").close()
