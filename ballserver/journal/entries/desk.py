"""The desk's paperwork: receipts, drawers, paper, and what a supervisor signs for."""

from typing import Literal

from msgspec import Struct

from ballserver.journal.entries.base import Cents, Entry, Hash

ReceiptKind = Literal["deposit", "cash-out", "float", "fill", "drop", "close"]


class DeskRules(Struct, frozen=True, forbid_unknown_fields=True):
    least_age: int = 18
    two_sign_offs_above_cents: Cents = 120_000
    system_signs: bool = True
    """Whether the hall's own check of a win or a balance counts as one of those two."""
    supervisor_above_cents: Cents = 500_000


class DeskEntry(Entry, frozen=True, kw_only=True):
    by: str


class DeskRulesSet(DeskEntry, frozen=True, tag="desk.configured"):
    rules: DeskRules


class ReceiptIssued(DeskEntry, frozen=True, tag="receipt.issued"):
    """Comes before the one movement of cash that it is for."""

    number: int
    kind: ReceiptKind
    drawer: str
    account: str
    """Empty for cash between a drawer and the safe."""
    cents: Cents
    sign_offs: tuple[str, ...]


class DrawerEntry(DeskEntry, frozen=True, kw_only=True):
    drawer: str
    cents: Cents


class DrawerOpened(DrawerEntry, frozen=True, tag="drawer.opened"):
    """With a float from the safe. Whoever opens a drawer answers for it."""


class DrawerFilled(DrawerEntry, frozen=True, tag="drawer.filled"):
    pass


class CashDropped(DrawerEntry, frozen=True, tag="drawer.dropped"):
    pass


class DrawerCounted(DrawerEntry, frozen=True, tag="drawer.counted"):
    """The first count stops the drawer. If the second differs, both are made again."""


class DrawerClosed(DrawerEntry, frozen=True, tag="drawer.closed"):
    """What was counted goes to the safe, and the house takes the variance."""

    variance_cents: int
    """Negative if the drawer is short."""


class PaperEntry(DeskEntry, frozen=True, kw_only=True):
    """A run of a perm's card numbers, both ends included."""

    perm: Hash
    first: int
    last: int


class PaperIssued(PaperEntry, frozen=True, tag="paper.issued"):
    pass


class PaperReturned(PaperEntry, frozen=True, tag="paper.returned"):
    cards: int
    """How many of the run were unsold, and so went back."""


class PaperSold(PaperEntry, frozen=True, tag="paper.sold"):
    account: str


class SaleVoided(DeskEntry, frozen=True, tag="sale.voided"):
    """The return of the account's cards from each of these games follows."""

    account: str
    games: tuple[str, ...]
    cents: Cents
    reason: str
    authoriser: str


class BallsChecked(DeskEntry, frozen=True, tag="balls.checked"):
    session: str
    licence: str
    passed: bool
    note: str


class JackpotAdjusted(DeskEntry, frozen=True, tag="jackpot.adjusted"):
    jackpot: str
    cents: int
    """From the house to the pool, or the other way if it is negative."""
    calls: int
    """Added to the count within which it is won."""
    reason: str


class HallRestored(DeskEntry, frozen=True, tag="hall.restored"):
    """The lines before this one came from a backup. Whatever had followed them is not here."""

    backed_up: str
    lines: int
    """How many came from the backup."""
    witnessed: str
    """The last checkpoint that a witness accepted before the restore, whole, or nothing."""
