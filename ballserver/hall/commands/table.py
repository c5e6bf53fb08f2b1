"""A player's signed move at a table: a bet, a claim or a slap."""

from ballserver.game.move import check_move, parse_move
from ballserver.hall.commands.base import check_signed, open_game, seated
from ballserver.hall.commands.once import Signed
from ballserver.hall.situation import Decision, Situation


class MakeMove(Signed, frozen=True):
    """The hand's largest cost was reserved as the player sat down, so a bet is always covered."""

    def decide(self, s: Situation) -> Decision:
        seated(s, self.terminal)
        move = parse_move(self.text, self.terminal)
        check_signed(s, self.terminal, move.account, "move", self.text, self.signature)
        made = move.made(self.terminal, self.text, self.signature.hex())
        check_move(open_game(s, move.game), made)
        return [made]
