"""What a decision may look at, and what it may return.

Time, chance and private records reach a decision only through here, so a seeded simulator can
drive the same code as the server.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import blake2b
from typing import NamedTuple, TypeAlias

from ballserver import draw
from ballserver.game.game import Draw, Game
from ballserver.game.judge import Judge
from ballserver.hall.state import State
from ballserver.journal.entries import Entry
from ballserver.journal.keys import Signer
from ballserver.refusal import Refusal
from ballserver.rules.perm import Perm

# The kinds of record that are kept beside the journal.
SECRET = "secret"
LINK_KEY = "link-key"
PIN = "pin"
HOLDER = "holder"
PERM = "perm"

_HEARD_WITHIN_MS = 5000


class Keep(NamedTuple):
    """Write a record beside the journal, in the same commit. A value of None deletes it."""

    kind: str
    key: str
    value: bytes | None


Decision: TypeAlias = list[Entry | Keep | Refusal]
"""What to record. It ends in a Refusal when the refusal itself must be on record."""


@dataclass
class Presence:
    """What the link knows of a connected terminal. It is lost in a restart, like the link."""

    since_ms: int
    heard_ms: int
    game: str = ""
    seen: int = 0
    ready_ms: int = 0
    """When it acknowledged those balls, or its buttons last came back to life."""
    outdated: bool = False
    """Since it acknowledged them, a new stage or a correction has changed which cards win."""


@dataclass
class Situation:
    state: State
    perms: Mapping[str, Perm]
    kept: Callable[[str, str], bytes | None]
    fresh: Callable[[int], bytes]
    """That many bytes from the operating system."""
    signer: Signer
    pepper: bytes
    presence: Mapping[str, Presence]
    now: datetime
    now_ms: int = 0
    """A clock that never jumps, for waits."""
    _orders: dict[str, draw.Order] = field(default_factory=dict)
    _judges: dict[str, Judge] = field(default_factory=dict)

    def secret(self, of: Draw) -> bytes:
        secret = self.kept(SECRET, of.id)
        if secret is None:
            raise LookupError(f"the secret of draw {of.id} is not in the store")
        return secret

    def order(self, of: Draw) -> draw.Order:
        """A sealed draw's order."""
        if of.id not in self._orders:
            witness = bytes.fromhex(of.witness)
            self._orders[of.id] = draw.order(self.secret(of), of.book, witness, len(of.numbers))
        return self._orders[of.id]

    def decks(self, game: Game) -> dict[int, Sequence[int]]:
        """The order of each of a table's sealed decks, be it revealed or still secret."""
        sealed = (each for each in game.draws.values() if each.chain)
        return {**game.decks, **{each.card: self.order(each).balls for each in sealed}}

    def judge(self, game: Game) -> Judge:
        if game.id not in self._judges:
            self._judges[game.id] = Judge(game)
        return self._judges[game.id]

    def forget(self, game_or_draw: str) -> None:
        self._orders.pop(game_or_draw, None)
        self._judges.pop(game_or_draw, None)

    def preview(self, game: Game) -> int | None:
        """The ball on the hall's monitor: the next that will count, in a game that shows it."""
        balls = game.draw_of("balls")
        if not (game.rules.balls.preview and balls and balls.chain) or game.void:
            return None
        marks = game.marks
        coming = (balls.numbers[number - 1] for number in self.order(balls).balls[balls.called :])
        return next((ball for ball in coming if ball not in marks), None)

    def peppered(self, data: bytes) -> bytes:
        """A digest that can't be guessed at without the hall's key file.

        No slow hash could protect four digits, so a PIN's safety is that the database alone is
        not enough to test a guess.
        """
        return blake2b(data, digest_size=32, key=self.pepper).digest()

    def seen(self, game: Game, account: str) -> int:
        """How many of the game's balls the player's terminal has acknowledged."""
        presence = self._presence_of(account)
        return presence.seen if presence and presence.game == game.id else 0

    def could_press(self, game: Game, account: str) -> bool:
        """Whether the player was linked for a whole claim window, and for at least half of it had
        the latest ball and stage, and working buttons."""
        terminal, presence = self.state.fleet.terminal_of(account), self._presence_of(account)
        return bool(
            terminal
            and presence
            and terminal.in_service
            and not terminal.locked
            and self.seen(game, account) == len(game.calls)
            and not presence.outdated
            and self.now_ms - presence.since_ms >= game.rules.claims.window_ms
            and self.now_ms - presence.ready_ms >= game.rules.claims.window_ms // 2
            and self.now_ms - presence.heard_ms <= _HEARD_WITHIN_MS
        )

    def _presence_of(self, account: str) -> Presence | None:
        terminal = self.state.fleet.terminal_of(account)
        return self.presence.get(terminal.serial) if terminal else None
