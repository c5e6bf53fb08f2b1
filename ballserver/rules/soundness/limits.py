"""Each setting by itself: within what a terminal can show, and the hall can hold."""

import re
from collections.abc import Hashable, Sequence
from decimal import Decimal

from ballserver.rules import cards, patterns
from ballserver.rules.cards import Layout
from ballserver.rules.game import Pattern, Prize, Rules, Sales, Spot, Stage
from ballserver.rules.soundness.unsound import Path, need

MOST_BALLS = 200
MOST_CARDS = 200
MOST_CENTS = 1_000_000_00
_MOST_PLAYERS = 100_000
_HOUR_MS = 3_600_000
_NAME = re.compile(r"[a-z0-9][a-z0-9-]{0,31}")
_FREE_SQUARE = 1 << 12


def check(rules: Rules) -> None:
    check_heading(rules)
    check_cards(rules)
    _sales(rules)
    _calling(rules)
    check_count(rules.stages, 0, 8, ("stages",))
    check_count(rules.paytable, 0, 16, ("paytable",))
    check_count(rules.spots, 0, 50, ("spots",))
    if rules.cards.kind == "chips":
        for key in ("stages", "paytable"):
            need(not getattr(rules, key), (key,), "chips have no patterns. Use [[spots]].")
    for index, stage in enumerate(rules.stages):
        _stage(stage, rules, ("stages", index))
    for index, row in enumerate(rules.paytable):
        check_pattern(row.pattern, rules.layout, ("paytable", index, "pattern"))
        check_range(row.within, 1, rules.layout.balls, ("paytable", index, "within"))
        _prize(row.prize, rules, ("paytable", index, "prize"))
    check_distinct([spot.name.lower() for spot in rules.spots], ("spots",))
    for index, spot in enumerate(rules.spots):
        _spot(spot, rules, ("spots", index))


def check_heading(rules: Rules) -> None:
    check_name(rules.name, ("name",))
    check_text(rules.title, 24, ("title",))
    check_text(rules.about or "-", 600, ("about",))


def check_name(name: str, path: Path) -> None:
    need(
        _NAME.fullmatch(name),
        path,
        f"{name[:40]!r} can't be a name. Use up to 32 letters (a to z), digits and hyphens.",
    )


def check_text(text: str, most: int, path: Path) -> None:
    need(text.strip(), path, "this is empty. Give it some text.")
    need(text.isprintable(), path, "this holds a character that can't be shown. Type it again.")
    need(
        len(text) <= most,
        path,
        f"{text[:40]!r} has {len(text)} characters, and there is room for {most}. Shorten it.",
    )


def check_range(value: int | Decimal, least: int, most: int, path: Path) -> None:
    need(least <= value <= most, path, f"this is {value:,}, but must be {least:,} to {most:,}.")


def check_count(items: Sequence[object], least: int, most: int, path: Path) -> None:
    allowed = f"{least} to {most}" if least else f"at most {most}"
    need(least <= len(items) <= most, path, f"there are {len(items)}, but must be {allowed}.")


def check_distinct(items: Sequence[Hashable], path: Path) -> None:
    for index, item in enumerate(items):
        need(item not in items[:index], (*path, index), f"{item!r} is listed twice. Keep one.")


def check_money(cents: int | Decimal, path: Path, least: int = 0) -> None:
    need(cents >= least, path, f"this must be at least ${least / 100:.2f}.")
    need(cents <= MOST_CENTS, path, f"this comes to ${cents / 100:,.2f}. The limit is $1,000,000.")


def check_cards(rules: Rules) -> None:
    """Enough to be sure of the layout."""
    sold = rules.cards
    check_range(sold.most, 1, MOST_CARDS, ("cards", "most"))
    check_range(sold.picks, 2, 24, ("cards", "picks"))
    if sold.kind == "words":
        check_count(sold.words, 24, 90, ("cards", "words"))
        check_distinct([word.lower() for word in sold.words], ("cards", "words"))
        for index, word in enumerate(sold.words):
            check_text(word, 20, ("cards", "words", index))
    if sold.kind == "chips":
        check_range(rules.balls.size, 2, MOST_BALLS, ("balls", "size"))


def check_pattern(pattern: Pattern, layout: Layout, path: Path = ()) -> None:
    check_text(pattern.name, 24, path)
    check_count(pattern.shapes, 1, patterns.MOST_SHAPES, path)
    whole = patterns.whole_card(layout)
    for shape in pattern.shapes:
        need(0 < shape <= whole, path, f"a shape of '{pattern.name}' doesn't fit these cards.")
        need(
            not (layout.free and shape == _FREE_SQUARE),
            path,
            "one shape is the free space alone, so every card would win before the first ball.",
        )
        if layout == cards.BRITISH:
            need(
                patterns.whole_rows(shape, layout),
                path,
                "a 90-ball pattern is made of whole rows, since tickets' blanks differ.",
            )
        elif not layout.free:
            need(shape == whole, path, 'these cards win only when full. Use "blackout".')


def _sales(rules: Rules) -> None:
    sales = rules.sales
    check_count(sales.prices_cents, 1, 5, ("sales", "prices_cents"))
    check_distinct([f"${c / 100:.2f}" for c in sales.prices_cents], ("sales", "prices_cents"))
    for index, cents in enumerate(sales.prices_cents):
        check_money(cents, ("sales", "prices_cents", index), least=1)
    check_range(sales.least_players, 1, _MOST_PLAYERS, ("sales", "least_players"))
    if sales.most_players:
        path = ("sales", "most_players")
        check_range(sales.most_players, sales.least_players, _MOST_PLAYERS, path)
    check_waits(sales)


def check_waits(sales: Sales) -> None:
    check_range(sales.gather_ms, 0, _HOUR_MS, ("sales", "gather_ms"))
    check_range(sales.wait_ms, 1_000, 24 * _HOUR_MS, ("sales", "wait_ms"))


def _calling(rules: Rules) -> None:
    balls, size = rules.balls, rules.layout.balls
    check_range(balls.pace_ms, 0, 60_000, ("balls", "pace_ms"))
    check_range(balls.before, 0, size - 1, ("balls", "before"))
    check_count(balls.releases, 0, 8, ("balls", "releases"))
    earlier = balls.before
    for index, calls in enumerate(balls.releases):
        need(
            earlier < calls <= size,
            ("balls", "releases", index),
            f"a release counts all calls so far, so this must be {earlier + 1} to {size}.",
        )
        earlier = calls
    check_range(rules.claims.window_ms, 500, 600_000, ("claims", "window_ms"))
    check_money(rules.claims.round_up_cents, ("claims", "round_up_cents"))
    check_money(rules.claims.least_share_cents, ("claims", "least_share_cents"))


def _stage(stage: Stage, rules: Rules, path: Path) -> None:
    check_pattern(stage.pattern, rules.layout, (*path, "pattern"))
    _prize(stage.prize, rules, (*path, "prize"))
    if jackpot := stage.jackpot:
        path = (*path, "jackpot")
        check_name(jackpot.name, (*path, "name"))
        check_range(jackpot.within, 1, rules.layout.balls, (*path, "within"))
        check_money(jackpot.seed_cents, (*path, "seed_cents"), least=1)
        check_money(jackpot.session_cents, (*path, "session_cents"))
        check_range(jackpot.sales_percent, 0, 100, (*path, "sales_percent"))
        check_range(jackpot.session_calls, 0, 10, (*path, "session_calls"))


def _prize(prize: Prize, rules: Rules, path: Path) -> None:
    need(prize != Prize(), path, 'this pays nothing. Give a prize such as "$25".')
    check_money(prize.cents, path)
    check_range(prize.sales_percent, 0, 100, (*path, "sales_percent"))
    _multiple(prize.times, rules, (*path, "times"))
    check_money(prize.cents + prize.times * max(rules.sales.prices_cents), path)
    if free := prize.free_games:
        path = (*path, "free_games")
        check_name(free.game, (*path, "game"))
        check_range(free.cards, 1, MOST_CARDS, (*path, "cards"))
        check_money(free.price_cents, (*path, "price_cents"), least=1)
        check_money(free.price_cents * free.cards, path)


def _multiple(times: Decimal, rules: Rules, path: Path) -> None:
    for price in rules.sales.prices_cents:
        check_money(times * price, path)
        need(
            times * price % 1 == 0,
            path,
            f"{times} times ${price / 100:.2f} is not whole cents. Change one or the other.",
        )


def _spot(spot: Spot, rules: Rules, path: Path) -> None:
    check_text(spot.name, 12, (*path, "name"))
    check_count(spot.numbers, 0, MOST_BALLS, (*path, "numbers"))
    check_distinct(spot.numbers, (*path, "numbers"))
    for number in spot.numbers:
        need(
            1 <= number <= rules.layout.balls,
            (*path, "numbers"),
            f"there is no ball {number}: they run from 1 to {rules.layout.balls}.",
        )
    _multiple(spot.times, rules, (*path, "times"))
    check_count(spot.between, 0, 16, (*path, "between"))
    narrower = 0
    for index, gap in enumerate(spot.between):
        place = (*path, "between", index)
        check_range(gap.numbers, narrower + 1, rules.layout.balls - 2, (*place, "numbers"))
        need(gap.times > 0, (*place, "times"), "this pays nothing. Leave the gap out.")
        _multiple(gap.times, rules, (*place, "times"))
        narrower = gap.numbers
