"""The games on offer. Every terminal sees the same lobby."""

from collections.abc import Hashable

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from ballserver.game.game import Game
from ballserver.hall.hall import Hall
from ballserver.link import wording
from ballserver.link.outgoing import message, plain
from ballserver.rules import cards, prizes
from firmware.wire.frames import MAX_MESSAGE_BYTES

MAX_OFFERS = 8
_ENVELOPE_BYTES = 128

SALES_NOTES = {"players": "Waiting for another player", "close": "Starting soon"}


class Offer(Struct, frozen=True):
    offer: str
    title: str
    pattern: str
    prize: str
    prices_cents: tuple[int, ...]
    most: int
    step: int
    unit: str
    instant: bool
    picks: int
    spots: tuple[str, ...]
    note: str
    ms: int
    long_odds: bool


class SeatOffer(Offer, frozen=True):
    most_cents: int


class Lobby:
    """Compares equal for as long as a terminal's copy, counting down by itself, stays right."""

    def __init__(self, hall: Hall) -> None:
        lineup = hall.state.lineup
        on_sale, programme = lineup.on_sale(), lineup.session.games if lineup.session else ()
        others = sorted(
            (game for game in on_sale if not game.on_floor), key=lambda g: programme.index(g.digest)
        )
        floor = [game for game in on_sale if game.on_floor][: MAX_OFFERS - len(others)]
        # Until it is sent, an offer's `ms` is the moment that its sales close.
        self._offers = [_offer(hall, game) for game in (*floor, *others)]
        while len(msgspec.json.encode(self._offers)) > MAX_MESSAGE_BYTES - _ENVELOPE_BYTES:
            self._offers.pop()
        self.version: Hashable = tuple(self._offers)

    def message(self, now_ms: int) -> bytes:
        offers = [replace(offer, ms=max(offer.ms - now_ms, 0)) for offer in self._offers]
        return message("lobby", offers=offers)


def _offer(hall: Hall, game: Game) -> Offer:
    rules, instant = game.rules, wording.is_instant(game.rules)
    wait = None if instant else hall.timers.waits.get(game.id)
    note = SALES_NOTES.get(wait.waiting_for, "") if wait else ""
    if any(spot.between for spot in rules.spots):
        note = f"Between {min(game.balls)} and {max(game.balls)}"
    more = len(rules.stages) - 1
    offer = Offer(
        offer=game.offer,
        title=plain(rules.title),
        pattern=plain(wording.pattern(rules) + (f" +{more} more" if more > 0 else "")),
        prize=plain(wording.prize(hall.state, game, -1)),
        prices_cents=rules.sales.prices_cents,
        most=rules.cards.most,
        step=cards.STRIP_CARDS if rules.cards.strips else 1,
        unit="chip" if rules.spots else "card",
        instant=instant,
        picks=rules.cards.picks if rules.cards.kind == "picked" else 0,
        spots=tuple(plain(s.name) for s in rules.spots if prizes.spot_terms(s, game.balls)),
        note=note,
        ms=(wait.until_ms or 0) if wait and wait.waiting_for == "close" else 0,
        long_odds=rules.long_odds,
    )
    if rules.at_table:
        return SeatOffer(**asdict(replace(offer, unit="seat")), most_cents=rules.most_cents)
    return offer
