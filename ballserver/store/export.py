"""Writing the export that regulators audit (docs/formats.md). It needs no key and no lock."""

import shutil
import tempfile
from pathlib import Path

from ballserver.journal.checkpoint import Checkpoint, Note
from ballserver.journal.entries import hall
from ballserver.journal.keys import Verifier
from ballserver.refusal import Refusal
from ballserver.store.store import Store

_FILES = ("perms", "journal.jsonl", "hall.vkey", "checkpoint")


def export(store: Store, out: Path) -> Checkpoint:
    """Write the journal as far as its latest checkpoint. An earlier export there is replaced."""
    note = store.checkpoint() or b""
    checkpoint = Note.parse(note).checkpoint
    _check_replaceable(out, checkpoint)
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out, prefix=".writing-") as scratch:
        _write(store, Path(scratch), note, checkpoint.size)
        shutil.rmtree(out / "perms", ignore_errors=True)
        for name in _FILES:
            (Path(scratch) / name).replace(out / name)
    return checkpoint


def _write(store: Store, folder: Path, note: bytes, size: int) -> None:
    with (folder / "journal.jsonl").open("wb") as journal:
        journal.writelines(line + b"\n" for line in store.lines(0, size))
    (folder / "checkpoint").write_bytes(note)
    (folder / "perms").mkdir()
    for _, entry in store.entries(hall.JournalOpened, hall.PermRegistered, end=size):
        if isinstance(entry, hall.JournalOpened):
            verifier = Verifier(entry.origin, bytes.fromhex(entry.hall_key))
            (folder / "hall.vkey").write_bytes(f"{verifier}\n".encode())
        elif isinstance(entry, hall.PermRegistered):
            faces = store.record("perm", entry.digest) or b""
            (folder / "perms" / f"{entry.digest}.csv").write_bytes(faces)


def _check_replaceable(out: Path, checkpoint: Checkpoint) -> None:
    """Only an earlier export of the same journal may be written over."""
    if not out.exists() or (out.is_dir() and not any(p for p in out.iterdir() if p.name[0] != ".")):
        return
    earlier = out / "checkpoint"
    if earlier.is_file():
        old = Note.parse(earlier.read_bytes()).checkpoint
        if old.origin == checkpoint.origin and old.size <= checkpoint.size:
            return
    raise Refusal("exists", f"{out} holds something else. Export to a new or empty folder.")
