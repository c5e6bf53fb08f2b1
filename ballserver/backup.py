"""Backing a hall up while it runs, and restoring it (docs/backup.md).

A backup is a new database into which one moment's rows are copied, all but the draws' secrets. So
no page of it, free or in use, has ever held one. The hall's key is never in it either.
"""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import filelock
import msgspec
from msgspec import Struct
from sqlalchemy import select, tuple_

from ballserver.folder import HallFolder
from ballserver.hall.recovery import Records, recover
from ballserver.hall.situation import SECRET
from ballserver.journal.checkpoint import Note
from ballserver.journal.entries import games
from ballserver.journal.entries.base import stamp
from ballserver.private import rename_durably, write_private
from ballserver.refusal import Refusal
from ballserver.resumption import first_origin, resume
from ballserver.store import schema
from ballserver.store.batch import Batch
from ballserver.store.examination import examine
from ballserver.store.store import Damaged, Store
from ballserver.store.tally import TALLY, Tally

VERSION = 1

_MANIFEST = ("backup", "manifest")
_SNAPSHOT = ("head", "snapshot")
_FILE = "backup-file"
_OWN_FILES = ("hall.toml", "*/*.toml")
_MOST_FILE_BYTES = 1_000_000
_PAGE_ROWS = 2000


class Manifest(Struct, frozen=True):
    version: int
    origin: str = ""
    lines: int = 0
    time: str = ""


class Restored(Struct, frozen=True):
    backup: Manifest
    origin: str
    voided: tuple[str, ...]
    set_aside: str
    """Where the hall that was there went, if there was one."""


def back_up(folder: HallFolder, out: Path) -> Manifest:
    """The file appears only once it is whole, on disk, and found to match its signed checkpoint."""
    if out.exists():
        raise Refusal("exists", f"{out} already exists. Give the backup a new name.")
    if not out.parent.is_dir():
        raise Refusal("backup", f"There is no folder {out.parent}. Make it, or choose another.")
    with folder.store() as store, _draft_in(out.parent) as draft:
        verifier, time = folder.keys().first, stamp(datetime.now(UTC))
        with closing(Store(draft.database)) as copy:
            try:
                _copy_without_secrets(store, copy)
                examine(copy)
                state, _ = recover(copy, Records(copy), verifier)
            except Damaged as damage:
                raise store.damaged(damage.how) from None
            manifest = Manifest(VERSION, state.origin, state.tree.size, time)
            records: dict[tuple[str, str], bytes | None] = {
                _MANIFEST: msgspec.json.encode(manifest)
            }
            records |= {(_FILE, name): data for name, data in _own_files(folder.path)}
            copy.commit(Batch(records=records))
        _publish(draft.database, out)
    return manifest


def restore(
    backup: Path,
    folder: HallFolder,
    key_file: Path | None,
    by: str,
    *,
    replace: bool = False,
    witnessed: Note | None = None,
) -> Restored:
    """Nothing in the folder changes until the backup has been replayed in full and resumed."""
    with backup.open("rb") as file:
        if file.read(16) != b"SQLite format 3\0":
            raise _not_a_backup(backup)
    _check_vacant(folder, replace)
    key_file = _key_file(folder, key_file, replace)
    folder.path.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _stopped(folder), _draft_in(folder.path) as draft:
        shutil.copyfile(backup, draft.database)
        write_private(draft.key_file, key_file.read_bytes())
        with _naming(key_file, draft.key_file), _naming(backup, draft.database):
            manifest, files = _unpack(draft, backup)
            entries = resume(draft, manifest.time, witnessed, by)
        aside = _set_aside(folder) if replace else ""
        _put_back(files, folder.path)
        _publish(draft.key_file, folder.key_file)
        _publish(draft.database, folder.database)
    voided = tuple(entry.game for entry in entries if isinstance(entry, games.GameVoided))
    return Restored(manifest, folder.keys().origin, voided, aside)


@contextmanager
def _draft_in(parent: Path) -> Iterator[HallFolder]:
    with tempfile.TemporaryDirectory(dir=parent, prefix=".writing-") as scratch:
        draft = HallFolder(Path(scratch))
        write_private(draft.database, b"")
        yield draft


@contextmanager
def _stopped(folder: HallFolder) -> Iterator[None]:
    """The writer's lock, taken without opening a database that may be damaged."""
    try:
        with filelock.FileLock(folder.path / "hall.lock", timeout=0):
            yield
    except filelock.Timeout:
        raise Refusal("running", f"The hall in {folder.path} is running. Stop it first.") from None


def _publish(draft: Path, path: Path) -> None:
    with draft.open("r+b") as written:
        os.fsync(written.fileno())
    rename_durably(draft, path)


@contextmanager
def _naming(path: Path, draft: Path) -> Iterator[None]:
    """A refusal names the file that the user knows, and not its working copy."""
    try:
        yield
    except Damaged as damage:
        fix = "Restore an earlier backup."
        raise Refusal(damage.code, f"{path} is damaged: {damage.how}. {fix}") from None
    except Refusal as refusal:
        raise Refusal(refusal.code, refusal.message.replace(str(draft), str(path))) from None


def _copy_without_secrets(store: Store, copy: Store) -> None:
    """One transaction sees one moment, and under SQLite's log it holds up no writer."""
    with store.transaction() as source, copy.transaction() as target:
        records, tally = schema.records, Tally.kept(source)
        is_secret = records.c.kind == SECRET
        tally.add(records.name, source.execute(select(records).where(is_secret)), -1)
        target.execute(records.insert().values(tally.row()))
        for table in schema.metadata.sorted_tables:
            query = select(table).execution_options(yield_per=_PAGE_ROWS)
            if table is records:
                query = query.where(~is_secret, tuple_(table.c.kind, table.c.key) != TALLY)
            for rows in source.execute(query).mappings().partitions():
                target.execute(table.insert(), [dict(row) for row in rows])


def _own_files(path: Path) -> Iterator[tuple[str, bytes]]:
    for pattern in _OWN_FILES:
        for file in sorted(path.glob(pattern)):
            if file.is_file() and file.stat().st_size <= _MOST_FILE_BYTES:
                yield file.relative_to(path).as_posix(), file.read_bytes()


def _put_back(files: dict[str, bytes], path: Path) -> None:
    """A file that is there already may be newer, and stays."""
    for name, data in files.items():
        file = path / name
        if file.resolve().is_relative_to(path.resolve()) and not file.exists():
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(data)


def _not_a_backup(path: Path) -> Refusal:
    return Refusal("backup", f"{path} is not a backup. Give a file made by: hardway backup")


def _check_vacant(folder: HallFolder, replace: bool) -> None:
    # A log that outlived its database would be replayed into the restored one.
    if any(folder.path.glob(f"{folder.database.name}*")) and not replace:
        fix = "Restore to a new folder, or add --replace to set that hall aside."
        raise Refusal("exists", f"{folder.path} already holds a hall. {fix}")


def _key_file(folder: HallFolder, given: Path | None, replace: bool) -> Path:
    own = folder.key_file
    if given is None and not own.exists():
        fix = "Give your copy of hall.key with --key."
        raise Refusal("key", f"A backup doesn't hold the hall's key. {fix}")
    if given and not (given.is_file() and given.stat().st_size <= _MOST_FILE_BYTES):
        raise Refusal("key", f"{given} is not a key file. Give your copy of hall.key.")
    if given and own.exists() and not replace and given.read_bytes() != own.read_bytes():
        raise Refusal("exists", f"{own} is another key. Restore to a new folder.")
    return given or own


def _unpack(draft: HallFolder, backup: Path) -> tuple[Manifest, dict[str, bytes]]:
    """Make the copy a hall's database again, with no snapshot, so that every line is replayed."""
    with closing(Store(draft.database)) as store:
        if not (record := store.record(*_MANIFEST)):
            raise _not_a_backup(backup)
        try:
            manifest = msgspec.json.decode(record, type=Manifest)
        except msgspec.DecodeError:
            raise store.damaged("its manifest can't be read") from None
        if manifest.version > VERSION:
            raise Refusal("version", f"{backup} is from a newer Hardway. Upgrade this one.")
        examine(store)
        if first_origin(manifest.origin) != (origin := draft.keys().first.name):
            whose = f"That key is for {origin}, and the backup is of {manifest.origin}."
            raise Refusal("key", f"{whose} Give that hall's key with --key.")
        files = store.records(_FILE)
        dropped = [_MANIFEST, _SNAPSHOT, *((_FILE, name) for name in files)]
        store.commit(Batch(records=dict.fromkeys(dropped)))
    return manifest, files


def _set_aside(folder: HallFolder) -> str:
    """The old database may hold lines that the backup lacks, so it is kept with its log and key."""
    old = [*folder.path.glob(f"{folder.database.name}*"), *folder.path.glob(folder.key_file.name)]
    if not old:
        return ""
    prefix = f"replaced-{datetime.now(UTC):%Y%m%d-%H%M%S}-"
    aside = Path(tempfile.mkdtemp(dir=folder.path, prefix=prefix))
    for file in old:
        file.replace(aside / file.name)
    return str(aside)
