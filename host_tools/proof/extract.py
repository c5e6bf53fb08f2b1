"""Reading a proof, and establishing that each of its lines is in the hall's signed journal."""

import codecs
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from ballserver.journal import entries, handover, merkle
from ballserver.journal.checkpoint import Note
from ballserver.journal.entries import Entry, hall
from ballserver.journal.keys import Verifier
from ballserver.proof.file import FORMAT, VERSION, Heading, Line, Proof
from ballserver.refusal import Refusal

MAX_BYTES = 32 << 20

E = TypeVar("E", bound=Entry)


def need(holds: object, problem: str) -> None:
    if not holds:
        raise unproven(problem)


def unproven(problem: str) -> Refusal:
    fix = "Ask the hall for a new copy. If that fails too, give both to the regulator."
    return Refusal("unproven", f"NOT PROVEN: {problem} {fix}")


def read_proof(path: Path) -> Proof:
    """What is signed is inside JSON strings, so a change of encoding or line ends does no harm."""
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    fix = "Give the file that the cashier handed over."
    if len(data) > MAX_BYTES:
        raise Refusal("proof", f"{path} is over {MAX_BYTES >> 20} MB, so it is no proof. {fix}")
    try:
        wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = data.decode("utf-16" if wide else "utf-8-sig")
        heading = msgspec.json.decode(text, type=Heading)
        if heading.format == FORMAT and heading.version > VERSION:
            raise Refusal(
                "version", f"{path} is a version {heading.version} proof. Upgrade Hardway."
            )
        if heading == Heading(FORMAT, VERSION):
            return msgspec.json.decode(text, type=Proof)
    except (ValueError, RecursionError, msgspec.DecodeError):
        pass
    raise Refusal("proof", f"{path} is not a player's proof, or it is damaged. {fix}")


def is_included(line: Line, size: int, root: bytes) -> bool:
    return merkle.proves_inclusion(line.text.encode(), line.number - 1, size, root, line.proof)


class Extract:
    """Entries that are proved to be in one signed journal, by their line numbers.

    The key that signed it must be the trusted one, or have been handed over from that.
    """

    def __init__(self, proof: Proof, trusted: Verifier | None) -> None:
        try:
            self.key = Verifier.parse(proof.key)
            note = Note.parse(proof.checkpoint.encode())
        except Refusal:
            raise unproven("The proof's key or checkpoint is damaged.") from None
        self.checkpoint = note.checkpoint
        signed = note.is_signed_by(self.key) and self.checkpoint.origin == self.key.name
        need(signed, f"The proof is not signed with the key of {self.key.name}.")
        lines = sorted(proof.lines, key=lambda line: line.number)
        self._entries = {line.number: self._entry(line) for line in lines}
        keys = handover.lineage(self.key, (entry for _, entry in self.every(hall.KeyChanged)))
        need(trusted in (None, *keys), "The proof is not signed with the key that you trust.")

    def origin_at(self, line: int) -> str:
        later = (entry.old_origin for at, entry in self.every(hall.KeyChanged) if at > line)
        return next(later, self.key.name)

    def every(self, kind: type[E]) -> Iterator[tuple[int, E]]:
        return ((at, entry) for at, entry in self._entries.items() if isinstance(entry, kind))

    def only(self, kind: type[E]) -> tuple[int, E]:
        found = list(self.every(kind))
        need(len(found) == 1, f"The proof should show one {entries.type_of(kind)} line.")
        return found[0]

    def _entry(self, line: Line) -> Entry:
        included = is_included(line, self.checkpoint.size, self.checkpoint.root)
        need(included, f"Line {line.number:,} is not in the journal that the hall signed.")
        try:
            entry: Entry = entries.decode(line.text)
        except (msgspec.DecodeError, RecursionError):
            raise unproven(f"Line {line.number:,} is no entry that this Hardway knows.") from None
        return entry
