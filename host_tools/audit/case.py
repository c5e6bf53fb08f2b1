"""What a check may look at: the hall's state so far, and what only the audit remembers."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from msgspec import Struct

from ballserver.game.game import Game
from ballserver.hall.state import State
from ballserver.journal.entries.base import GameEntry
from ballserver.journal.keys import is_signed
from ballserver.rules.game import Jackpot
from ballserver.rules.perm import Perm
from host_tools.audit import wording
from host_tools.audit.breach import Breach
from host_tools.audit.lookahead import Lookahead
from host_tools.audit.register import Register
from host_tools.audit.report import Counts, Exceptional, ExceptionKind
from host_tools.audit.tables.play import Play
from host_tools.audit.trust import Trust


class Race(Struct):
    """The open stage, since it began or a ball was last corrected."""

    moved_on: dict[int, int] = {}
    """Each call after which the hall drew another ball, and the line of that ball."""
    inherits: bool = False
    """Whether it began with no ball of its own, so that a claim needed no last number."""
    righted: set[int] = set()
    """Cards that could claim as it began, where that was with a correction."""
    slept: dict[int, int] = {}
    """The call at which each card was first recorded as slept."""


class Void(Struct):
    """A void is listed once its draw is revealed, since that shows who would have won."""

    line: int
    time: str
    what: str
    coming: tuple[int, ...] | None = None
    """The balls that were still to be called, once they are revealed."""
    faces: dict[int, bytes] = {}
    """What revealed draws would have dealt."""


class Watch(Struct):
    """What the audit remembers of a game until it ends."""

    line: int
    time: str
    """Of the game's latest entry."""
    race: Race
    void: Void | None = None
    lost: tuple[str, ...] = ()
    """The draws that were open when the hall was restored. No other may be abandoned."""
    abandoned: bool = False
    play: Play | None = None


class Memory(Struct):
    """Everything needed to go on from a line, apart from the register."""

    state: State
    watches: dict[str, Watch] = {}
    time: str = ""
    sealed_size: int = 0
    """How many lines the latest sound seal covers."""
    witnessed: dict[str, int] = {}
    """For each witness's key, the largest book that it has signed."""
    jackpots: dict[str, Jackpot] = {}
    """The terms on which each was last offered."""
    caveats: list[str] = []
    """What the audit that saved this had to take on the export's word."""
    carries: dict[str, int] = {}
    """For each pot that a table carries, the line on which it last grew."""


@dataclass
class Case:
    memory: Memory
    perms: Mapping[str, Perm]
    register: Register
    trust: Trust
    listen: Callable[[Exceptional], None]
    counts: Counts
    lookahead: Lookahead = field(default_factory=Lookahead)
    line: int = 0
    now: datetime = datetime.min
    doubted: set[str] = field(default_factory=set)
    """Games and accounts that a finding has already put in doubt."""

    @property
    def state(self) -> State:
        return self.memory.state

    def game(self, entry: GameEntry) -> Game:
        if game := self.state.lineup.games.get(entry.game):
            return game
        raise Breach(f"This entry is for game {entry.game}, which is over or was never opened.")

    def watch(self, game: Game) -> Watch:
        return self.memory.watches[game.id]

    def used_before(self, kind: str, name: str) -> int | None:
        """The line on which this name was first used, unless it is this one."""
        return self.register.enter(f"{kind} {name}", self.line)

    def is_signed(self, key: str, message: bytes, signature: str) -> bool:
        self.counts.signatures += 1
        return is_signed(bytes.fromhex(key), message, bytes.fromhex(signature))

    def is_order_signed(self, key: str, message: bytes, signature: str) -> bool:
        vouched = self.lookahead.vouches(self.line, key, message, signature)
        self.counts.signatures += vouched
        return vouched or self.is_signed(key, message, signature)

    def note(
        self,
        kind: ExceptionKind,
        what: str,
        game: str = "",
        accounts: Iterable[str] = (),
        at: Void | Watch | None = None,
    ) -> None:
        """List an exception: at this entry, or else at an earlier one."""
        line, time = (at.line, at.time) if at else (self.line, self.memory.time)
        self.listen(
            Exceptional(
                kind=kind,
                line=line,
                time=time,
                what=wording.sentence(what),
                game=game,
                accounts=tuple(dict.fromkeys(accounts)),
            )
        )
