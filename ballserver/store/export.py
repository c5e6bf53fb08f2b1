"""Writing the export that regulators audit (docs/formats.md). It needs no key and no lock."""

import hashlib
import shutil
import tempfile
from pathlib import Path

from ballserver.journal import merkle
from ballserver.journal.checkpoint import Checkpoint, Note
from ballserver.journal.entries import hall
from ballserver.journal.keys import Verifier
from ballserver.refusal import Refusal
from ballserver.store.store import Store

JOURNAL = "journal.jsonl"
CHECKPOINT = "checkpoint"
KEY = "hall.vkey"
PERMS = "perms"
SINCE = "since"


def perm_file(digest: str) -> str:
    return f"{PERMS}/{digest}.csv"


def export(store: Store, out: Path, since: Note | None = None) -> Checkpoint:
    """Write the journal as far as its latest checkpoint, leaving out what `since` covers.

    An earlier export there is replaced, provided that this one holds every line that it did.
    """
    note = store.checkpoint() or b""
    checkpoint = Note.parse(note).checkpoint
    if since and not _is_prefix(store, since.checkpoint, checkpoint):
        raise Refusal(
            "checkpoint",
            f"That checkpoint, of {since.checkpoint.size:,} lines of {since.checkpoint.origin}, is "
            "not in this hall's history. Check the file, or export everything.",
        )
    start = since.checkpoint.size if since else 0
    _check_replaceable(store, out, start, checkpoint)
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out, prefix=".writing-") as scratch:
        draft = Path(scratch)
        _write(store, draft, start, checkpoint)
        (draft / CHECKPOINT).write_bytes(note)
        shutil.rmtree(out / PERMS, ignore_errors=True)
        (out / SINCE).unlink(missing_ok=True)
        if since:
            (out / SINCE).write_bytes(since.as_written())
        for name in (PERMS, JOURNAL, KEY, CHECKPOINT):
            (draft / name).replace(out / name)
    return checkpoint


def _write(store: Store, folder: Path, start: int, checkpoint: Checkpoint) -> None:
    """Damage must not reach a regulator, to whom it would look like a forgery."""
    tree = merkle.Tree.of(store.subtree, start)
    with (folder / JOURNAL).open("wb") as journal:
        for line in store.lines(start, checkpoint.size):
            tree.append(line)
            journal.write(line + b"\n")
    if tree.root() != checkpoint.root:
        raise store.damaged("its journal does not match its signed checkpoint")
    (folder / PERMS).mkdir()
    kinds = (hall.JournalOpened, hall.KeyChanged, hall.PermRegistered)
    for _, entry in store.entries(*kinds, end=checkpoint.size):
        if isinstance(entry, hall.JournalOpened | hall.KeyChanged):
            verifier = Verifier(entry.origin, bytes.fromhex(entry.hall_key))
            (folder / KEY).write_bytes(f"{verifier}\n".encode())
        elif isinstance(entry, hall.PermRegistered):
            faces = store.record("perm", entry.digest) or b""
            if hashlib.sha256(faces).hexdigest() != entry.digest:
                raise store.damaged(f"the faces of perm {entry.digest} are missing or changed")
            (folder / perm_file(entry.digest)).write_bytes(faces)


def _is_prefix(store: Store, earlier: Checkpoint, latest: Checkpoint) -> bool:
    return (
        0 < earlier.size <= latest.size
        and merkle.range_hash(store.subtree, 0, earlier.size) == earlier.root
    )


def _check_replaceable(store: Store, out: Path, start: int, checkpoint: Checkpoint) -> None:
    if not out.exists() or (out.is_dir() and all(p.name[0] == "." for p in out.iterdir())):
        return
    try:
        old = Note.parse((out / CHECKPOINT).read_bytes()).checkpoint
        partial = (out / SINCE).exists()
        old_start = Note.parse((out / SINCE).read_bytes()).checkpoint.size if partial else 0
    except (OSError, Refusal):
        pass
    else:
        if start <= old_start and _is_prefix(store, old, checkpoint):
            return
    raise Refusal("exists", f"{out} holds something else. Export to a new or empty folder.")
