"""Card tables in a real browser: on the television, and at the desks."""

import pytest
from playwright.sync_api import expect

from ballserver.hall.commands import caller
from tests.ballserver.web.boards import Watched, mid_hand
from tests.ballserver.web.consoles import serving, staffed
from tests.ballserver.web.day import answer, fill, press, visit
from tests.ballserver.web.screens import cut_off, show, signed_in, use
from tests.browsers import window
from tests.halls import TABLE_GAMES, game, sell_to_all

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
    with serving(folder) as hall, window(browser, hall.url) as page:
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
        answer(page, "Done")

        visit(page, "Manager")
        use(page, "Close session", "Close the session")
        expect(page.get_by_text("Let 1 card table finish")).to_be_visible()
        use(page, "Void", "Void the hand", {"Reason": "A dispute"})
        expect(page.get_by_role("region", name="Card tables")).to_have_count(0)
        assert hall.state.ledger["player:1"] == 100_000


def test_a_manager_adds_tables_to_a_programme_and_opens_them(hall, page):
    visit(page, "Manager")
    press(page.get_by_role("row", name="Charity"), "Build from this")
    games = page.locator(".games > li")
    for count, name in enumerate(("high-low", "bino"), 5):
        page.get_by_label("Add a game").select_option(name)
        expect(games).to_have_count(count)
    games.nth(4).get_by_label("Stake").fill("1")
    expect(games.nth(5).get_by_label("Stake")).to_be_disabled()
    fill(page, {"Programme's name": "Cards"})
    answer(page, "Save the programme")
    use(page, "Open session", "Open the session", row="Cards")

    tables = page.get_by_role("region", name="Card tables").locator("tbody tr")
    expect(tables).to_contain_text(["High-Low", "BINO"])
    assert hall.state.lineup.on_sale()[4].rules.table.stake_cents == 100
