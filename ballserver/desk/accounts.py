"""Finding a player, and all that the cashier needs to know about them."""

import unicodedata
from datetime import datetime
from itertools import chain, islice

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ballserver.hall.commands.base import known_account
from ballserver.hall.holders import Holder
from ballserver.hall.restraint import FOR_LIFE, Limits, Restraint
from ballserver.hall.situation import HOLDER
from ballserver.hall.state import State
from ballserver.ledger import accounts
from ballserver.store.store import Store

MOST_FOUND = 50
MOST_PLAYED = 500

_MOST_QUERY_CHARACTERS = 200
_decode_holder = msgspec.json.Decoder(Holder).decode


class Found(Struct, frozen=True):
    number: int
    name: str
    balance_cents: int
    terminal: str
    excluded: bool


class Holding(Struct, frozen=True):
    game: str
    title: str
    cards: tuple[int, ...]
    stake_cents: int
    unplayed: bool
    """Whether the sale can still be voided."""
    at_table: bool = False
    """Its one card is a seat, and its stake includes the bets so far."""


class Player(Struct, frozen=True):
    number: int
    holder: Holder
    balance_cents: int
    held_cents: int
    free_games_cents: int
    terminal: str
    wrong_pins: int
    holdings: tuple[Holding, ...]
    excluded_until: datetime | None
    excluded_for_life: bool
    limits: Limits
    deposit_left_cents: int | None
    spend_left_cents: int | None
    eased: Limits | None
    """Looser limits that are waiting for `eased_from`."""
    eased_from: datetime | None
    reserved_cents: int = 0
    """The part of the balance that a seat at a table may yet cost."""
    carried_cents: int = 0
    """Paid into pots that tables still carry. It comes back if nobody wins them this session."""


class Played(Struct, frozen=True):
    """The part of an `Outcome` that names its game."""

    game: str
    title: str
    ended: datetime
    void: str
    """Why its stake went back, if it did."""


class StatementLine(Struct, frozen=True):
    line: int
    time: datetime
    """In the hall's time zone."""
    what: str
    game: str
    cents: int
    balance_cents: int
    by: str


def search(state: State, store: Store, query: str, now: datetime) -> list[Found]:
    """The account with that number first. Then names with those parts, newest first."""
    words = _plain(query[:_MOST_QUERY_CHARACTERS]).replace(",", " ").split()
    numbered = f"player:{''.join(words).lstrip('#0')}"
    names = {each: _decode_holder(record).name for each, record in store.records(HOLDER).items()}
    named = (
        account
        for account in reversed(list(state.fleet.accounts))
        if account != numbered and all(map(_plain(names[account]).__contains__, words))
    )
    matches = chain([numbered] if numbered in state.fleet.accounts else (), named)
    return [
        Found(
            number=accounts.number_of(account),
            name=names[account],
            balance_cents=state.ledger[account],
            terminal=state.fleet.accounts[account].terminal,
            excluded=state.desk.restraints.get(account, Restraint()).excludes(now),
        )
        for account in islice(matches, MOST_FOUND)
    ]


def player(state: State, store: Store, number: int, now: datetime) -> Player:
    account = known_account(state, number)
    seat, restraint = state.fleet.accounts[account], state.desk.restraints.get(account, Restraint())
    excluded, limits = restraint.excludes(now), restraint.limits_at(now)
    eased = None if restraint.eased == limits else restraint.eased
    return Player(
        number=number,
        holder=_decode_holder(store.record(HOLDER, account) or b""),
        balance_cents=state.ledger[account],
        held_cents=state.ledger[accounts.held(account)],
        free_games_cents=sum(state.credits_of(account).values()),
        terminal=seat.terminal,
        wrong_pins=seat.wrong_pins,
        holdings=holdings(state, account),
        excluded_until=local(state, restraint.excluded_until) if excluded else None,
        excluded_for_life=restraint.excluded_until == FOR_LIFE,
        limits=limits,
        deposit_left_cents=restraint.left_cents("deposit", now),
        spend_left_cents=restraint.left_cents("spend", now),
        eased=eased,
        eased_from=local(state, restraint.eased_from) if eased else None,
        reserved_cents=state.reserved_cents(account),
        carried_cents=sum(paid.get(account, 0) for paid in state.lineup.carried.values()),
    )


def holdings(state: State, account: str) -> tuple[Holding, ...]:
    return tuple(
        Holding(
            game.id,
            game.rules.title,
            tuple(game.hands[account].cards),
            game.hands[account].stake_cents,
            unplayed=not (game.closed or game.rules.cards.sealed),
            at_table=bool(game.rules.at_table),
        )
        for game in state.lineup.games_of(account)
    )


def statement(
    state: State, store: Store, number: int, most: int | None = None
) -> list[StatementLine]:
    """The account's last transfers, oldest first."""
    lines = []
    for line, cents, balance_cents, transfer in store.statement(known_account(state, number), most):
        kind, _, whose = (transfer.source if cents > 0 else transfer.target).partition(":")
        time, game = local(state, transfer.time), whose if kind == "game" else ""
        lines.append(
            StatementLine(line, time, transfer.reason, game, cents, balance_cents, transfer.by)
        )
    return lines


def played(state: State, store: Store, number: int) -> list[Played]:
    """The account's last games, free ones included, newest first."""
    found: dict[str, Played] = {}
    for stored in store.outcomes(known_account(state, number), MOST_PLAYED):
        each = msgspec.json.decode(stored, type=Played)
        found.setdefault(each.game, replace(each, ended=state.settings.local(each.ended)))
    return [*found.values()]


def name_of(store: Store, account: str) -> str:
    """Empty for a walk-in."""
    record = store.record(HOLDER, account)
    return _decode_holder(record).name if record else ""


def local(state: State, stamp: str) -> datetime:
    return state.settings.local(datetime.fromisoformat(stamp))


def _plain(words: str) -> str:
    """Without case or accents."""
    if words.isascii():
        return words.lower()
    letters = unicodedata.normalize("NFKD", words.casefold().replace("’", "'"))
    return "".join(each for each in letters if not unicodedata.combining(each))
