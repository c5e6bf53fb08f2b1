"""Selling cards: the terminal's signed order, and the checks that any sale must pass."""

import itertools
from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, islice

from msgspec.structs import replace

from ballserver.game.game import Game
from ballserver.game.order import check_consent, check_sale, parse_order
from ballserver.hall import dealing
from ballserver.hall.commands.base import check_signed, check_unreserved, seated
from ballserver.hall.commands.once import Signed
from ballserver.hall.situation import Decision, Situation
from ballserver.journal.entries.games import CardsSold
from ballserver.ledger import accounts
from ballserver.ledger.money import dollars
from ballserver.refusal import Refusal
from ballserver.rules.cards import STRIP_CARDS


class PlaceOrder(Signed, frozen=True):
    def decide(self, s: Situation) -> Decision:
        account, order = seated(s, self.terminal), parse_order(self.text, self.terminal)
        check_signed(s, self.terminal, order.account, "order", self.text, self.signature)
        game = next((game for game in s.state.lineup.on_sale() if game.offer == order.offer), None)
        if game is None:
            raise Refusal("closed", "Sales for that game have closed. Choose the next one.")
        check_consent(game, order)
        sale = sale_of(s, game, account, order.cards, order.price_cents, order.picks, order.spot)
        check_funds(s, game, sale)
        signed = replace(
            sale, terminal=self.terminal, order=self.text, signature=self.signature.hex()
        )
        return sell(s, game, signed)


def sale_of(
    s: Situation,
    game: Game,
    account: str,
    count: int,
    price_cents: int,
    picks: tuple[int, ...] = (),
    spot: str = "",
) -> CardsSold:
    """The next `count` cards of a game that is on sale, if its rules allow the sale."""
    if not game.on_floor and any(
        other is not game and not other.on_floor for other in s.state.lineup.games_of(account)
    ):
        raise Refusal("busy", "Finish the game you are in first.")
    kept = s.state.lineup.seats_kept(game, s.now) - game.hands.keys()
    if kept and len({*kept, *game.hands, account}) > game.rules.sales.most_players:
        raise Refusal("full", "This table's seats are kept for its players. Try again shortly.")
    numbers = tuple(islice(_free_cards(s, game), min(count, game.rules.cards.most + 1)))
    if len(numbers) < count <= game.rules.cards.most:
        raise Refusal(
            "sold-out", "This game has too few cards left. Choose fewer, or another game."
        )
    sale = CardsSold(account, numbers, price_cents, picks, spot, game=game.id)
    check_sale(game, sale)
    return sale


def check_funds(s: Situation, game: Game, sale: CardsSold) -> None:
    """A seat at a table needs the most that its hand can cost, so there are no side pots."""
    state, price_cents = s.state, sale.price_cents * len(sale.cards)
    credit_cents = min(state.ledger[accounts.credit(sale.account, game.rules.name)], price_cents)
    cents = max(price_cents, game.rules.most_cents)
    funds_cents = state.ledger[sale.account] + credit_cents
    if cents > funds_cents:
        table = game.rules.at_table
        costs, fix = ("A hand can cost", "See") if table else ("That costs", "Buy less, or see")
        short = f"{costs} {dollars(cents)} and you have {dollars(funds_cents)}."
        raise Refusal("overdraft", f"{short} {fix} the cashier.")
    check_spending(s, sale.account, cents - credit_cents)
    check_unreserved(state, sale.account, cents - credit_cents)


def check_spending(s: Situation, account: str, cents: int) -> None:
    """A player's own limit must also leave room for what a hand at a table may yet cost."""
    s.state.desk.check_within_limit(
        account, "spend", cents + s.state.reserved_cents(account), s.now
    )


def sell(s: Situation, game: Game, sale: CardsSold) -> Decision:
    """Every draw that settles a stake is committed before it. A sealed card's closes after it."""
    uncommitted = (each for each in dealing.settling_draws(game) if not game.draw_of(each))
    sealed = sale.cards if game.rules.cards.sealed else ()
    return [
        *chain.from_iterable(dealing.commit(s, game, decides) for decides in uncommitted),
        *chain.from_iterable(dealing.commit(s, game, "card", card) for card in sealed),
        *dealing.commit_decks(s, game, len(game.hands) + 1),
        sale,
        *(dealing.close(game, "card", card) for card in sealed),
    ]


def _free_cards(s: Situation, game: Game) -> Iterator[int]:
    """Card numbers in the order that they sell: round the perm, or else counting up."""
    if not game.perm:
        yield from itertools.count(game.last_card + 1)
        return
    numbers, step = s.perms[game.perm].numbers, STRIP_CARDS if game.rules.cards.strips else 1
    start = -(-bisect_right(numbers, s.state.lineup.last_sold.get(game.perm, 0)) // step) * step
    paper = s.state.desk.paper_of(game.perm).out
    for at in chain(range(start, len(numbers), step), range(0, start, step)):
        lot = numbers[at : at + step]
        if len(lot) == step and game.cards.keys().isdisjoint(lot) and paper.isdisjoint(lot):
            yield from (card for card in lot if game.may_sell(s.perms[game.perm].faces[card]))
