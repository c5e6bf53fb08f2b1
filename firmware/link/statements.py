"""Signs the terminal's statements and checks the hall's, a slice at a time."""

from firmware.crypto import ed25519
from firmware.crypto.curve import BASE
from firmware.wire.frames import statement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from firmware.crypto.slices import Sliced
    from firmware.storage.identity import Identity
    from firmware.storage.records import Store

BASE_TABLE = "base.table"
HALL_TABLE = "hall.table"


class Notary:
    """Any number of its generators may be under way at once, and any may be dropped.

    The tables stay open for the whole run: littlefs keeps a pointer to every open file, so one
    left to the garbage collector by a dropped generator would be a hazard.
    """

    def __init__(
        self, identity: "Identity", store: "Store", meanwhile: "Callable[[], object]" = lambda: None
    ) -> None:
        """`meanwhile` is called often while a table is worked out, to feed the watchdog."""
        from firmware.storage.tables import open_table

        self._identity = identity
        self._base = open_table(BASE, store.prefix + BASE_TABLE, meanwhile)
        self._hall = open_table(identity.hall_key, store.prefix + HALL_TABLE, meanwhile)

    def sign(self, kind: str, text: str) -> "Sliced[str]":
        """The signature, in hex."""
        own = self._identity
        message = statement(kind, own.origin, text)
        return (yield from ed25519.sign(own.signing_key, own.public_key, message, self._base)).hex()

    def verify(self, kind: str, text: str, signature: str) -> "Sliced[bool]":
        """Whether the hall signed this. Anything unreadable is simply not signed."""
        own = self._identity
        try:
            message, signed = statement(kind, own.origin, text), bytes.fromhex(signature)
        except (TypeError, ValueError):
            return False
        return (yield from ed25519.verify(own.hall_key, message, signed, self._base, self._hall))
