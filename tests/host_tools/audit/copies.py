"""Exports as they might arrive: edited, cut, and signed again by whoever did it."""

from ballserver.journal.checkpoint import Checkpoint
from ballserver.journal.merkle import root_of


def lines_of(folder):
    return (folder / "journal.jsonl").read_bytes().split(b"\n")[:-1]


def put_lines(folder, lines, signer=None):
    """With a signer, the checkpoint is made to fit."""
    (folder / "journal.jsonl").write_bytes(b"".join(line + b"\n" for line in lines))
    if signer:
        checkpoint = Checkpoint(signer.verifier.name, len(lines), root_of(lines))
        (folder / "checkpoint").write_bytes(checkpoint.signed_by(signer))


def number_of(lines, text):
    return next(number for number, line in enumerate(lines, 1) if text in line)


def problems(report):
    assert not report.ok
    return [(finding.line, finding.problem) for finding in report.findings]


def only_problem(report):
    [(line, problem)] = problems(report)
    return line, problem
