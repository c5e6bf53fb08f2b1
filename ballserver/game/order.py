"""A terminal's signed order, and the rules that every sale must keep."""

import re

import msgspec
from msgspec import Struct

from ballserver.game.circuit import MOST_CARDS
from ballserver.game.game import Game
from ballserver.journal.entries.games import CardsSold
from ballserver.refusal import Refusal
from ballserver.rules import cards, prizes

MAX_ORDER_CHARACTERS = 512
_PRINTABLE_ID = re.compile(r"[ -~]{1,64}")
_ID_NUMBERS = re.compile(r"-[0-9]{1,10}-[0-9]{1,10}")


class Order(Struct, frozen=True):
    id: str
    account: int
    offer: str
    cards: int
    price_cents: int
    cents: int
    picks: tuple[int, ...] = ()
    spot: str = ""
    most_cents: int | None = None
    """For a seat at a table: the most that the player agrees the hand may cost."""


class _Named(Struct):
    id: str


def order_id(text: str) -> str:
    """What an order calls itself, however wrong the rest of it is; or nothing."""
    try:
        name = msgspec.json.decode(text[:MAX_ORDER_CHARACTERS], type=_Named).id
    except msgspec.DecodeError:
        return ""
    return name if _PRINTABLE_ID.fullmatch(name) else ""


def is_own_id(name: str, terminal: str) -> bool:
    """An order's id begins with its terminal's serial number, so no terminal can use another's."""
    return name.startswith(terminal) and bool(_ID_NUMBERS.fullmatch(name, len(terminal)))


def parse_order(text: str, terminal: str) -> Order:
    try:
        if len(text) <= MAX_ORDER_CHARACTERS:
            order = msgspec.json.decode(text, type=Order)
            adds_up = order.cards > 0 and order.cents == order.cards * order.price_cents
            if is_own_id(order.id, terminal) and adds_up:
                return order
    except msgspec.DecodeError:
        pass
    raise Refusal("malformed", "The order can't be read. Try again, or call an attendant.")


def check_consent(game: Game, order: Order) -> None:
    """Bets and penalties follow from a seat, so its order must say how far they may go."""
    if game.rules.at_table and order.most_cents != game.rules.most_cents:
        if order.most_cents is None:
            raise Refusal("firmware", "This terminal needs an update for tables. Ask an attendant.")
        raise Refusal("price", "That is not what a hand can cost at this table. Choose again.")


def check_sale(game: Game, sale: CardsSold) -> None:
    rules, hand = game.rules, game.hands.get(sale.account)
    if not game.selling:
        raise Refusal("closed", "Sales for that game have closed. Choose the next one.")
    if sale.price_cents not in rules.sales.prices_cents:
        raise Refusal("price", "That is not a price of this game. Choose again.")
    if not 0 < len(sale.cards) <= rules.cards.most - (len(hand.cards) if hand else 0):
        raise Refusal("limit", f"A player may have at most {rules.cards.most} in this game.")
    if rules.cards.strips and len(sale.cards) % cards.STRIP_CARDS:
        raise Refusal("strips", f"These cards sell in strips of {cards.STRIP_CARDS}.")
    if not hand and 0 < rules.sales.most_players <= len(game.hands):
        raise Refusal("full", "This game is full. Choose the next one.")
    if game.away and len(game.cards) + len(sale.cards) > MOST_CARDS:
        raise Refusal("full", "This game is full. Choose the next one.")
    spot = game.spot(sale.spot)
    if not (spot and prizes.spot_terms(spot, game.balls)) if rules.spots else sale.spot:
        raise Refusal("spot", "That is not a place for a chip in this game. Choose again.")
    if rules.cards.kind == "picked" or sale.picks:
        _check_picks(game, sale)


def _check_picks(game: Game, sale: CardsSold) -> None:
    rules, layout = game.rules, game.rules.layout
    wanted = rules.cards.picks if rules.cards.kind == "picked" else 0
    valid = {number for number in sale.picks if 1 <= number <= layout.balls}
    if not len(valid) == len(sale.picks) == wanted or len(sale.cards) != 1:
        raise Refusal("picks", f"Pick {wanted} different numbers for one card.")
    face = cards.picked_face(layout, sale.picks)
    if any(card.face == face for card in game.cards.values()):
        raise Refusal("pick-taken", "Those numbers are already sold in this game. Change one.")
