"""Reading an export's files. None is trusted to be small, well formed or even a file."""

import codecs
import hashlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from ballserver.journal.checkpoint import MAX_NOTE_BYTES, Checkpoint, Note
from ballserver.journal.keys import Verifier
from ballserver.journal.merkle import Tree
from ballserver.refusal import Refusal
from ballserver.rules.perm import MAX_CARDS
from ballserver.store.export import CHECKPOINT, JOURNAL, KEY, SINCE, perm_file
from host_tools.audit.breach import Halt

MAX_LINE_BYTES = 32 << 20
MAX_PERM_BYTES = 200 * MAX_CARDS
_PROGRESS_LINES = 2048
_AGAIN = "Ask the hall for a new copy."

Progress = Callable[[int, int], None]
"""Is told how many of the journal's bytes have been read, and how many there are."""


class Export:
    """A copy whose line ends were changed is read as it was written, and `converted` says so."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.converted: dict[str, None] = {}
        if (folder / "hall.db").exists() and not (folder / JOURNAL).exists():
            fix = f"Make one with: hardway export {folder} OUT"
            raise Halt(f"{folder} is a hall's own folder, not an export. {fix}")
        if not folder.is_dir():
            raise Halt(f"{folder} is not a folder. Give the folder that holds {JOURNAL}, unzipped.")
        self._open(JOURNAL).close()
        self.checkpoint = self._note(CHECKPOINT)
        self.since = self._note(SINCE).checkpoint if (folder / SINCE).exists() else None
        self.first_line = self.since.size + 1 if self.since else 1
        try:
            text = self._read(KEY, MAX_NOTE_BYTES).decode("utf-8-sig", errors="replace")
            self.key = Verifier.parse(text)
        except Refusal:
            raise Halt(f"The export's {KEY} is damaged: it holds no key. {_AGAIN}") from None

    def lines(self, progress: Progress | None = None) -> Iterator[bytes]:
        first, total = self.first_line, (self.folder / JOURNAL).stat().st_size
        with self._open(JOURNAL) as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), first):
                if line[-1] != ord("\n"):
                    raise Halt(_unended(line), line=number)
                if line.endswith(b"\r\n") or number == first:
                    line = self._as_written(JOURNAL, line)
                if progress and number % _PROGRESS_LINES == 0:
                    progress(file.tell(), total)
                yield line[:-1]
        if progress:
            progress(total, total)

    def signs(self, tree: Tree) -> bool:
        """Whether its checkpoint is of just these lines, and is signed by its own key."""
        whole = Checkpoint(self.key.name, tree.size, tree.root())
        return self.checkpoint.checkpoint == whole and self.checkpoint.is_signed_by(self.key)

    def perm(self, digest: str) -> bytes:
        name = perm_file(digest)
        data = self._as_written(name, self._read(name, MAX_PERM_BYTES))
        if hashlib.sha256(data).hexdigest() != digest:
            raise Halt(f"The card faces in {name} are not the ones that the journal registered.")
        return data

    def _note(self, name: str) -> Note:
        try:
            return Note.parse(self._as_written(name, self._read(name, MAX_NOTE_BYTES)))
        except Refusal:
            problem = f"The export's file {name!r} is damaged: it is not a signed checkpoint."
            raise Halt(f"{problem} {_AGAIN}") from None

    def _as_written(self, name: str, data: bytes) -> bytes:
        written = data.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
        if len(written) != len(data):
            self.converted[name] = None
        return written

    def _read(self, name: str, most_bytes: int) -> bytes:
        with self._open(name) as file:
            if (size := (self.folder / name).stat().st_size) > most_bytes:
                raise Halt(f"The export's {name} is over the limit of {most_bytes:,} bytes.")
            return file.read(size)

    def _open(self, name: str) -> BinaryIO:
        path = self.folder / name
        if not path.is_file():
            raise Halt(f"{self.folder} is not a whole export: it has no file {name}. {_AGAIN}")
        return path.open("rb")


def _unended(line: bytes) -> str:
    if b"}\r{" in line:
        return f"The journal's line ends were changed to carriage returns in copying. {_AGAIN}"
    if len(line) >= MAX_LINE_BYTES:
        return f"This line is over the limit of {MAX_LINE_BYTES >> 20} MB, so it is no entry."
    return f"The journal stops in the middle of this line, so the copy is incomplete. {_AGAIN}"
