"""A command on its way into the hall, and the answer on its way out."""

from typing import TypeVar

from msgspec import Struct

from ballserver.hall.commands import AnyCommand
from ballserver.journal.entries import AnyEntry, Entry
from ballserver.refusal import Refusal

E = TypeVar("E", bound=Entry)

UNAVAILABLE = "unavailable"
"""The code of a turn that failed. Only asking again, with the same id, tells what became of it."""


class Request(Struct, frozen=True):
    command: AnyCommand
    id: str = ""
    """Chosen by whoever asks. A repeat gets the first answer, even if that was a refusal."""

    @property
    def key(self) -> str:
        """PostgreSQL can store no NUL, and one request must never fail a whole turn."""
        return (self.command.request_id or self.id).replace("\0", " ")


class Answer(Struct, frozen=True, omit_defaults=True):
    line: int = 0
    """The journal line of the first entry."""
    entries: tuple[AnyEntry, ...] = ()
    balances: dict[str, int] = {}
    """Just after the command, for the accounts whose money it moved."""
    code: str = ""
    message: str = ""

    @classmethod
    def refusing(cls, refusal: Refusal) -> "Answer":
        return cls(code=refusal.code, message=refusal.message)

    def checked(self) -> "Answer":
        if self.code:
            raise Refusal(self.code, self.message)
        return self

    def find(self, kind: type[E]) -> E | None:
        return next((entry for entry in self.entries if isinstance(entry, kind)), None)

    def get(self, kind: type[E]) -> E:
        """The first entry of a kind that this command always records."""
        entry = self.checked().find(kind)
        if entry is None:
            raise LookupError(f"the answer has no {kind.__name__}")
        return entry


class Remembered(Struct, frozen=True, array_like=True):
    """An answer as the store keeps it. Its entries are in the journal already."""

    fingerprint: bytes
    lines: int
    answer: Answer
