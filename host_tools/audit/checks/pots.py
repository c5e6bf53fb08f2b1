"""A pot goes whole to its winners, or carries, and what is never won goes back to who paid it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from ballserver.game.carry import jackpot_account, pot_account
from ballserver.game.game import Game
from ballserver.hall.payouts import hold_for_tax
from ballserver.journal.entries.games import Win
from ballserver.journal.entries.tables import PotReturned, PotSettled, Share
from ballserver.ledger import accounts
from ballserver.ledger.money import dollars
from ballserver.rules.table.settings import Table
from host_tools.audit.breach import Breach, need
from host_tools.audit.case import Case
from host_tools.audit.checks.at_table import play_of
from host_tools.audit.checks.progress import in_play
from host_tools.audit.checks.table import checks
from host_tools.audit.tables import hand
from host_tools.audit.tables.play import Play
from host_tools.audit.wording import awards, listed, party


@checks(PotSettled)
def settled(case: Case, entry: PotSettled) -> None:
    game = in_play(case, entry, "A pot was settled")
    play, table, name = play_of(case, game), game.rules.table, f"The pot of game {game.id}"
    if not (table and game.felt) or game.felt.settled:
        raise Breach(f"{name} was settled twice, or with no hand dealt for it.")
    need(not game.draws, f"{name} was settled before its decks were revealed.")
    hands = hand.deal(table, play.seats, play.decks, play.called_deck).hands
    takers = hand.takers(table, {seat: hands[seat] for seat in play.live}, play.calls)
    if play.claimed:
        need(play.claimed in takers.get("Bingo", ()), f"{name} was claimed with no bingo.")
        takers = {"Bingo": [play.claimed]}
    card_cents = table.penalty_stakes * table.stake_cents
    penalties = {s: card_cents * len(hand.held(table, hands[s], play.calls)) for s in play.seats}
    due = tuple(Share(seat, cents) for seat, cents in penalties.items() if cents)
    need(
        entry.penalties == due,
        f"Game {game.id} charged {_shares(entry.penalties)} for cards still held, but the rules "
        f"give {_shares(due)}.",
    )
    jackpot = bool(table.jackpot_stakes) and "Bingo" in takers and len(play.turned) <= table.pile
    need(
        entry.jackpot == jackpot,
        f"The jackpot of game {game.id} is recorded as {'won' if entry.jackpot else 'not won'}, "
        f"but there was {'a' if jackpot else 'no'} bingo within its pile.",
    )
    paid = {s: table.stake_cents + play.bets_cents.get(s, 0) + penalties[s] for s in play.seats}
    wins = [*_divide(case, game, play, pot_account(game), paid, takers)]
    if table.jackpot_stakes:
        paid = dict.fromkeys(play.seats, table.stake_cents * table.jackpot_stakes)
        takers = {"Jackpot": takers["Bingo"]} if jackpot else {}
        wins += _divide(case, game, play, jackpot_account(game), paid, takers)
    owed = hold_for_tax(case.state, game, wins, case.now)
    if entry.wins != owed:
        given, right = (awards(each, at_table=True) for each in (entry.wins, owed))
        raise Breach(f"{name} paid {given}, but the cards give {right}.")


def _divide(
    case: Case,
    game: Game,
    play: Play,
    pot: str,
    paid_cents: Mapping[str, int],
    takers: Mapping[str, Sequence[str]],
) -> Iterator[Win]:
    """With no takers the pot carries, which is noted for the game's end."""
    earlier_cents = case.state.lineup.carried.get(pot, {})
    play.carried[pot] = {} if takers else dict(Counter(earlier_cents) + Counter(paid_cents))
    case.memory.carries[pot] = case.line
    whole_cents = case.state.ledger[pot] + sum(paid_cents.values())
    for title, part_cents in _equally(whole_cents, [*takers]):
        for account, cents in _equally(part_cents, takers[title]):
            yield Win(game.hands[account].cards[0], account, title, cents)


def _equally(cents: int, between: Sequence[str]) -> Iterator[tuple[str, int]]:
    """Odd cents go one each to the first."""
    for at, name in enumerate(between):
        yield name, cents // len(between) + (at < cents % len(between))


def check_ended(case: Case, game: Game, play: Play) -> None:
    ledger, stakes = case.state.ledger, accounts.game(game.id)
    need(
        game.void or (game.felt and game.felt.settled),
        f"Game {game.id} was ended, and its stakes kept, before its pot was settled.",
    )
    need(
        not ledger[stakes] or stakes in case.doubted,
        f"The house took {dollars(ledger[stakes])} from game {game.id}, and is due none of a pot.",
    )
    for pot, paid_cents in play.carried.items():
        need(
            case.state.lineup.carried.get(pot, {}) == paid_cents
            and (ledger[pot] == sum(paid_cents.values()) or pot in case.doubted),
            f"After game {game.id}, {party(pot)} does not hold what its players paid into it.",
        )
        if not paid_cents:
            del case.memory.carries[pot]


def check_table_free(case: Case, game: Game, table: Table) -> None:
    """Two hands at once could both be played for one carried pot, and the hall pick its winner."""
    if table.carries and (others := [g for g in _hands_for(case, pot_account(game)) if g.closed]):
        playing = [other.id for other in others if not (other.void or other.id in case.doubted)]
        need(
            not playing,
            f"Game {game.id} began while game {listed(playing)} was being played for the same pot.",
        )


@checks(PotReturned)
def returned(case: Case, entry: PotReturned) -> None:
    pot, paid_cents = entry.pot, case.state.lineup.carried.get(entry.pot)
    what = f"{party(pot)} was given back"
    if not paid_cents:
        raise Breach(f"{what}, but it was carrying nothing.")
    case.memory.carries.pop(pot, None)
    need(
        not _is_open(case, pot) and all(game.void for game in _hands_for(case, pot)),
        f"{what} while its table was still open, and its players were playing for it.",
    )
    due = [Share(*share) for share in paid_cents.items()]
    need(
        Counter(entry.shares) == Counter(due),
        f"{what} as {_shares(entry.shares)}, but it was paid in as {_shares(due)}.",
    )


def forgotten(case: Case) -> Iterator[Breach]:
    """The hall returns a pot in the commit that ends its table's last hand."""
    for pot, paid_cents in case.state.lineup.carried.items():
        if not (_is_open(case, pot) or _hands_for(case, pot) or pot in case.doubted):
            yield Breach(
                f"{dollars(sum(paid_cents.values()))} was left in {party(pot)}. The table has "
                "closed, and the money never went back to those who paid it.",
                topic=pot,
                line=case.memory.carries.get(pot),
            )


def _is_open(case: Case, pot: str) -> bool:
    session = case.state.lineup.session
    return bool(session and pot.startswith(accounts.pot(session.session, "")))


def _hands_for(case: Case, pot: str) -> list[Game]:
    tables = (game for game in case.state.lineup.games.values() if game.rules.table)
    return [game for game in tables if pot in (pot_account(game), jackpot_account(game))]


def _shares(shares: Sequence[Share]) -> str:
    each = [f"{dollars(share.cents)} for {party(share.account)}" for share in shares]
    return listed(each) if each else "nothing"
