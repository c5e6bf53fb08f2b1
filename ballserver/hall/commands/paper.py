"""Paper cards: out to the floor and back by number range, sold for cash, and paid in cash.

A walk-in has no account. Their stakes, prizes and refunds pass through a bearer account that is
named after their receipt, so the games treat them like any other player.
"""

from ballserver.game.game import Game
from ballserver.game.lineup import Lineup
from ballserver.game.order import check_sale
from ballserver.hall import sign_offs, till
from ballserver.hall.commands import sales
from ballserver.hall.commands.base import Command
from ballserver.hall.commands.counter import price_cents
from ballserver.hall.commands.once import Once
from ballserver.hall.desk import run_of
from ballserver.hall.situation import Decision, Situation
from ballserver.journal.entries import desk
from ballserver.journal.entries.games import CardsSold
from ballserver.ledger import accounts
from ballserver.ledger.money import dollars
from ballserver.refusal import Refusal
from ballserver.rules.cards import STRIP_CARDS

MAX_PAPER_CARDS = 100_000


def games_on_paper(lineup: Lineup, perm: str) -> list[Game]:
    """The floor games still to come that this perm's paper plays in.

    Not those with balls already out, for which a buyer could choose a face, nor those whose
    paytable wants a press, nor linked ones, in which a hall may sell only some faces.
    """
    return [
        game
        for game in (lineup.on_sale() if lineup.live_caller else ())
        if game.on_floor and game.perm == perm and not game.rules.balls.before
        if not (game.rules.paytable and game.rules.balls.releases) and game.halls == 1
    ]


class IssuePaper(Command, frozen=True):
    kind: str
    """Of the perm in use, like `75-ball`."""
    first: int
    last: int

    def decide(self, s: Situation) -> Decision:
        perm, numbers = _run(s, self.kind, self.first, self.last)
        out = s.state.desk.paper_of(perm).out
        if again := out.intersection(numbers):
            raise Refusal("paper", f"Card {min(again)} is already out. Issue another range.")
        if len(out) + len(numbers) > MAX_PAPER_CARDS:
            most = f"At most {MAX_PAPER_CARDS:,} cards of a perm can be out on paper."
            raise Refusal("limit", f"{most} Issue fewer, or return some.")
        for game in s.state.lineup.games.values():
            if game.perm == perm and (taken := game.cards.keys() & numbers):
                held = f"Cards between {min(taken)} and {max(taken)} are sold for game {game.id}."
                raise Refusal("paper", f"{held} Issue another range.")
        return [desk.PaperIssued(perm=perm, first=self.first, last=self.last, by=self.by)]


class ReturnPaper(Command, frozen=True):
    """Whatever is unsold in the range goes back, and can be sold electronically again."""

    kind: str
    first: int
    last: int

    def decide(self, s: Situation) -> Decision:
        perm, numbers = _run(s, self.kind, self.first, self.last)
        paper = s.state.desk.paper_of(perm)
        if not (unsold := paper.out.intersection(numbers) - paper.sold.keys()):
            raise Refusal("paper", "No unsold paper is out in that range. Check the numbers.")
        return [
            desk.PaperReturned(len(unsold), perm=perm, first=self.first, last=self.last, by=self.by)
        ]


class SellPaper(Once, frozen=True):
    kind: str
    first: int
    last: int
    cents: int | None = None
    """The price that was quoted. If a game has started since, the sale is refused."""

    def decide(self, s: Situation) -> Decision:
        perm, numbers = _run(s, self.kind, self.first, self.last)
        chosen = self._games(s, perm)
        _check_in_stock(s, perm, numbers)
        account = accounts.paper(s.state.desk.receipts + 1)
        sold: Decision = [
            desk.PaperSold(account, perm=perm, first=self.first, last=self.last, by=self.by)
        ]
        items, total_cents = [till.Item(f"{self.kind} cards {self.first} to {self.last}")], 0
        for game in chosen:
            sale = CardsSold(account, tuple(numbers), price_cents(game), by=self.by, game=game.id)
            check_sale(game, sale)
            sold += sales.sell(s, game, sale)
            cents = sale.price_cents * len(numbers)
            items.append(till.Item(game.rules.title, cents))
            total_cents += cents
        if self.cents not in (None, total_cents):
            raise Refusal(
                "price", f"That paper now costs {dollars(total_cents)}. Sell it for that."
            )
        return [*till.take(s, self.id, self.by, account, total_cents, "Paper", items), *sold]

    def _games(self, s: Situation, perm: str) -> list[Game]:
        if not s.state.lineup.live_caller:
            raise Refusal("paper", "Paper needs a session with a live caller to check its claims.")
        if not (chosen := games_on_paper(s.state.lineup, perm)):
            raise Refusal("closed", f"No game that is still to come plays on {self.kind} paper.")
        return chosen


class PayPaper(Once, frozen=True):
    """Pay the bearer of a paper receipt all its prizes and refunds so far."""

    receipt: int
    signers: tuple[str, ...] = ()

    def decide(self, s: Situation) -> Decision:
        account = accounts.paper(self.receipt)
        if not (cents := s.state.ledger[account]):
            if s.state.ledger[accounts.held(account)]:
                raise Refusal("held", "That prize is held for tax. Release the handpay first.")
            raise Refusal("empty", f"Nothing is owed on receipt {self.receipt}. Check its number.")
        signed = sign_offs.for_payout(s.state, cents, self.by, self.signers)
        items = [till.Item(f"Owed on receipt {self.receipt}", cents)]
        return till.pay(s, self.id, self.by, account, cents, "Paper payout", items, signed, [])


def _run(s: Situation, kind: str, first: int, last: int) -> tuple[str, list[int]]:
    if not (digest := s.state.lineup.perms.get(kind)):
        raise Refusal("perm", f"The hall has no {kind[:40]!r} perm. Make or import one first.")
    perm = s.perms[digest]
    if first > last or first not in perm.faces or last not in perm.faces:
        span = f"The {kind} perm runs from {perm.numbers[0]} to {perm.numbers[-1]}."
        raise Refusal("paper", f"{span} Give two of its card numbers, the lower one first.")
    numbers = run_of(perm, first, last)
    if kind == "90-ball" and (
        perm.numbers.index(first) % STRIP_CARDS or len(numbers) % STRIP_CARDS
    ):
        raise Refusal("strips", f"90-ball paper goes in whole strips of {STRIP_CARDS} tickets.")
    return digest, numbers


def _check_in_stock(s: Situation, perm: str, numbers: list[int]) -> None:
    paper = s.state.desk.paper_of(perm)
    for number in numbers:
        if number not in paper.out:
            raise Refusal("paper", f"Card {number} has not been issued as paper. Issue it first.")
        if number in paper.sold:
            buyer = accounts.spoken(paper.sold[number])
            raise Refusal("paper", f"Card {number} is already sold, on {buyer}. Check the number.")
