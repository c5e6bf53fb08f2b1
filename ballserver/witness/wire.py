"""What a hall and a witness send each other: C2SP tlog-witness, and the request to sign books."""

import base64
import re
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from ballserver.journal.checkpoint import HASH, MAX_SIZE, SIZE
from ballserver.journal.entries.hall import KeyChanged
from ballserver.refusal import Refusal

ADD_CHECKPOINT = "add-checkpoint"
SIGN_BOOKS = "hardway/v1/sign-books"
HAND_OVER = "hardway/v1/hand-over"
SIZE_TYPE = "text/x.tlog.size"

MAX_BODY_BYTES = 1024 * 1024
MAX_BOOKS = 200
MAX_HANDOVERS = 100
_MAX_PROOF_HASHES = 63
_ADDITION = re.compile(rf"old ({SIZE})\n((?:{HASH}\n){{0,{_MAX_PROOF_HASHES}}})\n".encode())

_Hash = Annotated[bytes, Meta(min_length=32, max_length=32)]
_Size = Annotated[int, Meta(ge=1, le=MAX_SIZE)]


class Addition(NamedTuple):
    """A signed checkpoint, and the proof that it extends the one that the witness holds."""

    old_size: int
    proof: list[bytes]
    note: bytes

    def encode(self) -> bytes:
        lines = (b"old %d" % self.old_size, *map(base64.b64encode, self.proof), b"", self.note)
        return b"\n".join(lines)

    @classmethod
    def decode(cls, body: bytes) -> "Addition":
        if not (head := _ADDITION.match(body)):
            shape = f"`old SIZE`, up to {_MAX_PROOF_HASHES} hashes, an empty line and a checkpoint"
            raise Refusal("malformed", f"Send {shape}, each line ending in LF.")
        proof = [base64.b64decode(line) for line in head[2].split()]
        return cls(int(head[1]), proof, body[head.end() :])


class Book(Struct, frozen=True):
    size: _Size
    root: _Hash
    proof: Annotated[list[_Hash], Meta(max_length=_MAX_PROOF_HASHES)]


class Books(Struct, frozen=True):
    """Prefixes of the checkpoint of this size, which must be the latest that the witness holds."""

    origin: str
    size: _Size
    books: Annotated[list[Book], Meta(min_length=1, max_length=MAX_BOOKS)]
    key: str = ""
    """Which of the witness's keys is to sign, in hex. By default, its newest."""


class Handovers(Struct, frozen=True):
    handovers: Annotated[list[KeyChanged], Meta(max_length=MAX_HANDOVERS)]


class Signatures(Struct, frozen=True):
    signatures: list[bytes]
