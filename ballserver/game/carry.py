"""Money that stays on a table from one hand to the next, and whose it was."""

from typing import NamedTuple

from ballserver.game.game import Game
from ballserver.journal.entries.tables import PotSettled
from ballserver.ledger import accounts


class Pot(NamedTuple):
    account: str
    """Where it is kept between hands."""
    won: bool
    paid_cents: dict[str, int]
    """Into it by each player, in this hand."""


def pot_account(game: Game) -> str:
    return accounts.pot(game.session, game.rules.name)


def jackpot_account(game: Game) -> str:
    return f"{pot_account(game)}:jackpot"


def pots_of(game: Game, settled: PotSettled) -> tuple[Pot, ...]:
    """The pot and any jackpot, given the game just before it is settled."""
    jackpot_cents = game.rules.table.jackpot_cents if game.rules.table else 0
    paid = {account: hand.stake_cents - jackpot_cents for account, hand in game.hands.items()}
    for penalty in settled.penalties:
        paid[penalty.account] += penalty.cents
    pot = Pot(pot_account(game), bool(settled.wins), paid)
    jackpot = Pot(jackpot_account(game), settled.jackpot, dict.fromkeys(paid, jackpot_cents))
    return (pot, jackpot) if jackpot_cents else (pot,)
