"""Sales over the counter: packages, and taking a sale back."""

from itertools import chain

from msgspec.structs import replace

from ballserver.game.game import Game
from ballserver.game.lineup import Lineup
from ballserver.hall import sign_offs, till
from ballserver.hall.commands import sales, seats
from ballserver.hall.commands.base import check_unreserved, player_account, text
from ballserver.hall.commands.cashier import customer_account
from ballserver.hall.commands.once import Once
from ballserver.hall.situation import Decision, Situation
from ballserver.journal.entries import desk, games
from ballserver.ledger import accounts
from ballserver.ledger.money import dollars
from ballserver.refusal import Refusal
from ballserver.rules.programme import Package


def games_in(package: Package, lineup: Lineup) -> list[Game]:
    """The next of each of the package's games, or nothing once any of them is off sale."""
    on_sale = {game.rules.name: game for game in reversed(lineup.on_sale())}
    return [on_sale[name] for name in package.games] if on_sale.keys() >= {*package.games} else []


def price_cents(game: Game) -> int:
    """What the desk charges for a card: the lowest price, where a game has several."""
    return min(game.rules.sales.prices_cents)


class SellPackage(Once, frozen=True):
    """Cards for every game of a package, or for none."""

    account: int
    package: str
    cash: bool = False
    """The player hands over the price, instead of paying from the account."""

    def decide(self, s: Situation) -> Decision:
        till.check_id(self.id)
        account, ledger, package = player_account(s, self.account), s.state.ledger, self._package(s)
        if not (chosen := games_in(package, s.state.lineup)):
            late = f"A game of the {package.name} package is no longer on sale."
            raise Refusal("closed", f"{late} The player can buy the others at a terminal.")
        sold: Decision = []
        items, total_cents, own_cents = [], 0, 0
        for game in chosen:
            sale = sales.sale_of(s, game, account, package.cards, price_cents(game))
            sold += sales.sell(s, game, replace(sale, by=self.by))
            cents = sale.price_cents * package.cards
            items.append(till.Item(f"{game.rules.title}, {package.cards} cards", cents))
            total_cents += cents
            own_cents += max(cents - ledger[accounts.credit(account, game.rules.name)], 0)
        sales.check_spending(s, account, own_cents)
        if self.cash:
            title = f"Package: {package.name}"
            return [*till.take(s, self.id, self.by, account, total_cents, title, items), *sold]
        if own_cents > ledger[account]:
            costs = (
                f"That costs {dollars(own_cents)}, and the account has {dollars(ledger[account])}."
            )
            raise Refusal("overdraft", f"{costs} Take cash for it.")
        check_unreserved(s.state, account, own_cents)
        return sold

    def _package(self, s: Situation) -> Package:
        session = s.state.lineup.session
        for package in session.packages if session else ():
            if package.name == self.package:
                return package
        raise Refusal("no-package", f"No package called {self.package[:40]!r} is on sale.")


class VoidSale(Once, frozen=True):
    """Take back cards for games that have not started. A walk-in is refunded in cash."""

    account: int | str
    """A player's number, or a walk-in's `paper:RECEIPT`."""
    reason: str
    authoriser: str = ""
    games: tuple[str, ...] = ()
    """Empty for all of them."""

    def decide(self, s: Situation) -> Decision:
        till.check_id(self.id)
        account, reason = customer_account(s, self.account), text(self.reason, "a reason")
        unplayed = {game.id: game.hands[account] for game in seats.unplayed(s, account)}
        chosen = tuple(dict.fromkeys(self.games or unplayed))
        if not chosen or not unplayed.keys() >= {*chosen}:
            none = f"There are no such unplayed cards for {accounts.spoken(account)}."
            raise Refusal(
                "played", f"{none} Once a game starts, only the whole game can be voided."
            )
        sellers = chain.from_iterable(unplayed[game].sellers for game in chosen)
        sign_offs.check_authoriser(s.state, self.authoriser, self.by, *sellers)
        cents = sum(unplayed[game].stake_cents for game in chosen)
        voided: Decision = [
            desk.SaleVoided(account, chosen, cents, reason, self.authoriser, by=self.by),
            *(games.CardsReturned(account, reason, self.by, game=game) for game in chosen),
        ]
        if accounts.is_player(account):
            return voided
        signed = sign_offs.for_payout(s.state, cents, self.by, [self.authoriser])
        items = [till.Item(reason)]
        return till.pay(s, self.id, self.by, account, cents, "Void sale", items, signed, voided)
