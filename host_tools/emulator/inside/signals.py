"""What crosses between the host and the interpreter: a kind, a two-byte length and a payload."""

# To the host.
PIN = 1  # Number and level.
SPI = 2  # Bus, clock pin and data pin, then the bytes.
TONE = 3  # Pin, and two bytes of frequency: 0 is silence.
PIXELS = 4  # Pin, then red, green and blue.
WATCHDOG = 5  # Four bytes: milliseconds until it bites.
VIEW = 6  # JSON: the last ticket taken, and what the firmware says it shows.
STARTED = 7
RESET = 8
HEAP = 9  # JSON: bytes used and free.

# To the interpreter.
LEVEL = 1  # Edges, each a pin, a level, and two bytes: the milliseconds that it lasts.
TICKET = 2  # Four bytes, which come back in a VIEW once all that went before is handled.
AIR = 3  # One of the three below.
WEIGH = 4  # Asks for HEAP.

CLEAR, CUT, NOISY = 0, 1, 2


def damaged(data: bytes) -> bytes:
    """What noise makes of these bytes."""
    middle = len(data) // 2
    return data and data[:middle] + bytes(((data[middle] + 1) & 255,)) + data[middle + 1 :]
