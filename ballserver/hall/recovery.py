"""Start-up: the latest snapshot, the journal's tail, and a check against the signed checkpoint."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache

import msgspec

from ballserver.hall.situation import PERM, Keep
from ballserver.hall.state import State
from ballserver.journal import entries
from ballserver.journal.checkpoint import Checkpoint, Note
from ballserver.journal.keys import Verifier
from ballserver.ledger.ledger import Overdrawn
from ballserver.refusal import Refusal
from ballserver.rules.perm import Perm
from ballserver.store.batch import Batch
from ballserver.store.store import Store

_STAMP_BYTES = 32


class Records(Mapping[str, Perm]):
    """The records beside the journal, read through a cache. As a mapping, the perms among them."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._cache: dict[tuple[str, str], bytes] = {}
        self._written: Mapping[tuple[str, str], bytes | None] = {}
        self._perms: dict[str, Perm] = {}

    def kept(self, kind: str, key: str) -> bytes | None:
        name = (kind, key)
        if name not in self._cache and name not in self._written:
            value = self._store.record(kind, key)
            if value is not None:
                self._cache[name] = value
        return self._cache.get(name)

    def keep(self, keep: Keep, batch: Batch) -> None:
        name = (keep.kind, keep.key)
        batch.records[name], self._written = keep.value, batch.records
        self._cache.pop(name, None)
        if keep.value is not None:
            self._cache[name] = keep.value

    def __getitem__(self, digest: str) -> Perm:
        if digest not in self._perms:
            data = self.kept(PERM, digest)
            if data is None:
                raise KeyError(digest)
            if hashlib.sha256(data).hexdigest() != digest:
                raise self._store.damaged(f"the faces of perm {digest} have changed")
            self._perms[digest] = Perm.decode(data)
            del self._cache[PERM, digest]
        return self._perms[digest]

    def __iter__(self) -> Iterator[str]:
        return iter(self._store.records(PERM))

    def __len__(self) -> int:
        return len(self._store.records(PERM))


def snapshot(state: State) -> bytes:
    body = msgspec.msgpack.encode(state)
    return _stamp(body) + body


def recover(store: Store, perms: Mapping[str, Perm], hall: Verifier) -> tuple[State, int]:
    """The state, and how much of the journal its snapshot covered."""
    state = State()
    # A snapshot is only a short cut. One that is damaged, or from another version, is ignored.
    if (saved := store.snapshot()) and saved[:_STAMP_BYTES] == _stamp(saved[_STAMP_BYTES:]):
        with suppress(msgspec.DecodeError):
            state = msgspec.msgpack.decode(saved[_STAMP_BYTES:], type=State)
    snapshot_size = state.tree.size
    note = store.checkpoint()  # Read after the snapshot, so that a live hall's is never older.
    try:
        signed = Note.parse(note) if note else None
    except Refusal:
        raise store.damaged("its checkpoint can't be read") from None
    for line in store.lines(snapshot_size, signed.checkpoint.size if signed else None):
        try:
            state.apply(entries.decode(line), line, perms)
        except (msgspec.DecodeError, LookupError, TypeError, ValueError, Overdrawn) as error:
            raise store.damaged(
                f"its journal can't be replayed near line {state.tree.size}"
            ) from error
    if signed:
        found = Checkpoint(state.origin, state.tree.size, state.tree.root())
        if signed.checkpoint != found or not signed.is_signed_by(state.keys[-1]):
            raise store.damaged("its journal does not match its signed checkpoint")
        if hall not in state.keys:
            raise Refusal(
                "key", "This database belongs to another hall key. Put back its key file."
            )
    return state, snapshot_size


def _stamp(body: bytes) -> bytes:
    return hashlib.sha256(_state_shape() + body).digest()


@cache
def _state_shape() -> bytes:
    """A digest of the state's fields and types, which changes whenever a snapshot's would."""
    return hashlib.sha256(msgspec.json.encode(msgspec.json.schema(State))).digest()
