"""A hall that has done a little of everything."""

import re
import subprocess

from msgspec.structs import replace

from ballserver import reports
from ballserver.hall.commands import caller, cashier, counter, drawers, manager, paper, players
from ballserver.hall.commands import staff as staffing
from ballserver.hall.commands.supervisor import AdjustJackpot, CheckBalls
from ballserver.hall.holders import Winner
from ballserver.hall.passwords import Cost, hash_password
from ballserver.rules.game import FreeGames, Jackpot, Prize, Stage
from tests.halls import CATALOGUE, game, key_in, open_any, sell_to_all
from tests.tools import program

WINNER = Winner("=1+1", "<b>12 Łąka Road</b> & 王", "123456789", "Passport X1234567")
LINE = game("line").stages[0].pattern


def blower(name, prize, jackpot=None):
    """One line, at $2 a card, on balls that the test keys in."""
    rules = game(
        "line",
        balls={"source": "keyed"},
        sales={"prices_cents": (200,), "schedule": "programme"},
        stages=(Stage(LINE, prize, jackpot=jackpot),),
    )
    return replace(rules, name=name, title=name.title())


def hire(bench):
    password = hash_password("correct horse battery", Cost(n=16, p=1))
    for login, role in (("manager", "manager"), ("ann", "cashier"), ("sue", "supervisor")):
        bench.do(staffing.AddStaff(login, login.title(), (role,), password))


def win(bench, started, account):
    """Key in one card's top row, which no other card can then have completed alone."""
    card = started.cards_of(started.hands[account])[0]
    bench.do(caller.StartGame())
    key_in(bench, started, card.face[:5])
    bench.do(caller.ClaimCard(card.number))
    bench.do(caller.ConfirmWinners())


def known_night(bench):
    """Session s1, whose every figure the tests work out by hand."""
    hire(bench)
    bench.do(drawers.OpenDrawer("open", "front", 50_000, by="ann"))
    one, two = bench.player(0), bench.player(0)
    bench.do(cashier.UpdateHolder(two.number, "@SUM(A1);-2+3"))
    bench.do(cashier.Deposit("one", one.number, 10_000, by="ann"))
    bench.do(cashier.Deposit("two", two.number, 6_000, by="ann"))
    pool = Jackpot("big", within=30, seed_cents=250_000, sales_percent=10)
    bench.open_session(
        blower("early", Prize(cents=1500, free_games=FreeGames("late", 2, 200))),
        blower("rich", Prize(cents=1000), pool),
        blower("spoilt", Prize(cents=1000)),
        blower("late", Prize(cents=1000)),
        caller="live",
    )
    early, rich, spoilt, late = bench.state.lineup.on_sale()
    bench.do(CheckBalls("A-1234", by="sue"))
    bench.do(paper.IssuePaper("75-ball", 201, 210))
    bench.do(paper.SellPaper("sold", "75-ball", 201, 202, by="ann"))
    walk_in = bench.state.desk.receipts
    bench.do(paper.SellPaper("regretted", "75-ball", 203, 203, by="ann"))
    regret = f"paper:{bench.state.desk.receipts}"
    bench.do(counter.VoidSale("void", regret, "Changed her mind", "sue", by="ann"))
    for each in (early, rich, spoilt, late):
        one.buy(each, 1)
        two.buy(each, 3)
    bench.do(cashier.ReturnCards(two.number, late.id, "Leaving early"))
    win(bench, early, one.account)
    win(bench, rich, one.account)
    bench.do(caller.VoidGame(spoilt.id, "<i>Blower</i> jammed"))
    one.buy(late, 1)
    win(bench, late, f"paper:{walk_in}")
    bench.do(AdjustJackpot("trim", "big", -5_000, "Seeded too high", by="sue"))
    bench.do(players.Adjust("goodwill", two.number, 250, "Spilt drink", ("sue",)))
    bench.do(manager.CloseSession())
    bench.do(cashier.ReleaseHandpay(one.number, WINNER, ("sue",), by="ann"))
    bench.do(drawers.FillDrawer("fill", "front", 300_000, by="ann"))
    bench.do(cashier.CashOut("out", one.number, 250_000, by="ann"))
    bench.do(paper.PayPaper("pay", walk_in, by="ann"))
    bench.do(drawers.DropCash("drop", "front", 100_000, by="ann"))
    for at, (by, cents) in enumerate((("ann", 1), ("sue", 2), ("ann", 16_000), ("sue", 16_000))):
        bench.ask(drawers.CountDrawer(f"count-{at}", "front", cents, by=by))


def every_game(bench):
    """A session of each shipped game, with one more game left on sale at the end."""
    bench.player(1_000_000), bench.player(1_000_000)
    for player in bench.players:
        bench.do(cashier.Deposit(f"more-{player.number}", player.number, 500_000))
    for name in CATALOGUE.game_names():
        if game(name).cards.kind == "words" and not bench.state.play_money:
            continue
        opened = open_any(bench, name)
        while not opened.selling:
            bench.step(opened.id)
        sell_to_all(bench, opened)
        bench.play_out(opened)
        bench.do(manager.CloseSession())
    sell_to_all(bench, open_any(bench, "line"))


def of_session(store, name, session="s1"):
    return reports.build(name, store, reports.session_span(store, session))


def table(report, title):
    return next(each for each in report.tables if each.title == title)


def rows(report, title):
    found = table(report, title)
    return [dict(zip((c.title for c in found.columns), row, strict=True)) for row in found.rows]


def totals(report, title):
    found = table(report, title)
    return dict(zip((column.title for column in found.columns), found.totals, strict=True))


def facts(report):
    return {fact.label: fact.value for fact in report.facts}


def text_of(pdf):
    """As another program reads it, with its white space evened out."""
    command = [program("pdftotext"), "-raw", "-", "-"]
    read = subprocess.run(command, input=pdf, capture_output=True, check=True, timeout=60)
    return re.sub(r"\s+", " ", read.stdout.decode())
