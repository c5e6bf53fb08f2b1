"""How a game went for one account: what its terminal is told, and can recall later."""

from msgspec import Struct

from ballserver.game.game import Card, Game, Hand, award_title
from ballserver.journal.entries.games import Win
from ballserver.rules.cards import Layout
from ballserver.rules.game import Rules


class Outcome(Struct, frozen=True):
    game: str
    account: str
    title: str
    layout: Layout
    started: str
    ended: str
    balance_before_cents: int
    balance_after_cents: int
    stake_cents: int
    cards: tuple[Card, ...]
    balls: tuple[int, ...]
    patterns: tuple[str, ...]
    wins: tuple[Win, ...]
    void: str
    """Why the stake went back, if it did."""
    show: tuple[str, ...]
    hand: tuple[int, ...] | None = None
    """At a table, the playing cards that it was dealt. `balls` are then the cards that turned."""
    points: int | None = None
    """In BINO."""

    @property
    def prize_cents(self) -> int:
        return sum(win.cents + win.free_cents for win in self.wins)


def outcome_of(
    game: Game, hand: Hand, cards: list[Card], time: str, balance_cents: int, void: str
) -> Outcome:
    return Outcome(
        game=game.id,
        account=hand.account,
        title=game.rules.title,
        layout=game.rules.layout,
        started=hand.since,
        ended=time,
        balance_before_cents=hand.balance_before_cents,
        balance_after_cents=balance_cents,
        stake_cents=hand.stake_cents,
        cards=tuple(cards),
        balls=tuple(game.balls),
        patterns=tuple(stage.pattern.name for stage in game.rules.stages),
        wins=tuple(hand.wins),
        void=void,
        show=() if void else _show(game.rules, hand.wins),
        hand=_dealt(game, hand.account) if game.rules.at_table else None,
        points=sum(game.sheet.rounds[hand.account]) if game.sheet else None,
    )


def _dealt(game: Game, account: str) -> tuple[int, ...]:
    """A void hand ends for its players before its decks are revealed."""
    return game.felt.hand(account).cards(game.decks) if game.felt and game.felt.settled else ()


def _show(rules: Rules, wins: list[Win]) -> tuple[str, ...]:
    """The symbols for a result: a look-up in the rules, made after the bingo has decided it."""
    if rules.show is None:
        return ()
    titles = {win.title for win in wins}
    rows = (row for row in rules.paytable if award_title(row.pattern.name, row.within) in titles)
    return next((row.show for row in rows), rules.show.ending if wins else rules.show.lose)
