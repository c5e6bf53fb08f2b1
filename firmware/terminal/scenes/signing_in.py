"""An empty or locked seat, and keying an account number and PIN on four buttons."""

from firmware.screens.colours import GOLD, GREEN
from firmware.screens.views import NO_KEY, Key, Keypad, Notice, View
from firmware.terminal.scenes import Scene

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.terminal.guide import Guide

_ACCOUNT_DIGITS = 9
_PIN_DIGITS = 8
_LEAST_PIN_DIGITS = 4
_ABANDONED_MS = 60_000


class Welcome(Scene):
    def view(self) -> View:
        seat, guide = self.seat, self.guide
        status = f"Seat {seat.number}, serial {guide.serial}"
        if seat.account is None:
            lines = f"Ask the cashier for seat {seat.number},", "or sign in with your PIN."
            keys = NO_KEY, NO_KEY, NO_KEY, Key("SIGN IN", self._sign_in, GREEN)
            return View("welcome", seat.hall, Notice("balls", "Welcome", lines), keys, status)
        notice = Notice("lock", "Seat locked", ("Nobody was playing.", "Enter your PIN to go on."))
        leave = Key("SIGN OUT", lambda: seat.send({"type": "sign_out"}))
        keys = leave, NO_KEY, NO_KEY, Key("UNLOCK", self._sign_in, GREEN)
        return View("locked", seat.hall, notice, keys, status)

    def _sign_in(self) -> None:
        self.guide.go(Keying(self.guide))


class Keying(Scene):
    """The cursor goes back to 0 after each digit, so it gives away nothing of a PIN."""

    def __init__(self, guide: "Guide") -> None:
        super().__init__(guide)
        self._account = self.seat.account
        self._typed = ""
        self._cursor = self._quiet_ms = 0
        self._sent = False

    def pass_time(self, ms: int) -> bool:
        self._quiet_ms += ms
        if self._quiet_ms < _ABANDONED_MS:
            return False
        self.guide.home()
        return True

    def refused(self, request: str) -> None:
        self._sent = False

    def view(self) -> View:
        if self._account is None:
            screen, keypad = "account", Keypad("Account number", self._typed, self._cursor)
        else:
            prompt = f"PIN for account {self._account}"
            screen, keypad = "pin", Keypad(prompt, "*" * len(self._typed), self._cursor)
        back = Key("DELETE" if self._typed else "BACK", self._delete)
        if self._sent:
            keys = back, NO_KEY, NO_KEY, NO_KEY
            return View("signing-in", "Sign in", keypad, keys, "Checking...", GOLD)
        left, right = Key("LEFT", lambda: self._move(-1)), Key("RIGHT", lambda: self._move(1))
        keys = back, left, right, Key("ENTER", self._enter, GREEN)
        return View(screen, "Sign in", keypad, keys, "Enter each digit, then OK")

    def _move(self, by: int) -> None:
        self._cursor, self._quiet_ms = (self._cursor + by) % len(Keypad.CHOICES), 0

    def _delete(self) -> None:
        if not self._typed:
            self.guide.home()
        self._typed, self._quiet_ms = self._typed[:-1], 0

    def _enter(self) -> None:
        choice, typed = Keypad.CHOICES[self._cursor], self._typed
        self._cursor = self._quiet_ms = 0
        if choice != "OK":
            most = _ACCOUNT_DIGITS if self._account is None else _PIN_DIGITS
            self._typed = (typed + choice)[:most]
        elif self._account is None:
            self._account, self._typed = int(typed) if typed else None, ""
        elif len(typed) < _LEAST_PIN_DIGITS:
            self.guide.say(f"A PIN has {_LEAST_PIN_DIGITS} to {_PIN_DIGITS} digits.")
        else:
            self._sent = self.seat.send({"type": "sign_in", "account": self._account, "pin": typed})
            self._typed = ""
