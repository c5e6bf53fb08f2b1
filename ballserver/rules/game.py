"""A game's rules, resolved: every pattern is spelled out as shapes and every price is in cents.

This is what the journal records and the audit replays. Game files (docs/games.md) are the
friendlier form that operators write, and `ballserver.catalogue` checks them on the way here.
"""

import hashlib
from decimal import Decimal
from typing import Literal

import msgspec

from ballserver.rules import cards
from ballserver.rules.cards import Layout, Shape
from ballserver.rules.rule import Rule as Rule
from ballserver.rules.table.deck import PACK
from ballserver.rules.table.settings import Bino, Table

CardKind = Literal[
    "75-ball", "double-action", "90-ball", "words", "picked", "horse", "chips", "playing"
]
WildKind = Literal["standard", "forwards-backwards"]


class Pattern(Rule, frozen=True):
    """Any one of the shapes wins."""

    name: str
    shapes: tuple[Shape, ...]


class FreeGames(Rule, frozen=True):
    """Cards for a later game, held at their price until played or returned."""

    game: str
    cards: int
    price_cents: int


class Prize(Rule, frozen=True):
    """The sum of whichever parts are given."""

    cents: int = 0
    sales_percent: Decimal = Decimal(0)
    times: Decimal = Decimal(0)
    """A multiple of the winning card's own stake."""
    free_games: FreeGames | None = None
    """Each winning card gets these whole; they are not shared."""


class Jackpot(Rule, frozen=True):
    """A pool, paid instead of its stage's prize for a win within a number of calls."""

    name: str
    within: int
    seed_cents: int
    sales_percent: Decimal = Decimal(0)
    session_cents: int = 0
    """Added as a session opens, if the jackpot was played for and missed in the one before."""
    session_calls: int = 0
    """Added to `within` at the same moment."""


class Stage(Rule, frozen=True):
    """One race on the game's cards. A card can't win the same pattern twice in a game."""

    pattern: Pattern
    prize: Prize
    wins: Literal["first", "most-marked", "last-standing"] = "first"
    """Except under `first`, a card that makes the pattern is out (death bingo)."""
    jackpot: Jackpot | None = None


class Award(Rule, frozen=True):
    """A row of a paytable. A card is paid the best row that it covers within the row's calls."""

    pattern: Pattern
    within: int
    prize: Prize
    top: bool = False
    """Winning this row retires the balls of a standing game."""
    show: tuple[str, ...] = ()
    """The symbols that picture it: one a reel, or one for a wheel."""


class Gap(Rule, frozen=True):
    """What a chip pays when at most `numbers` numbers lie between the two balls."""

    numbers: int
    times: Decimal


class Spot(Rule, frozen=True):
    """A place for a chip. It wins if a ball drawn after the close is one of its numbers.

    With `between`, its numbers are those between the two balls drawn beforehand, and it pays by
    the first gap that fits. `times` is the whole return, stake included.
    """

    name: str
    numbers: tuple[int, ...] = ()
    times: Decimal = Decimal(0)
    between: tuple[Gap, ...] = ()


class Cards(Rule, frozen=True):
    kind: CardKind = "75-ball"
    most: int = 30
    """For one player in one game."""
    sealed: bool = False
    """Each card's face comes from a draw of its own, which closes after the sale."""
    strips: bool = False
    """90-ball cards are sold six at a time, each strip holding every number once."""
    picks: int = 8
    words: tuple[str, ...] = ()
    """Word n stands for ball n."""


class Balls(Rule, frozen=True):
    source: Literal["draw", "keyed"] = "draw"
    size: int = 0
    """How many balls a chip game has. Other games take it from their cards."""
    before: int = 0
    """How many are drawn and shown before any card is sold."""
    given: Literal["odd", "even"] | None = None
    """Numbers that count as called from the start."""
    releases: tuple[int, ...] = ()
    """Call counts at which play waits for daubs. Calling always goes on to the last of them."""
    pace_ms: int = 5000
    preview: bool = False
    wild: WildKind | None = None
    wild_skips_seven: bool = False


class Claims(Rule, frozen=True):
    daub: Literal["automatic", "press", "hand"] = "automatic"
    claim: Literal["automatic", "press"] = "press"
    window_ms: int = 10_000
    last_number: bool = False
    """A claim must use the last number called, so a slept bingo is lost."""
    for_absent: bool = True
    """The hall claims for a terminal that is off the link during the window."""
    round_up_cents: int = 0
    """Shares are rounded up to a multiple of this, at the hall's cost."""
    least_share_cents: int = 0


class Sales(Rule, frozen=True):
    prices_cents: tuple[int, ...]
    """The price of a card. More than one makes them denominations."""
    schedule: Literal["programme", "on-demand", "standing"] = "programme"
    """In turn on the hall's floor; whenever players gather; or card by card on standing balls."""
    least_players: int = 2
    most_players: int = 0
    """Zero for no limit."""
    gather_ms: int = 20_000
    """With no live caller, sales close this long after there are enough players."""
    wait_ms: int = 60_000
    """With no live caller, too few players are refunded after this long."""


class Show(Rule, frozen=True):
    """Reels or a wheel. They picture the bingo result by a fixed table and decide nothing."""

    kind: Literal["reels", "wheel"]
    lose: tuple[str, ...]
    ending: tuple[str, ...]
    """For a card that wins the game-ending pattern and nothing else."""


class Linked(Rule, frozen=True):
    """Played by a host and its member halls together, on the host's draw and jackpot."""

    member_percent: Decimal = Decimal(0)
    """What a member keeps of its own sales. The host has the rest, and pays the prizes."""
    wait_ms: int = 5000
    """After its own sales close, the host waits at most this long for members' cards."""


class Rules(Rule, frozen=True):
    name: str
    title: str
    sales: Sales
    about: str = ""
    cards: Cards = Cards()
    balls: Balls = Balls()
    claims: Claims = Claims()
    stages: tuple[Stage, ...] = ()
    paytable: tuple[Award, ...] = ()
    spots: tuple[Spot, ...] = ()
    show: Show | None = None
    linked: Linked | None = None
    long_odds: bool = False
    """The top prize is rarer than 100 million to one, which the terminal must say."""
    table: Table | None = None
    bino: Bino | None = None

    @property
    def at_table(self) -> Table | Bino | None:
        """The settings of a game of playing cards. Its one card on sale is a seat."""
        return self.table or self.bino

    @property
    def most_cents(self) -> int:
        """The most that a seat at its table can cost."""
        return self.table.most_cents if self.table else 0

    @property
    def digest(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self)).hexdigest()

    @property
    def jackpot(self) -> Jackpot | None:
        """The first, which in a linked game is the only one."""
        return next((stage.jackpot for stage in self.stages if stage.jackpot), None)

    @property
    def layout(self) -> Layout:
        match self.cards.kind:
            case "75-ball":
                return cards.AMERICAN
            case "double-action":
                return cards.DOUBLE_ACTION
            case "90-ball":
                return cards.BRITISH
            case "horse":
                return cards.HORSE
            case "picked":
                return cards.picked_layout(self.cards.picks)
            case "words":
                return Layout(rows=5, columns=5, balls=len(self.cards.words), free=True)
            case "chips":
                return Layout(rows=0, columns=0, balls=self.balls.size)
            case "playing":
                return Layout(rows=0, columns=0, balls=self.table.deck_size if self.table else PACK)

    @property
    def perm_kind(self) -> str | None:
        """Which perm the cards come from, or None where each face is journalled in full."""
        if self.cards.sealed or self.cards.kind in ("picked", "horse", "chips", "playing"):
            return None
        if self.cards.kind == "words":
            return f"words-{len(self.cards.words)}"
        return self.cards.kind
