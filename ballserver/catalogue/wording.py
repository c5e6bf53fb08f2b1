"""Prizes and rules in a few words each, for listings."""

from collections.abc import Iterator

from msgspec.structs import asdict

from ballserver.catalogue.settings import key_of
from ballserver.game.explanation import explain
from ballserver.ledger.money import dollars
from ballserver.rules.game import Prize, Rules, Stage
from ballserver.rules.profile import Profile

_SCHEDULES = {"programme": "on the floor", "on-demand": "on demand", "standing": "standing balls"}
_WINS = {"first": "", "most-marked": " is out; most marked", "last-standing": " is out; last left"}


def prices(rules: Rules) -> str:
    return "free" if rules.bino else ", ".join(map(dollars, rules.sales.prices_cents))


def schedule(rules: Rules) -> str:
    if rules.at_table:
        return "at a table"
    return "by linked halls" if rules.linked else _SCHEDULES[rules.sales.schedule]


def prize(won: Prize) -> str:
    parts = [
        dollars(won.cents) if won.cents else "",
        f"{won.sales_percent}% of sales" if won.sales_percent else "",
        f"{won.times}x the stake" if won.times else "",
        f"{free.cards} cards for {free.game}" if (free := won.free_games) else "",
    ]
    return " + ".join(filter(None, parts))


def settings(rules: Rules) -> Iterator[tuple[str, str]]:
    sales, cards, balls, claims = rules.sales, rules.cards, rules.balls, rules.claims
    yield "Played", schedule(rules)
    yield "Price", prices(rules)
    yield "Players", f"{sales.least_players} to {sales.most_players or 'any number'}"
    if rules.at_table:
        for index, sentence in enumerate(explain(rules.at_table)):
            yield "" if index else "Rules", sentence
        return
    yield (
        "Cards",
        _listed(
            cards.kind,
            f"up to {cards.most} a player",
            cards.sealed and "sealed",
            cards.strips and "in strips of 6",
            cards.kind == "picked" and f"{cards.picks} picks",
        ),
    )
    yield (
        "Balls",
        _listed(
            f"{rules.layout.balls}",
            "keyed in" if balls.source == "keyed" else f"{balls.pace_ms} ms apart",
            balls.before and f"{balls.before} drawn beforehand",
            balls.given and f"{balls.given} numbers given",
            balls.releases and f"released at {'/'.join(map(str, balls.releases))}",
            balls.preview and "next ball shown",
            balls.wild and f"{balls.wild} wild",
        ),
    )
    yield "Daub", claims.daub
    yield (
        "Claim",
        _listed(
            claims.claim,
            claims.claim == "press" and f"within {claims.window_ms} ms",
            claims.last_number and "on the last number",
        ),
    )
    for number, stage in enumerate(rules.stages, 1):
        yield f"Stage {number}", _stage(stage)
    for row in rules.paytable:
        pays = _listed(prize(row.prize), row.top and "retires the balls", " ".join(row.show))
        yield "Paytable", f"{row.pattern.name} in {row.within}: {pays}"
    for spot in rules.spots:
        gaps = (f"{gap.times}x up to {gap.numbers}" for gap in spot.between)
        yield "Spot", f"{spot.name}: {', '.join(gaps) or f'{spot.times}x'}"


def profile_rules(profile: Profile) -> Iterator[tuple[str, str]]:
    for field, value in asdict(profile).items():
        if isinstance(value, bool):
            yield field, str(value).lower()
        elif value == 0:
            yield key_of(field), "no cap"
        elif value:
            yield key_of(field), dollars(value) if field.endswith("_cents") else str(value)


def _stage(stage: Stage) -> str:
    words = f"{stage.pattern.name}{_WINS[stage.wins]}: {prize(stage.prize)}"
    if pot := stage.jackpot:
        words += f", or within {pot.within} calls the {pot.name} jackpot, from "
        words += dollars(pot.seed_cents)
    return words


def _listed(*parts: object) -> str:
    return ", ".join(str(part) for part in parts if part)
