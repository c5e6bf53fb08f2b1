"""What one hall's journal says passed between it and the halls that it is linked with."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from ballserver.game.game import Game
from ballserver.hall.linked.words import tale_of
from ballserver.journal.checkpoint import Note
from ballserver.journal.entries import Entry, draws, games, linked, money
from ballserver.journal.entries.base import GameEntry
from ballserver.ledger import accounts
from ballserver.refusal import Refusal
from host_tools.audit.case import Case
from host_tools.audit.report import Exceptional


@dataclass
class Side:
    """One member's part in one game, according to one of the two halls."""

    game: str
    size: int = 0
    root: bytes = b""
    """Of the member's journal at its close, if it got that far."""
    cards: dict[int, bytes] = field(default_factory=dict)
    seal: linked.Word | None = None
    balls: tuple[int, ...] = ()
    verdicts: list[linked.Word] = field(default_factory=list)
    void: bool = False
    over: bool = False
    cents: int = 0
    """What this hall came to owe the other."""


class Dealings:
    """An audit's observer. Sides are known by the member's name and the draw's commitment."""

    def __init__(self) -> None:
        self.own_name, self.lines = "", 0
        self.keys: set[str] = set()
        self.peers: dict[str, set[str]] = {}
        self.hosted: dict[tuple[str, str], Side] = {}
        self.joined: dict[tuple[str, str], Side] = {}
        self.hosts: dict[tuple[str, str], str] = {}
        """The host of each game that this hall joined."""
        self.ended: set[str] = set()
        """The commitments of the hosted games that are over."""
        self._members: set[tuple[str, str]] = set()
        self._open: dict[str, dict[str, Side]] = {}
        """For each open game, its side with each other hall's account."""

    def is_host_of(self, other: "Dealings") -> bool:
        return any((other.own_name, key) in self._members for key in other.keys)

    def see(self, case: Case, entry: Entry) -> None:
        game = case.state.lineup.games.get(entry.game) if isinstance(entry, GameEntry) else None
        match entry:
            case linked.HallPaired():
                self.own_name = entry.own_name
                self.peers.setdefault(entry.hall, set()).add(entry.key)
                if entry.role == "member":
                    self._members.add((entry.hall, entry.key))
            case money.Transfer():
                self._count(entry.source, entry.target, entry.cents)
                self._count(entry.target, entry.source, -entry.cents)
            case linked.MemberEntered():
                self._enter(entry)
            case linked.HostOffered() if game and not game.away:
                host = accounts.hall(case.state.lineup.circuit.host)
                self._open[accounts.game(game.id)] = {host: Side(game.id)}
            case draws.DrawRevealed() | draws.DrawAbandoned() if game:
                self._sum_up(case, game, over=False)  # A draw that called no ball is then gone.
                if game.members:
                    self.ended.update(draw.commitment for draw in game.draws.values())
            case games.GameEnded() if game:
                self._sum_up(case, game, over=True)

    def note(self, exception: Exceptional) -> None:
        """Exceptions belong to the hall's own report."""

    def finish(self, case: Case) -> None:
        state = case.state
        self.lines, self.keys = state.tree.size, set(map(str, state.keys if state.origin else ()))
        for game in state.lineup.games.values():
            self._sum_up(case, game, over=False)

    def _count(self, stakes: str, other: str, cents: int) -> None:
        if side := self._open.get(stakes, {}).get(other):
            side.cents += cents

    def _enter(self, entry: linked.MemberEntered) -> None:
        word, faces = entry.word, bytes.fromhex(entry.word.faces)
        try:
            closed = Note.parse(word.checkpoint.encode()).checkpoint
        except Refusal:  # The hall's own audit reports it.
            return
        cards = {card: faces[25 * at : 25 * at + 25] for at, card in enumerate(word.cards)}
        side = self.hosted[word.member, word.commitment] = Side(
            entry.game, closed.size, closed.root, cards
        )
        self._open.setdefault(accounts.game(entry.game), {})[accounts.hall(word.member)] = side

    def _sum_up(self, case: Case, game: Game, over: bool) -> None:
        for account, side in self._open.get(accounts.game(game.id), {}).items():
            side.balls, side.void, side.over = tuple(game.balls), bool(game.void), over
            if (away := game.away) and away.size:
                side.size, side.root = away.size, away.root
                side.cards = {number: card.face for number, card in game.cards.items()}
                side.seal = replace(away.seal, signature="") if away.seal else None
                side.verdicts = [replace(verdict, signature="") for verdict in away.verdicts]
                key = (away.offer.member, away.offer.commitment)
                self.joined[key], self.hosts[key] = side, away.host
            elif tale := tale_of(case.state, game, account.partition(":")[2]):
                side.seal = next((w for w in tale.words if isinstance(w, linked.Seal)), None)
                side.verdicts = [word for word in tale.words if isinstance(word, linked.Verdict)]
