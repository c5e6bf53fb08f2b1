"""Ordering new firmware or network settings for terminals, and hearing how each order ended."""

from ballserver.hall.commands.base import Command, enrolled
from ballserver.hall.situation import Decision, Situation
from ballserver.journal.entries import fleet
from ballserver.refusal import Refusal

ENDINGS: dict[str, tuple[fleet.Change, bool]] = {
    "update-done": ("update", True),
    "update-failed": ("update", False),
    "network-changed": ("network", True),
    "network-failed": ("network", False),
}


class OrderUpdate(Command, frozen=True):
    terminals: tuple[str, ...]
    """Empty for every enrolled terminal."""
    kind: fleet.Change
    subject: str
    summary: str

    def decide(self, s: Situation) -> Decision:
        known = s.state.fleet
        approved = self.subject in known.approved_firmware or s.state.play_money
        if self.kind == "update" and not approved:
            raise Refusal("firmware", "This firmware is not approved to play for money.")
        if not (self.terminals or known.terminals):
            raise Refusal("unknown-terminal", "No terminal is enrolled yet. Flash one first.")
        decision: Decision = []
        for serial in dict.fromkeys(self.terminals or known.terminals):
            # The time keeps numbers rising even after a restore from backup.
            earlier = enrolled(s, serial).updates.get(self.kind)
            number = max(int(s.now.timestamp() * 1000), earlier.number + 1 if earlier else 1)
            what = (self.kind, self.subject, self.summary)
            decision.append(fleet.UpdateOrdered(number, *what, self.by, terminal=serial))
        return decision


class EndUpdate(Command, frozen=True):
    terminal: str
    number: int
    what: str
    detail: str

    def decide(self, s: Situation) -> Decision:
        kind, ok = ENDINGS[self.what]
        order = enrolled(s, self.terminal).updates.get(kind)
        if order is None or order.number != self.number:
            return [fleet.TerminalReported(self.what, self.detail, terminal=self.terminal)]
        return [fleet.UpdateEnded(self.number, kind, ok, self.detail, terminal=self.terminal)]
