"""Terminals: their enrolment, their links, and who sits at them."""

from typing import Literal

from ballserver.journal.entries.base import Entry, Hash

Mode = Literal["play", "audit", "test"]
Change = Literal["update", "network"]


class FirmwareApproved(Entry, frozen=True, tag="firmware.approved"):
    digest: Hash
    version: str
    by: str


class TerminalEntry(Entry, frozen=True, kw_only=True):
    terminal: str


class TerminalEnrolled(TerminalEntry, frozen=True, tag="terminal.enrolled"):
    """Enrolling a serial number again replaces its keys."""

    seat: int
    public_key: Hash
    by: str


class TerminalSet(TerminalEntry, frozen=True, tag="terminal.set"):
    enabled: bool
    mode: Mode
    reason: str
    by: str


class TerminalRevoked(TerminalEntry, frozen=True, tag="terminal.revoked"):
    by: str


class TerminalReported(TerminalEntry, frozen=True, tag="terminal.reported"):
    what: str
    detail: str


class UpdateOrdered(TerminalEntry, frozen=True, tag="update.ordered"):
    """It replaces any open order of the same kind."""

    number: int
    kind: Change
    subject: str
    """A firmware digest, or the label of network settings that are kept outside the journal."""
    summary: str
    by: str


class UpdateEnded(TerminalEntry, frozen=True, tag="update.ended"):
    number: int
    kind: Change
    ok: bool
    detail: str


class LinkMade(TerminalEntry, frozen=True, tag="link.made"):
    counter: int
    firmware: str
    version: str
    build: str
    board: str
    interpreter: str


class LinkLost(TerminalEntry, frozen=True, tag="link.lost"):
    reason: str


class LinkRefused(TerminalEntry, frozen=True, tag="link.refused"):
    """`terminal` is what the peer claimed to be, or empty if that is not an enrolled terminal."""

    reason: str


class SeatTaken(TerminalEntry, frozen=True, tag="seat.taken"):
    """Also unlocks the seat of an account that has it already."""

    account: str
    by: str


class SeatLocked(TerminalEntry, frozen=True, tag="seat.locked"):
    account: str


class SeatLeft(TerminalEntry, frozen=True, tag="seat.left"):
    account: str
    by: str


class PinRefused(TerminalEntry, frozen=True, tag="pin.refused"):
    account: str
    """Empty if there is no such account."""
