"""`hall.key`: the signing key, the pepper, and the handovers that lead to that key.

A key changes by one atomic write of this file. The hall's next turn then records any handover that
the journal lacks. That one rule also serves after a crash between the two, and after a restore from
a backup that is older than the key.
"""

from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ballserver.journal import handover
from ballserver.journal.entries.base import Hash
from ballserver.journal.entries.hall import KeyChanged
from ballserver.journal.keys import Signer, Verifier
from ballserver.private import write_private
from ballserver.refusal import Refusal
from ballserver.versions import read_versioned

VERSION = 1
MAX_BYTES = 1_000_000


class Keyring(Struct, frozen=True):
    version: int
    origin: str
    signing_key: Hash
    pepper: Hash
    handovers: tuple[KeyChanged, ...] = ()

    @classmethod
    def load(cls, path: Path) -> "Keyring":
        keyring = read_versioned(path, cls, VERSION, MAX_BYTES) if path.exists() else None
        if keyring and all(map(handover.is_sound, keyring.handovers)):
            return keyring
        fix = "Put back the copy that you keep of it."
        raise Refusal("key", f"{path} is missing or damaged. {fix}")

    def save(self, path: Path) -> None:
        write_private(path, msgspec.json.encode(self))

    def signer(self) -> Signer:
        return Signer(self.origin, bytes.fromhex(self.signing_key))

    @property
    def first(self) -> Verifier:
        """The key that opened the journal."""
        return self.handovers[0].old if self.handovers else self.signer().verifier

    def handed_to(self, origin: str, signing_key: str, by: str) -> "Keyring":
        heir = replace(self, origin=origin, signing_key=signing_key)
        made = handover.hand_over(self.signer(), heir.signer(), by)
        return replace(heir, handovers=(*self.handovers, made))

    def after(self, journalled: Iterable[KeyChanged]) -> "Keyring":
        """With the journal's handovers first, and then those of its own that go on from them.

        A copy that was made before a restore lacks only the new origin, and so is still good.
        """
        chain = list(map(handover.undated, journalled))
        key = chain[-1].new if chain else self.first
        for each in self.handovers:
            if each.old == key:
                chain.append(each)
                key = each.new
        if key.public_key != self.signer().verifier.public_key:
            fix = "Put back the hall.key that the last rotation made."
            raise Refusal("key", f"This key file is another hall's, or has been retired. {fix}")
        return replace(self, origin=key.name, handovers=tuple(chain))
