"""Prizes against the odds: every one can be won, and together they don't outrun the stakes."""

from collections import Counter
from fractions import Fraction

from ballserver.odds import paytable, returns, sampled
from ballserver.odds.one_card import Card
from ballserver.rules import wild
from ballserver.rules.game import Rules
from ballserver.rules.soundness.unsound import Path, Unsound, need


def check(rules: Rules) -> None:
    if rules.at_table:  # Its players win each other's stakes, and nothing else.
        return
    if rules.spots:
        _spots(rules)
        return
    _stages(rules)
    _rows_in_reach(rules)
    for price in rules.sales.prices_cents:
        _rows_unshadowed(rules, price)
    _return(rules)


def _spots(rules: Rules) -> None:
    """A player sees the gap before betting, so each must be fair to the hall by itself."""
    places: list[Path] = []
    for index, spot in enumerate(rules.spots):
        gaps = [("spots", index, "between", gap) for gap in range(len(spot.between))]
        places += gaps or [("spots", index)]
    for path, bet in zip(places, returns.bets(rules), strict=True):
        need(
            bet.paid <= 1,
            (*path, "times"),
            f"'{bet.name}' returns {_percent(bet.paid)} of its stakes. "
            f"Pay at most {int(100 / bet.chance) / 100:g} times.",
        )


def _stages(rules: Rules) -> None:
    card = Card.of(rules)
    most_cards = rules.sales.most_players * rules.cards.most
    played: Counter[frozenset[int]] = Counter()
    for index, stage in enumerate(rules.stages):
        shapes = frozenset(stage.pattern.shapes)
        played[shapes] += 1
        need(
            not 0 < most_cards < played[shapes],
            ("stages", index),
            f"this prize can't be won: a card wins a pattern once, and {most_cards} are sold.",
        )
        if stage.jackpot:
            calls = returns.jackpot_calls(rules, stage.jackpot)
            fewest = _fewest_calls(rules, card, index)
            need(
                calls >= fewest,
                ("stages", index, "jackpot", "within"),
                f"this jackpot can't be won: '{stage.pattern.name}' takes at least {fewest} calls.",
            )


def _fewest_calls(rules: Rules, card: Card, index: int) -> int:
    """A stage waits for those before it, and the first ball may mark wild numbers too."""
    firsts = [wild.next_call(rules.balls, [], ball).wild for ball in range(1, card.balls + 1)]
    fewest = 1
    for stage in rules.stages[: index + 1]:
        needs = []
        for shape in stage.pattern.shapes:
            columns = [sum(shape >> square & 1 for square in group) for group in card.groups]
            needs += [sum(columns) - _marked_at_once(columns, numbers) for numbers in set(firsts)]
        fewest = max(fewest, min(needs))
    return fewest


def _marked_at_once(columns: list[int], wilds: tuple[int, ...]) -> int:
    """The most of a shape's squares that these wild numbers could mark."""
    in_column = Counter((number - 1) // 15 for number in wilds)
    return sum(min(squares, in_column[column]) for column, squares in enumerate(columns))


def _rows_in_reach(rules: Rules) -> None:
    card = Card.of(rules)
    for index, row in enumerate(rules.paytable):
        fewest = card.fewest_calls(row.pattern.shapes)
        need(
            row.within >= fewest,
            ("paytable", index, "within"),
            f"this prize can't be won: '{row.pattern.name}' takes at least {fewest} calls.",
        )


def _rows_unshadowed(rules: Rules, price_cents: int) -> None:
    card, rows = Card.of(rules), paytable.sheet(rules, price_cents).rows
    awards = [row.award for row in rows]
    for rank, row in enumerate(rows):
        if row.chance == row.error == 0 or paytable.is_shadowed(card, row.award, awards[:rank]):
            raise Unsound(
                ("paytable", row.index),
                f"this prize can't be won: a card that makes '{row.award.pattern.name}' within "
                f"{row.award.within} calls always has {_shadow(card, rows, rank)}, and is paid "
                "that instead. Pay more for this row, or take it out.",
            )


def _shadow(card: Card, rows: tuple[paytable.Row, ...], rank: int) -> str:
    for row in rows[:rank]:
        if paytable.is_shadowed(card, rows[rank].award, [row.award]):
            return f"row {row.index + 1} ('{row.award.pattern.name}') too"
    return "a row that pays as much or more"


def _return(rules: Rules) -> None:
    """A hall may guarantee a floor game's prizes on a thin night, but not on every night."""
    sales = rules.sales
    path = ("paytable",) if rules.paytable else ("stages",)
    shares = sum(
        stage.prize.sales_percent + (stage.jackpot.sales_percent if stage.jackpot else 0)
        for stage in rules.stages
    )
    for price in sales.prices_cents:
        sheet = paytable.sheet(rules, price)
        paid, when = sheet.paid + Fraction(shares) / 100, ""
        if returns.has_fixed_prizes(rules) and paid <= 1:
            if sales.schedule != "programme":
                cards, when = sales.least_players, f" with {sales.least_players} players"
            else:
                cards, when = sales.most_players * rules.cards.most, " even when sold out"
            if 0 < cards <= sampled.MOST_CARDS:
                paid = returns.return_with(rules, cards, price)
        about = "up to " if sheet.paid_error else ""
        need(
            paid + sheet.paid_error <= 1,
            path,
            f"the game returns {about}{_percent(paid + sheet.paid_error)} of its sales at "
            f"${price / 100:,.2f}{when}. Lower the prizes until that is 100% or less.",
        )


def _percent(share: Fraction) -> str:
    """Rounded up, so that a hair over 100% doesn't read as 100%."""
    return f"{-(-share * 10_000 // 1) / 100:,.2f}%"
