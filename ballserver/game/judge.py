"""Which cards of a closed game could claim its open stage now, and what is wrong with the rest."""

from collections.abc import Iterable

from ballserver.game.game import Game
from ballserver.game.scoreboard import Scoreboard
from ballserver.journal.entries.games import ClaimFault
from ballserver.rules import plain, wild
from ballserver.rules.game import Stage


class Judge:
    """A cache over one game's state. It can be thrown away and made again at any moment."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._faces = {number: card.face for number, card in game.cards.items()}
        self._board = Scoreboard(self._faces, game.rules.layout)
        self._moment: tuple[int, int, int] | None = None
        self._covering: set[int] = set()

    def covering(self) -> set[int]:
        """Every card that has the open stage's pattern."""
        game = self._game
        moment = (len(game.calls), game.corrections, len(game.settled))
        if moment != self._moment:
            self._board.mark(game.marks.keys())
            self._covering = self._board.winners(game.stage.pattern.shapes if game.stage else ())
            self._moment = moment
        return self._covering

    def ready(self) -> int:
        """How many cards are one number short."""
        self.covering()
        stage = self._game.stage
        return self._board.tally(stage.pattern.shapes)[1] if stage else 0

    def claimable(self) -> set[int]:
        game, covering = self._game, self.covering()
        if not (game.stage and covering):
            return set()
        if game.stage.wins != "first":
            if len(covering) < len(self._faces) - 1:
                return set()
            return plain.survivors(game.stage, self._faces, game.rules.layout, game.marks)
        cards = covering - game.barred
        if game.rules.claims.last_number and len(game.calls) > self._balls_before_stage():
            heard = game.heard
            return {card for card in cards if game.call in self._made_on(game.stage, card, heard)}
        return cards

    def earliest(self) -> set[int]:
        """The cards that had the pattern first, whether or not they slept it."""
        stage, cards = self._game.stage, self.covering() - self._game.barred
        marks = self._game.marks
        calls = {card: min(self._made_on(stage, card, marks)) for card in cards if stage}
        first = min(calls.values(), default=0)
        return {card for card, call in calls.items() if call == first}

    def fault(self, cards: Iterable[int], preview: int | None) -> ClaimFault:
        """Why none of these cards can claim."""
        game, cards = self._game, set(cards)
        if game.stage is None or game.stage.wins != "first":
            return "false-alarm"
        if preview:
            calls = [*game.calls, wild.next_call(game.rules.balls, game.calls, preview)]
            marks = wild.marks_of(game.rules.balls, calls)
            if any(self._made_on(game.stage, card, marks) for card in cards - self.covering()):
                return "early"
        if cards & self.covering() - game.barred:
            return "stale"
        return "already-won" if cards & game.barred else "false-alarm"

    def _balls_before_stage(self) -> int:
        """A pattern that was complete before its stage began needs no last number."""
        return max(self._game.settled_balls, self._game.rules.balls.before)

    def _made_on(self, stage: Stage, card: int, marks: dict[int, int]) -> list[int]:
        layout = self._game.rules.layout
        return plain.made_on(self._faces[card], layout, stage.pattern.shapes, marks)
