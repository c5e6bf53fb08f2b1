"""Who takes a table's pot, once its decks are revealed."""

from collections.abc import Iterator, Sequence, Sized
from datetime import datetime

from ballserver.game import carry
from ballserver.game.felt import Felt
from ballserver.game.game import Game
from ballserver.game.lineup import Lineup
from ballserver.hall.payouts import hold_for_tax
from ballserver.hall.state import State
from ballserver.journal.entries.games import Win
from ballserver.journal.entries.tables import PotReturned, PotSettled, Share
from ballserver.rules.game import Claims
from ballserver.rules.prizes import share_cents
from ballserver.rules.table import deal, showdown

JACKPOT = "Jackpot"


def carried(state: State, game: Game) -> tuple[int, int]:
    """The cents that the game's table is carrying in its pot and in its jackpot."""
    return state.ledger[carry.pot_account(game)], state.ledger[carry.jackpot_account(game)]


def at_stake(state: State, game: Game) -> tuple[int, int]:
    """The cents in the pot and in the jackpot, with what earlier hands carried."""
    own_cents = game.rules.table.jackpot_cents * len(game.hands) if game.rules.table else 0
    pot_cents, jackpot_cents = carried(state, game)
    return pot_cents + game.sales_cents - own_cents, jackpot_cents + own_cents


def settle(state: State, game: Game, felt: Felt, time: datetime) -> PotSettled:
    table, takers = felt.table, _takers(game, felt)
    card_cents = table.penalty_stakes * table.stake_cents
    penalties = [Share(s.account, s.held * card_cents) for s in felt.seats if s.held * card_cents]
    pot_cents, jackpot_cents = at_stake(state, game)
    pot_cents += sum(penalty.cents for penalty in penalties)
    wins: list[Win] = []
    for (title, winners), cents in zip(takers.items(), _split(pot_cents, takers), strict=True):
        wins += _wins(game, title, winners, cents)
    jackpot = bool(table.jackpot_stakes and felt.bingos and felt.calls <= table.pile)
    if jackpot:
        wins += _wins(game, JACKPOT, takers["Bingo"], jackpot_cents)
    held = hold_for_tax(state, game, wins, time)
    return PotSettled(tuple(penalties), jackpot, held, game=game.id)


def counted(game: Game, felt: Felt) -> dict[str, Sequence[int]]:
    """The cards that each player who is still in adds up at a showdown."""
    rules = felt.table.showdown
    called = felt.shown if rules and rules.counts == "remaining" else ()
    return {
        seat.account: deal.uncovered(felt.table, felt.hand(seat.account).cards(game.decks), called)
        for seat in felt.live
    }


def returns(lineup: Lineup) -> list[PotReturned]:
    """An open table always has a hand on sale or in play, so one with neither has closed."""
    if not lineup.carried:
        return []
    tables = [game for game in lineup.games.values() if game.rules.table and not game.void]
    kept = {*map(carry.pot_account, tables), *map(carry.jackpot_account, tables)}
    return [
        PotReturned(pot, tuple(Share(*share) for share in paid_cents.items()))
        for pot, paid_cents in lineup.carried.items()
        if pot not in kept
    ]


def _takers(game: Game, felt: Felt) -> dict[str, list[str]]:
    """The winners of each equal part of the pot, by its title. There are none if it carries."""
    if felt.bingos:
        return {"Bingo": [felt.claimed] if felt.claimed else felt.bingos}
    if len(felt.live) == 1:
        return {"Last in": [felt.live[0].account]}
    if rules := felt.table.showdown:
        hands = counted(game, felt)
        return {way.title(): showdown.winners(rules, hands, way) for way in showdown.ways(rules)}
    return {}


def _wins(game: Game, title: str, winners: list[str], whole_cents: int) -> Iterator[Win]:
    for account, cents in zip(winners, _split(whole_cents, winners), strict=True):
        yield Win(game.hands[account].cards[0], account, title, cents)


def _split(cents: int, between: Sized) -> list[int]:
    return [share_cents(cents, place, len(between), Claims()) for place in range(len(between))]
