"""The faults, and how often each can come."""

from enum import StrEnum


class Fault(StrEnum):
    DROP = "traffic-dropped"
    DELAY = "traffic-delayed"
    DUPLICATE = "traffic-duplicated"
    CORRUPT = "traffic-corrupted"
    PARTITION = "partition"
    REBOOT = "terminal-rebooted"
    DOOR = "terminal-door-opened"
    FAIL_BEFORE = "commit-failed-before-disk"
    FAIL_AFTER = "commit-failed-after-disk"
    DISK_FULL = "disk-full"
    CRASH_BEFORE = "crash-before-commit"
    CRASH_AFTER = "crash-after-commit"
    CLOCK_JUMP = "clock-jumped"
    WITNESS_AWAY = "witness-away"
    WITNESS_UNHEARD = "witness-answer-lost"
    REPEAT = "desk-request-repeated"
    STALL = "player-stalled"
    CLOSING = "session-closed"


HIGHEST_RATES = {
    # For each write to a wire.
    Fault.DROP: 0.04,
    Fault.DELAY: 0.04,
    Fault.DUPLICATE: 0.04,
    Fault.CORRUPT: 0.04,
    # For each second, at each terminal.
    Fault.PARTITION: 0.04,
    Fault.REBOOT: 0.06,
    Fault.DOOR: 0.04,
    # For each commit.
    Fault.FAIL_BEFORE: 0.15,
    Fault.FAIL_AFTER: 0.2,
    Fault.DISK_FULL: 0.04,
    Fault.CRASH_BEFORE: 0.07,
    Fault.CRASH_AFTER: 0.07,
    Fault.CLOCK_JUMP: 0.08,
    # For each request to the witness.
    Fault.WITNESS_AWAY: 0.25,
    Fault.WITNESS_UNHEARD: 0.3,
    # For each request at a desk.
    Fault.REPEAT: 0.5,
    # For each look at a table of playing cards.
    Fault.STALL: 0.03,
    # For each second or so, where there is such a table.
    Fault.CLOSING: 0.1,
}
