"""A terminal's signed move at a table, and the rules that every move must keep."""

import msgspec
from msgspec import Struct

from ballserver.game.game import Game
from ballserver.game.order import MAX_ORDER_CHARACTERS, is_own_id
from ballserver.journal.entries.base import Cents
from ballserver.journal.entries.tables import MoveMade, MoveName
from ballserver.ledger import accounts
from ballserver.ledger.money import dollars
from ballserver.refusal import Refusal
from ballserver.rules.table import bino


class Move(Struct, frozen=True):
    id: str
    account: int
    game: str
    turn: int
    move: MoveName
    cents: Cents
    places: tuple[int, ...] = ()

    def made(self, terminal: str, text: str, signature: str) -> MoveMade:
        account = accounts.player(self.account)
        what = (self.turn, self.move, self.cents, self.places)
        return MoveMade(account, *what, terminal, text, signature, game=self.game)


def parse_move(text: str, terminal: str) -> Move:
    try:
        if len(text) <= MAX_ORDER_CHARACTERS:
            move = msgspec.json.decode(text, type=Move)
            if is_own_id(move.id, terminal):
                return move
    except msgspec.DecodeError:
        pass
    raise Refusal("malformed", "The move can't be read. Try again, or call an attendant.")


def check_move(game: Game, made: MoveMade) -> None:
    if not (game.rules.at_table and made.account in game.hands):
        raise Refusal("not-playing", "You have no seat at that table.")
    moves = game.moves(made.account)
    if not moves:
        raise Refusal("out-of-turn", "It is not your turn. Wait for it.")
    if made.turn != game.turn:
        raise Refusal("out-of-turn", "Play has moved on since you pressed. Choose again.")
    if made.move == "raise" and "call" in moves and "raise" not in moves:
        raise Refusal("limit", "This round has had all its raises. Call or fold.")
    if made.move not in moves:
        raise Refusal("move", f"You can't {made.move} now. Choose {' or '.join(moves)}.")
    if made.cents != moves[made.move]:
        costs = f"To {made.move} costs {dollars(moves[made.move])}, no more and no less."
        raise Refusal("limit", f"{costs} Choose again.")
    if sorted(made.places) != [*range(bino.HAND if made.move == "slap" else 0)]:
        raise Refusal("places", "Only a slap lays cards out, and it lays each of the five once.")


def timed_out(game: Game, account: str) -> MoveMade:
    """What a player who doesn't act in time does."""
    move: MoveName = "check" if "check" in game.moves(account) else "fold"
    return MoveMade(account, game.turn, move, game=game.id)
