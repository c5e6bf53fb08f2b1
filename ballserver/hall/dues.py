"""The money that each entry moves.

No decision writes a game's transfers itself. The hall records an entry and then, straight after
it, the transfers given here. The audit expects exactly the same ones, and refuses any other.
"""

from collections.abc import Iterable, Iterator

from ballserver.game import carry
from ballserver.game.game import Game
from ballserver.hall import payouts
from ballserver.hall.state import State
from ballserver.journal.entries import Entry, desk, games, hall, linked, money, tables
from ballserver.ledger import accounts
from ballserver.ledger.accounts import HOUSE
from ballserver.ledger.ledger import Due


def transfers_due(state: State, entry: Entry) -> list[money.Transfer]:
    """What must follow `entry`, given the state just before it. Ids are `LINE/1`, `LINE/2`…"""
    line = state.tree.size + 1
    dues = (_named(due) for due in _dues(state, entry) if due.cents)
    return [
        money.Transfer(f"{line}/{place}", *due, time=entry.time)
        for place, due in enumerate(dues, 1)
    ]


def _named(due: Due) -> Due:
    """Money between halls has reasons of its own, so that no total takes it for a player's."""
    between = accounts.is_hall(due.source) or accounts.is_hall(due.target)
    return due._replace(reason=f"linked-{due.reason}") if between else due


def _dues(state: State, entry: Entry) -> Iterator[Due]:
    in_play = state.lineup.games
    match entry:
        case games.CardsSold():
            yield from _purchase(state, in_play[entry.game], entry)
        case games.CardsReturned():
            stake_cents = in_play[entry.game].hands[entry.account].stake_cents
            yield Due(accounts.game(entry.game), entry.account, stake_cents, "return")
        case games.StageSettled():
            yield from _jackpot(state, in_play[entry.game], won=entry.jackpot)
            yield from _prizes(entry.game, entry.wins)
        case games.TableSettled():
            yield from _prizes(entry.game, entry.wins)
            if in_play[entry.game].standing:
                staked_cents = in_play[entry.game].hands[entry.account].stake_cents
                paid_cents = sum(win.cents + win.free_cents for win in entry.wins)
                yield _sweep(entry.game, staked_cents - paid_cents)
        case tables.MoveMade():
            yield Due(entry.account, accounts.game(entry.game), entry.cents, "purchase")
        case tables.PotSettled():
            yield from _pots(state, in_play[entry.game], entry)
            yield from _prizes(entry.game, entry.wins)
        case tables.PotReturned():
            yield from (Due(entry.pot, each.account, each.cents, "unwon") for each in entry.shares)
        case games.GameVoided():
            for hand in in_play[entry.game].hands.values():
                yield Due(accounts.game(entry.game), hand.account, hand.stake_cents, "refund")
        case games.GameEnded():
            yield from _ending(state, in_play[entry.game])
        case linked.MemberEntered():
            cents = in_play[entry.game].rules.sales.prices_cents[0] * len(entry.word.cards)
            yield Due(
                accounts.hall(entry.word.member), accounts.game(entry.game), cents, "purchase"
            )
        case hall.SessionOpened():
            for jackpot in state.lineup.growing(entry):
                pool = accounts.jackpot(jackpot.name)
                yield Due(HOUSE, pool, jackpot.session_cents, "contribution")
        case money.CreditsReturned():
            for name, cents in state.credits_of(entry.account).items():
                yield Due(accounts.credit(entry.account, name), entry.account, cents, "return")
        case money.HandpayReleased():
            yield Due(accounts.held(entry.account), entry.account, entry.cents, "handpay")
        case money.AccountAdjusted():
            yield _either_way(HOUSE, entry.account, entry.cents, "adjustment")
        case desk.JackpotAdjusted():
            yield _either_way(HOUSE, accounts.jackpot(entry.jackpot), entry.cents, "adjustment")
        case desk.DrawerEntry():
            yield from _drawer(entry)


def _drawer(entry: desk.DrawerEntry) -> Iterator[Due]:
    """A drawer's balance is minus its cash, so a transfer runs against the way the notes go."""
    drawer, safe = accounts.cash(entry.drawer), accounts.cash(accounts.SAFE)
    match entry:
        case desk.DrawerOpened():
            yield Due(drawer, safe, entry.cents, "float")
        case desk.DrawerFilled():
            yield Due(drawer, safe, entry.cents, "fill")
        case desk.CashDropped():
            yield Due(safe, drawer, entry.cents, "drop")
        case desk.DrawerClosed():
            yield _either_way(drawer, HOUSE, entry.variance_cents, "variance")
            yield Due(safe, drawer, entry.cents, "close")


def _purchase(state: State, game: Game, sale: games.CardsSold) -> Iterator[Due]:
    """Games won are spent before money."""
    cents, stakes = sale.price_cents * len(sale.cards), accounts.game(game.id)
    credit = accounts.credit(sale.account, game.rules.name)
    credit_cents = min(cents, state.ledger[credit])
    yield Due(credit, stakes, credit_cents, "purchase")
    yield Due(sale.account, stakes, cents - credit_cents, "purchase")


def _jackpot(state: State, game: Game, won: bool) -> Iterator[Due]:
    if game.away or not (game.stage and (jackpot := game.stage.jackpot)):
        return
    pool, stakes = accounts.jackpot(jackpot.name), accounts.game(game.id)
    yield Due(HOUSE, pool, max(jackpot.seed_cents - state.ledger[pool], 0), "seed")
    yield Due(stakes, pool, payouts.contribution_cents(game, jackpot), "contribution")
    if won:
        yield Due(pool, stakes, payouts.jackpot_cents(state, game, jackpot), "jackpot")
        yield Due(HOUSE, pool, jackpot.seed_cents, "seed")


def _pots(state: State, game: Game, settled: tables.PotSettled) -> Iterator[Due]:
    stakes = accounts.game(game.id)
    for penalty in settled.penalties:
        yield Due(penalty.account, stakes, penalty.cents, "purchase")
    for pot in carry.pots_of(game, settled):
        if pot.won:
            yield Due(pot.account, stakes, state.ledger[pot.account], "carried")
        else:
            yield Due(stakes, pot.account, sum(pot.paid_cents.values()), "carry")


def _prizes(game: str, wins: Iterable[games.Win]) -> Iterator[Due]:
    for win in wins:
        target = accounts.held(win.account) if win.held else win.account
        yield Due(accounts.game(game), target, win.cents, "prize")
        yield Due(
            accounts.game(game),
            accounts.credit(win.account, win.free_game),
            win.free_cents,
            "prize",
        )


def _ending(state: State, game: Game) -> Iterator[Due]:
    """Members keep their commission. What is then left is the host's, and a member settles it."""
    stakes = accounts.game(game.id)
    if game.away:
        kept = {HOUSE: game.sales_cents}
    else:
        hands = (game.hands.get(accounts.hall(name)) for name in game.members)
        kept = {hand.account: hand.stake_cents for hand in hands if hand}
    left_cents = state.ledger[stakes]
    for account, sales_cents in kept.items():
        cents = payouts.commission_cents(game, sales_cents)
        left_cents -= cents
        yield Due(stakes, account, cents, "commission")
    keeper = accounts.hall(game.away.host) if game.away else HOUSE
    yield _either_way(stakes, keeper, left_cents, "settlement")


def _sweep(game: str, cents: int) -> Due:
    """The house keeps what is left of the stakes, or makes up what they fell short."""
    return _either_way(accounts.game(game), HOUSE, cents, "settlement")


def _either_way(source: str, target: str, cents: int, reason: str) -> Due:
    return Due(source, target, cents, reason) if cents > 0 else Due(target, source, -cents, reason)
