"""The buzzer and the win lamp, where they are fitted. Each is written only when it changes."""

from machine import PWM, Pin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.board.wiring import Board


class Annunciator:
    def __init__(self, board: "Board") -> None:
        self._buzzer = self._lamp = None
        self._tone_hz = 0
        self._colour: tuple[int, int, int] | None = None  # A reset leaves NeoPixels as they were.
        if board.buzzer is not None:
            self._buzzer = PWM(Pin(board.buzzer), freq=1000, duty_u16=0)
        if board.lamp is not None:
            from neopixel import NeoPixel

            self._lamp = NeoPixel(Pin(board.lamp[0]), board.lamp[1])

    def set(self, tone_hz: int, colour: "tuple[int, int, int]") -> None:
        if self._buzzer is not None and tone_hz != self._tone_hz:
            if tone_hz:
                self._buzzer.freq(tone_hz)
            self._buzzer.duty_u16(0x8000 if tone_hz else 0)
        if self._lamp is not None and colour != self._colour:
            self._lamp.fill(colour)
            self._lamp.write()
        self._tone_hz, self._colour = tone_hz, colour
