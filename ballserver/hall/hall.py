"""The one writer. A turn decides, applies and commits, and only then does anyone hear of it.

Between turns the state is exactly what is durable, so readers need no lock and can never show
money that isn't. If a commit fails, the state is read again from the store. So keep a game's id,
never the game. A failed commit may be on the disk after all, and the next turn then tells of it.
"""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

import msgspec
from msgspec.structs import replace

from ballserver.game.game import Game
from ballserver.hall import conductor, pots, recovery
from ballserver.hall.commands.base import Command
from ballserver.hall.dues import transfers_due
from ballserver.hall.outcome import Outcome, outcome_of
from ballserver.hall.requests import Answer, Remembered, Request
from ballserver.hall.situation import Decision, Keep, Presence, Situation
from ballserver.hall.state import State
from ballserver.hall.timers import Timers
from ballserver.journal import entries
from ballserver.journal.checkpoint import Checkpoint
from ballserver.journal.entries import Entry, draws, games, linked, money
from ballserver.journal.entries.base import GameEntry, stamp
from ballserver.journal.entries.desk import BallsChecked
from ballserver.journal.entries.hall import KeyChanged, LineupEntry
from ballserver.journal.keys import Signer
from ballserver.refusal import Refusal
from ballserver.store.batch import Batch
from ballserver.store.store import Store

SNAPSHOT_LINES = 20_000


@dataclass
class Turn:
    """What became durable."""

    answers: list[Answer] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    games: dict[str, Game] = field(default_factory=dict)
    """The games that it touched, including any that ended. After a failure, all of them."""
    outcomes: list[Outcome] = field(default_factory=list)

    def followed_by(self, later: "Turn") -> "Turn":
        return Turn(
            later.answers,
            self.entries + later.entries,
            self.games | later.games,
            self.outcomes + later.outcomes,
        )


class Hall:
    def __init__(
        self,
        store: Store,
        signer: Signer,
        pepper: bytes,
        fresh: Callable[[int], bytes] = os.urandom,
        handovers: Sequence[KeyChanged] = (),
    ) -> None:
        """`handovers` lead from the journal's first key to the signer's."""
        self.store, self.signer, self.fresh = store, signer, fresh
        self.presence: dict[str, Presence] = {}
        self.snapshot_lines = SNAPSHOT_LINES
        self._pepper, self._handovers = pepper, handovers
        self._failed: tuple[Turn, int] | None = None
        """The turn that failed, and the journal's size if it was committed all the same."""
        self._untold: Turn | None = None
        self._situation: Situation | None = self._load()

    @property
    def situation(self) -> Situation:
        if self._situation is None:
            self._situation = self._load()
            self._review_failure(self._situation.state)
        return self._situation

    @property
    def state(self) -> State:
        return self.situation.state

    @property
    def timers(self) -> Timers:
        """Those of a failed turn would give away what it drew."""
        return self._timers if self._situation else Timers()

    def wake_ms(self) -> int | None:
        """When the next turn is due even if nobody asks for one."""
        return 0 if self._unsettled or self._situation is None else self.timers.next_ms()

    def turn(self, requests: Sequence[Request], now: datetime, now_ms: int) -> Turn:
        """Answer the requests, take every step that is due, and commit it all at once."""
        s, turn = self.situation, Turn()
        s.now, s.now_ms, self._time, self._turn = now, now_ms, stamp(now), turn
        try:
            keys = [request.key for request in requests]
            remembered = self.store.answers([key for key in keys if key])
            self._record([*self._handovers[len(s.state.handovers) :]])
            self._settle()
            for request, key in zip(requests, keys, strict=True):
                turn.answers.append(self._answer(request.command, key, remembered))
                self._settle()
            self._unsettled.update(dict.fromkeys(self.timers.due(now_ms)))
            self._settle()
            self._commit()
        except BaseException:
            self._situation, self._failed = None, (turn, s.state.tree.size)
            raise
        untold, self._untold = self._untold, None
        return untold.followed_by(turn) if untold else turn

    def _review_failure(self, state: State) -> None:
        """Every game is news now, since each is a new object whose wait begins afresh."""
        untold = self._untold or Turn()
        if self._failed and self._failed[1] == state.tree.size:
            untold = untold.followed_by(self._failed[0])
        self._untold, self._failed = untold.followed_by(Turn(games=state.lineup.games)), None

    def _load(self) -> Situation:
        self._batch = Batch()
        self._records = recovery.Records(self.store)
        first_key = self._handovers[0].old if self._handovers else self.signer.verifier
        state, self._snapshot_size = recovery.recover(self.store, self._records, first_key)
        self._timers = Timers(state.lineup.games)
        self._unsettled = dict.fromkeys(state.lineup.games)
        self._lineup_changed = True
        return Situation(
            state=state,
            perms=self._records,
            kept=self._records.kept,
            fresh=self.fresh,
            signer=self.signer,
            pepper=self._pepper,
            presence=self.presence,
            now=datetime.min,
        )

    def _answer(self, command: Command, key: str, remembered: dict[str, bytes]) -> Answer:
        if not key:
            return self._decide(command)
        fingerprint = self.situation.peppered(msgspec.json.encode(replace(command, by="")))
        if key in remembered:
            return self._repeat(fingerprint, remembered[key])
        answer = self._decide(command)
        record = Remembered(fingerprint, len(answer.entries), replace(answer, entries=()))
        remembered[key] = self._batch.answers[key] = msgspec.json.encode(record)
        return answer

    def _repeat(self, fingerprint: bytes, record: bytes) -> Answer:
        first = msgspec.json.decode(record, type=Remembered)
        if first.fingerprint != fingerprint:
            reused = "That id was already used for something else. Use a new one."
            return Answer.refusing(Refusal("id-reused", reused))
        start, end = first.answer.line - 1, first.answer.line - 1 + first.lines
        lines = self._batch.lines_between(start, end) or self.store.lines(start, end)
        return replace(first.answer, entries=tuple(map(entries.decode, lines)))

    def _decide(self, command: Command) -> Answer:
        try:
            decision = command.decide(self.situation)
        except Refusal as refusal:
            return Answer.refusing(refusal)
        line, before = self.state.tree.size + 1, len(self._turn.entries)
        refused = self._record(decision)
        recorded = tuple(self._turn.entries[before:])
        transfers = (entry for entry in recorded if isinstance(entry, money.Transfer))
        moved = {end: self.state.ledger[end] for t in transfers for end in (t.source, t.target)}
        return replace(refused or Answer(), line=line, entries=recorded, balances=moved)

    def _settle(self) -> None:
        """Let the conductor act until every game is waiting for something."""
        s, lineup = self.situation, self.state.lineup
        while self._unsettled or self._lineup_changed:
            if self._lineup_changed:
                self._lineup_changed = False
                self._record(conductor.restock(lineup))
                self._record([*pots.returns(lineup)])
                upcoming = (lineup.games[each] for each in lineup.upcoming)
                in_line = (game.id for game in upcoming if game.on_floor or game.rules.table)
                self._unsettled.update(dict.fromkeys([*in_line, lineup.playing]))
            game_id, _ = self._unsettled.popitem()
            if game := lineup.games.get(game_id):
                step = conductor.next_step(s, game)
                if self.timers.has_elapsed(game, step, s.now_ms) and step.decide:
                    self._record(step.decide())

    def _record(self, decision: Decision) -> Answer | None:
        for item in decision:
            if isinstance(item, Refusal):
                return Answer.refusing(item)
            if isinstance(item, Keep):
                self._records.keep(item, self._batch)
            else:
                self._record_entry(replace(item, time=self._time))
        return None

    def _record_entry(self, entry: Entry) -> None:
        state = self.state
        game = state.lineup.games.get(entry.game) if isinstance(entry, GameEntry) else None
        leaving = [(hand, game.cards_of(hand)) for hand in game.leaving(entry)] if game else []
        for each in (entry, *transfers_due(state, entry)):
            line = entries.encode(each)
            self._batch.nodes += state.apply(each, line, self._records)
            self._batch.add(state.tree.size, each, line, state.ledger)
            self._turn.entries.append(each)
        if game:
            void = entry.reason if isinstance(entry, games.CardsReturned) else game.void
            for hand, cards in leaving:
                balance_cents = state.ledger[hand.account]
                outcome = outcome_of(game, hand, cards, entry.time, balance_cents, void)
                self._turn.outcomes.append(outcome)
                self._batch.add_outcome(state.tree.size, hand.account, game.id, outcome)
        self._follow(entry, game)

    def _follow(self, entry: Entry, game: Game | None) -> None:
        """Note what the conductor must look at again, and drop what is finished with."""
        if isinstance(entry, GameEntry):
            game = game or self.state.lineup.games[entry.game]
            self._turn.games[game.id], self._unsettled[game.id] = game, None
        self._lineup_changed |= isinstance(entry, _CHANGES_LINEUP)
        if game and isinstance(entry, games.CardsSold):  # Its first players may bring it forward.
            self._lineup_changed |= len(game.hands) <= game.rules.sales.least_players
        if isinstance(entry, draws.DrawRevealed):
            self.situation.forget(entry.draw)
        if isinstance(entry, linked.ContactChanged):  # Their players are told of it.
            self._turn.games |= {g.id: g for g in self.state.lineup.games.values() if g.away}
        if isinstance(entry, linked.MemberEntered):  # Its judge may be older than these cards.
            self.situation.forget(entry.game)
        if isinstance(entry, games.GameEnded):
            self.situation.forget(entry.game)
            self.timers.forget(entry.game)

    def _commit(self) -> None:
        batch, self._batch, state = self._batch, Batch(), self.state
        if batch.rows:
            checkpoint = Checkpoint(state.origin, state.tree.size, state.tree.root())
            batch.checkpoint = checkpoint.signed_by(self.signer)
        if state.tree.size - self._snapshot_size >= self.snapshot_lines:
            batch.snapshot, self._snapshot_size = recovery.snapshot(state), state.tree.size
        self.store.commit(batch)


_CHANGES_LINEUP = (
    LineupEntry,
    BallsChecked,
    games.CardsReturned,
    games.GameClosed,
    games.GameVoided,
    games.GameEnded,
    linked.MemberAsked,
)
