"""Checkpoints: a journal's origin, size and root (C2SP tlog-checkpoint) in a C2SP signed note."""

import base64
import re
from dataclasses import dataclass

from ballserver.journal.keys import Signer, Verifier, is_signed
from ballserver.refusal import Refusal

MAX_NOTE_BYTES = 16_384
_BODY = re.compile(r"([^\n]+)\n(0|[1-9][0-9]{0,18})\n([A-Za-z0-9+/]{43}=)\n(?:[^\n]+\n)*")
_SIGNATURE = re.compile(r"— ([^\s+]+) ((?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?)")


@dataclass(frozen=True)
class Checkpoint:
    origin: str
    size: int
    root: bytes

    @property
    def body(self) -> bytes:
        return f"{self.origin}\n{self.size}\n{base64.b64encode(self.root).decode()}\n".encode()

    def signed_by(self, signer: Signer) -> bytes:
        signature = base64.b64encode(signer.verifier.key_id + signer.sign(self.body)).decode()
        return self.body + f"\n— {signer.verifier.name} {signature}\n".encode()


@dataclass(frozen=True)
class Note:
    """A checkpoint as it was read, with signatures that have not been checked yet."""

    checkpoint: Checkpoint
    text: bytes
    signatures: tuple[tuple[str, bytes], ...]
    """Each signer's name, with its key id and signature."""

    @classmethod
    def parse(cls, note: bytes) -> "Note":
        text, _, lines = note[:MAX_NOTE_BYTES].decode(errors="replace").partition("\n\n")
        body = _BODY.fullmatch(text + "\n")
        signed = [_SIGNATURE.fullmatch(line) for line in lines.removesuffix("\n").split("\n")]
        if len(note) > MAX_NOTE_BYTES or not (body and all(signed) and lines.endswith("\n")):
            raise Refusal("checkpoint", "This is not a signed checkpoint, or it is damaged.")
        return cls(
            Checkpoint(body[1], int(body[2]), base64.b64decode(body[3])),
            body[0].encode(),
            tuple((line[1], base64.b64decode(line[2])) for line in signed if line),
        )

    def is_signed_by(self, verifier: Verifier) -> bool:
        return any(
            (name, signature[:4]) == (verifier.name, verifier.key_id)
            and is_signed(verifier.public_key, self.text, signature[4:])
            for name, signature in self.signatures
        )
