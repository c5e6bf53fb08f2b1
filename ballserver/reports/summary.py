"""A session or period in brief: licence, ball check, players, sales, prizes and cash."""

from ballserver.journal.entries import desk, hall, money
from ballserver.ledger import accounts
from ballserver.reports.books import Books
from ballserver.reports.document import Body, Column, Fact, Table, Tie
from ballserver.reports.play import Figures, Play, carry_ties, play_ties, table_note
from ballserver.reports.posted import HOLDERS
from ballserver.reports.pots import carried_pots
from ballserver.reports.shifts import cash_table, cash_ties, shifts_of

_PLAY = (
    Column("Game"),
    Column("Played", "count"),
    Column("Void", "count"),
    Column("Electronic sales", "money"),
    Column("Paper sales", "money"),
    Column("Refunds", "money"),
    Column("Cash prizes", "money"),
    Column("Free games won", "money"),
    Column("Carried", "money"),
    Column("Net", "money"),
)
_RESULT = (Column("Item"), Column("Amount", "money"))
_CHECKS = tuple(map(Column, ("Session", "Time", "Supervisor", "Licence", "Result", "Note")))


def summary(books: Books) -> Body:
    play = Play(books)
    games, cash = _play_table(play), cash_table(shifts_of(books))
    checks = [check for _, check in books.each(desk.BallsChecked)]
    result = _result_table(books, games, cash)
    sales_cents = games.total("Electronic sales") + games.total("Paper sales")
    prize_cents = games.total("Cash prizes") + games.total("Free games won")
    with_accounts = sum(map(accounts.is_player, play.players))
    facts = [
        Fact("Licence", ", ".join(dict.fromkeys(c.licence for c in checks)) or "Not recorded"),
        Fact("Sessions opened", sum(1 for _ in books.each(hall.SessionOpened)), "count"),
        Fact("Players with accounts", with_accounts, "count"),
        Fact("Paper buyers", len(play.players) - with_accounts, "count"),
        Fact("Sales less refunds", sales_cents - games.total("Refunds"), "money"),
        Fact("Prizes", prize_cents, "money"),
        Fact(
            "Most paid in one game", max((g.prize_cents for g in play.figures), default=0), "money"
        ),
        Fact("Cash counted", cash.total("Counted"), "money"),
    ]
    checked = (
        (
            c.session,
            books.local(c.time),
            c.by,
            c.licence,
            "Passed" if c.passed else "Failed",
            c.note,
        )
        for c in checks
    )
    checks_table, pots = Table.of("Ball checks", _CHECKS, checked), carried_pots(books)
    gained_cents = books.posted.net([*HOLDERS, "pot", "cash", "hall"], ["house", "game", "jackpot"])
    return Body(
        [games.without_unused("Carried"), cash, *pots.tables, result, checks_table],
        [
            *play_ties(books, sales_cents, prize_cents + games.total("Refunds")),
            *carry_ties(books, games.total("Carried")),
            *pots.ties,
            *cash_ties(books, cash),
            Tie("Result", result.total("Amount"), gained_cents),
        ],
        facts,
        sign_offs=("Supervisor", "Manager"),
    )


def _play_table(play: Play) -> Table:
    by_title: dict[str, list[Figures]] = {}
    for game in play.figures:
        by_title.setdefault(game.rules.title, []).append(game)
    rows = (
        (
            title,
            sum(game.status == "Played" for game in games),
            sum(game.status == "Void" for game in games),
            sum(game.electronic_cents for game in games),
            sum(game.paper_cents for game in games),
            sum(game.refund_cents for game in games),
            sum(game.cash_prize_cents for game in games),
            sum(game.free_game_cents for game in games),
            sum(game.carried_cents for game in games),
            sum(game.net_cents for game in games),
        )
        for title, games in by_title.items()
    )
    return Table.of("Sales and prizes", _PLAY, rows, table_note(play.figures))


def _result_table(books: Books, games: Table, cash: Table) -> Table:
    adjusted_cents = sum(entry.cents for _, entry in books.each(money.AccountAdjusted))
    less = "refunds, prizes and carried pots" if games.total("Carried") else "refunds and prizes"
    rows = [
        (f"Sales less {less}", games.total("Net")),
        ("Adjustments to players' accounts", -adjusted_cents),
        ("Cash over or short", cash.total("Variance")),
    ]
    between = (t for _, t in books.each(money.Transfer) if t.reason.startswith("linked-"))
    if linked := [t.cents if accounts.is_hall(t.source) else -t.cents for t in between]:
        rows.append(("Due from linked halls, less due to them", sum(linked)))
    note = "This includes what is set aside in jackpot pools, and stakes in games not yet over."
    return Table.of("Result", _RESULT, rows, note)
