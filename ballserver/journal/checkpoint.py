"""Checkpoints: a journal's origin, size and root (C2SP tlog-checkpoint) in a C2SP signed note."""

import base64
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from ballserver.journal.keys import COSIGNS, NAME, Signer, Verifier, is_signed
from ballserver.refusal import Refusal

MAX_NOTE_BYTES = 128 * 1024
"""Room for the 16 signatures that a reader must accept, even post-quantum ones."""

MAX_SIZE = 2**63 - 1
SIZE = r"(?:0|[1-9][0-9]{0,18})"
HASH = r"[A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]="

_LINE = r"[^\x00-\x1f]+"
_BODY = re.compile(rf"({_LINE})\n({SIZE})\n({HASH})\n(?:{_LINE}\n)*")
_SIGNATURE = re.compile(rf"— ({NAME.pattern}) ([A-Za-z0-9+/]{{7,}}={{0,2}})")
_MAX_SIGNATURES = 100
_ID_BYTES = 4
_TIME_BYTES = 8


@dataclass(frozen=True)
class Checkpoint:
    origin: str
    size: int
    root: bytes

    @property
    def body(self) -> bytes:
        return f"{self.origin}\n{self.size}\n{base64.b64encode(self.root).decode()}\n".encode()

    def signed_by(self, signer: Signer) -> bytes:
        return self.body + b"\n" + _line(signer.verifier, signer.sign(self.body))


@dataclass(frozen=True)
class Note:
    """A checkpoint as it was read, with signatures that have not been checked yet."""

    checkpoint: Checkpoint
    text: bytes
    signatures: tuple[tuple[str, bytes], ...]
    """Each signer's name, with its key id and signature."""

    @classmethod
    def parse(cls, note: bytes) -> "Note":
        with suppress(ValueError):  # It is not UTF-8, or a signature is not base64.
            text, _, rest = note[:MAX_NOTE_BYTES].decode().partition("\n\n")
            body, (*lines, unended) = _BODY.fullmatch(text + "\n"), rest.split("\n")
            signed = [match for line in lines if (match := _SIGNATURE.fullmatch(line))]
            whole = len(note) <= MAX_NOTE_BYTES and not unended and len(signed) == len(lines)
            if body and whole and 0 < len(signed) <= _MAX_SIGNATURES and int(body[2]) <= MAX_SIZE:
                return cls(
                    Checkpoint(body[1], int(body[2]), base64.b64decode(body[3])),
                    body[0].encode(),
                    tuple((line[1], base64.b64decode(line[2], validate=True)) for line in signed),
                )
        raise Refusal("checkpoint", "This is not a signed checkpoint, or it is damaged.")

    def as_written(self) -> bytes:
        lines = (f"— {name} {base64.b64encode(each).decode()}\n" for name, each in self.signatures)
        return self.text + b"\n" + "".join(lines).encode()

    def is_signed_by(self, verifier: Verifier) -> bool:
        """Other keys' lines are ignored, but one bad line in this key's name spoils the note."""
        signatures = self._signatures_of(verifier)
        return bool(signatures) and all(self._holds(verifier, each) for each in signatures)

    def cosigned_at_s(self, witness_key: bytes) -> int | None:
        """When the witness with this key cosigned, under whatever name, in Unix time."""
        for name, _ in self.signatures:
            witness = Verifier(name, witness_key, COSIGNS)
            if self.is_signed_by(witness):
                return int.from_bytes(self._signatures_of(witness)[0][:_TIME_BYTES])
        return None

    def cosignature(self, witness: Signer, time_s: int) -> bytes:
        """The C2SP tlog-cosignature line: this is the latest that the witness has seen."""
        signature = witness.sign(self._cosigned_text(time_s))
        return _line(witness.verifier, time_s.to_bytes(_TIME_BYTES) + signature)

    def only_from(self, signers: Iterable[Verifier]) -> bytes:
        """The note with one line from each of these, who must have signed it, and no others."""
        lines = (_line(key, self._signatures_of(key)[0]) for key in signers)
        return self.text + b"\n" + b"".join(lines)

    def _signatures_of(self, verifier: Verifier) -> list[bytes]:
        key_id = verifier.key_id
        return [
            signature[_ID_BYTES:]
            for name, signature in self.signatures
            if (name, signature[:_ID_BYTES]) == (verifier.name, key_id)
        ]

    def _holds(self, verifier: Verifier, signature: bytes) -> bool:
        if verifier.kind != COSIGNS:
            return is_signed(verifier.public_key, self.text, signature)
        text = self._cosigned_text(int.from_bytes(signature[:_TIME_BYTES]))
        return is_signed(verifier.public_key, text, signature[_TIME_BYTES:])

    def _cosigned_text(self, time_s: int) -> bytes:
        return f"cosignature/v1\ntime {time_s}\n".encode() + self.text


def _line(key: Verifier, signature: bytes) -> bytes:
    return f"— {key.name} {base64.b64encode(key.key_id + signature).decode()}\n".encode()
