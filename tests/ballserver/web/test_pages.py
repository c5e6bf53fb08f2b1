"""What only a browser can show: layout, typing that survives updates, and text that stays text."""

import msgspec
from playwright.sync_api import expect

from ballserver.hall.commands import cashier
from ballserver.hall.requests import Request
from tests.ballserver.web.boards import Watched
from tests.ballserver.web.consoles import PASSWORD
from tests.ballserver.web.day import answer, fill, press, receipt
from tests.browsers import window

MARKUP = "<img src=x>=1+1"
KINDS_OF_BOARD = (
    *("regular", "double-action", "ninety-ball", "words", "u-pick-em", "horse-race", "death"),
    *("wild", "preview", "bonanza-odd", "quick-shot", "reels", "roulette", "acey-deucey"),
)
OVERFLOWING = """() => [...document.querySelectorAll(".board, .pane, .lamp, .card span")]
    .filter(e => e.scrollWidth > e.clientWidth + 2 || e.scrollHeight > e.clientHeight + 2)
    .map(e => e.className + ": " + e.textContent)"""
SHOW = """board => {
    const flashboard = document.querySelector("hall-flashboard");
    flashboard.data = JSON.parse(board);
    flashboard.draw();
}"""


def signed_in(page, login, desk):
    page.goto(desk)
    page.get_by_label("Login").fill(login)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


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
                page.evaluate(SHOW, msgspec.json.encode(board).decode())
                game, lit = board.game, page.locator(".lamp.called, .lamp.wild, .lamp.given")
                balls = sorted({*(call.ball for call in game.calls), *game.wild, *game.given})
                assert lit.all_text_contents() == [
                    game.words[n - 1] if game.words else str(n) for n in balls
                ]
                assert page.evaluate(OVERFLOWING) == [], name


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
        answer(page, "Take the cash")
        receipt(page, MARKUP, "New balance$6,000.00")
        assert hall.state.ledger["player:3"] == 600_000

        press(page, "Cash out")
        press(page, "Pay out")
        answer(page, "Pay out", {"Their login": "supervisor", "Their password": PASSWORD})
        receipt(page, "supervisor")
        assert hall.state.ledger["player:3"] == 0


def test_every_desk_fits_a_tablet_with_targets_for_fingers(browser, hall):
    hall.client("manager").do("session/open", name="charity")
    small = """() => [...document.querySelectorAll("button, select, input, nav a")]
        .filter(e => e.offsetParent && Math.min(e.offsetWidth, e.offsetHeight) < 44)
        .map(e => e.outerHTML)"""
    with window(browser, hall.url, 768, 1024, has_touch=True) as page:
        signed_in(page, "everyone", "/")
        desks = page.locator("nav a:not([target])").evaluate_all("all => all.map(a => a.pathname)")
        assert len(desks) == 9
        for desk in desks:
            page.goto(desk)
            expect(page.locator(".panel").first).to_be_visible()
            assert page.evaluate("document.documentElement.scrollWidth") == 768, desk
            assert page.evaluate(small) == [], desk
