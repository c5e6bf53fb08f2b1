"""The buzzer and the lamp, as two values for the board to read."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    Tune = tuple[tuple[int, int], ...]

# Each note is a pitch in hertz and a length in milliseconds.
CLICK = ((2000, 15),)
BALL: "Tune" = ((880, 50),)
READY = ((1175, 70), (1568, 110))
CLAIM = ((1568, 90), (0, 40), (1568, 90), (0, 40), (2093, 200))
WIN = ((1047, 110), (1319, 110), (1568, 110), (2093, 220), (1568, 110), (2093, 440))
REFUSED = ((220, 180),)
ALARM = ((660, 250), (440, 250), (660, 250), (440, 250))

OFF = (0, 0, 0)
AMBER = (255, 160, 0)
RED = (255, 0, 0)

_FLASHING_MS = 5000
_FLASH_MS = 250


class Signals:
    def __init__(self) -> None:
        self.sound = True
        self._colour = OFF
        self._tune: Tune = ()
        self._played_ms = 0
        self._flashing_ms = 0

    @property
    def tone_hz(self) -> int:
        return self._tune[0][0] if self._tune else 0

    @property
    def lamp(self) -> "tuple[int, int, int]":
        return self._colour if self._flashing_ms // _FLASH_MS % 2 else OFF

    def play(self, tune: "Tune") -> None:
        """The player can silence everything but the alarm."""
        if self.sound or tune is ALARM:
            self._tune, self._played_ms = tune, 0

    def celebrate(self) -> None:
        self.play(WIN)
        self.light(AMBER)

    def light(self, colour: "tuple[int, int, int]") -> None:
        self._colour, self._flashing_ms = colour, _FLASHING_MS - 1

    def pass_time(self, ms: int) -> None:
        self._flashing_ms = max(0, self._flashing_ms - ms)
        if self._tune:
            self._played_ms += ms
            if self._played_ms >= self._tune[0][1]:
                self._tune, self._played_ms = self._tune[1:], 0
