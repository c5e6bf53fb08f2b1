"""No ball changes, and no secret or future link gets out. The order follows docs/draw.md."""

import hashlib
import hmac
import re
import struct
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from host_tools.simulator.checks.money import Fields
from host_tools.simulator.world import World

_HASH = re.compile(rb"[0-9a-f]{64}")


@dataclass
class _Draw:
    secret: bytes = b""
    size: int = 0
    book: bytes = b""
    links: list[bytes] = field(default_factory=list)
    """In hex, for the balls still to call."""
    order: list[int] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    is_deck: bool = False


class Draws:
    def __init__(self, world: World) -> None:
        self._world = world
        self.balls: defaultdict[str, list[int]] = defaultdict(list)
        """Each game's durable balls."""
        self.decks: dict[str, list[int]] = {}
        """The order of each sealed deck of playing cards."""
        self.revealed: set[str] = set()
        self._draws: defaultdict[str, _Draw] = defaultdict(_Draw)
        self._hidden: dict[bytes, str] = {}

    def learn(self, secrets: Iterable[tuple[str, bytes]]) -> None:
        """The secrets that the database holds."""
        for name, secret in secrets:
            if self._draws[name].secret not in (b"", secret):
                self._world.fail("balls", f"The secret of draw {name} has changed.")
            self._draws[name].secret = secret
            self._hidden[secret.hex().encode()] = f"The secret of draw {name}"

    def read(self, entry: Fields, left: Sequence[int], leaves: Sequence[bytes]) -> None:
        """`left` is the game's numbers that were not given away. `leaves` end with this entry's."""
        balls = self.balls[entry["game"]]
        match entry["type"]:
            case "draw.committed":
                draw = self._draws[entry["draw"]]
                draw.size, draw.numbers = entry["size"], [n for n in left if n not in balls]
                draw.is_deck = entry.get("decides") == "deck"
            case "draw.closed":
                self._draws[entry["draw"]].book = _root(leaves)
            case "draw.sealed":
                self._seal(entry["draw"], bytes.fromhex(entry["witness"]), entry["chain"])
            case "draw.revealed":
                draw = self._draws.pop(entry["draw"])
                self.revealed.add(entry["draw"])
                for hidden in (draw.secret.hex().encode(), *draw.links):
                    self._hidden.pop(hidden, None)
            case "ball.called":
                self._call(entry["draw"], entry["ball"])
                balls.append(entry["ball"])
            case "ball.keyed":
                balls.append(entry["ball"])
            case "ball.corrected":  # The one way that a ball may change, and it is on record.
                at = entry["position"]
                balls[at - 1 : at] = [entry["ball"]] if entry["ball"] else []

    def keep_secret(self, data: bytes, whom: str) -> None:
        for token in _HASH.findall(data):
            if token in self._hidden:
                self._world.fail("secrecy", f"{self._hidden[token]} reached {whom} early.")

    def check_shown(self, game: str, at: int, balls: Sequence[int], whom: str) -> None:
        durable = self.balls[game][at : at + len(balls)]
        if list(balls) != durable:
            invariant = "secrecy" if len(durable) < len(balls) else "balls"
            shown = f"{whom} was shown {list(balls)} after ball {at} of {game}"
            self._world.fail(invariant, f"{shown}, where the disk has {durable}.")

    def _seal(self, name: str, witness: bytes, chain: str) -> None:
        draw = self._draws[name]
        if not draw.secret:  # It was drawn and revealed in one commit. The audit checks those.
            return
        salt, left = draw.book + witness, list(range(1, draw.size + 1))
        for word in struct.unpack(">256I", _hkdf(draw.secret, salt, b"hardway/v1/draw", 1024)):
            if left and word < 2**32 - 2**32 % len(left):
                draw.order.append(left.pop(word % len(left)))
        if draw.is_deck:
            self.decks[name] = draw.order
        link = _hkdf(draw.secret, salt, b"hardway/v1/chain", 32)
        for ball in reversed(draw.order):
            draw.links.insert(0, link.hex().encode())
            link = hashlib.sha256(bytes([ball]) + link).digest()
        self._hidden |= dict.fromkeys(draw.links, f"A link of draw {name}")
        if link.hex() != chain:
            self._world.fail("balls", f"The seal of draw {name} does not follow from its secret.")

    def _call(self, name: str, ball: int) -> None:
        if name not in self._draws:
            self._world.fail("secrecy", f"Draw {name} was revealed with balls still to call.")
        elif (draw := self._draws[name]).secret:
            del self._hidden[draw.links.pop(0)]
            if ball != (due := draw.numbers[draw.order.pop(0) - 1]):
                self._world.fail("balls", f"Draw {name} called {ball}, and had sealed {due}.")


def _hkdf(secret: bytes, salt: bytes, info: bytes, length: int) -> bytes:
    key, block, stream = hmac.digest(salt, secret, "sha256"), b"", b""
    for count in range(1, length // 32 + 1):
        block = hmac.digest(key, block + info + bytes([count]), "sha256")
        stream += block
    return stream


def _root(leaves: Sequence[bytes]) -> bytes:
    """RFC 6962, from the leaves' hashes upwards."""
    while len(leaves) > 1:
        pairs = (leaves[at : at + 2] for at in range(0, len(leaves), 2))
        leaves = [hashlib.sha256(b"\1" + b"".join(p)).digest() if p[1:] else p[0] for p in pairs]
    return leaves[0]
