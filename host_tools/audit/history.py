"""Whether an export is the hall's, is whole, and carries on the history that was seen before."""

from collections.abc import Iterator
from contextlib import suppress

import msgspec

from ballserver.hall.state import State
from ballserver.journal.checkpoint import Checkpoint
from ballserver.journal.entries.hall import KeyChanged
from ballserver.journal.handover import lineage
from ballserver.journal.keys import Verifier
from ballserver.journal.merkle import Tree
from host_tools.audit.breach import Halt
from host_tools.audit.exported import Export
from host_tools.audit.trust import Trust
from host_tools.audit.wording import counted, listed

_HANDOVER = b'{"type":"key.changed"'


def keys_of(export: Export, trust: Trust, state: State) -> list[Verifier]:
    """The export's key, after those that hand over to it. They are sought only if needed."""
    key, handovers = export.key, list(state.handovers)
    is_enough = trust.hall in (None, key) and all(n.is_signed_by(key) for n in trust.checkpoints)
    if not (is_enough and state.origin in ("", key.name)):
        with suppress(Halt, ValueError, RecursionError):  # The fold will report these.
            for line in export.lines():
                if line.startswith(_HANDOVER):
                    handovers.append(msgspec.json.decode(line, type=KeyChanged))
    return lineage(key, handovers)


def key_problems(export: Export, trust: Trust, keys: list[Verifier]) -> Iterator[str]:
    key, checkpoint = export.key, export.checkpoint
    if trust.hall not in (None, *keys):
        yield (
            f"This export is not from the hall whose key you gave. You trust {trust.hall}, and "
            f"it is under {key}."
        )
    elif not checkpoint.is_signed_by(key) or checkpoint.checkpoint.origin != key.name:
        yield "The export's checkpoint is not signed by the hall, so anyone could have made it."
    for earlier in trust.checkpoints:
        if trust.hall in (None, *keys) and not any(map(earlier.is_signed_by, keys)):
            yield (
                f"The earlier checkpoint that you gave, of {earlier.checkpoint.origin}, is not "
                "signed by this export's key. It is another hall's, or the key has been replaced."
            )


def journal_key_problems(export: Export, state: State) -> Iterator[str]:
    if state.hall_key and Verifier(state.origin, bytes.fromhex(state.hall_key)) != export.key:
        yield (
            f"The journal was opened by {state.origin} under another key than the export's. It is "
            "another hall's, or somebody else has signed it."
        )


def check_start(export: Export, trust: Trust, state: State, keys: list[Verifier]) -> None:
    """An export that leaves out the first lines must begin just where the saved state ends."""
    since, tree = export.since, state.tree
    if tree.size and state.origin not in (key.name for key in keys):
        raise Halt(f"The saved state is of another hall, {state.origin}.")
    if since and not tree.size:
        raise Halt(
            f"This export begins after line {since.size:,}. Give the state that was saved from "
            "auditing that far (--resume), or ask for a whole export."
        )
    if since and since.size != tree.size:
        raise Halt(
            f"This export begins after line {since.size:,}, but the saved state ends at line "
            f"{tree.size:,}. Ask for an export since the checkpoint that you last audited."
        )
    if since and since.root != tree.root():
        raise Halt(_rewritten(since.size, "audited earlier"))
    for earlier in trust.checkpoints:
        if since and earlier.checkpoint.size < since.size:
            raise Halt(
                f"The earlier checkpoint ends at line {earlier.checkpoint.size:,}, before this "
                "export begins, so it can't be compared. Leave it out, or use a whole export."
            )


class Landmarks:
    """The roots that the journal must pass through as it is read."""

    def __init__(self, export: Export, trust: Trust, keys: list[Verifier]) -> None:
        self._signed = export.checkpoint.checkpoint
        self._earlier = [
            note.checkpoint for note in trust.checkpoints if any(map(note.is_signed_by, keys))
        ]
        self._roots: dict[int, bytes] = {}
        self.sizes = {each.size for each in (self._signed, *self._earlier)}

    def reach(self, tree: Tree) -> None:
        self._roots[tree.size] = tree.root()

    def problems(self, size: int) -> Iterator[tuple[str, int | None]]:
        signed, lines = self._signed, counted(size, "line")
        if size < signed.size:
            missing = f"but the hall signed {signed.size:,}. Lines have been lost or cut out."
            yield f"The journal has {lines}, {missing}", None
        elif not self._passed(signed):
            yield "The journal is not the one that the hall signed: it has been altered.", None
        elif size > signed.size:
            yield "This line and any after it were added after the hall signed.", signed.size + 1
        else:
            yield from self._departures(size)

    def _departures(self, size: int) -> Iterator[tuple[str, int | None]]:
        for earlier in sorted(self._earlier, key=lambda each: each.size):
            if earlier.size > size:
                yield cut(size, earlier.size, "signed earlier"), size
                return
            if not self._passed(earlier):
                yield _rewritten(earlier.size, "signed earlier"), earlier.size
                return

    def _passed(self, checkpoint: Checkpoint) -> bool:
        return self._roots.get(checkpoint.size) == checkpoint.root


def skip_audited(lines: Iterator[bytes], audited: Tree, landmarks: Landmarks) -> None:
    """Pass over the part of a whole export that a saved state covers, only hashing it."""
    tree = Tree()
    for line in lines:
        tree.append(line)
        if tree.size in landmarks.sizes:
            landmarks.reach(tree)
        if tree.size == audited.size:
            if tree.root() != audited.root():
                raise Halt(_rewritten(tree.size, "audited earlier"), line=tree.size)
            return
    raise Halt(cut(tree.size, audited.size, "audited earlier"))


def conversion_problem(export: Export, otherwise_sound: bool) -> str:
    rest = "With them put back, it has no findings" if otherwise_sound else "It was read as written"
    return (
        f"This copy had its line ends changed, as Windows and some transfer programs do to text "
        f"({listed(export.converted)}), so it is not byte for byte what the hall signed. {rest}. "
        "Copy it again as binary, or in a zip file."
    )


def cut(size: int, earlier_size: int, how: str) -> str:
    return (
        f"The journal ends at line {size:,}, but {earlier_size:,} lines were {how}. History has "
        "been cut short, or this export is the older one."
    )


def _rewritten(size: int, how: str) -> str:
    return (
        f"The journal's first {size:,} lines are not the ones that were {how}. The hall has "
        "rewritten its history, or keeps two."
    )
