"""Play and its result. The right-hand key is always the thing to do now: daub, claim, replay."""

from firmware.screens.colours import BLUE, GOLD, GREEN, RED
from firmware.screens.table import Show
from firmware.screens.views import NO_KEY, NO_KEYS, Key, View
from firmware.terminal import signals
from firmware.terminal.game import REVEAL_MS
from firmware.terminal.scenes import Staked, tabling
from firmware.terminal.wording import clock, dollars

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.terminal.game import Game, Result
    from firmware.terminal.guide import Guide

_FRAME_MS = 100
_FRAMES = 60
_PROMPTS = {
    "selling": "Waiting for the game to start",
    "paused": "Play is paused",
    "daub": "Press DAUB",
    "claims": "Bingo has been called",
}


class Playing(Staked):
    game: "Game"

    def __init__(self, guide: "Guide", game: "Game") -> None:
        super().__init__(guide)
        self.game = game
        self._page = 0
        self._list_calls = False
        self._spun_ms = 0
        self._balance_cents = self.seat.balance_cents
        self._heard = len(game.balls)
        self._need = game.hand.best_need()

    def counts(self, timed: object) -> bool:
        return timed is self.game

    def pass_time(self, ms: int) -> bool:
        game, frame = self.game, self._spun_ms // _FRAME_MS
        self._sound()
        if self._spinning():
            self._spun_ms = (self._spun_ms + ms) % (_FRAMES * _FRAME_MS)
        if game.reveal_ms:
            game.reveal_ms = max(0, game.reveal_ms - ms)
            if not game.reveal_ms:
                return True
        return frame != self._spun_ms // _FRAME_MS

    def view(self) -> View:
        game, result, showing = self.game, self._result(), self._showing()
        alone = showing or self._list_calls or bool(result)
        table, self._page, pages = tabling.lay(game, self._page, alone)
        if result:  # a game played on demand keeps its calls on screen to the end
            table.list_calls = game.again or bool(game.show)
        else:
            table.list_calls = alone or len(game.hand.numbers) == 1
        if showing:
            table.show = self._show()
        if result or not game.over:  # while reels turn, the balance would give the result away
            self._balance_cents = self.seat.balance_cents
        menu = Key("MENU", self.open_menu)
        turn = Key("CHIPS" if game.chips else "CARDS", self._turn) if pages > 1 else NO_KEY
        keys: tuple[Key, ...]
        if result:
            table.outcome = tabling.outcome(result)
            keys = menu, turn, self.way_out(), self._replay()
            if self.seat.buying:
                keys = NO_KEYS
            view = View("result", game.title, table, keys, *self.verdict(result))
        else:
            action = self._action()
            keys = menu, turn, self._second(), action
            view = View("play", game.title, table, keys, *self._status(action.label))
        offer = self.seat.offer(game.offer)
        view.long_odds = bool(offer and offer.long_odds)
        view.balance = dollars(self._balance_cents)
        return view

    def moving(self) -> bool:
        return self._spinning() or bool(self.game.reveal_ms)

    def _spinning(self) -> bool:
        return self._showing() and self.game.phase not in ("", "selling") and not self._result()

    def _showing(self) -> bool:
        return bool(self.game.show and self.guide.reels)

    def _result(self) -> "Result | None":
        """The final result, once it is verified and any reels have stopped."""
        game = self.game
        hidden = game.reveal_ms and self._showing()
        return game.result if game.result and game.result.final and not hidden else None

    def _show(self) -> Show:
        game, result = self.game, self.game.result
        symbols = [""] * (3 if game.show == "reels" else 1)
        if result and result.final:
            final = result.show or ["-"] * len(symbols)
            stopped = len(final) * (REVEAL_MS - game.reveal_ms) // REVEAL_MS
            symbols = final[:stopped] + [""] * (len(final) - stopped)
        return Show(game.show, symbols, self._spun_ms // _FRAME_MS if "" in symbols else 0)

    def _action(self) -> Key:
        game, hand = self.game, self.game.hand
        if game.over:
            return NO_KEY
        if game.phase == "daub" and not game.answered:
            return Key("DAUB", self._answer, BLUE)
        if hand.undaubed and game.daub == "hand":
            word = "" if game.grid.words else f" {hand.undaubed[0]}"
            return Key("DAUB" + word, hand.daub_one, BLUE)
        if hand.undaubed:
            return Key("DAUB", hand.daub_all, BLUE)
        winning = not hand.unscored and hand.best_need() == 0
        # The hall counts on a claim once it hears that we have the ball, so no phase is awaited.
        open_to_claims = game.phase not in ("", "selling")
        if game.claim == "press" and winning and open_to_claims and not game.claimed:
            return Key("BINGO!", self._claim, RED)
        return NO_KEY

    def _second(self) -> Key:
        game = self.game
        if game.phase == "selling":
            return Key("LOBBY", self.guide.lobby)
        if self._page:
            return Key("BEST", self._best)
        if len(game.hand.numbers) > 1 and not (self._showing() or game.grid.words):
            return Key("3 CARDS" if self._list_calls else "CALLS", self._toggle_calls)
        return NO_KEY

    def _replay(self) -> Key:
        seat, game = self.seat, self.game
        offer, choice = seat.offer(game.offer), seat.choice
        if not (game.again and offer) or game.reveal_ms:
            return NO_KEY
        same = choice and choice.offer == offer.id and choice.cents == game.stake_cents
        return self.again(offer, bool(same))

    def _status(self, action: str) -> "tuple[str, int | None]":
        game = self.game
        left = " - " + clock(game.left_ms) if game.left_ms and game.phase != "calling" else ""
        if game.over:
            return "", None
        if action == "BINGO!":
            return "BINGO! Press to claim" + left, GREEN
        if game.phase == "daub":
            if game.answered:
                return "Daubed. Waiting for the next balls", None
            return (game.note or _PROMPTS["daub"]) + left, BLUE
        if game.claimed == "sent":
            return "Your claim is in" + left, GREEN
        if game.hand.best_need() == 0 and action:
            return "You have bingo. Daub, then claim" + left, GREEN
        if game.phase in _PROMPTS:
            return (game.note or _PROMPTS[game.phase]) + left, None
        if game.hand.best_need() == 1:
            return tabling.readiness(game), GOLD
        return game.note or tabling.progress(game), None

    def _sound(self) -> None:
        game = self.game
        if self._heard != len(game.balls) and not game.hand.unscored:
            need, tune = game.hand.best_need(), signals.BALL
            if need < min(self._need, 2):
                tune, self._page = signals.READY if need else signals.CLAIM, 0
            self.guide.signals.play(tune)
            self._heard, self._need = len(game.balls), need

    def _answer(self) -> None:
        self.game.hand.daub_all()
        self.game.answered = self.seat.send({"type": "daub", "game": self.game.id})

    def _claim(self) -> None:
        self._page, self.game.claimed = 0, "sent"
        self.seat.send({"type": "claim", "game": self.game.id})

    def _turn(self) -> None:
        self._page += 1

    def _best(self) -> None:
        self._page = 0

    def _toggle_calls(self) -> None:
        self._list_calls = not self._list_calls
