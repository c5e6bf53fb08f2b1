"""The journal's names and numbers, as a sentence would put them."""

from collections.abc import Iterable

from msgspec import Struct

from ballserver.journal.entries.games import Win
from ballserver.ledger import accounts
from ballserver.ledger.money import dollars
from ballserver.rules.game import Stage

_MOST_LISTED = 8
_MOST_CHARACTERS = 2000


def party(account: str) -> str:
    whose = account.partition(":")[2]
    match accounts.kind_of(account):
        case "player":
            return f"account {whose}"
        case "paper":
            return f"walk-in {whose}"
        case "cash":
            return "the safe" if whose == accounts.SAFE else f"the {whose} cash drawer"
        case "game":
            return f"the stakes of game {whose}"
        case "jackpot":
            return f"the {whose} jackpot"
        case "pot":
            session, _, table = whose.removesuffix(":jackpot").partition("-")
            pot = "jackpot" if whose.endswith(":jackpot") else "pot"
            return f"the {pot} of the {table} table in session {session}"
        case "hall":
            return f"hall {whose}"
        case "held":
            return f"the tax hold of {party(whose[:80])}"
        case "credit":
            return f"the free games of {party(whose[:80].rpartition(':')[0])}"
    return "the house" if account == accounts.HOUSE else repr(account)


def parties(accounts: Iterable[str]) -> str:
    named = [party(account) for account in accounts if account]
    return listed(named) if named else "nobody"


def listed(items: Iterable[object]) -> str:
    words = [str(item) for item in items]
    if len(words) > _MOST_LISTED:
        words[_MOST_LISTED - 1 :] = [f"{len(words) - _MOST_LISTED + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]])) or "none"


def cards(numbers: Iterable[int]) -> str:
    numbers = sorted(numbers)
    return f"card{'s' * (len(numbers) != 1)} {listed(numbers)}"


def pattern(stage: Stage) -> str:
    """In quotes, so that the pattern called “line” isn't taken for a line of the journal."""
    return f"“{stage.pattern.name}”"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def changes(old: Struct, new: Struct) -> str:
    """Empty if there are none."""
    pairs = ((name, getattr(old, name), getattr(new, name)) for name in old.__struct_fields__)
    return ", ".join(f"{name} from {was} to {now}" for name, was, now in pairs if was != now)


def awards(wins: Iterable[Win], *, at_table: bool = False) -> str:
    """At a table a win's card is only a seat, whose number would be taken for a playing card."""
    described = [_award(win, "" if at_table else f"card {win.card}, ") for win in wins]
    return listed(described) if described else "nothing"


def _award(win: Win, card: str) -> str:
    amounts = [dollars(win.cents)] if win.cents or not win.free_cents else []
    amounts += [f"{dollars(win.free_cents)} of free games"] if win.free_cents else []
    held = ", held for tax" * win.held
    return f"{listed(amounts)} to {party(win.account)} ({card}{win.title}{held})"


def printable(text: str) -> str:
    """The hall wrote part of every sentence, and must not be able to steer a terminal with it."""
    clean = "".join(each if each.isprintable() else "?" for each in text[:_MOST_CHARACTERS])
    return clean + "…" * (len(text) > _MOST_CHARACTERS)


def sentence(text: str) -> str:
    return printable(text[:1].upper() + text[1:])
