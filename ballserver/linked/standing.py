"""How a hall stands with those it is linked with, for its operator."""

from typing import Literal

from msgspec import Struct

from ballserver.game.game import Game
from ballserver.hall.state import State
from ballserver.ledger import accounts


class LinkedHall(Struct, frozen=True):
    name: str
    role: Literal["host", "member", "former"]
    contact: Literal["up", "down"]
    trouble: str
    owed_cents: int
    """By this hall to that one."""


class LinkedGame(Struct, frozen=True):
    id: str
    title: str
    state: str
    calls: int
    stakes_cents: int


class Standing(Struct, frozen=True):
    name: str
    halls: list[LinkedHall]
    games: list[LinkedGame]


def standing_of(state: State, running: bool) -> Standing:
    circuit, halls = state.lineup.circuit, []
    for name, peer in circuit.peers.items():
        halls.append(
            LinkedHall(
                name,
                "host" if circuit.host else "member",
                "up" if running and peer.reached else "down",
                peer.trouble if running else "This hall's own server is not running.",
                state.ledger[accounts.hall(name)],
            )
        )
    for account, cents in state.ledger.balances.items():
        if accounts.is_hall(account) and (name := account.partition(":")[2]) not in circuit.peers:
            halls.append(LinkedHall(name, "former", "down", "", cents))
    games = [
        LinkedGame(game.id, game.rules.title, _state_of(game), game.call, game.sales_cents)
        for game in state.lineup.games.values()
        if game.halls > 1
    ]
    return Standing(circuit.own_name, halls, games)


def _state_of(game: Game) -> str:
    if game.void or not game.closed:
        return "void" if game.void else "on sale"
    if game.sealed_ball_draws:
        return "in play"
    return "held for the host's word" if game.away else "closing"
