"""What the demo plays: one game over and over, hurried along but otherwise as it is."""

from msgspec.structs import replace

from ballserver.catalogue import Catalogue
from ballserver.refusal import Refusal
from ballserver.rules.game import Rules
from ballserver.rules.programme import Programme

_GATHER_MS = 10_000


def programme_for(catalogue: Catalogue, name: str, seats: int, watched: bool = True) -> Programme:
    """The named game first, then any that it gives cards for."""
    rules = _for_seats(catalogue.game(name), seats)
    if rules.table and not watched:  # A table has no caller, who could hurry it.
        rules = replace(rules, table=replace(rules.table, pace_ms=0))
    prizes = [stage.prize for stage in rules.stages] + [row.prize for row in rules.paytable]
    won = {prize.free_games.game for prize in prizes if prize.free_games} - {rules.name}
    games = (rules, *map(catalogue.game, sorted(won)))
    return Programme(name="demo", games=games, caller="live", repeat=True)


def _for_seats(rules: Rules, seats: int) -> Rules:
    """An on-demand game starts when the whole room is in it, however slow this machine is."""
    sales = rules.sales
    if rules.linked:  # Likewise, a host waits for all its members.
        return replace(rules, linked=replace(rules.linked, wait_ms=6 * _GATHER_MS))
    if sales.schedule != "on-demand":
        return rules
    if seats < sales.least_players and rules.at_table:
        needs = f"{rules.title} needs {sales.least_players} players"
        raise Refusal("terminals", f"{needs}. Give --terminals {sales.least_players} or more.")
    if seats < sales.least_players:
        return replace(
            rules, sales=replace(sales, wait_ms=1000, gather_ms=min(sales.gather_ms, 1000))
        )
    most = min(sales.most_players or seats, seats)
    sales = replace(sales, most_players=most, gather_ms=_GATHER_MS, wait_ms=6 * _GATHER_MS)
    return replace(rules, sales=sales)
