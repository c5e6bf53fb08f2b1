"""How far one of a game's draws has got."""

from msgspec import Struct

from ballserver import draw as chance
from ballserver.journal.entries import draws
from ballserver.journal.entries.draws import Decides
from ballserver.journal.merkle import Tree


class Draw(Struct):
    id: str
    decides: Decides
    card: int
    commitment: str
    witness_key: str
    numbers: bytes
    """The ball that each of the draw's numbers 1…size stands for."""
    book: bytes = b""
    book_size: int = 0
    witness: str = ""
    chain: str = ""
    first_ball: int = 0
    """How many of the game's balls came before this draw's."""
    called: int = 0
    link: str = ""
    order: bytes = b""
    """A deck's cards, once it is revealed. `link` is then the last of its chain."""

    def apply(self, entry: draws.DrawEntry, tree: Tree) -> None:
        match entry:
            case draws.DrawClosed():
                self.book, self.book_size = tree.root(), tree.size
            case draws.DrawSealed():
                self.witness = entry.witness
                self.chain = self.link = entry.chain
            case draws.DrawRevealed() if self.decides == "deck" and self.chain:
                secret, witness = bytes.fromhex(entry.secret), bytes.fromhex(self.witness)
                order = chance.order(secret, self.book, witness, len(self.numbers))
                self.order, self.link = bytes(order.balls), order.links[-1].hex()
