"""The chart of accounts. A name is a kind, and usually a colon and whose it is.

Every transfer takes from one account what it gives to another, so all balances sum to zero.
"""

HOUSE = "house"
"""The hall's own result: stakes kept, less prizes and jackpot seeds."""

MAIN_DRAWER = "main"

# The hall may be out of pocket. Money that it holds for someone else may not.
_MAY_BE_NEGATIVE = frozenset({HOUSE, "cash", "game"})


def player(number: int) -> str:
    return f"player:{number}"


def cash(drawer: str) -> str:
    """Where cash enters and leaves. Its balance is minus the cash that the drawer has taken in."""
    return f"cash:{drawer}"


def game(game_id: str) -> str:
    """A game's stakes, until it ends."""
    return f"game:{game_id}"


def jackpot(name: str) -> str:
    return f"jackpot:{name}"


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


def number_of(account: str) -> int:
    return int(account.removeprefix("player:"))


def may_be_negative(account: str) -> bool:
    return kind_of(account) in _MAY_BE_NEGATIVE
