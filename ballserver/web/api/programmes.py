"""Building a programme from another. Whatever the form doesn't show of a game is kept as it was."""

import hashlib
from itertools import count
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from ballserver.catalogue import Catalogue, wording
from ballserver.catalogue.document import slug
from ballserver.desk.stakes import allows_card_stakes
from ballserver.hall.commands import manager
from ballserver.ledger.money import dollars, parse_amount
from ballserver.refusal import Refusal
from ballserver.rules.game import Rules
from ballserver.rules.programme import Programme
from ballserver.rules.soundness import MOST_GAMES
from ballserver.web import programme_file
from ballserver.web.programme_file import Settings, prize_text, settings_of
from ballserver.web.routes import Body, Routes
from ballserver.web.visit import Visit

routes = Routes("programmes")


class StageLine(Body, frozen=True):
    pattern: str
    prize: str
    """Like `25`, `40%` of sales, or `$10 + 20%`."""


class GameLine(Body, frozen=True):
    source: int | str
    """Its place in the programme that this one is based on, from 0, or a game's name."""
    title: str
    price: str
    """Denominations are divided by slashes. At a card table it is one stake."""
    stages: tuple[StageLine, ...]
    kind: Literal["balls", "table", "bino"] = "balls"
    """It follows from `source`, and can't be changed."""
    bet: str = ""
    """The size of every bet and raise, at a table that has betting. Left empty, it is kept."""


class PackageLine(Body, frozen=True):
    name: str
    cards: int
    games: tuple[int, ...]
    """Places in this programme, from 0."""


class Draft(Body, frozen=True):
    name: str
    based_on: str
    base_digest: str
    """Of that programme as it was read, since the games are known by their places in it."""
    caller: Literal["automatic", "live"]
    games: Annotated[tuple[GameLine, ...], Meta(max_length=MOST_GAMES)]
    packages: tuple[PackageLine, ...]


class Listing(Struct, frozen=True):
    name: str
    title: str
    played: str
    """Like `on the floor` or `at a table`."""


class Choices(Struct, frozen=True):
    games: list[str]
    patterns: list[str]
    listings: list[Listing] = []
    """One for each of `games`."""
    card_stakes: bool = False
    """Whether the hall allows card tables with stakes."""


class Saved(Struct, frozen=True):
    name: str


def listed(name: str) -> str:
    """The catalogue takes a name that ends in .toml for a path, which a browser may not give."""
    if name.lower().endswith(".toml"):
        raise Refusal("name", "Give a name, without .toml.")
    return name


@routes.get("/catalogue", manager.OpenSession)
async def catalogue(visit: Visit) -> Choices:
    """The names of the games and patterns that a programme can use."""
    known, card_stakes = _catalogue(visit), allows_card_stakes(visit.state)

    def choices() -> Choices:
        names = known.game_names()
        listings = [_listing(known, name) for name in names]
        return Choices(names, known.pattern_names(), listings, card_stakes)

    return await visit.slowly(choices)


@routes.get("/catalogue/games/{name}", manager.OpenSession)
async def game(visit: Visit, name: str) -> GameLine:
    """A game, as a new line of a draft."""
    return await visit.slowly(lambda: _line(name, _catalogue(visit).game(listed(name))))


@routes.get("/programmes/{name}", manager.OpenSession)
async def programme(visit: Visit, name: str) -> Draft:
    """A programme, as a draft to change and save."""
    found = await visit.slowly(lambda: _catalogue(visit).programme(listed(name)))
    names = [rules.name for rules in found.games]
    return Draft(
        name=found.name,
        based_on=found.name,
        base_digest=_digest(found),
        caller=found.caller,
        games=tuple(_line(place, rules) for place, rules in enumerate(found.games)),
        packages=tuple(
            PackageLine(each.name, each.cards, tuple(map(names.index, each.games)))
            for each in found.packages
        ),
    )


@routes.post("/programmes", manager.OpenSession)
async def save_programme(visit: Visit, body: Draft) -> Saved:
    """Check a draft whole, and write it to the hall's programmes folder."""
    folder, profile = visit.console.server.folder.path, visit.state.profile

    def save() -> Saved:
        settings = _settings(body, Catalogue(folder))
        return Saved(programme_file.save(folder, body.name, body.based_on, settings, profile))

    return await visit.slowly(save)


def _catalogue(visit: Visit) -> Catalogue:
    return Catalogue(visit.console.server.folder.path)


def _listing(known: Catalogue, name: str) -> Listing:
    """A faulty file is listed too, so that choosing it tells what is wrong."""
    try:
        rules = known.game(name)
    except Refusal:
        return Listing(name, name, "with a fault in its file")
    return Listing(name, rules.title, wording.schedule(rules))


def _digest(programme: Programme) -> str:
    return hashlib.sha256(msgspec.json.encode(programme)).hexdigest()


def _line(source: int | str, rules: Rules) -> GameLine:
    if rules.table:
        bet = dollars(rules.table.betting.bet_cents) if rules.table.betting else ""
        return GameLine(source, rules.title, dollars(rules.table.stake_cents), (), "table", bet)
    if rules.bino:
        return GameLine(source, rules.title, dollars(0), (), "bino")
    stages = (StageLine(stage.pattern.name, prize_text(stage.prize)) for stage in rules.stages)
    price = " / ".join(map(dollars, rules.sales.prices_cents))
    return GameLine(source, rules.title, price, tuple(stages))


def _settings(draft: Draft, known: Catalogue) -> Settings:
    base = known.programme(listed(draft.based_on))
    if _digest(base) != draft.base_digest:
        raise Refusal("stale", f"{base.name} has been saved since you opened it. Open it again.")
    games: list[Settings] = []
    for place, line in enumerate(draft.games, 1):
        try:
            if isinstance(line.source, str):
                rules = known.game(listed(line.source))
            elif 0 <= line.source < len(base.games):
                rules = base.games[line.source]
            else:
                raise Refusal("no-game", f"{base.name} has no game at place {line.source}.")
            taken = {each["name"] for each in games}
            names = (rules.name if n == 1 else f"{rules.name}-{n}" for n in count(1))
            name = next(name for name in names if name not in taken)
            games.append(_edited(replace(rules, name=name), line, known))
        except Refusal as refusal:
            raise Refusal(refusal.code, f"Game {place}: {refusal.message}") from None
    packages = [
        {
            "name": slug(package.name),
            "cards": package.cards,
            "games": [each["name"] for place, each in enumerate(games) if place in package.games],
        }
        for package in draft.packages
    ]
    return {"caller": draft.caller, "repeat": base.repeat, "games": games, "packages": packages}


def _edited(rules: Rules, line: GameLine, known: Catalogue) -> Settings:
    settings, before = settings_of(rules, known), _line(line.source, rules)
    settings["title"] = line.title
    prices = [dollars(parse_amount(price, zero=True)) for price in line.price.split("/")]
    if not rules.at_table:
        settings["sales"]["prices"] = prices
    elif line.stages or len(prices) > 1:
        raise Refusal("table", "A card table has one stake and no stages. Take the others away.")
    elif rules.table:
        settings["table"]["stake"] = prices[0]
    elif prices != [before.price]:
        raise Refusal("table", "BINO is played for points. Leave its price at 0.")
    if line.bet and not before.bet:
        raise Refusal("table", "This game has no betting. Leave its bet empty.")
    if line.bet:
        settings["table"]["betting"]["bet"] = dollars(parse_amount(line.bet))
    if line.stages != before.stages:
        settings.pop("about", None)  # It tells of the old patterns and prizes.
        stages: list[Settings] = settings.get("stages", [])[: len(line.stages)]
        stages += [{} for _ in line.stages[len(stages) :]]
        for place, (stage, typed) in enumerate(zip(stages, line.stages, strict=True)):
            old = before.stages[place] if place < len(before.stages) else None
            if not old or typed.pattern != old.pattern:
                stage["pattern"] = typed.pattern
            if not old or typed.prize != old.prize:
                stage["prize"] = " + ".join(map(_prize_part, typed.prize.split("+")))
        settings["stages"] = stages
    return settings


def _prize_part(typed: str) -> str:
    """At a desk, a bare number means dollars."""
    return typed.strip() if {*"%xX×"} & {*typed} else dollars(parse_amount(typed))
