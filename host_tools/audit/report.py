"""What an audit concludes."""

from typing import Literal

from msgspec import Struct, field

ExceptionKind = Literal[
    "void",
    "unclaimed",
    "abandoned",
    "unfinished",
    "correction",
    "unsigned-sale",
    "witness",
    "new-key",
    "clock",
    "void-sale",
    "adjustment",
    "jackpot",
    "variance",
    "lone-payout",
    "exclusion",
    "desk-rules",
    "restore",
    "time-out",
]


class Finding(Struct, kw_only=True):
    """Something that an honest hall's intact export can't contain."""

    problem: str
    line: int | None = None
    game: str = ""
    repeats: int = 0
    """How many later lines have the same fault."""


class Exceptional(Struct, frozen=True, kw_only=True):
    """Something that happens in honest play, but that a cheat could hide behind."""

    kind: ExceptionKind
    line: int
    time: str
    what: str
    game: str = ""
    accounts: tuple[str, ...] = ()
    """Whom it cost. For a void or an unclaimed win, who would have won."""


class Counts(Struct):
    """Of the lines that this run audited."""

    lines: int = 0
    games: int = 0
    """Played to their end."""
    voids: int = 0
    """Voided with cards sold."""
    purchases: int = 0
    cards: int = 0
    transfers: int = 0
    signatures: int = 0
    draws: int = 0
    """Recomputed from their secrets."""
    unwitnessed_draws: int = 0
    keyed_balls: int = 0
    members_cards: int = 0
    """Sold by other halls, for games that this one hosted."""
    away_games: int = 0
    """Played on a host's draw."""
    exceptions: int = 0
    unchecked: dict[str, int] = {}
    """Entries that move no money and have no check of their own, by type."""
    hands: int = 0
    """Dealt at tables."""


class Report(Struct, kw_only=True):
    ok: bool = False
    complete: bool = False
    """Whether every line was read and judged."""
    findings: list[Finding] = []
    exceptions: list[Exceptional] = []
    """The first `MOST_EXCEPTIONS`. The HTML report has them all."""
    caveats: list[str] = []
    """What the verdict rests on, and what it could not check."""
    hall: str = ""
    origin: str = ""
    hall_key: str = ""
    root: str = ""
    play_money: bool = False
    first_line: int = 1
    last_line: int = 0
    first_time: str = ""
    last_time: str = ""
    counts: Counts = field(default_factory=Counts)
    moved_cents: dict[str, int] = {}
    """The sum of the transfers, by their reason."""
    balances: dict[str, int] = {}

    @property
    def verdict(self) -> str:
        if self.ok:
            return "Passed: no findings"
        count = len(self.findings)
        findings = f"{count} finding{'s' * (count != 1)}"
        return f"Failed: {findings}" + ("" if self.complete else ", and the audit could not finish")


MOST_FINDINGS = 200
MOST_EXCEPTIONS = 1000
