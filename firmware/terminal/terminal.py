"""The whole terminal, with no I/O: bytes, presses and ticks in; bytes, pixels and signals out.

`tick` does one small piece of work, the most urgent first: a press, signing an order, scoring,
painting, and then verifying. So a press waits for one piece at most. It does what its label said on
the screen, or nothing if the hall has changed that key since.
"""

from firmware.link.ticks import Stopwatch
from firmware.screens.views import ARROWS
from firmware.terminal import signals
from firmware.terminal.game import Fault, Game
from firmware.terminal.guide import Guide
from firmware.terminal.wording import dollars

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from firmware.link.channel import Message
    from firmware.link.link import Link
    from firmware.link.statements import Notary
    from firmware.screens.display import Display, Glass
    from firmware.screens.views import View
    from firmware.storage.identity import Identity

_LIT_MS = 120
_LONGEST_LAP_MS = 60_000


class Terminal:
    def __init__(
        self,
        identity: "Identity",
        link: "Link",
        notary: "Notary",
        about: "Message",
        glass: "Glass | None" = None,
    ) -> None:
        """`about` holds the fields of the `hello` message. With no glass, nothing is drawn."""
        self.link = link
        self.outgoing = link.outgoing
        self.send = link.send
        self.unhandled: Callable[[Message], object] | None = None
        self._display: Display | None = None
        if glass:
            from firmware.screens import display

            self._display = display.Display(glass)
        self._guide = guide = Guide(identity.serial, about, link, notary, self._paginate)
        self._seat = guide.seat
        self._seat.number = identity.seat
        self.report = self._seat.lockups.report
        self._stopwatch = Stopwatch()
        self._problem = ""
        self._lit: int | None = None
        self._lit_ms = 0
        self._pressed: tuple[int, str] | None = None
        self._view = self._compose()
        self._stale = True

    @property
    def tone_hz(self) -> int:
        return self._guide.signals.tone_hz

    @property
    def lamp(self) -> "tuple[int, int, int]":
        lockups = self._seat.lockups
        return signals.RED if lockups.fault or lockups.door_open else self._guide.signals.lamp

    @property
    def between_games(self) -> bool:
        return not (self._seat.in_play or self._seat.jobs)

    @property
    def computing(self) -> bool:
        """Whether the next tick has only a signature to work on."""
        painting = self._stale or self._pressed or (self._display and self._display.painting)
        return self._seat.signing or bool(self._seat.jobs and not painting)

    def opened(self) -> None:
        self._seat.ready = False
        self._stale = True
        self.link.opened()

    def closed(self, why: str = "") -> None:
        self.link.closed(why)

    def receive(self, data: bytes) -> None:
        for message in self.link.receive(data):
            if message["type"] != "pong":
                self._guarded(self._take, message)
                self._stale = True

    def press(self, button: int, held: bool = False) -> None:
        """Buttons are 0 to 3, from the left. `held` marks a repeat of one that is kept down."""
        if self._pressed:
            self._guarded(self._catch_up, self._pressed)
        label = self._view.keys[button].label
        if label in ARROWS or not held:
            self._pressed, self._lit = (button, label), None

    def door(self, is_open: bool) -> None:
        if is_open and not self._seat.lockups.door_open:
            self._guide.signals.play(signals.ALARM)
        self._seat.lockups.door(is_open)
        self._stale = True

    def bring_up(self) -> None:
        """Show the colour and button test, which needs no server."""
        from firmware.terminal.scenes.service import BringUp

        self._guide.bring_up = BringUp(self._guide)
        self._stale = True

    def tick(self, now_ms: int) -> bool:
        """Do one piece of work. True if there may be more to do at once."""
        self._guarded(self._pass_time, now_ms)
        return self._guarded(self._step, None) is not False

    def _step(self, _: None) -> bool:
        seat, display = self._seat, self._display
        if self._pressed and self._lit is None:
            # The key lights before it acts, because acting may mean loading a scene from flash.
            self._view.lit = self._lit = self._pressed[0]
            self._lit_ms = _LIT_MS
            if display:
                display.light(self._view)
                return display.paint()
        if self._pressed:
            self._act(*self._pressed)
        if seat.signing:  # The key that bought stays lit until the order has left.
            self._work()
            return True
        game = seat.game if isinstance(seat.game, Game) else None
        scoring = bool(game and game.hand.unscored)
        if game and scoring:
            game.hand.score()
            if not game.hand.unscored:
                self._guide.follow()
                self._stale = True
        if self._stale:
            self._stale = False
            self._view = self._compose()
            if display:
                self._stale = display.prepare(self._view)
                if not self._stale:
                    display.show(self._view)
                return True
        if (display and display.paint()) or scoring:
            return True
        if seat.ready:
            seat.lockups.send_events()
            self._report_seen()
        if not seat.jobs:
            return False
        self._work()
        return True

    def describe(self) -> "dict[str, Any]":
        """What is on screen, as JSON's own types. `settled` is false while it is about to move."""
        account = self._view.describe()
        painting = self._stale or self._pressed or (self._display and self._display.painting)
        busy = self._seat.jobs or self._lit is not None or self._guide.scene.moving()
        account["settled"] = not (painting or busy)
        return account

    def repaint(self, glass: "Glass") -> None:
        """Paint what is on screen on another glass as well, as for a screenshot."""
        from firmware.screens.display import paint_whole

        paint_whole(glass, self._view)

    def _catch_up(self, pressed: "tuple[int, str]") -> None:
        self._act(*pressed)
        self._view = self._compose()

    def _act(self, button: int, label: str) -> None:
        self._pressed = None
        key = (self._compose() if self._stale else self._view).keys[button]
        self._stale = True
        self._guide.touched()
        if key.action and key.label == label:
            self._guide.signals.play(signals.CLICK)
            key.action()

    def _take(self, message: "Message") -> None:
        guide = self._guide
        if message["type"] == "refused":
            guide.say(message["message"])
            guide.signals.play(signals.REFUSED)
            guide.scene.refused(message["request"])
        if self._seat.take(message):
            guide.follow()
        elif self.unhandled:
            self.unhandled(message)

    def _work(self) -> None:
        if self._seat.work():
            self._stale = True

    def _guarded(self, step: "Callable[[Any], object]", argument: object) -> object:
        """A field of the wrong type may do no harm until it is drawn, so every step is guarded."""
        try:
            return step(argument)
        except Fault as fault:
            self._lock(fault.args[0])
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            self._lock("The server sent a message that this terminal can't read.")
        return None

    def _lock(self, fault: str) -> None:
        self._seat.game, self._seat.offers = None, []
        if not self._seat.lockups.fault:
            self._seat.lockups.lock(fault)
            self._guide.signals.play(signals.ALARM)
            self._stale = True

    def _pass_time(self, now_ms: int) -> None:
        seat, link = self._seat, self.link
        link.tick(now_ms)
        if (seat.ready and not link.up) or link.problem != self._problem:
            seat.ready = seat.ready and link.up
            self._problem, self._stale = link.problem, True
        ms = min(self._stopwatch.lap_ms(now_ms), _LONGEST_LAP_MS)
        if ms and self._guide.pass_time(ms):
            self._stale = True
        if self._lit is not None and not self._pressed:
            self._lit_ms -= ms
            if self._lit_ms <= 0:
                self._lit, self._stale = None, True

    def _report_seen(self) -> None:
        game = self._guide.scene.game
        if not isinstance(game, Game) or game.unproved_seals:
            return
        if self._view.screen in ("play", "result") and game.seen != len(game.balls):
            game.seen = len(game.balls)
            self.send({"type": "seen", "game": game.id, "balls": game.seen})

    def _compose(self) -> "View":
        guide, seat = self._guide, self._seat
        view = None
        if seat.lockups.fault or seat.lockups.door_open or guide.bring_up or not seat.ready:
            from firmware.terminal import stops

            view = stops.view(guide, self.link.problem)
        if view is None:
            view = guide.scene.view()
            if guide.remark:
                view.status, view.colour = guide.remark, guide.remark_colour
            if guide.may_play and not view.balance:
                view.balance = dollars(seat.balance_cents)
        if seat.mode != "play":
            view.tag = str(seat.mode).upper() + " MODE"
        elif seat.play_money:
            view.tag = "PLAY MONEY"
        view.lit = self._lit
        return view

    def _paginate(self, lines: "Sequence[str]") -> "list[Sequence[str]]":
        return self._display.paginate(lines) if self._display else [lines]
