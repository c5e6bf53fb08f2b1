"""The day that docs/operator.md walks through, worked in Chromium against `hardway serve`.

`shoot(page, name)` is called wherever the manual has a picture.
"""

import json
import re
import zipfile
from contextlib import ExitStack
from itertools import product

from playwright.sync_api import expect

from ballserver.folder import HallFolder
from ballserver.rules import plain
from host_tools.demo.seat import Seat
from host_tools.emulator.provision import provision, wifi
from host_tools.emulator.terminal import EmulatedTerminal
from host_tools.enrolment import Identity
from tests.browsers import hardway_serving, window
from tests.tools import hardway

PASSWORD = "plum trombone gravel"
PLAYERS = ("Player One", "Player Two")


def press(where, name):
    where.get_by_role("button", name=name, exact=isinstance(name, str)).click()


def fill(page, fields):
    for label, value in fields.items():
        page.get_by_role("dialog").get_by_label(label, exact=True).fill(value)


def answer(page, verb, fields=None):
    """Fill in the open dialog and send it. It closes only if the hall agrees."""
    fill(page, fields or {})
    asking = page.get_by_role("dialog").element_handle()
    press(page.get_by_role("dialog"), verb)
    outcome = "box => !box.isConnected || box.querySelector('.problem')?.textContent"
    assert page.wait_for_function(outcome, arg=asking).json_value() is True


def receipt(page, *words):
    for each in words:
        expect(page.locator(".slip")).to_contain_text(each)
    answer(page, "Done")


def visit(page, desk):
    page.get_by_role("navigation", name="Desks").get_by_role("link", name=desk).click()


def signer(login):
    return {"Their login": login, "Their password": PASSWORD}


class Day:
    def __init__(self, browser, folder, shoot=lambda page, name: None):
        self.browser, self.folder, self.shoot = browser, folder, shoot
        self.hall = HallFolder(folder / "hall")

    def work(self):
        """Returns the audit's report on the export that the manager downloads."""
        naming = ("--name", "Riverside Hall", "--timezone", "America/Phoenix")
        made = hardway("init", self.hall.path, *naming, "--json")
        with ExitStack() as self.stack:
            ports = ("--terminals", "0", "--console", "0")
            printed, self.url = self.stack.enter_context(
                hardway_serving("serve", self.hall.path, *ports)
            )
            self.key = self.folder / "hall.vkey"
            self.key.write_text(json.loads(made.stdout)["key"])
            self.port = int(re.search(r"Terminals connect to \S+:(\d+)", printed)[1])
            self.manager = self.sign_in("manager", json.loads(made.stdout)["password"])
            self.television = self.stack.enter_context(window(self.browser, self.url, 1280, 720))
            self.television.goto("/flashboard")
            self.add_staff()
            self.enrol_terminals()
            self.build_programme()
            self.open_doors()
            self.seat_players()
            self.sell_paper()
            self.call_drawn_game()
            self.call_blower_game()
            self.void_game()
            self.pay_winners()
            self.prove_a_game()
            self.close_the_night()
            return self.audit()

    def sign_in(self, login, password=PASSWORD):
        page = self.stack.enter_context(window(self.browser, self.url))
        page.goto("/")
        page.get_by_label("Login").fill(login)
        page.get_by_label("Password").fill(password)
        page.keyboard.press("Enter")
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()
        return page

    def add_staff(self):
        page = self.manager
        visit(page, "Staff")
        for login, role in (("till", "cashier"), ("mic", "caller"), ("floor", "supervisor")):
            press(page, "Add staff")
            page.locator(f"input[value={role}]").check()
            answer(
                page, "Add the login", {"Name": role.title(), "Login": login, "Password": PASSWORD}
            )
        expect(page.locator("tbody tr")).to_have_count(4)
        self.cashier, self.caller = self.sign_in("till"), self.sign_in("mic")

    def enrol_terminals(self):
        page, self.seats = self.manager, []
        visit(page, "Terminals")
        for number in (1, 2):
            press(page, "Enrol")
            with page.expect_download() as keys:
                answer(
                    page,
                    "Enrol and save its keys",
                    {"Serial number": f"T-{number}", "Seat": str(number)},
                )
            terminal = EmulatedTerminal(self.folder / f"terminal-{number}")
            provision(terminal, Identity.load(keys.value.path()), wifi("127.0.0.1", self.port))
            self.seats.append(Seat(number, number, self.stack.enter_context(terminal)))
            self.stack.enter_context(self.seats[-1].scripted(0.05))
        expect(page.locator(".badge", has_text="Online")).to_have_count(2)

    def build_programme(self):
        page = self.manager
        visit(page, "Manager")
        press(page.get_by_role("row", name="Charity"), "Build from this")
        games = page.locator(".games > li")
        press(games.nth(3), "Remove the game")
        press(games.nth(0), "Remove the game")
        page.get_by_label("Add a game").select_option("blower")
        press(games.nth(2), "Move up")
        blower = games.nth(1)
        press(blower.locator(".stage").nth(2), "Remove the stage")
        blower.get_by_label("Prize").nth(0).fill("100")
        blower.get_by_label("Prize").nth(1).fill("2,500")
        fill(page, {"Programme's name": "Friday night", "Cards a game": "3"})
        self.shoot(page, "programme")
        answer(page, "Save the programme")

    def open_doors(self):
        page = self.manager
        press(page.get_by_role("row", name="Friday night"), "Open session")
        answer(page, "Open the session")
        press(page, "Ball check")
        answer(page, "Record the check", {"The hall's licence number": "B-1024"})
        expect(page.get_by_text("Balls checked")).to_be_visible()
        visit(page, "Paper")
        press(page, "Issue")
        answer(page, "Issue the paper", {"First card": "8001", "Last card": "8060"})
        expect(page.get_by_text("8001–8060")).to_be_visible()
        press(page, "Print")
        with page.expect_download() as sheets:
            answer(page, "Save the PDF")
        assert sheets.value.path().read_bytes().startswith(b"%PDF")
        press(self.cashier, "Open drawer")
        answer(self.cashier, "Open the drawer", {"Opening float": "$500.00"})
        receipt(self.cashier, "Opening float", "$500.00")

    def seat_players(self):
        page = self.cashier
        for seat, name in zip(self.seats, PLAYERS, strict=True):
            press(page, "New account")
            fill(page, {"Full name": name, "ID number": f"D{seat.number}234567", "PIN": "2468"})
            answer(
                page, "Open the account", {"Date of birth": "1960-04-01", "Expires": "2099-01-01"}
            )
            expect(page.get_by_role("heading", name=name)).to_be_visible()
            page.keyboard.press("d")
            fill(page, {"Cash taken": "40"})
            page.get_by_role("button", name="Take the cash").dblclick()
            receipt(page, name, "$40.00")
            press(page, "Assign seat")
            answer(page, "Seat the player", {"Seat number": str(seat.number)})
            press(page, "Sell package")
            answer(page, "Sell the package")
            receipt(page, "Postage Stamp, 3 cards", "$6.00")
            seat.buy("Blower Bingo", 2)
            expect(page.get_by_role("row", name="Blower Bingo")).to_be_visible()
            seat.rest()
            expect(page.locator(".balance")).to_contain_text("$38.00")

    def sell_paper(self):
        page = self.cashier
        for first in (8001, 8004):
            press(page, "Sell 75-ball paper")
            expect(page.locator(".price")).to_have_text("3 cards: $9.00")
            answer(page, "Take the cash")
            receipt(page, "$9.00", "Prizes are paid to its bearer")
            expect(page.locator(".rows li").last).to_contain_text(f"{first}–")
        press(page.locator(".rows li").last, "Void")
        answer(page, "Void the sale", {"Reason": "Changed their mind"} | signer("floor"))
        receipt(page, "Void sale", "$9.00", "floor")
        expect(page.locator(".rows li")).to_have_count(1)
        self.shoot(page, "cashier")
        visit(self.manager, "Manager")
        expect(self.manager.get_by_text("Count 1 drawer")).to_be_visible()
        self.shoot(self.manager, "manager")

    def call_drawn_game(self):
        page = self.caller
        page.keyboard.press("m")
        expect(page.get_by_role("button", name="Manual")).to_have_attribute("aria-pressed", "true")
        press(page, "Start Postage Stamp")
        for calls in (1, 2):
            press(page, "Call the next ball")
            expect(page.locator(".history li")).to_have_count(calls)
        expect(self.television.locator(".lamp.called")).to_have_count(2)
        for seconds in (4, 3, 2, 1, 0.5):
            press(page, "Faster")
            expect(page.get_by_text(f"{seconds} s a ball")).to_be_visible()
        page.keyboard.press("a")
        expect(page.get_by_role("button", name=re.compile("Confirm"))).to_be_visible()
        self.shoot(page, "caller")
        page.keyboard.press("w")
        expect(self.television.locator(".spotlight.paid")).to_contain_text("$50.00")
        self.shoot(self.television, "flashboard")

    def call_blower_game(self):
        """The test is the blower, so it can give the line to paper and the corners to a seat."""
        page = self.caller
        press(page, "Start Blower Bingo")
        expect(page.get_by_label("Ball number")).to_be_visible()
        lineup = self.hall.state().lineup
        paper, line, corners = _lucky_cards(lineup.games[lineup.playing])
        slip = next(ball for ball in range(1, 76) if ball not in line)
        self.key_in([slip])
        page.locator(".history button").click()
        answer(page, "Correct the ball", {"The ball that really came out": str(line[0])})
        self.check(paper, "no bingo")
        self.key_in(line[1:])
        self.check(paper, "good bingo")
        press(page, "Confirm 1 winner")
        expect(self.television.locator(".spotlight.paid")).to_contain_text(f"Card {paper}")
        self.key_in(corners)
        press(page, "Confirm 1 winner")
        expect(self.television.locator(".spotlight.paid")).to_contain_text("$2,500.00")

    def key_in(self, balls):
        page = self.caller
        for ball in balls:
            before = page.locator(".history li").count()
            expect(page.locator("form.next:not([aria-busy]) input")).to_have_value("")
            page.get_by_label("Ball number").fill(str(ball))
            page.keyboard.press("Enter")
            expect(page.locator(".history li")).to_have_count(before + 1)

    def check(self, card, verdict):
        self.caller.get_by_label("Card number").fill(str(card))
        self.caller.keyboard.press("Enter")
        expect(self.caller.get_by_role("dialog")).to_contain_text(f"Card {card}: {verdict}")
        expect(self.television.locator(".spotlight")).to_contain_text(verdict, ignore_case=True)
        self.shoot(self.caller, "check")
        answer(self.caller, "Done")

    def void_game(self):
        page = self.caller
        page.keyboard.press("p")
        expect(page.get_by_role("button", name="Pause")).to_have_attribute("aria-pressed", "true")
        press(page, "Start Crazy Kite")
        press(page, "Void game")
        answer(page, "Void the game", {"Reason": "The wrong pattern was announced"})
        expect(self.television.get_by_text("Void: stakes returned")).to_be_visible()

    def pay_winners(self):
        page = self.cashier
        press(page, "Handpay")
        fill(page, {"Address": "1 Main Street", "Taxpayer number": "000-00-0000"})
        self.shoot(page, "handpay")
        answer(page, "Release the prize")
        press(page, "Pay $103.00")
        answer(page, "Pay out")
        receipt(page, "Paper payout", "$103.00")
        visit(page, "Drawers")
        press(page, "Fill")
        answer(page, "Record the fill", {"Cash from the safe": "2,500"})
        receipt(page, "$2,500.00")
        visit(page, "Cashier")
        for name in PLAYERS:
            page.get_by_label("Find a player").fill(name.lower())
            page.keyboard.press("Enter")
            expect(page.get_by_role("heading", name=name)).to_be_visible()
            press(page, "Cash out")
            answer(page, "Pay out")
            receipt(page, name, "New balance$0.00")

    def prove_a_game(self):
        page = self.cashier
        press(page, "Proof")
        page.get_by_role("dialog").get_by_role("combobox").select_option("g1")
        with page.expect_download() as proof:
            answer(page, "Save the proof")
        checked = hardway("proof", "check", proof.value.path(), "--key", self.key, "--json")
        proven = json.loads(checked.stdout)
        assert (proven["ok"], proven["title"], len(proven["cards"])) == (True, "Postage Stamp", 3)

    def close_the_night(self):
        page = self.manager
        press(page, "Close session")
        answer(page, "Close the session")
        page.get_by_role("link", name="Return 57 unsold paper cards").click()
        press(page, "Return")
        answer(page, "Return the paper")
        # $3,000 from the safe, and $16 of cards played, less $2,650 in prizes.
        visit(self.cashier, "Drawers")
        press(self.cashier, "Count and close")
        answer(self.cashier, "Record the count", {"Cash counted": "366"})
        press(self.cashier, "Second count")
        answer(self.cashier, "Record the count", {"Cash counted": "366.00"} | signer("mic"))
        receipt(self.cashier, "Variance$0.00")
        visit(page, "Manager")
        expect(page.locator(".checklist .done")).to_have_count(5)
        visit(page, "Reports")
        expect(page.locator("reports-desk .banner.good")).to_be_visible()
        self.shoot(page, "report")
        for report in page.get_by_role("navigation", name="Reports").get_by_role("button").all():
            report.click()
            shown = page.get_by_role("region", name=report.inner_text(), exact=True)
            expect(shown.locator(".banner.good")).to_be_visible()

    def audit(self):
        visit(self.manager, "Audit")
        with self.manager.expect_download() as export:
            self.manager.get_by_role("link", name="Download the export").click()
        with zipfile.ZipFile(export.value.path()) as archive:
            archive.extractall(self.folder / "export")
        audited = hardway("audit", self.folder / "export", "--key", self.key, "--json")
        return json.loads(audited.stdout)


def _lucky_cards(game):
    """A paper card, its top row, and the further balls for one electronic card's corners.

    No other card wins on them, and the last of those balls is the one that wins.
    """
    line, corners = (stage.pattern.shapes for stage in game.rules.stages)

    def winners(shapes, balls):
        marks = dict.fromkeys([0, *balls], 0)
        cards = game.cards.values()
        return [c for c in cards if plain.made_on(c.face, game.rules.layout, shapes, marks)]

    on_paper = [card for card in game.cards.values() if card.account.startswith("paper")]
    electronic = [card for card in game.cards.values() if card not in on_paper]
    for paper, seated in product(on_paper, electronic):
        row = list(paper.face[:5])
        more = [seated.face[at] for at in (0, 4, 20, 24) if seated.face[at] not in row]
        if winners(line, row) == [paper] and winners(corners, row + more) == [seated]:
            return paper.number, row, more
    raise AssertionError("every pair of cards ties")
