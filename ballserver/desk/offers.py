"""What the desk has to sell now: packages, and paper."""

from collections.abc import Iterable
from itertools import groupby

from msgspec import Struct

from ballserver.hall.commands.counter import games_in, price_cents
from ballserver.hall.commands.paper import games_on_paper
from ballserver.hall.state import State


class PackageOffer(Struct, frozen=True):
    name: str
    cards: int
    titles: tuple[str, ...]
    cents: int


class PaperOffer(Struct, frozen=True):
    kind: str
    perm: str
    unsold: tuple[tuple[int, int], ...]
    """The first and last number of each run that is out and can be sold."""
    unsold_cards: int
    sold_cards: int
    titles: tuple[str, ...]
    """The games that it would play in. With none, it can't be sold."""
    card_cents: int
    """For one card in all of those games."""
    most_cards: int


def packages(state: State) -> list[PackageOffer]:
    """Those whose games are all still on sale."""
    session = state.lineup.session
    return [
        PackageOffer(
            package.name,
            package.cards,
            tuple(game.rules.title for game in games),
            package.cards * sum(map(price_cents, games)),
        )
        for package in (session.packages if session else ())
        if (games := games_in(package, state.lineup))
    ]


def paper(state: State) -> list[PaperOffer]:
    """One for each perm in use, whether or not any of it is out."""
    offers = []
    for kind, perm in sorted(state.lineup.perms.items()):
        stock, games = state.desk.paper_of(perm), games_on_paper(state.lineup, perm)
        unsold = sorted(stock.out - stock.sold.keys())
        offers.append(
            PaperOffer(
                kind=kind,
                perm=perm,
                unsold=_runs(unsold),
                unsold_cards=len(unsold),
                sold_cards=len(stock.sold),
                titles=tuple(game.rules.title for game in games),
                card_cents=sum(map(price_cents, games)),
                most_cards=min((game.rules.cards.most for game in games), default=0),
            )
        )
    return offers


def _runs(numbers: Iterable[int]) -> tuple[tuple[int, int], ...]:
    runs = (list(run) for _, run in groupby(enumerate(numbers), lambda at: at[1] - at[0]))
    return tuple((run[0][1], run[-1][1]) for run in runs)
