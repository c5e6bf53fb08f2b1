"""Card tables in a real browser: on the television, and at the desks."""

import json
from dataclasses import replace

import msgspec
import pytest
from playwright.sync_api import expect

from ballserver.hall.commands import caller, manager
from ballserver.hall.requests import Request
from ballserver.rules.programme import Programme
from tests.ballserver.web.boards import Watched, mid_hand
from tests.ballserver.web.consoles import serving, staffed
from tests.ballserver.web.day import answer, fill, press, visit
from tests.ballserver.web.screens import cut_off, show, signed_in, use
from tests.browsers import window
from tests.halls import TABLE_GAMES, game, sell_to_all
from tests.tools import hardway

SIGNS = str.maketrans("CDHS", "♣♦♥♠")
SMALLEST_CARD_PX = 24


def faces(cards):
    return [text.removesuffix("\ufe0e") for text in cards.all_text_contents()]


def moments(folder, name):
    """A full table as its last seat is on sale, in the middle of its hand, and at the end."""
    with Watched(folder, players=game(name).sales.most_players) as bench:
        bench.play_out(bench.on_sale_to_all(name))
    shown = [board for board in bench.shown if board.table]
    joining = [board for board in shown if board.table.phase == "joining"]
    playing = shown[len(joining) :]
    return joining[-1], playing[len(playing) // 2], playing[-1]


@pytest.fixture
def television(browser, hall):
    with window(browser, hall.url, 1920, 1080) as page:
        page.goto("/flashboard")
        expect(page.get_by_text("No session is open.")).to_be_visible()
        yield page


def test_every_table_fits_a_television_when_it_is_full(television, tmp_path):
    for name in TABLE_GAMES:
        for board in moments(tmp_path / name, name):
            show(television, board)
            table = board.table
            held = [card.face for seat in table.seats for card in seat.cards if card.face]
            for where, cards in ((".turned", table.shown), (".seat", held)):
                drawn = television.locator(f"{where} [role=img]")
                assert faces(drawn) == [card.translate(SIGNS) for card in cards]
            assert television.locator(".turned .back").count() == table.face_down
            assert television.locator(".seat, tbody tr").count() == len(table.seats)
            assert cut_off(television) == [], name
            if held:
                card = television.locator(".seat .playing").last.bounding_box()
                assert card["width"] >= SMALLEST_CARD_PX


def test_large_sums_and_a_long_reason_are_shown_whole(television, tmp_path):
    dear = {"table": {"stake_cents": 1_000_000}, "sales": {"prices_cents": (3_000_000,)}}
    with Watched(tmp_path / "dear", players=0) as bench:
        for _ in range(4):
            bench.player(5_000_000)
        sell_to_all(bench, hand := bench.open_session(game("card-jackpot", **dear)))
        bench.wait()
        bench.do(caller.VoidGame(hand.id, "The lights failed. " * 10))

    for board in (each for each in bench.shown[-4:] if each.table):
        show(television, board)
        assert cut_off(television) == []


def test_staff_watch_a_hand_see_what_it_reserves_and_void_it(browser, tmp_path):
    folder = staffed(tmp_path / "hall", mid_hand("sixty-six")).folder
    with serving(folder) as hall, window(browser, hall.url, 1366, 650) as page:
        signed_in(page, "everyone", "/cashier")
        page.locator(".found button", has_text="Player 1").click()
        expect(page.locator("player-account")).to_contain_text("Kept for a hand$3.75")
        expect(page.get_by_role("row", name="Sixty Six")).to_contain_text("A seat$0.50")

        visit(page, "Caller")
        countdown = page.locator("count-down")
        expect(countdown).not_to_have_text(countdown.inner_text())
        press(page, "Watch")
        watched = page.locator("watched-table")
        expect(watched.locator(".seat.acting")).to_contain_text("Seat 2")
        expect(watched.locator(".turned [role=img]")).to_have_count(2)
        expect(watched.locator(".seat [role=img]")).to_have_count(0)
        assert page.get_by_role("dialog").evaluate("box => box.scrollHeight <= box.clientHeight")
        answer(page, "Done")

        visit(page, "Manager")
        use(page, "Close session", "Close the session")
        expect(page.get_by_text("Let 1 card table finish")).to_be_visible()
        use(page, "Void", "Void the hand", {"Reason": "A dispute"})
        expect(page.get_by_role("region", name="Card tables")).to_have_count(0)
        assert hall.state.ledger["player:1"] == 100_000


def test_a_manager_turns_stakes_on_adds_tables_to_a_programme_and_opens_them(hall, page):
    hall.client("manager").do("settings/profile", name="tribal-class-ii")
    visit(page, "Manager")
    games, adding = page.locator(".games > li"), page.get_by_label("Add a game")
    press(page.get_by_role("row", name="Charity"), "Build from this")
    adding.select_option(label="High-Low")
    expect(games.nth(4)).to_contain_text("Card stakes are off")
    press(page, "Cancel")
    with page.expect_navigation():
        press(page.get_by_role("row", name="Card stakes Off"), "Change")
        page.get_by_label("Allow card tables with stakes").check()
        press(page, "Save")

    press(page.get_by_role("row", name="Charity"), "Build from this")
    adding.select_option(label="High-Low")
    games.nth(4).get_by_label("Stake").fill("1")
    games.nth(4).get_by_label("Bet").fill("")
    adding.select_option(label="BINO")
    expect(games.nth(5).get_by_label("Stake")).to_be_disabled()
    games.nth(4).get_by_label("Bet").fill("2")
    fill(page, {"Programme's name": "Cards"})
    answer(page, "Save the programme")
    press(page.get_by_role("row", name="Cards"), "Open session")
    page.keyboard.press("Enter")

    tables = page.get_by_role("region", name="Card tables").locator("tbody tr")
    expect(tables).to_contain_text(["High-Low", "BINO"])
    table = hall.state.lineup.on_sale()[4].rules.table
    assert (table.stake_cents, table.betting.bet_cents) == (100, 200)


def test_a_television_is_turned_to_the_tables_and_stays_so(hall, television):
    hall.answer(Request(manager.OpenSession(Programme("mixed", (game("line"), game("bino"))))))
    expect(television.get_by_role("heading", name="Any Line")).to_be_visible()

    press(television, "Card tables only")
    expect(television.get_by_role("heading", name="BINO")).to_be_visible()
    television.reload()
    expect(television.get_by_role("heading", name="BINO")).to_be_visible()
    press(television, "Card tables only")
    expect(television.get_by_role("heading", name="Any Line")).to_be_visible()


def test_each_card_is_spoken_once_as_it_turns_even_if_it_is_the_same_again(television, tmp_path):
    _, board, _ = moments(tmp_path / "table", "card-jackpot")
    television.evaluate("said = []; speechSynthesis.speak = (words) => said.push(words.text); 0")
    press(television, "Speak the calls")
    turned = ["10H", "QS", "QS", "AD", "2C"]
    for count in (0, 1, 1, 2, 3, 4, 5):
        later = replace(board, table=replace(board.table, shown=turned[:count]))
        answer = {"body": msgspec.json.encode(later)}
        television.route("**/api/flashboard", lambda route, _, sent=answer: route.fulfill(**sent))
        television.evaluate("document.querySelector('hall-flashboard').refresh()")

    queen = "Queen of spades"
    expected = ["10 of hearts", queen, queen, "Ace of diamonds", "2 of clubs"]
    assert television.evaluate("said") == expected


def test_the_cashier_is_told_of_a_carried_pot_and_can_prove_a_game_of_bino(browser, tmp_path):
    def play(bench):
        short = game("bino", bino={"rounds": 1, "hands": 1})
        bench.open_session(game("ten-common", table={"pile": 1}), short)
        for each in bench.state.lineup.on_sale():
            sell_to_all(bench, each)
            bench.play_out(each)

    with (
        serving(staffed(tmp_path / "hall", play).folder) as hall,
        window(browser, hall.url) as page,
    ):
        hall.client("everyone").do("drawers/open", drawer="front", amount="1")
        signed_in(page, "everyone", "/cashier")
        page.locator(".found button", has_text="Player 1").click()
        expect(page.locator("player-account")).to_contain_text("In carried pots$0.25")
        press(page, "Cash out")
        expect(page.get_by_role("dialog")).to_contain_text("Another $0.25 is in carried pots")
        press(page, "Cancel")

        press(page, "Proof")
        expect(page.get_by_role("option")).to_contain_text(["BINO", "Ten Common Cards"])
        with page.expect_download() as proof:
            page.keyboard.press("Enter")
        checked = json.loads(hardway("proof", "check", proof.value.path(), "--json").stdout)
        assert (checked["ok"], checked["title"]) == (True, "BINO")
