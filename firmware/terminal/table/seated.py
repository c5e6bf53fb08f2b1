"""What every table has in common: the wait for players, the countdown, moves and the result."""

from firmware.screens.colours import GOLD, GREEN
from firmware.screens.views import NO_KEY, NO_KEYS, Body, Key, Outcome, View
from firmware.terminal import signals
from firmware.terminal.scenes import Staked
from firmware.terminal.wording import clock, dollars

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.terminal.game import Result
    from firmware.terminal.guide import Guide
    from firmware.terminal.table.sitting import Sitting

_MOST_SEATS = 6
_HURRY_MS = 60_000


class Felt(Body):
    """Cards are the link's bytes, and `seats` its rows, with the cards as bytes too."""

    painter = "felt"

    def __init__(self, game: "Sitting") -> None:
        field = game.table.get
        self.game, self.phase, self.turn = game.id, game.phase, field("turn", 0)
        self.hand, self.covered = game.cards, field("covered", 0)
        self.shown, self.face_down = game.balls, field("face_down", 0)
        self.players = field("players", 0)
        self.stake, self.pot, self.jackpot = (
            dollars(cents) if cents else ""
            for cents in (game.stake_cents, field("pot_cents"), field("jackpot_cents"))
        )
        self.seats = [
            (name, bytes.fromhex(cards), covered, state, note)
            for name, cards, covered, state, note in field("seats", ())[:_MOST_SEATS]
        ]
        self.outcome: Outcome | None = None


class AtTable(Staked):
    game: "Sitting"

    def __init__(self, guide: "Guide", game: "Sitting") -> None:
        super().__init__(guide)
        self.game = game
        self._heard = self._news()

    def counts(self, timed: object) -> bool:
        return timed is self.game

    def moving(self) -> bool:
        return bool(self.game.reveal_ms)

    def pass_time(self, ms: int) -> bool:
        game, news = self.game, self._news()
        if news != self._heard:
            if news[1] and news[1] != self._heard[1]:
                self.guide.signals.play(signals.READY)
            elif news[0] != self._heard[0]:
                self.guide.signals.play(signals.BALL)
            self._heard = news
        held, game.reveal_ms = game.reveal_ms, max(0, game.reveal_ms - ms)
        return bool(held and not game.reveal_ms)

    def refused(self, request: str) -> None:
        if request == "move":
            self.game.answered = False

    def key(self, colour: int, *names: str) -> Key:
        """The key for whichever of these moves may be made now, with its cost."""
        seat, game = self.seat, self.game
        for name, _, cents in game.moves():
            if name in names and not seat.buying:
                label = name.upper() + "!" * (name in ("bingo", "slap"))
                label += " " + dollars(cents) if cents else ""
                return Key(label, lambda: seat.submit(game.move(name, cents)), colour)  # noqa: B023
        return NO_KEY

    def status(self, text: str) -> str:
        left_ms = self.game.left_ms
        return f"{text}  ({clock(left_ms)})" if 0 < left_ms <= _HURRY_MS else text

    def on_the_felt(self) -> View:
        """Before the deal, or after the result."""
        felt, result = Felt(self.game), self.game.result
        if result:
            felt.outcome = outcome(result)
            return self.ended(result, felt)
        keys = Key("MENU", self.open_menu), NO_KEY, Key("LOBBY", self.guide.lobby), NO_KEY
        status = self.status(self.game.note or "Waiting for players")
        return View("table", self.game.title, felt, keys, status)

    def ended(self, result: "Result", body: Body, second: Key = NO_KEY) -> View:
        game, seat = self.game, self.seat
        offer, choice, again = seat.offer(game.offer), seat.choice, NO_KEY
        if offer and not game.reveal_ms:
            terms = offer.id, offer.most_cents
            same = choice and (choice.offer, choice.most_cents) == terms
            again = self.again(offer, bool(choice and same and choice.cents in offer.prices_cents))
        keys = Key("MENU", self.open_menu), second, self.way_out(), again
        view = View("result", game.title, body, keys, *self.verdict(result))
        if seat.buying:
            view.keys, view.status, view.colour = NO_KEYS, "Joining...", GOLD
        elif game.kind == "bino" and not result.void:  # there are only points to tell of
            view.status, view.colour = result.note, GREEN if result.wins else None
        return view

    def _news(self) -> "tuple[object, object]":
        game = self.game
        return (game.cards, game.balls), bool(game.table.get("moves")) and game.moment()


def outcome(result: "Result") -> Outcome:
    if result.void:
        return Outcome("VOID", "", (dollars(result.stake_cents) + " returned",))
    staked = "Staked " + dollars(result.stake_cents)
    amount = dollars(result.prize_cents) if result.prize_cents else ""
    won = result.prize_cents or result.wins
    return Outcome("YOU WIN" if won else "NO WIN", amount, (staked,) * bool(result.stake_cents))
