"""The decks of a sitting. Own cards and calls are noted, and found in place at the reveal."""

from hashlib import sha256

from firmware.terminal.game import Fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.link.channel import Message

MOST_CARDS = 104

_MOST_DECKS = 2


class Decks:
    def __init__(self) -> None:
        self.sealed: dict[str, tuple[bytes, bytes]] = {}  # by draw: its cards, and its chain
        self._known: dict[str, bytearray] = {}  # by draw: the card at each place, or 0
        self._proved: list[str] = []

    def take_seal(self, seal: "Message") -> None:
        draw = seal["draw"]
        promise = bytes.fromhex(seal["numbers"]), bytes.fromhex(seal["chain"])
        if draw in self._known:
            if self.sealed.get(draw) != promise:
                raise Fault("A deck was sealed twice.")
            return
        if len(self.sealed) == _MOST_DECKS:
            raise Fault("A new deck came before the last was proved.")
        self.sealed[draw], self._known[draw] = promise, bytearray(len(promise[0]))

    def note(self, draw: str, cards: bytes, places: bytes) -> None:
        if not cards:
            return
        if draw not in self._known:
            raise Fault("A card came from no sealed deck.")
        known = self._known[draw]
        if len(cards) != len(places) or not 0 < min(places) <= max(places) <= len(known):
            raise Fault("A card has no place in its deck.")
        if not 0 < min(cards) <= max(cards) <= MOST_CARDS:
            raise Fault("A card is not a playing card.")
        for card, place in zip(cards, places):
            if known[place - 1] not in (0, card):
                raise Fault("A card does not match its deck.")
            known[place - 1] = card
        if len(set(places)) != len(places):
            raise Fault("A card was shown twice.")

    def take_deck(self, message: "Message") -> None:
        draw, order = message["draw"], bytes.fromhex(message["order"])
        if draw not in self.sealed:
            raise Fault("A deck came with no seal.")
        (numbers, chain), link = self.sealed[draw], bytes.fromhex(message["link"])
        if sorted(order) != list(numbers):
            raise Fault("The deck does not hold the sealed cards.")
        for at in range(len(order) - 1, -1, -1):
            link = sha256(bytes((numbers.find(order[at : at + 1]) + 1,)) + link).digest()
        if link != chain:
            raise Fault("The deck does not match the seal.")
        self.note(draw, order, bytes(range(1, len(order) + 1)))
        del self.sealed[draw]
        # A hand stays on screen after its proof, so the latest orders are kept to check it by.
        self._proved.append(draw)
        if len(self._proved) > _MOST_DECKS:
            del self._known[self._proved.pop(0)]
