"""The halls that this one is linked with, and what a linked game knows of them."""

from hashlib import sha256

from msgspec import Struct

from ballserver.journal.entries import linked
from ballserver.journal.keys import Verifier
from ballserver.rules.cards import Face

MOST_CARDS = 50_000
"""From one member in one game."""

NUMBERS_PER_HALL = 1_000_000_000
"""The host knows a member's card as its own number plus this many times the member's place."""


class Peer(Struct):
    key: str
    reached: bool = False
    trouble: str = ""

    @property
    def verifier(self) -> Verifier:
        return Verifier.parse(self.key)


class Circuit(Struct):
    """A hall hosts any number of members, or is a member of one host."""

    own_name: str = ""
    host: str = ""
    peers: dict[str, Peer] = {}
    last_serial: int = 0
    """The latest of the host's games that this hall is past selling, and may never open again."""

    @property
    def cut_off(self) -> bool:
        return bool(self.host) and not self.peers[self.host].reached

    def members(self) -> dict[str, "Member"]:
        """For a linked game that opens now."""
        return {} if self.host else {name: Member(at) for at, name in enumerate(self.peers, 1)}

    def away(self, offer: linked.Offer) -> "Away":
        return Away(self.host, self.peers[self.host].verifier.name, offer)

    def apply(self, entry: linked.PeerEntry) -> None:
        match entry:
            case linked.HallPaired():
                old = self.peers.get(entry.hall)
                self.peers[entry.hall] = new = Peer(entry.key)
                self.own_name = entry.own_name
                self.host = entry.hall if entry.role == "host" else ""
                if old is None or old.verifier.name != new.verifier.name:
                    self.last_serial = 0  # A restored host counts its games again.
            case linked.HallParted():
                del self.peers[entry.hall]
                self.host = ""
            case linked.ContactChanged():
                peer = self.peers[entry.hall]
                peer.reached, peer.trouble = entry.reached, entry.trouble

    def forget_contact(self) -> None:
        for peer in self.peers.values():
            peer.reached, peer.trouble = False, ""


class Member(Struct):
    """A member's part in a game at the host, whose own place is 0."""

    place: int
    players: int = 0
    """Waiting for the game or, once its sales have closed, entered in it."""
    root: str = ""
    """Of the member's checkpoint, once its cards are in."""


class Away(Struct):
    """A member's game, whose balls are drawn at the host."""

    host: str
    origin: str
    """The host's when it offered the game, and so the one that its witness signs."""
    offer: linked.Offer
    size: int = 0
    root: bytes = b""
    """Of this hall's journal, as its sales closed."""
    seal: linked.Seal | None = None
    verdicts: list[linked.Verdict] = []
    ending: linked.Ending | None = None


def place_of(face: Face, halls: int) -> int:
    """The one hall that may sell this face, whatever perms the halls have."""
    return int.from_bytes(sha256(face).digest()[:4]) % halls
