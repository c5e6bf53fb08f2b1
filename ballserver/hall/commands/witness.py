"""Taking the witness's signature into a draw."""

from ballserver.hall import dealing
from ballserver.hall.commands.base import Command
from ballserver.hall.situation import Decision, Situation
from ballserver.journal.checkpoint import Checkpoint
from ballserver.journal.keys import is_signed
from ballserver.refusal import Refusal


class SealDraw(Command, frozen=True):
    game: str
    draw: str
    witness: bytes

    def decide(self, s: Situation) -> Decision:
        game = s.state.lineup.games.get(self.game)
        draw = game.draws.get(self.draw) if game else None
        if not (game and draw and draw.book) or draw.chain:
            return []
        book = Checkpoint(s.state.origin, draw.book_size, draw.book)
        if not is_signed(bytes.fromhex(draw.witness_key), book.body, self.witness):
            raise Refusal("witness", f"That is not the witness's signature for draw {draw.id}.")
        return dealing.seal(s, game, draw, self.witness)
