"""A player's signed move at a table: a bet, a claim or a slap."""

from ballserver.game.move import check_move, parse_move
from ballserver.game.order import order_id
from ballserver.hall.commands.base import Command, check_signed, open_game, seated
from ballserver.hall.situation import Decision, Situation


class MakeMove(Command, frozen=True):
    """The hand's largest cost was reserved as the player sat down, so a bet is always covered."""

    terminal: str
    text: str
    signature: bytes

    @property
    def request_id(self) -> str:
        return f"order/{self.terminal}/{order_id(self.text)}"

    def decide(self, s: Situation) -> Decision:
        seated(s, self.terminal)
        move = parse_move(self.text, self.terminal)
        check_signed(s, self.terminal, move.account, "move", self.text, self.signature)
        made = move.made(self.terminal, self.text, self.signature.hex())
        check_move(open_game(s, move.game), made)
        return [made]
