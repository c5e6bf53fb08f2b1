"""One audit from start to finish: open the export, fold its lines, and reach a verdict."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Protocol

from ballserver.hall.state import State
from ballserver.journal.entries import Entry
from ballserver.journal.keys import Verifier
from ballserver.store.export import JOURNAL
from host_tools.audit import caveats, history, saved, wording
from host_tools.audit.auditor import Auditor
from host_tools.audit.breach import Halt
from host_tools.audit.case import Case, Memory
from host_tools.audit.exported import MAX_LINE_BYTES, Export, Progress
from host_tools.audit.lookahead import Brief
from host_tools.audit.perms import Perms
from host_tools.audit.register import Register
from host_tools.audit.report import MOST_EXCEPTIONS, Exceptional, Finding, Report
from host_tools.audit.trust import Trust


class Observer(Protocol):
    def see(self, case: Case, entry: Entry) -> None:
        """Each entry, before it is judged or applied."""

    def note(self, exception: Exceptional) -> None: ...

    def finish(self, case: Case) -> None: ...


def audit(
    folder: Path | str,
    trust: Trust | None = None,
    *,
    resume: Path | None = None,
    save: Path | None = None,
    progress: Progress | None = None,
    observer: Observer | None = None,
) -> Report:
    """Audit the export in `folder`. Whatever is wrong with it is a finding, never an exception.

    `resume` is a state that an earlier audit saved, and `save` is where this one's goes if it
    passes. Raises `Refusal` only if one of those two files can't be used.
    """
    if save:
        saved.check_replaceable(save)
    with closing(Register()) as register:
        memory = saved.load(resume, register) if resume else Memory(State())
        run = _Run(memory, register, trust or Trust(), observer)
        report = run.audit(Path(folder), progress)
        if save and report.ok:
            memory.caveats = list({*memory.caveats, *caveats.to_save(report, run.trust)})
            saved.save(save, memory, register)
    return report


class _Run:
    def __init__(
        self, memory: Memory, register: Register, trust: Trust, observer: Observer | None
    ) -> None:
        self.trust = trust
        self._memory, self._register, self._observer = memory, register, observer
        self._report = Report(first_line=memory.state.tree.size + 1)

    def audit(self, folder: Path, progress: Progress | None) -> Report:
        report = self._report
        try:
            export = Export(folder)
        except Halt as halt:
            self._find(halt.problem)
            return report
        keys = history.keys_of(export, self.trust, self._memory.state)
        for problem in history.key_problems(export, self.trust, keys):
            self._find(problem)
        try:
            self._read(export, keys, progress)
        except Halt as halt:
            report.complete = False
            self._find(halt.problem, halt.line)
        if not report.findings or report.findings[0].line:
            for problem in history.journal_key_problems(export, self._memory.state):
                self._find(problem, 1)
        if export.converted:
            self._find(history.conversion_problem(export, not report.findings))
        self._sum_up(export)
        return report

    def _read(self, export: Export, keys: list[Verifier], progress: Progress | None) -> None:
        tree, landmarks = self._memory.state.tree, history.Landmarks(export, self.trust, keys)
        history.check_start(export, self.trust, self._memory.state, keys)
        lines = export.lines(progress)
        if tree.size and not export.since:
            history.skip_audited(lines, tree, landmarks)
        landmarks.reach(tree)
        perms, counts, observer = Perms(export.perm), self._report.counts, self._observer
        case = Case(self._memory, perms, self._register, self.trust, self._note, counts)
        see = (lambda entry: observer.see(case, entry)) if observer else None
        auditor = Auditor(case, self._report, see)
        try:
            case.lookahead.start(_brief(export, case.state))
            self._fold(lines, auditor, landmarks, case)
            problems = list(landmarks.problems(tree.size))
            if not tree.size:
                raise Halt("The journal is empty.")
            for problem, line in problems:
                self._find(problem, line)
            # A copy that breaks off leaves games and payments half done through no fault of theirs.
            if tree.size >= export.checkpoint.checkpoint.size:
                auditor.finish()
                self._report.complete = True
        finally:
            case.lookahead.close()
            if observer:
                observer.finish(case)

    def _fold(
        self, lines: Iterator[bytes], auditor: Auditor, landmarks: history.Landmarks, case: Case
    ) -> None:
        tree = case.state.tree
        for line in lines:
            try:
                auditor.take(line)
            except Halt as halt:
                halt.line = case.line
                raise
            if tree.size in landmarks.sizes:
                landmarks.reach(tree)

    def _find(self, problem: str, line: int | None = None) -> None:
        self._report.findings.append(Finding(problem=wording.printable(problem), line=line))

    def _note(self, exception: Exceptional) -> None:
        self._report.counts.exceptions += 1
        if len(self._report.exceptions) < MOST_EXCEPTIONS:
            self._report.exceptions.append(exception)
        if self._observer:
            self._observer.note(exception)

    def _sum_up(self, export: Export) -> None:
        report, state = self._report, self._memory.state
        report.ok = report.complete and not report.findings
        report.findings.sort(key=lambda finding: finding.line or 0)
        report.exceptions.sort(key=lambda exception: exception.line)
        report.hall = wording.printable(state.settings.name)
        report.origin = wording.printable(export.checkpoint.checkpoint.origin)
        report.hall_key = wording.printable(str(export.key))
        report.root = export.checkpoint.checkpoint.root.hex()
        report.play_money = state.play_money
        report.last_line, report.last_time = state.tree.size, self._memory.time
        report.balances = dict.fromkeys(state.fleet.accounts, 0) | state.ledger.balances
        report.caveats = [*caveats.of_this_run(report, self.trust), *self._memory.caveats]


def _brief(export: Export, state: State) -> Brief:
    keys = {serial: terminal.public_key for serial, terminal in state.fleet.terminals.items()}
    journal = str(export.folder / JOURNAL)
    return Brief(journal, MAX_LINE_BYTES, export.first_line, state.tree.size, state.origin, keys)
