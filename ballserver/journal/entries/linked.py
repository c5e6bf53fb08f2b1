"""Linked halls (docs/linked.md): who is paired with whom, and the words that they sign.

A word is journalled by the hall that acts on it, so each journal can be checked alone.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from ballserver.journal.entries.base import Cents, Entry, GameEntry, Hash, Hex

Count = Annotated[int, Meta(ge=0)]
Role = Literal["host", "member"]


class Word(Struct, frozen=True, kw_only=True, tag_field="kind", forbid_unknown_fields=True):
    """What the host says to one member about one game, or that member to the host."""

    member: str
    game: Annotated[str, Meta(pattern=r"\Ag[0-9]{1,18}\Z")]
    """The host's id for it."""
    commitment: Hash
    signature: Hex = ""

    @property
    def serial(self) -> int:
        return int(self.game[1:])


class Offer(Word, frozen=True, tag="offer"):
    rules: Hash
    witness_key: Hex
    place: Count
    halls: Annotated[int, Meta(ge=2)]
    pool_cents: Cents
    extra_calls: int
    line: Count
    """How long the host's journal was, which tells a newer pool from an older."""


class Ask(Word, frozen=True, tag="ask"):
    """The member has the game open, and wants to hear of it."""

    players: Count


class Stakes(Word, frozen=True, tag="stakes"):
    """All that the member sold."""

    players: Count
    cards: tuple[int, ...]
    faces: Hex
    checkpoint: str
    """Its signed checkpoint, ending with the close of its sales."""


class Seal(Word, frozen=True, tag="seal"):
    """The member made the close."""

    member_root: Hash
    book: Hash
    book_size: Count
    witness: Hex
    chain: Hash
    players: Count
    cards: Count


class Verdict(Word, frozen=True, tag="verdict"):
    """A stage was settled. `cards` are the member's winners, and `cents` their prizes."""

    stage: Count
    call: Count
    jackpot: bool
    winners: Count
    paid_cents: Cents
    cards: tuple[int, ...]
    cents: tuple[Cents, ...]


class Ending(Word, frozen=True, tag="ending"):
    void: str
    """Why the member's stakes go back, if they do."""
    secret: Hex


HostWord = Offer | Seal | Verdict | Ending
MemberWord = Ask | Stakes


class PeerEntry(Entry, frozen=True, kw_only=True):
    hall: str


class HallPaired(PeerEntry, frozen=True, tag="linked.paired"):
    role: Role
    key: str
    own_name: str
    by: str


class HallParted(PeerEntry, frozen=True, tag="linked.parted"):
    by: str


class ContactChanged(PeerEntry, frozen=True, tag="linked.contact"):
    reached: bool
    trouble: str


class MemberAsked(GameEntry, frozen=True, tag="linked.asked"):
    word: Ask


class MemberEntered(GameEntry, frozen=True, tag="linked.entered"):
    word: Stakes


class HostOffered(GameEntry, frozen=True, tag="linked.offered"):
    word: Offer


class HostSealed(GameEntry, frozen=True, tag="linked.sealed"):
    word: Seal
    signature: Hex
    """The member's own, over the seal statement that its terminals get."""


class HostJudged(GameEntry, frozen=True, tag="linked.judged"):
    word: Verdict


class HostEnded(GameEntry, frozen=True, tag="linked.ended"):
    word: Ending
