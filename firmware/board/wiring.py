"""How a board is described. Pins are GPIO numbers, and None is a part that isn't fitted."""


class Screen:
    """A display controller on an SPI bus. `orientation` is the controller's MADCTL byte."""

    def __init__(
        self,
        controller: str,
        size: "tuple[int, int]",
        *,
        orientation: int,
        bus: int,
        hz: int,
        sck: int,
        mosi: int,
        dc: int,
        cs: int,
        reset: "int | None",
        backlight: int,
        inverted: "bool | None" = True,
    ) -> None:
        self.controller = controller
        self.width, self.height = size
        self.orientation = orientation
        self.bus, self.hz, self.sck, self.mosi = bus, hz, sck, mosi
        self.dc, self.cs, self.reset, self.backlight = dc, cs, reset, backlight
        # IPS glass needs the controller's inversion. None asks the reset line which glass it is.
        self.inverted = inverted


class Board:
    """Buttons and the door switch close to ground, so a cut door wire reads as an open door."""

    def __init__(
        self,
        title: str,
        screen: Screen,
        *,
        buttons: "tuple[int, ...]",
        uart: "tuple[int, int, int]",
        pull_ups: bool = True,
        buzzer: "int | None" = None,
        door: "int | None" = None,
        lamp: "tuple[int, int] | None" = None,
    ) -> None:
        self.title = title
        self.screen = screen
        self.buttons = buttons  # With only three, a long press of the last is the fourth.
        self.uart = uart  # Bus, TX and RX.
        self.pull_ups = pull_ups  # False where the buttons have resistors of their own.
        self.buzzer = buzzer
        self.door = door
        self.lamp = lamp  # The data pin, and how many NeoPixels hang on it.
