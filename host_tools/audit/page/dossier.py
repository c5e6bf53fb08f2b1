"""Everything that the report shows, gathered as the audit goes by. Long lists wait on disk."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Generic, TypeVar

import msgspec
from msgspec import Struct

from ballserver.journal.entries import Entry, fleet, hall
from ballserver.journal.entries.money import Transfer
from ballserver.ledger import accounts
from ballserver.rules.settings import Settings
from host_tools.audit.auditor import MISFITS
from host_tools.audit.breach import Halt
from host_tools.audit.case import Case
from host_tools.audit.page.tally import Tally
from host_tools.audit.recall.chronicle import Chronicle, Story
from host_tools.audit.recall.replay import Replay
from host_tools.audit.report import Exceptional

MOST_REPLAY_BYTES = 50_000_000
_Item = TypeVar("_Item")


class Spool(Generic[_Item]):
    def __init__(self, kind: type[_Item]) -> None:
        self._kind, self.count = kind, 0
        self.file = tempfile.TemporaryFile()  # noqa: SIM115 (the dossier closes it)

    def add(self, item: _Item) -> None:
        self.file.write(msgspec.json.encode(item) + b"\n")
        self.count += 1

    def lines(self) -> Iterator[bytes]:
        self.file.seek(0)
        return (line[:-1] for line in self.file)

    def __iter__(self) -> Iterator[_Item]:
        return (msgspec.json.decode(line, type=self._kind) for line in self.lines())


@dataclass(frozen=True)
class Selection:
    """Which games a report replays. Dates are on the hall's own clock."""

    first_day: date | None = None
    last_day: date | None = None
    game: str = ""
    terminal: str = ""
    account: str = ""

    def holds(self, replay: Replay, day: date) -> bool:
        terminals = (name for each in replay.entrants.values() for name in each.terminals)
        return (
            (self.first_day or day) <= day <= (self.last_day or day)
            and self.game.lower() in ("", replay.game, replay.title.lower())
            and self.account in ("", *replay.entrants)
            and self.terminal in ("", *terminals)
        )


class Enrolment(Struct):
    line: int
    time: str
    terminal: str
    what: str
    by: str
    key: str = ""


@dataclass
class Use:
    """When something ran."""

    first: str
    last: str = ""
    starts: int = 0
    terminals: set[str] = field(default_factory=set)


class Dossier:
    """An audit's observer. Close it when the report has been written."""

    def __init__(self, selection: Selection) -> None:
        self.selection, self.settings = selection, Settings(name="")
        self.replays, self.games_left_out = Spool(Replay), 0
        self.exceptions, self.enrolments = Spool(Exceptional), Spool(Enrolment)
        self.tally = Tally()
        self.days: dict[date, Counter[str]] = {}
        self.jackpots: dict[str, Counter[str]] = {}
        self.software: dict[str, Use] = {}
        self.firmware: dict[tuple[str, str, str, str], Use] = {}
        self.approved: dict[str, str] = {}
        self.profiles: dict[str, None] = {}
        self._chronicle: Chronicle | None = None

    def close(self) -> None:
        for spool in (self.replays, self.exceptions, self.enrolments):
            spool.file.close()

    def see(self, case: Case, entry: Entry) -> None:
        self.settings = case.state.settings
        if self._chronicle is None:
            self._chronicle = Chronicle(case.perms)
            self._chronicle.resume(case.state, entry.time)
        # The entry has not been judged yet. If it makes no sense, the audit is about to say so.
        with suppress(Halt, *MISFITS):
            self._see_hall(case, entry)
            if story := self._chronicle.see(case.line, entry):
                self._add(story)

    def note(self, exception: Exceptional) -> None:
        self.exceptions.add(exception)

    def finish(self, case: Case) -> None:
        self.settings, self.approved = case.state.settings, case.state.fleet.approved_firmware
        with suppress(*MISFITS):
            for story in self._chronicle.unfinished() if self._chronicle else ():
                self._add(story)

    def _add(self, story: Story) -> None:
        replay = story.replay
        day = self.settings.local(datetime.fromisoformat(replay.started)).date()
        if replay.entrants and self.selection.holds(replay, day):
            if self.replays.file.tell() < MOST_REPLAY_BYTES:
                moments = [moment for moment in replay.moments if moment.kind != "ball"]
                self.replays.add(msgspec.structs.replace(replay, moments=moments))
            else:
                self.games_left_out += 1
        self.tally.add(story)

    def _see_hall(self, case: Case, entry: Entry) -> None:
        match entry:
            case Transfer():
                day = self.settings.local(case.now).date()
                self.days.setdefault(day, Counter())[entry.reason] += entry.cents
                for account, cents in ((entry.source, -entry.cents), (entry.target, entry.cents)):
                    if accounts.kind_of(account) == "jackpot":
                        opening = Counter(opening=case.state.ledger[account])
                        self.jackpots.setdefault(account, opening)[entry.reason] += cents
            case hall.SessionOpened() if case.state.profile:
                self.profiles[case.state.profile.title] = None
            case hall.HallStarted():
                _use(self.software.setdefault(entry.software, Use(entry.time)), entry)
            case fleet.LinkMade():
                build = (entry.version, entry.firmware, entry.board, entry.interpreter)
                _use(self.firmware.setdefault(build, Use(entry.time)), entry)
                self.firmware[build].terminals.add(entry.terminal)
            case fleet.TerminalEnrolled():
                self._enrol(
                    case, entry, f"Enrolled at seat {entry.seat}", entry.by, entry.public_key
                )
            case fleet.TerminalSet():
                what = f"Enabled for {entry.mode}" if entry.enabled else f"Disabled: {entry.reason}"
                self._enrol(case, entry, what, entry.by)
            case fleet.UpdateOrdered():
                self._enrol(case, entry, f"Sent {entry.summary}", entry.by, entry.subject)
            case fleet.UpdateEnded():
                what = f"The {entry.kind} change {'was made' if entry.ok else 'failed'}"
                self._enrol(case, entry, f"{what}: {entry.detail}".strip(": "), "")
            case fleet.TerminalRevoked():
                self._enrol(case, entry, "Revoked", entry.by)

    def _enrol(
        self, case: Case, entry: fleet.TerminalEntry, what: str, by: str, key: str = ""
    ) -> None:
        self.enrolments.add(Enrolment(case.line, entry.time, entry.terminal, what, by, key))


def _use(use: Use, entry: Entry) -> None:
    use.last = entry.time
    use.starts += 1
