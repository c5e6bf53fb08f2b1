"""What only a browser can show: layout, text that stays text, and the forms that a day skips."""

import re

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from ballserver.hall.commands import cashier
from ballserver.hall.requests import Request
from ballserver.rules import perm
from ballserver.rules.game import Pattern, Prize
from host_tools import release
from tests.ballserver.web.boards import Watched
from tests.ballserver.web.consoles import PASSWORD
from tests.ballserver.web.day import answer, fill, press, receipt, visit
from tests.ballserver.web.screens import cut_off, show, signed_in, use
from tests.browsers import window
from tests.halls import game, sell_to_all

MARKUP = "<img src=x>=1+1"
SUPERVISOR = {"Their login": "supervisor", "Their password": PASSWORD}
KINDS_OF_BOARD = (
    *("regular", "double-action", "ninety-ball", "words", "u-pick-em", "horse-race", "death"),
    *("wild", "preview", "bonanza-odd", "quick-shot", "reels", "roulette", "acey-deucey"),
)


def moments(folder, name):
    """A real game's board as it goes on sale, in its middle, and at its end."""
    with Watched(folder) as bench:
        bench.play_out(bench.on_sale_to_all(name))
    shown = [board for board in bench.shown if board.game]
    return shown[0], shown[len(shown) // 2], shown[-1]


def test_each_kind_of_game_fits_a_television_and_lights_its_balls(browser, hall, tmp_path):
    with window(browser, hall.url, 1920, 1080) as page:
        page.goto("/flashboard")
        expect(page.get_by_text("No session is open.")).to_be_visible()
        for name in KINDS_OF_BOARD:
            for board in moments(tmp_path / name, name):
                show(page, board)
                game, lit = board.game, page.locator(".lamp.called, .lamp.wild, .lamp.given")
                balls = sorted({*(call.ball for call in game.calls), *game.wild, *game.given})
                assert lit.all_text_contents() == [
                    game.words[n - 1] if game.words else str(n) for n in balls
                ]
                assert cut_off(page) == [], name


@pytest.mark.parametrize("stages", [1, 3, 8])
def test_the_longest_names_of_games_and_stages_are_shown_whole(browser, hall, tmp_path, stages):
    [first] = game("jackpot").stages
    plain = replace(first, jackpot=None, prize=Prize(cents=123_456))
    names = [f"Wandering Meadow Maze {n}W" for n in range(stages)]
    long = tuple(
        replace(plain if n else first, pattern=Pattern(name, (0b11111 << 2 * n,)))
        for n, name in enumerate(names)
    )
    with Watched(tmp_path / "long") as bench:
        playing = bench.open_session(game("line", title="Wednesday Mammoth Bonanz", stages=long))
        sell_to_all(bench, playing)
        bench.play_out(playing)
    boards = [board for board in bench.shown if board.game]
    one_each = {(b.game.phase, *(row.state for row in b.game.prizes)): b for b in boards}
    with window(browser, hall.url, 1280, 720) as page:
        page.goto("/flashboard")
        expect(page.get_by_text("No session is open.")).to_be_visible()
        for board in one_each.values():
            show(page, board)
            assert all(name in page.locator(".prizes").text_content() for name in names)
            assert cut_off(page) == []


def test_the_flashboard_cycles_shapes_and_speaks_each_call_when_asked_to(browser, hall):
    everyone = hall.client("everyone")
    everyone.do("session/open", name="charity")
    for account in (1, 2):
        everyone.do("counter/package", account=account, package="evening")
    everyone.do("floor/calling", mode="manual")
    everyone.do("floor/start", game="g2")
    with window(browser, hall.url) as page:
        page.add_init_script("said = []; speechSynthesis.speak = (words) => said.push(words.text)")
        page.goto("/flashboard")
        for corner in (0, 24):
            expect(page.locator(".shape i").nth(corner)).to_contain_class("on")
        press(page, "Speak the calls")
        everyone.do("floor/call")
        expect(page.locator(".lamp.called")).to_have_count(1)

        [ball] = hall.state.lineup.games["g2"].balls
        assert page.evaluate("said") == [f"{'BINGO'[(ball - 1) // 15]} {ball}"]


def test_at_the_cashiers_desk_text_stays_text_and_a_lost_answer_pays_once(browser, hall):
    hall.client("everyone").do("drawers/open", drawer="front", amount="9,000")
    with window(browser, hall.url, 1024, 768, has_touch=True) as page:
        signed_in(page, "everyone", "/cashier")
        expect(page.locator("#me")).to_have_text("<b>=1+1</b>")
        expect(page.locator(".found b")).to_have_count(2)
        page.keyboard.press("/")
        page.keyboard.type("img")
        hall.answer(Request(cashier.OpenAccount(MARKUP, by="cashier")))
        expect(page.locator(".found b")).to_have_text([MARKUP])
        page.keyboard.type(" src\n")  # The live update has left the focus and the typing alone.
        expect(page.get_by_role("heading", name=MARKUP)).to_be_visible()

        page.keyboard.press("d")
        page.keyboard.type("60,00\n")
        expect(page.get_by_role("alert").filter(has_text="$60.00 or $6000?")).to_be_visible()
        page.route("**/deposit", lambda route: (route.fetch(), route.abort()), times=1)
        fill(page, {"Cash taken": "6000"})
        press(page, "Take the cash")
        expect(page.get_by_role("dialog")).to_contain_text("The hall did not answer")
        fill(page, {"Cash taken": "6000x"})  # A slip on the way must not make it a new deposit.
        press(page, "Take the cash")
        expect(page.get_by_role("dialog")).to_contain_text("is not an amount")
        answer(page, "Take the cash", {"Cash taken": "6000"})
        receipt(page, MARKUP, "New balance$6,000.00")
        assert hall.state.ledger["player:3"] == 600_000

        press(page, "Cash out")
        press(page, "Pay out")
        answer(page, "Pay out", SUPERVISOR)
        receipt(page, "supervisor")
        assert hall.state.ledger["player:3"] == 0

        on_its_way = []
        page.route("**/deposit", lambda route: on_its_way.append(route))
        for arrives in (True, False):
            press(page, "Deposit")
            fill(page, {"Cash taken": "7"})
            press(page, "Take the cash")
            while not on_its_way:
                page.wait_for_timeout(20)
            page.keyboard.press("Escape")
            if arrives:
                on_its_way.pop().continue_()
                receipt(page, "New balance$7.00")
            else:
                on_its_way.pop().abort()
                expect(page.locator(".toasts")).to_contain_text("was not done")


def upload(page, button, verb, data):
    press(page, button)
    file = {"name": "chosen", "mimeType": "application/octet-stream", "buffer": data}
    page.locator("input[type=file]").set_input_files(file)
    answer(page, verb)


def test_the_cashier_looks_after_a_player(hall, page):
    everyone = hall.client("everyone")
    everyone.do("session/open", name="charity")
    everyone.do("drawers/open", drawer="front", amount="100")
    everyone.do("accounts/release", account=2)
    everyone.do("counter/package", account=1, package="evening")
    page.locator(".found button", has_text="Player 1").click()

    use(page, "Move seat", "Seat the player", {"Seat number": "2"})
    assert hall.state.fleet.terminals["T2"].account == "player:1"
    use(page, "Void sale", "Void the sale", {"Reason": "Wrong player"} | SUPERVISOR)
    use(page, "Adjust", "Adjust", {"Amount": "1.50", "Reason": "Goodwill"})
    expect(page.locator(".balance")).to_contain_text("$1,001.50")
    use(page, "Reset PIN", "Set the PIN", {"PIN": "1357"})
    use(page, "Name and ID", "Save", {"Full name": "Player Renamed"})
    use(page, "Limits", "Set the limits", {"Spending": "$25"})
    expect(page.locator("player-account")).to_contain_text("May spend$25.00")
    use(page, "Free the seat", "Sign the player out")
    use(page, "Self-exclude", "Exclude")
    use(page, "Lift", "Lift it", {"Reason": "Wrong account"} | SUPERVISOR)
    press(page, "Statement")
    expect(page.get_by_role("dialog")).to_contain_text("Player Renamed, account 1")
    answer(page, "Done")
    use(page, "Find", "Show it", {"Receipt number": "1"})
    receipt(page, "Player Renamed", "$1,000.00")

    visit(page, "Drawers")
    use(page, "Drop", "Record the drop", {"Cash to the safe": "30"})
    receipt(page, "$30.00")
    assert hall.state.ledger["cash:front"] == -7000


def test_the_manager_looks_after_paper_the_fleet_jackpots_and_staff(hall, page):
    faces = perm.generate("75-ball", 300, bytes(32)).faces
    rows = "".join(f"{100 + n};{';'.join(map(str, face))}\r\n" for n, face in faces.items())
    visit(page, "Paper")
    upload(page, "Import a card file", "Import the cards", rows.encode("utf-8-sig"))
    expect(page.get_by_role("heading", name="75-ball cards 101 to 400")).to_be_visible()

    visit(page, "Terminals")
    upload(page, "Add a release", "Approve it", release.build().archive())
    use(page, "Update", "Order the update", row="T1")
    use(page, "Disable", "Disable it", {"Reason": "Cracked"}, row="T1")
    press(page, "Enable")
    use(page, "Revoke", "Revoke it", row="T2")
    expect(page.locator("tbody tr")).to_contain_text(["Fetching firmware"])
    expect(page.locator("tbody button")).to_have_text(["Disable", "Update", "Revoke"])

    visit(page, "Manager")
    use(page, "Open session", "Open the session", row="Starter")
    change = {"Amount": "300", "Reason": "Carried over"}
    use(page, "Adjust", "Adjust", change, row="Progressive x")
    assert hall.state.ledger["jackpot:progressive-x"] == 30_000

    visit(page, "Staff")
    use(page, "Edit", "Save", {"Name": "Renamed"}, row=re.compile("^Technician"))
    use(page, "New password", "Set the password", {"Password": "another one"}, row="Renamed")
    hall.client().sign_in("technician", "another one")

    visit(page, "Reports")
    for form, start in (("CSV", b"\xef\xbb\xbfSession summary"), ("PDF", b"%PDF")):
        with page.expect_download() as saved:
            press(page, form)
        assert saved.value.path().read_bytes().startswith(start)


def test_every_desk_fits_a_tablet_with_targets_for_fingers(hall, page):
    hall.client("manager").do("session/open", name="charity")
    small = """() => [...document.querySelectorAll("button, select, input, nav a")]
        .filter(e => e.offsetParent && Math.min(e.offsetWidth, e.offsetHeight) < 44)
        .map(e => e.outerHTML)"""
    desks = page.locator("nav a:not([target])").evaluate_all("all => all.map(a => a.pathname)")
    assert len(desks) == 9
    for desk in desks:
        page.goto(desk)
        expect(page.locator(".panel").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 768, desk
        assert page.evaluate(small) == [], desk
