"""The fold: check an entry, apply it as the server would, and expect the money that it moves.

A fault is reported once. After it, its game is followed but no longer judged, and the ledger
follows what the hall really did, so that one cheat is one finding however far its effects run.
"""

from collections import deque
from collections.abc import Callable
from datetime import timedelta

from msgspec.structs import replace

from ballserver.hall.dues import transfers_due
from ballserver.journal.entries import Entry, games, hall, type_of
from ballserver.journal.entries.base import GameEntry
from ballserver.journal.entries.money import Transfer
from ballserver.ledger.ledger import Overdrawn
from ballserver.refusal import Refusal
from host_tools.audit import parsing, wording
from host_tools.audit.breach import Breach, Halt
from host_tools.audit.case import Case
from host_tools.audit.checks import CHECKS, pots
from host_tools.audit.checks.at_table import check_belongs
from host_tools.audit.checks.games import left_open
from host_tools.audit.checks.money import described
from host_tools.audit.report import MOST_FINDINGS, Finding, Report

_CLOCK_SLACK = timedelta(seconds=2)

# What the hall's own code raises when given an entry that it would never have written.
MISFITS = (LookupError, ValueError, TypeError, ArithmeticError, AttributeError, Refusal)


class Auditor:
    def __init__(self, case: Case, report: Report, observe: Callable[[Entry], None] | None) -> None:
        self._case, self._report, self._observe = case, report, observe
        self._topics: dict[str, Finding] = {}
        self._owed: deque[Transfer] = deque()
        # The latest entry that was not a transfer: its line, its game, and whether it is in doubt.
        self._cause_line, self._cause_game, self._excused = 0, "", False

    def take(self, line: bytes) -> None:
        """Judge the journal's next line. Raises `Halt` if no more can be judged."""
        case = self._case
        case.line = case.state.tree.size + 1
        entry = parsing.parse(line)
        if case.line == 1 and not isinstance(entry, hall.JournalOpened):
            raise Halt("The journal does not begin with its opening entry: its start is missing.")
        if entry.time != case.memory.time or not self._report.first_time:
            self._tick(entry.time)
        if self._observe:
            self._observe(entry)
        if isinstance(entry, Transfer):
            self._take_transfer(entry, line)
        else:
            self._take_entry(entry, line)
        case.counts.lines += 1

    def finish(self) -> None:
        case = self._case
        self._check_nothing_owed()
        for game in case.state.lineup.games.values():
            if game.id not in case.doubted:
                try:
                    left_open(case, game)
                except Breach as breach:
                    self._find(breach, game.id)
        for kept in pots.forgotten(case):
            self._find(kept)

    def _tick(self, time: str) -> None:
        case, now = self._case, parsing.parse_time(time)
        if now is None:
            raise Halt(f"This entry's time, {time!r}, is not a date and time in UTC.")
        before, case.memory.time = parsing.parse_time(case.memory.time), time
        case.now, self._report.first_time = now, self._report.first_time or time
        if before and before - now > _CLOCK_SLACK and case.state.lineup.sessions_opened:
            seconds = round((before - now).total_seconds())
            case.note("clock", f"The hall's clock went back by {seconds:,} seconds.")

    def _take_entry(self, entry: Entry, line: bytes) -> None:
        case, state = self._case, self._case.state
        self._check_nothing_owed()
        game = entry.game if isinstance(entry, GameEntry) else ""
        sound = game not in case.doubted and self._passes(entry, game)
        self._cause_line, self._cause_game, self._excused = case.line, game, not sound
        try:
            owed = transfers_due(state, entry)
            state.apply(entry, line, case.perms)
        except MISFITS as error:
            if not game:
                raise Halt(_misfit(entry).problem) from error
            if sound:
                self._find(_misfit(entry), game)
            if state.tree.size < case.line:
                state.tree.append(line)
            return
        if sound:
            self._owed.extend(owed)
            if type(entry) not in CHECKS:
                self._take_unchecked(entry, game)
        if isinstance(entry, games.GameEnded):
            case.memory.watches.pop(game, None)
            case.doubted.discard(game)
        elif watch := case.memory.watches.get(game):
            watch.line, watch.time = case.line, entry.time

    def _take_unchecked(self, entry: Entry, game: str) -> None:
        kind, unchecked = type_of(entry), self._case.counts.unchecked
        unchecked[kind] = unchecked.get(kind, 0) + 1
        if game or self._owed:
            problem = f"This {kind} entry moves money or changes a game, and can't be checked."
            self._find(Breach(problem, topic=kind), game)

    def _take_transfer(self, transfer: Transfer, line: bytes) -> None:
        case, ledger = self._case, self._case.state.ledger
        if self._owed and transfer == self._owed[0]:
            self._owed.popleft()
        elif not self._passes_unforeseen(transfer):
            case.doubted.update((transfer.source, transfer.target))
        try:
            case.state.apply(transfer, line, case.perms)
        except (Overdrawn, ValueError):
            if transfer.source not in case.doubted:
                self._find(Breach(f"Moving {described(transfer)} leaves an account overdrawn."))
                case.doubted.add(transfer.source)
            ledger.balances[transfer.source] = ledger[transfer.source] - transfer.cents
            ledger.balances[transfer.target] = ledger[transfer.target] + transfer.cents
        case.counts.transfers += 1
        if transfer.source not in case.doubted or len(self._report.moved_cents) < MOST_FINDINGS:
            moved = self._report.moved_cents
            moved[transfer.reason] = moved.get(transfer.reason, 0) + transfer.cents

    def _passes_unforeseen(self, transfer: Transfer) -> bool:
        """Judge a transfer that is not exactly the one that was due next."""
        if "/" not in transfer.id:
            self._check_nothing_owed()
            self._excused = False
        if self._excused:
            return False
        if not self._owed:
            return self._passes(transfer, "")
        due = self._owed[0]
        if transfer in self._owed:
            self._check_nothing_owed()
            return False
        if replace(transfer, id=due.id) == due:
            self._owed.popleft()
            problem = (
                f"This transfer is numbered {transfer.id} where {due.id} is due. It was altered, "
                "or lines before it have been added or removed."
            )
            self._find(Breach(problem, topic="numbering"))
            return True
        problem = f"The hall moved {described(transfer)}, but line {self._cause_line} calls for "
        if described(transfer) == described(due):
            problem += f"it to be recorded as {due.reason!r}, by the hall and at the same time."
        else:
            problem += f"{described(due)} ({due.reason})."
        self._write_off(Breach(problem))
        return False

    def _check_nothing_owed(self) -> None:
        if self._owed:
            due = self._owed[0]
            problem = f"This entry calls for {described(due)} ({due.reason}), which was never paid."
            self._write_off(Breach(problem, line=self._cause_line))

    def _write_off(self, breach: Breach) -> None:
        self._case.doubted.update(end for due in self._owed for end in (due.source, due.target))
        self._owed.clear()
        self._excused = True
        self._find(breach, self._cause_game)

    def _passes(self, entry: Entry, game: str) -> bool:
        try:
            check_belongs(self._case, entry)
            if check := CHECKS.get(type(entry)):
                check(self._case, entry)
        except Halt:
            raise
        except Breach as breach:
            self._find(breach, game)
        except MISFITS:
            self._find(_misfit(entry), game)
        else:
            return True
        return False

    def _find(self, breach: Breach, game: str = "") -> None:
        case, findings = self._case, self._report.findings
        if game:
            case.doubted.add(game)
        topic = breach.topic or game or f"line {case.line}"
        if topic in self._topics:
            self._topics[topic].repeats += 1
            return
        if len(findings) >= MOST_FINDINGS:
            raise Halt(f"The audit stopped here, after {MOST_FINDINGS} findings.")
        problem, line = wording.sentence(breach.problem), breach.line or case.line
        self._topics[topic] = Finding(problem=problem, line=line, game=wording.printable(game))
        findings.append(self._topics[topic])


def _misfit(entry: Entry) -> Breach:
    return Breach(f"This {type_of(entry)} entry does not fit with the entries before it.")
