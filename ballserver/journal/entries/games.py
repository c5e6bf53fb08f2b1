"""The life of a game, from its opening to its end."""

from typing import Literal

from msgspec import Struct

from ballserver.journal.entries.base import Ball, Cents, GameEntry, Hash, Hex

# Who made a claim or daub, when it was not a member of staff.
PLAYER = "player"
AUTOMATIC = "automatic"
ABSENT = "absent"
LAST_BALL = "last-ball"

ClaimFault = Literal["false-alarm", "early", "stale", "already-won"]


class Win(Struct, frozen=True, omit_defaults=True):
    card: int
    account: str
    title: str
    cents: Cents
    free_game: str = ""
    free_cents: Cents = 0
    held: bool = False
    """The cash must be reported for tax, and waits for the cashier."""


class Sleeper(Struct, frozen=True):
    account: str
    cards: tuple[int, ...]
    seen: int
    """How many of the game's balls the player's terminal had acknowledged."""


class GameOpened(GameEntry, frozen=True, tag="game.opened"):
    session: str
    rules: Hash
    perm: Hex
    """Empty where each face is journalled in full."""


class CardsSold(GameEntry, frozen=True, tag="cards.sold", omit_defaults=True):
    """A terminal's sale has its signed `order`. A sale at the desk has `by` instead."""

    account: str
    cards: tuple[int, ...]
    price_cents: Cents
    picks: tuple[Ball, ...] = ()
    spot: str = ""
    terminal: str = ""
    order: str = ""
    signature: Hex = ""
    by: str = ""


class CardsReturned(GameEntry, frozen=True, tag="cards.returned"):
    """All of an account's cards leave a game that has not closed."""

    account: str
    reason: str
    by: str


class CardDealt(GameEntry, frozen=True, tag="card.dealt"):
    draw: str
    card: int
    face: Hex


class GameClosed(GameEntry, frozen=True, tag="game.closed"):
    by: str


class BallCalled(GameEntry, frozen=True, tag="ball.called", omit_defaults=True):
    draw: str
    ball: Ball
    link: Hex
    by: str = ""
    """The caller, if the ball did not come by itself."""


class BallKeyed(GameEntry, frozen=True, tag="ball.keyed"):
    ball: Ball
    by: str


class BallCorrected(GameEntry, frozen=True, tag="ball.corrected"):
    """Claims on the open stage lapse, and must be made again."""

    position: int
    was: Ball
    ball: Ball | None
    """None takes the ball back."""
    by: str


class DaubMade(GameEntry, frozen=True, tag="daub.made"):
    account: str
    call: int
    by: str


class DaubsClosed(GameEntry, frozen=True, tag="daubs.closed"):
    """The wait at a release ran out."""

    call: int
    slept: tuple[Sleeper, ...]


class ClaimMade(GameEntry, frozen=True, tag="claim.made"):
    account: str
    cards: tuple[int, ...]
    call: int
    seen: int
    by: str


class ClaimRefused(GameEntry, frozen=True, tag="claim.refused"):
    account: str
    cards: tuple[int, ...]
    """Empty for all of the account's cards."""
    call: int
    seen: int
    reason: ClaimFault
    by: str


class ClaimsClosed(GameEntry, frozen=True, tag="claims.closed"):
    """The claim window ran out."""

    call: int
    slept: tuple[Sleeper, ...]


class StageSettled(GameEntry, frozen=True, tag="stage.settled"):
    stage: int
    call: int
    jackpot: bool
    wins: tuple[Win, ...]
    by: str


class TableSettled(GameEntry, frozen=True, tag="table.settled"):
    """One account's cards or chips, judged by the paytable or the spots."""

    account: str
    wins: tuple[Win, ...]


class GameVoided(GameEntry, frozen=True, tag="game.voided"):
    """Stakes go back. Prizes already paid stand."""

    reason: str
    by: str


class GameEnded(GameEntry, frozen=True, tag="game.ended"):
    pass
