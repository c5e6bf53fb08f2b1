"""Enrolling terminals, letting them on the link, and hearing of their faults."""

import re

from ballserver.hall.commands.base import Command, enrolled, text
from ballserver.hall.situation import LINK_KEY, Decision, Keep, Situation
from ballserver.journal.entries import fleet
from ballserver.journal.entries.base import HALL
from ballserver.refusal import Refusal

MAX_SEAT = 99_999
SERIAL = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,31}")


class EnrolTerminal(Command, frozen=True):
    """The terminal's private key stays with whoever made it; the hall never sees it."""

    terminal: str
    seat: int
    public_key: bytes
    link_key: bytes
    enable: bool = True

    def decide(self, s: Situation) -> Decision:
        if not SERIAL.fullmatch(self.terminal):
            raise Refusal("serial", "A serial number is 1 to 32 letters, digits, dots or hyphens.")
        if not 1 <= self.seat <= MAX_SEAT:
            raise Refusal("seat", f"A seat number is 1 to {MAX_SEAT:,}.")
        if not len(self.public_key) == len(self.link_key) == 32:
            raise Refusal("key", "A terminal's keys are 32 bytes each.")
        for other in s.state.fleet.terminals.values():
            if other.seat == self.seat and other.serial != self.terminal:
                fix = "Choose another seat, or revoke that terminal."
                raise Refusal("seat", f"Terminal {other.serial} has seat {self.seat}. {fix}")
        serial = self.terminal
        enabled = fleet.TerminalSet(True, "play", "", self.by, terminal=serial)
        return [
            Keep(LINK_KEY, serial, self.link_key),
            fleet.TerminalEnrolled(self.seat, self.public_key.hex(), self.by, terminal=serial),
            *([enabled] if self.enable else []),
        ]


class SetTerminal(Command, frozen=True):
    terminal: str
    enabled: bool = True
    mode: fleet.Mode = "play"
    reason: str = ""

    def decide(self, s: Situation) -> Decision:
        serial = enrolled(s, self.terminal).serial
        reason = "" if self.enabled else text(self.reason, "a reason")
        return [fleet.TerminalSet(self.enabled, self.mode, reason, self.by, terminal=serial)]


class RevokeTerminal(Command, frozen=True):
    terminal: str

    def decide(self, s: Situation) -> Decision:
        serial = enrolled(s, self.terminal).serial
        return [Keep(LINK_KEY, serial, None), fleet.TerminalRevoked(self.by, terminal=serial)]


class ApproveFirmware(Command, frozen=True):
    digest: str
    version: str

    def decide(self, s: Situation) -> Decision:
        if not re.fullmatch(r"[0-9a-f]{64}", self.digest):
            raise Refusal("digest", "A firmware digest is 64 lower-case hex digits.")
        if self.digest in s.state.fleet.approved_firmware:
            return []
        return [fleet.FirmwareApproved(self.digest, text(self.version, "a version"), self.by)]


class Connect(Command, frozen=True):
    """A terminal has answered the server's fresh nonce, so its hello is no replay."""

    link: fleet.LinkMade
    link_key: bytes
    known_counter: int
    """The terminal's last accepted counter at the time of the hello."""

    def decide(self, s: Situation) -> Decision:
        link, terminal = self.link, enrolled(s, self.link.terminal)
        if s.kept(LINK_KEY, terminal.serial) != self.link_key:
            raise Refusal("unknown-terminal", "The terminal has been enrolled again since.")
        if link.counter <= self.known_counter:
            # Nothing tells the copy from the original, so their keys are no good to either.
            reason = "A copy of this terminal was detected"
            revoked = RevokeTerminal(terminal.serial, by=HALL).decide(s)
            return [_disable(terminal.serial, reason), *revoked, Refusal("cloned", reason)]
        if terminal.link and link.counter <= terminal.link.counter:
            raise Refusal("replaced", "A later attempt by the same terminal got here first.")
        approved = link.build == "release" and link.firmware in s.state.fleet.approved_firmware
        if not (approved or s.state.play_money):
            raise Refusal("firmware", "This firmware is not approved to play for money.")
        replaced = [fleet.LinkLost("replaced", terminal=link.terminal)] if terminal.linked else []
        return [*replaced, link]


class Disconnect(Command, frozen=True):
    terminal: str
    counter: int
    reason: str

    def decide(self, s: Situation) -> Decision:
        terminal = s.state.fleet.terminals.get(self.terminal)
        if terminal and terminal.linked and terminal.link and terminal.link.counter == self.counter:
            return [fleet.LinkLost(self.reason, terminal=self.terminal)]
        return []


class NoteRefusedLink(Command, frozen=True):
    terminal: str
    reason: str

    def decide(self, s: Situation) -> Decision:
        return [fleet.LinkRefused(self.reason, terminal=self.terminal)]


class Report(Command, frozen=True):
    terminal: str
    what: str
    detail: str

    def decide(self, s: Situation) -> Decision:
        terminal = enrolled(s, self.terminal)
        decision: Decision = [
            fleet.TerminalReported(self.what, self.detail, terminal=self.terminal)
        ]
        if self.what == "fault" and terminal.enabled:
            decision.append(_disable(self.terminal, f"Fault: {self.detail}"))
        return decision


def _disable(terminal: str, reason: str) -> fleet.TerminalSet:
    return fleet.TerminalSet(False, "play", reason, HALL, terminal=terminal)
