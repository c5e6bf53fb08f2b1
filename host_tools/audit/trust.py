"""What the auditor brings from outside the export: keys, and checkpoints seen earlier."""

import codecs
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ballserver.journal.checkpoint import MAX_NOTE_BYTES, Note
from ballserver.journal.keys import SIGNS, Verifier
from ballserver.refusal import Refusal


@dataclass(frozen=True)
class Trust:
    """Whatever is left out is taken on the export's own word, and the report says so."""

    hall: Verifier | None = None
    witnesses: frozenset[str] = frozenset()
    """Public keys in hex. If there are any, every draw must name one."""
    checkpoints: tuple[Note, ...] = ()
    enclosed: tuple[Path, ...] = ()
    """The files that any of these were read from and that came in the export itself."""


def read_trust(
    exports: Sequence[Path], key: Path | None, witnesses: Sequence[Path], earlier: Sequence[Path]
) -> Trust:
    folders = {folder.resolve() for folder in exports}
    given = filter(None, [key, *witnesses, *earlier])
    return Trust(
        read_hall_key(key) if key else None,
        frozenset(map(read_witness_key, witnesses)),
        tuple(map(read_checkpoint, earlier)),
        tuple(path for path in given if folders & {path.resolve(), path.resolve().parent}),
    )


def read_hall_key(path: Path) -> Verifier:
    try:
        key = Verifier.parse(_text(path))
    except Refusal as refusal:
        raise Refusal("key", f"{path}: {refusal} Give a copy of the hall's hall.vkey.") from None
    if key.kind != SIGNS:
        raise Refusal("key", f"{path} is a witness's key. Give the hall's hall.vkey.")
    return key


def read_witness_key(path: Path) -> str:
    """From a verifier key, of either the note or the cosignature kind, or from bare hex."""
    try:
        text = _text(path)
        if re.fullmatch(r"[0-9a-fA-F]{64}", text):
            return text.lower()
        return Verifier.parse(text).public_key.hex()
    except Refusal as refusal:
        raise Refusal("key", f"{path}: {refusal} Give your witness's witness.vkey.") from None


def read_checkpoint(path: Path) -> Note:
    """From a checkpoint's file, or from the export that holds it."""
    path = path / "checkpoint" if path.is_dir() else path
    try:
        return Note.parse(f"{_text(path)}\n".encode())
    except Refusal as refusal:
        fix = "Give the file named checkpoint from an earlier export."
        raise Refusal("checkpoint", f"{path}: {refusal} {fix}") from None


def _text(path: Path) -> str:
    """These files travel by e-mail and Notepad, which change encodings and line ends."""
    if path.is_dir():
        raise Refusal("folder", "This is a folder.")
    with path.open("rb") as file:
        data = file.read(4 * MAX_NOTE_BYTES)
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if wide else "utf-8-sig", errors="replace")
    return "\n".join(line.strip() for line in text.strip().splitlines())
