"""Games together: a programme whose jackpots, packages and free games all line up."""

from collections.abc import Iterator

from ballserver.rules import cards
from ballserver.rules.game import FreeGames, Jackpot, Rules
from ballserver.rules.programme import Package, Programme
from ballserver.rules.soundness import limits
from ballserver.rules.soundness.unsound import Path, Unsound, need

MOST_GAMES = 60
MOST_OFF_FLOOR = 6
_MOST_PACKAGES = 20


def check_programme(programme: Programme) -> None:
    """Each game is taken to be sound by itself."""
    limits.check_name(programme.name, ("name",))
    limits.check_count(programme.games, 1, MOST_GAMES, ("games",))
    off_floor = sum(game.sales.schedule != "programme" for game in programme.games)
    need(
        off_floor <= MOST_OFF_FLOOR,
        ("games",),
        f"{off_floor} games are on offer throughout, and a lobby has room for {MOST_OFF_FLOOR}.",
    )
    games: dict[str, Rules] = {}
    for index, game in enumerate(programme.games):
        need(
            games.setdefault(game.name, game) == game,
            ("games", index),
            f"two different games are called '{game.name}'. Give one another name: "
            f'{{ name = "{game.name}-2", extends = "{game.name}" }}.',
        )
        need(
            game.balls.source != "keyed" or programme.caller == "live",
            ("games", index),
            f'somebody must key in the balls of {game.name}. Set caller = "live".',
        )
        need(
            game.sales.schedule == "programme" or game not in programme.games[:index],
            ("games", index),
            f"{game.name} is on offer throughout the session, so list it once.",
        )
    _jackpots(programme)
    for index, game in enumerate(programme.games):
        for free in _free_games(game):
            _prize_game(free, game, games, ("games", index))
    limits.check_count(programme.packages, 0, _MOST_PACKAGES, ("packages",))
    limits.check_distinct([package.name for package in programme.packages], ("packages",))
    for index, package in enumerate(programme.packages):
        _package(package, games, ("packages", index))


def _jackpots(programme: Programme) -> None:
    first: dict[str, tuple[str, Jackpot]] = {}
    linked: dict[str, bool] = {}
    for index, game in enumerate(programme.games):
        for jackpot in (stage.jackpot for stage in game.stages if stage.jackpot):
            other, terms = first.setdefault(jackpot.name, (game.name, jackpot))
            need(
                terms == jackpot,
                ("games", index),
                f"{game.name} and {other} share the jackpot '{jackpot.name}' on different terms. "
                "Make its settings the same in both, or rename one.",
            )
            need(
                linked.setdefault(jackpot.name, bool(game.linked)) == bool(game.linked),
                ("games", index),
                f"only one of {game.name} and {other} is linked, so they can't share the jackpot "
                f"'{jackpot.name}'. Rename one.",
            )


def _free_games(game: Rules) -> Iterator[FreeGames]:
    prizes = [stage.prize for stage in game.stages] + [row.prize for row in game.paytable]
    return (prize.free_games for prize in prizes if prize.free_games)


def _listed(name: str, games: dict[str, Rules], path: Path, user: str) -> Rules:
    if name not in games:
        raise Unsound(
            path, f"{user} '{name}', which isn't in this programme. It has: {', '.join(games)}."
        )
    return games[name]


def _prize_game(free: FreeGames, giver: Rules, games: dict[str, Rules], path: Path) -> None:
    game = _listed(free.game, games, path, f"{giver.name} gives cards for")
    prices = " or ".join(f"${cents / 100:,.2f}" for cents in game.sales.prices_cents)
    need(
        free.price_cents in game.sales.prices_cents,
        path,
        f"{giver.name} gives cards for {game.name} at ${free.price_cents / 100:,.2f}, but they "
        f"cost {prices}. Make the prices agree.",
    )


def _package(package: Package, games: dict[str, Rules], path: Path) -> None:
    limits.check_text(package.name, 24, (*path, "name"))
    limits.check_count(package.games, 1, MOST_GAMES, (*path, "games"))
    limits.check_distinct(package.games, (*path, "games"))
    for index, name in enumerate(package.games):
        place = (*path, "games", index)
        game = _listed(name, games, place, "the package holds")
        need(
            game.sales.schedule == "programme" and game.cards.kind not in ("picked", "chips"),
            place,
            f"a package holds floor games whose cards are dealt. Sell {name} apart.",
        )
        need(
            len(game.sales.prices_cents) == 1,
            place,
            f"{name} has several prices, so the package would have none. Sell it apart.",
        )
        step = cards.STRIP_CARDS if game.cards.strips else 1
        need(
            step <= package.cards <= game.cards.most and package.cards % step == 0,
            (*path, "cards"),
            f"{name} sells a player {step} to {game.cards.most} cards, in steps of {step}.",
        )
