"""The chart of accounts. A name is a kind, and usually a colon and whose it is.

Every transfer takes from one account what it gives to another, so all balances sum to zero.
"""

import re

HOUSE = "house"
"""The hall's own result: stakes kept, less prizes and jackpot seeds."""

MAIN_DRAWER = "main"
"""The cash of whoever has opened no drawer of their own. It is never counted."""
SAFE = "safe"
"""Where drawers get their floats and fills, and put their drops and closing cash."""

# The hall may be out of pocket. Money that it holds for someone else may not.
_MAY_BE_NEGATIVE = frozenset({HOUSE, "cash", "game", "hall"})
_SPOKEN = {"player": "account", "hall": "hall"}


def player(number: int) -> str:
    return f"player:{number}"


def paper(receipt: int) -> str:
    """A walk-in's money, owed to whoever bears the receipt for the paper."""
    return f"paper:{receipt}"


def cash(drawer: str) -> str:
    """Where cash enters and leaves. Its balance is minus the cash that the drawer has taken in."""
    return f"cash:{drawer}"


def game(game_id: str) -> str:
    """A game's stakes, until it ends."""
    return f"game:{game_id}"


def jackpot(name: str) -> str:
    return f"jackpot:{name}"


def pot(session: str, table: str) -> str:
    """What a table's players have paid and nobody has won, between one hand and the next."""
    return f"pot:{session}-{table}"


def hall(name: str) -> str:
    """What this hall owes a linked one, whose own account of it is the same with the other sign."""
    return f"hall:{name}"


def is_hall(account: str) -> bool:
    return kind_of(account) == "hall"


def held(account: str) -> str:
    """An account's prizes that must be reported for tax, and so wait for the cashier."""
    return f"held:{account}"


def credit(account: str, game_name: str) -> str:
    """Games that an account has won and not yet played, at their price."""
    return f"credit:{account}:{game_name}"


def kind_of(account: str) -> str:
    return account.partition(":")[0]


def is_player(account: str) -> bool:
    """Whether this is a player's account, and not a walk-in's paper or one of the hall's own."""
    return kind_of(account) == "player"


def is_paper(account: str) -> bool:
    return re.fullmatch(r"paper:[0-9]{1,18}", account) is not None


def spoken(account: str) -> str:
    """A player's, walk-in's or linked hall's account, as the desk would say it."""
    kind, _, whose = account.partition(":")
    return f"{_SPOKEN.get(kind, 'receipt')} {whose}"


def number_of(account: str) -> int:
    return int(account.removeprefix("player:"))


def may_be_negative(account: str) -> bool:
    return kind_of(account) in _MAY_BE_NEGATIVE
