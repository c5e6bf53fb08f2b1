"""What a seed plays. Seeds take the shipped games in turn, so a new game file joins by itself."""

import random
from dataclasses import dataclass
from functools import cache

from msgspec.structs import replace

from ballserver.catalogue import Catalogue
from ballserver.rules.game import Rules
from ballserver.rules.profile import Profile
from ballserver.rules.programme import Programme
from ballserver.rules.settings import Settings

PERM_CARDS = 30
_MOST_PACE_MS = 600
_MOST_GATHER_MS = 2000
_MOST_WAIT_MS = 15_000
_TURN_MS = 4000


@dataclass(frozen=True)
class Plan:
    programme: Programme
    profile: Profile
    settings: Settings
    terminals: int
    witnessed: bool

    def settings_for(self, witness_key: str) -> Settings:
        return replace(self.settings, witness_key=witness_key if self.witnessed else "")


def plan(seed: int, chance: random.Random) -> Plan:
    shipped = _games()
    games = [[*shipped.values()][seed % len(shipped)]]
    if chance.random() < 0.25:
        games.append(chance.choice([each for each in shipped.values() if each not in games]))
    prizes = [stage.prize for game in games for stage in game.stages]
    prizes += [award.prize for game in games for award in game.paytable]
    names = [game.name for game in games] + [p.free_games.game for p in prizes if p.free_games]
    games = [_varied(shipped[name], chance) for name in dict.fromkeys(names)]
    keyed = any(game.balls.source == "keyed" for game in games)
    floor = any(game.sales.schedule == "programme" for game in games)
    live = keyed or (floor and chance.random() < 0.35)
    programme = Programme(
        name="simulated", games=tuple(games), caller="live" if live else "automatic"
    )
    free = any(game.cards.kind == "words" for game in games)
    settings = Settings(
        name="Simulated Hall",
        perm_cards=PERM_CARDS,
        witness_wait_ms=chance.choice((2000, 60_000)),
        # So low that ordinary prizes are held for the cashier.
        tax_thresholds_cents={2025: chance.choice((300, 120_000)), 2026: 2000},
    )
    profile = _profile("free-play" if free else "unrestricted")
    # A table's spare players wait for the next hand, or sit down at a second table.
    seats = [game.sales.least_players + chance.randrange(3) for game in games if game.at_table]
    terminals = max([chance.choice((2, 2, 2, 3)), *seats])
    return Plan(programme, profile, settings, terminals, chance.random() < 0.3)


def _varied(rules: Rules, chance: random.Random) -> Rules:
    """No shipped table makes its players race to claim, so some seeds do."""
    if rules.table and rules.table.face_up and chance.random() < 0.3:
        return replace(rules, table=replace(rules.table, ties="first-claim"))
    return rules


@cache
def _games() -> dict[str, Rules]:
    catalogue = Catalogue(None)
    return {name: _hurried(catalogue.game(name)) for name in catalogue.game_names()}


@cache
def _profile(name: str) -> Profile:
    return Catalogue(None).profile(name)


def _hurried(rules: Rules) -> Rules:
    """Shorter waits. The claim window stays as shipped, since the link's timeouts suit it."""
    balls, sales, table, bino = rules.balls, rules.sales, rules.table, rules.bino
    if not rules.at_table:
        balls = replace(balls, pace_ms=min(balls.pace_ms, _MOST_PACE_MS))
    if table:
        betting = table.betting and replace(table.betting, turn_ms=_TURN_MS)
        # A second deck may be called almost to its end.
        table = replace(table, betting=betting, pace_ms=_MOST_PACE_MS // (1 if table.pile else 3))
    if bino:
        short = replace(bino, hands=2, rounds=min(bino.rounds, 2))
        bino = replace(short, arrange_ms=3 * _TURN_MS, review_ms=_TURN_MS)
    return replace(
        rules,
        table=table,
        bino=bino,
        balls=balls,
        sales=replace(
            sales,
            gather_ms=min(sales.gather_ms, _MOST_GATHER_MS),
            wait_ms=min(sales.wait_ms, _MOST_WAIT_MS),
        ),
    )
