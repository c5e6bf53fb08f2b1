"""Which scene the player is in, when the hall's news moves them, and what is said in passing."""

from firmware.screens import passing
from firmware.screens.colours import GREEN, RED
from firmware.terminal import signals
from firmware.terminal.game import Game
from firmware.terminal.scenes import Scene
from firmware.terminal.seat import Seat
from firmware.terminal.wording import dollars

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from firmware.link.channel import Message
    from firmware.link.link import Link
    from firmware.link.statements import Notary
    from firmware.terminal.game import Result
    from firmware.terminal.table.sitting import Sitting

_SAY_MS = 4000
_LOBBY = ("lobby", "choosing")
_PASSING = ("buying", "menu", "picking", "reading", "service", "signing_in")
_TABLE = ("betting", "bino", "decks", "seated", "sitting")


class Guide:
    def __init__(
        self,
        serial: str,
        about: "Message",
        link: "Link",
        notary: "Notary",
        paginate: "Callable[[Sequence[str]], list[Sequence[str]]]",
    ) -> None:
        self.serial = serial
        self.about = about
        self.paginate = paginate
        self.seat = Seat(serial, link, notary, self._announce)
        self.signals = signals.Signals()
        self.scene = Scene(self)
        self.bring_up: Scene | None = None
        self.reels = True
        self.remark = ""
        self.remark_colour = RED
        self._remark_ms = self._idle_ms = 0
        self._situation: object = None
        self._game_id = ""
        self._moment: object = None
        self._win_due: Game | Sitting | None = None

    @property
    def may_play(self) -> bool:
        seat = self.seat
        return seat.mode == "play" and seat.enabled and seat.account is not None and not seat.locked

    def go(self, scene: Scene) -> None:
        self.scene = scene
        if scene.game:
            passing.forget("firmware.terminal.scenes", _LOBBY + _PASSING)
            # These are for starting up, and for when something is wrong.
            passing.forget("firmware.terminal", ("stops",))
            passing.forget("firmware.link", ("problems",))
            passing.forget("firmware.storage", ("network", "tables"))
        if isinstance(scene.game, Game):
            passing.forget("firmware.terminal.table", _TABLE)

    def lobby(self) -> None:
        from firmware.terminal.scenes.lobby import Lobby

        self.scene = Lobby(self)
        passing.forget("firmware.terminal.scenes", _PASSING)
        seat = self.seat
        if not seat.playing:
            if seat.game and seat.game.moment() == self._moment:  # its result has been seen
                seat.game = None
            passing.forget("firmware.terminal.table", _TABLE)
            # Now, so that a game of balls has little to load as it starts.
            passing.load("firmware.terminal.scenes", "playing")

    def home(self) -> None:
        seat = self.seat
        if self.may_play and seat.playing:
            self.go(seat.playing.scene(self))
        elif self.may_play:
            self.lobby()
        elif seat.mode == "play" and seat.enabled:
            from firmware.terminal.scenes.signing_in import Welcome

            self.scene = Welcome(self)
        else:
            from firmware.terminal.scenes.service import Disabled, Service

            self.scene = Disabled(self) if seat.mode == "play" else Service(self)

    def say(self, remark: str, colour: int = RED) -> None:
        self.remark, self.remark_colour, self._remark_ms = remark, colour, _SAY_MS

    def touched(self) -> None:
        self._idle_ms = 0
        self.remark = ""

    def follow(self) -> None:
        """Catch up with the seat, after news of any kind."""
        seat = self.seat
        if not seat.ready:
            return
        situation = seat.mode, seat.enabled, seat.account, seat.locked
        if situation != self._situation:
            self._situation = situation
            self.touched()
            self.home()
        if self.may_play:
            self._follow_game(seat.game)

    def pass_time(self, ms: int) -> bool:
        """Whether the screen has changed with it."""
        self.signals.pass_time(ms)
        seat, changed = self.seat, self.scene.pass_time(ms)
        for timed in seat.offers + [seat.game]:
            if timed and timed.left_ms:
                before, timed.left_ms = timed.left_ms, max(1, timed.left_ms - ms)
                if self.scene.counts(timed) and (before - 1) // 1000 != (timed.left_ms - 1) // 1000:
                    changed = True
        if self.remark:
            self._remark_ms -= ms
            if self._remark_ms <= 0:
                self.remark, changed = "", True
        if seat.bought:
            seat.bought_ms -= ms
            if seat.bought_ms <= 0:  # the cards are for a later game
                seat.bought, changed = "", True
                self.home()
                self.say("Bought. The cards will appear when their game comes up.", GREEN)
        if self._win_due and not (self._win_due.reveal_ms and self.scene.game is self._win_due):
            self._win_due = None
            self.signals.celebrate()
        if seat.in_play or not (seat.ready and seat.idle_ms and self.may_play):
            self._idle_ms = 0
        else:
            self._idle_ms += ms
            if self._idle_ms >= seat.idle_ms:
                self._idle_ms = 0
                seat.send({"type": "lock"})
        return changed

    def _follow_game(self, game: "Game | Sitting | None") -> None:
        seat, shown = self.seat, self.scene.game
        if game is None:
            if shown and not shown.over:
                self.home()
            return
        moment = game.moment()
        if game.id == seat.bought:
            seat.bought, wanted = "", True
        elif shown and (shown.id == game.id or not shown.over):
            wanted = True
        elif game.phase in ("", "selling", "joining", "paused") and not game.over:
            wanted = game.id != self._game_id and not shown  # a result stays up to be read
        else:
            wanted = moment != self._moment
        self._game_id, self._moment = game.id, moment
        if wanted and shown is not game:
            self.go(game.scene(self))

    def _announce(self, game: "Game | Sitting | None", result: "Result") -> None:
        paid_cents = game.result.prize_cents if game and game.result else 0
        won_cents = result.prize_cents - paid_cents
        if won_cents > 0 and game:
            self._win_due = game
        if not (result.final and game and game is self.scene.game):
            if won_cents > 0:
                self.say("You won " + dollars(won_cents), GREEN)
            elif result.note:
                self.say(result.note, GREEN)
