"""Settings together: only the combinations that the engine plays."""

from ballserver.rules import cards, patterns
from ballserver.rules.game import Cards, Rules
from ballserver.rules.soundness.limits import check_count, check_text
from ballserver.rules.soundness.unsound import Path, need

_SCHEDULE = ("sales", "schedule")
_REELS = 3


def check(rules: Rules) -> None:
    _cards(rules)
    if rules.cards.kind == "chips":
        _table(rules)
    else:
        need(not rules.spots, ("spots",), 'spots need kind = "chips" under [cards].')
        need(not rules.balls.size, ("balls", "size"), "the cards set how many balls there are.")
        if rules.sales.schedule == "standing":
            _standing(rules)
        else:
            _drawn(rules)
    _balls(rules)
    _stages(rules)
    _paytable(rules)
    _show(rules)


def _cards(rules: Rules) -> None:
    sold = rules.cards
    for key, kind in (
        ("sealed", "75-ball"),
        ("strips", "90-ball"),
        ("picks", "picked"),
        ("words", "words"),
    ):
        unset = getattr(sold, key) == getattr(Cards(), key)
        need(unset or sold.kind == kind, ("cards", key), f'this needs kind = "{kind}".')
    if sold.strips:
        need(
            sold.most % cards.STRIP_CARDS == 0,
            ("cards", "most"),
            "strips are sold six cards at a time, so make this a multiple of 6.",
        )
    if sold.kind == "horse":
        need(sold.most == 1, ("cards", "most"), "each player has one horse. Set most = 1.")
        need(
            0 < rules.sales.most_players <= cards.HORSES,
            ("sales", "most_players"),
            f"there are {cards.HORSES} horses, so set most_players to that or fewer.",
        )
    if sold.kind in ("horse", "picked"):
        need(not rules.paytable, ("paytable",), f"{sold.kind} cards race for stages only.")


def _table(rules: Rules) -> None:
    balls = rules.balls
    need(rules.spots, ("cards", "kind"), "chips need somewhere to go. Add [[spots]].")
    need(rules.sales.schedule != "standing", _SCHEDULE, 'a table game is played "on-demand".')
    need(not balls.given, ("balls", "given"), "a table game has no given numbers.")
    between = any(spot.between for spot in rules.spots)
    before = 2 if between else 0
    need(
        balls.before == before,
        ("balls", "before"),
        "a table game draws two balls beforehand for a 'between' spot, and otherwise none. "
        f"Set before = {before}.",
    )
    need(
        balls.releases == (before + 1,),
        ("balls", "releases"),
        f"one ball settles the chips. Set releases = [{before + 1}].",
    )
    for key in ("daub", "claim"):
        need(
            getattr(rules.claims, key) == "automatic",
            ("claims", key),
            f'chips are settled for the player. Set {key} = "automatic".',
        )
    for index, spot in enumerate(rules.spots):
        if between:
            sound = bool(spot.between) and not (spot.numbers or spot.times)
            reason = "with two balls drawn beforehand, every spot has 'between' and nothing else."
        else:
            sound = bool(spot.numbers and spot.times)
            reason = "a spot needs its numbers, and the times that it pays."
        need(sound, ("spots", index), reason)
    if between:
        need(len(rules.spots) == 1, ("spots", 1), "a table has one 'between' spot.")


def _standing(rules: Rules) -> None:
    game = "a standing game"
    need(rules.cards.sealed, ("cards", "sealed"), f"{game} needs sealed = true under [cards].")
    need(rules.balls.before, ("balls", "before"), f"{game} needs balls drawn before: set before.")
    need(not rules.stages, ("stages",), f"{game} pays each card as it is dealt, with no stages.")
    need(
        any(row.top for row in rules.paytable),
        ("paytable",),
        f"{game} needs a paytable row with top = true, or its balls would stand for ever.",
    )
    need(
        rules.sales.least_players == 1,
        ("sales", "least_players"),
        f"{game} doesn't wait for players. Set least_players = 1.",
    )
    need(not rules.sales.most_players, ("sales", "most_players"), f"{game} is open to everyone.")
    for key in ("given", "releases", "preview"):
        need(not getattr(rules.balls, key), ("balls", key), f"{game} can't have this.")
    for key in ("daub", "claim"):
        need(
            getattr(rules.claims, key) == "automatic",
            ("claims", key),
            f'{game} pays each card as it is dealt. Set {key} = "automatic".',
        )


def _drawn(rules: Rules) -> None:
    """Card games that gather players and then call balls."""
    balls = rules.balls
    if rules.sales.schedule == "programme":
        need(rules.stages, _SCHEDULE, "a game on the floor needs at least one of [[stages]].")
    need(rules.stages or rules.paytable, (), "nothing can be won. Add [[stages]] or [[paytable]].")
    if rules.paytable:
        need(
            balls.releases,
            ("balls", "releases"),
            "a paytable is judged on released balls. Set releases, such as [30].",
        )
    if not (balls.before or balls.given):
        return
    path = ("balls", "given" if balls.given else "before")
    need(not (balls.before and balls.given), path, "choose before or given, not both.")
    need(
        rules.cards.sealed,
        path,
        "players could choose cards to suit these numbers. Set sealed = true under [cards].",
    )
    blackout = (patterns.whole_card(rules.layout),)
    need(
        rules.sales.schedule == "programme"
        and not rules.paytable
        and not balls.releases
        and all(s.pattern.shapes == blackout and s.wins == "first" for s in rules.stages),
        path,
        "this is for a standing game, or for a blackout on the floor with no paytable or releases.",
    )


def _balls(rules: Rules) -> None:
    balls = rules.balls
    if balls.wild:
        need(
            rules.perm_kind in ("75-ball", "double-action"),
            ("balls", "wild"),
            "wild numbers need 75-ball or double-action cards that aren't sealed.",
        )
        need(not rules.paytable, ("balls", "wild"), "wild numbers can't go with a paytable.")
        need(
            not balls.releases,
            ("balls", "releases"),
            "wild numbers aren't calls, so a release might never be reached. Take one or the other "
            "out.",
        )
    need(
        balls.wild == "forwards-backwards" or not balls.wild_skips_seven,
        ("balls", "wild_skips_seven"),
        'this needs wild = "forwards-backwards".',
    )
    if balls.source == "keyed":
        need(
            rules.sales.schedule == "programme",
            ("balls", "source"),
            'a caller keys balls in, so the game needs schedule = "programme".',
        )
        for key in ("before", "releases", "preview"):
            need(not getattr(balls, key), ("balls", key), "keyed-in balls can't have this.")


def _stages(rules: Rules) -> None:
    need(
        not rules.stages or rules.sales.least_players >= 2,
        ("sales", "least_players"),
        "players race each other for a stage, so this must be at least 2.",
    )
    for index, stage in enumerate(rules.stages):
        if stage.wins == "first":
            continue
        path = ("stages", index)
        need(len(rules.stages) == 1, (*path, "wins"), "death bingo has a single stage.")
        need(not rules.paytable, ("paytable",), "death bingo has no paytable.")
        need(not stage.jackpot, (*path, "jackpot"), "death bingo has no jackpot.")
        need(
            rules.claims.claim == "automatic",
            ("claims", "claim"),
            'nobody would claim to be out, so death bingo needs claim = "automatic".',
        )
    need(
        rules.claims.claim == "press" or not rules.claims.last_number,
        ("claims", "last_number"),
        'an automatic claim is never late, so this needs claim = "press".',
    )
    jackpots = [stage.jackpot.name for stage in rules.stages if stage.jackpot]
    need(len(set(jackpots)) == len(jackpots), ("stages",), "two stages share one jackpot.")


def _paytable(rules: Rules) -> None:
    standing = rules.sales.schedule == "standing"
    calls = rules.balls.before if standing else max(rules.balls.releases, default=0)
    for index, row in enumerate(rules.paytable):
        path = ("paytable", index)
        need(
            row.within <= calls,
            (*path, "within"),
            f"only {calls} balls are sure to be called, so make this {calls} or less.",
        )
        need(standing or not row.top, (*path, "top"), "only a standing game has a top row.")
        need(
            not row.prize.sales_percent,
            (*path, "prize"),
            'a share of sales is for stages. Pay cash, or a multiple such as "5x".',
        )


def _show(rules: Rules) -> None:
    """Every picture stands for one result, so the reels can't say what the card doesn't."""
    show = rules.show
    if show is None:
        return
    need(rules.paytable, ("show",), "reels and wheels picture a paytable. Add [[paytable]].")
    need(rules.cards.most == 1, ("cards", "most"), "reels picture one card. Set most = 1.")
    pictures: list[tuple[Path, tuple[str, ...]]] = [
        (("show", "lose"), show.lose),
        (("show", "ending"), show.ending),
        *((("paytable", index, "show"), row.show) for index, row in enumerate(rules.paytable)),
    ]
    count = _REELS if show.kind == "reels" else 1
    for index, (path, symbols) in enumerate(pictures):
        need(symbols, path, f"this result needs a picture. Set show to {count} of your symbols.")
        check_count(symbols, count, count, path)
        for symbol in symbols:
            check_text(symbol, 6, path)
        need(
            symbols not in [other for _, other in pictures[:index]],
            path,
            f"{' '.join(symbols)} already pictures another result. Give each its own.",
        )
