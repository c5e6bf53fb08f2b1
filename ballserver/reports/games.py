"""Game by game, and each kind of game's actual return beside its theoretical one."""

from collections import Counter
from fractions import Fraction

from ballserver.reports.books import Books
from ballserver.reports.document import Body, Cell, Column, Fact, Table, Tie
from ballserver.reports.play import Figures, Play, carry_ties, is_standing, play_ties, table_note
from ballserver.reports.posted import HOLDERS
from ballserver.rules.game import Rules

_GAMES = (
    Column("Game"),
    Column("Session"),
    Column("Title"),
    Column("Started"),
    Column("Status"),
    Column("Players", "number"),
    Column("Cards", "count"),
    Column("Sales", "money"),
    Column("Refunds", "money"),
    Column("Wins", "count"),
    Column("Prizes", "money"),
    Column("Carried", "money"),
    Column("Net", "money"),
)
_RETURNS = (
    Column("Game"),
    Column("Rules"),
    Column("Played", "count"),
    Column("Cards", "count"),
    Column("Net sales", "money"),
    Column("Prizes", "money"),
    Column("Actual", "percent"),
    Column("Theoretical", "percent"),
    Column("Difference", "percent"),
    Column("Ceiling", "percent"),
)


def game_by_game(books: Books) -> Body:
    figures = Play(books).figures
    rows = (
        (
            game.id,
            game.session,
            game.rules.title,
            books.local(game.started),
            game.status,
            game.players,
            game.kept.total(),
            game.sales_cents,
            game.refund_cents,
            game.winners,
            game.prize_cents,
            game.carried_cents,
            game.net_cents,
        )
        for game in figures
    )
    note = (
        "Cards leaves out those that were refunded. Prizes include jackpots, and free games at "
        "their price. A game that runs past either end of this report shows only its part."
    )
    table = Table.of("Games", _GAMES, rows, f"{note} {table_note(figures)}".strip())
    ties = play_ties(books, table.total("Sales"), table.total("Refunds") + table.total("Prizes"))
    ties += carry_ties(books, table.total("Carried"))
    ties.append(Tie("Net", table.total("Net"), _kept_cents(books)))
    return Body([table.without_unused("Carried")], ties)


def returns(books: Books) -> Body:
    by_rules: dict[Rules, list[Figures]] = {}
    apart_cents = 0
    for game in Play(books).figures:
        if not game.whole:
            apart_cents += game.net_cents
        elif not game.for_points:
            by_rules.setdefault(game.rules, []).append(game)
    note = (
        "Theoretical is the long-run return at this report's average attendance, with no bingo "
        "slept and, for chips, on the best spot. Ceiling is the most that the rules return at any "
        "attendance; a floor game with a fixed prize has none. A few games can stray far from both."
    )
    if any(rules.table for rules in by_rules):
        note += " What a card table carries counts as sales of the hand that wins it, if any does."
    rows = sorted((_return_row(*each) for each in by_rules.items()), key=lambda row: row[:2])
    table = Table.of("Return to players", _RETURNS, rows, note)
    kept_cents = table.total("Net sales") - table.total("Prizes") + apart_cents
    return Body(
        [table],
        [Tie("Net sales less prizes, with part games", kept_cents, _kept_cents(books))],
        [Fact("Left out: net of games only partly in this report", apart_cents, "money")],
    )


def _kept_cents(books: Books) -> int:
    return books.posted.net([*HOLDERS, "pot"], ["game"])


def _return_row(rules: Rules, games: list[Figures]) -> tuple[Cell, ...]:
    from ballserver.odds import theoretical_return

    played = [game for game in games if game.kept.total() > 0]
    sales_cents = sum(game.net_sales_cents - game.carried_cents for game in games)
    prize_cents = sum(game.prize_cents for game in games)
    actual = _percent(Fraction(prize_cents, sales_cents)) if sales_cents > 0 else None
    expected = _percent(_expected(rules, played)) if played else None
    return (
        rules.title,
        rules.digest[:8],
        len(played),
        sum(game.kept.total() for game in games),
        sales_cents,
        prize_cents,
        actual,
        expected,
        None if actual is None or expected is None else actual - expected,
        _percent(theoretical_return(rules)),
    )


def _expected(rules: Rules, played: list[Figures]) -> Fraction:
    """Each price's return, weighted by what was staked at that price."""
    from ballserver.odds.returns import return_with

    sold = sum((game.kept for game in played), Counter[int]())
    cards = 1 if is_standing(rules) else round(sold.total() / len(played))
    stakes = {price_cents: price_cents * count for price_cents, count in sold.items()}
    paid = sum(return_with(rules, cards, price) * cents for price, cents in stakes.items())
    return Fraction(paid, sum(stakes.values()))


def _percent(share: Fraction | None) -> int | None:
    return None if share is None else round(share * 10_000)
