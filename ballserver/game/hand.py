"""What one account holds in a game."""

from msgspec import Struct

from ballserver.journal.entries import games
from ballserver.ledger import accounts
from ballserver.rules.cards import Face


class Card(Struct, array_like=True, gc=False):
    number: int
    account: str
    price_cents: int
    face: Face
    """Empty until a draw has dealt it."""
    spot: str = ""


class Hand(Struct):
    """One account's part in a game."""

    account: str
    since: str
    balance_before_cents: int
    cards: list[int] = []
    stake_cents: int = 0
    wins: list[games.Win] = []
    daubed_at: int = 0
    refused_at: int = -1
    """The call of the last refused claim."""
    table_settled: bool = False
    sellers: tuple[str, ...] = ()
    """The staff who sold it cards at the desk."""

    @property
    def electronic(self) -> bool:
        return accounts.is_player(self.account)
