"""The hello counter: the terminal's nonce. No value is handed out twice, whenever the power fails.

Values are reserved on flash a block at a time, and a restart skips what is left of its block. A
lost record is damage and never a fresh start, which the server would take for a clone.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.storage.records import Store

BLOCK = 256


class Counter:
    def __init__(self, store: "Store") -> None:
        self._store = store
        self._reserved: int = store.read("counter")["reserved"]
        self._last: int = self._reserved

    def take(self) -> int:
        if self._last == self._reserved:
            self._store.write("counter", {"reserved": self._reserved + BLOCK})
            self._reserved += BLOCK
        self._last += 1
        return self._last
