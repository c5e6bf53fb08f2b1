"""A mistake in a game's rules, and the place in them where it lies."""

from typing import TypeAlias

from ballserver.refusal import Refusal

Path: TypeAlias = tuple[str | int, ...]


class Unsound(Refusal):
    def __init__(self, path: Path, reason: str) -> None:
        place = "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in path)
        super().__init__("unsound", f"{place[1:]}: {reason}" if path else reason)
        self.path = path
        self.reason = reason


def need(holds: object, path: Path, reason: str) -> None:
    if not holds:
        raise Unsound(path, reason)
