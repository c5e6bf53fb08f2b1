"""Recall and the report tell a hand move by move, and show no card before its deck's reveal."""

import re

import msgspec
import pytest
from playwright.sync_api import expect

from ballserver.hall.commands import caller, cashier, seats
from ballserver.rules.table.deck import names
from host_tools.audit.recall.recall import text
from tests.browsers import chromium, window
from tests.halls import TABLE_GAMES, game
from tests.host_tools.audit.test_cheats_in_bets import BINGO, NO_BINGO
from tests.host_tools.audit.test_cheats_in_bino import CUT, HANDS, begin, slap
from tests.host_tools.audit.test_page import written
from tests.host_tools.audit.test_recall import asked
from tests.tables import Hand


def cards_in(recalled):
    everything = msgspec.json.encode(recalled).decode() + " ".join(text(recalled))
    return set(re.findall(r"\b(?:10|[2-9AJQK])[CDHS]\b", everything))


def test_a_hand_is_told_move_by_move_with_every_hand_at_the_end(floor, stack):
    stack.append(NO_BINGO.replace("9C", "4H"))
    hand = floor.deal("betting-rounds")
    hand.act("check bet call")
    hand.run()
    recalled = asked(floor, seat=1)
    assert recalled.answer == [
        "Account 1 put in $0.25 and won nothing.",
        "It was dealt 2C 2D 2H 3S 3C. 2C 2D 2H 3S 3C had not been called.",
        "It had no move on record in time, so it was folded.",
        "The pot paid $1.25 to account 3 (High).",
    ]
    assert [each.what for each in recalled.replay.moments if each.kind in ("move", "turned")][
        :5
    ] == [
        "Account 1 checked",
        "Account 2 bet $0.25",
        "Account 3 called with $0.25",
        "Account 1 ran out of time and folded",
        "Call 1: 4H, covering 1 of account 2's and 1 of account 3's",
    ]
    assert re.search(
        r"\(4C\) +5C +6C +7C +8C +account 2, high total 26\n", "\n".join(text(recalled))
    )


def test_a_showdown_gives_each_total_and_the_one_that_won(floor, stack):
    stack.append(NO_BINGO)
    floor.deal("high-low").run()
    recalled = asked(floor, account=1)
    assert recalled.answer[2:4] == [
        "Its total for “High” was 12, and 33 won.",
        "Its total for “Low” was 12, which won.",
    ]
    assert recalled.replay.hands[1].notes[:2] == ["high total 30", "low total 30"]


def test_a_lone_player_of_bino_is_told_of_no_cut(floor):
    floor.open_session(game("bino-practice", bino={"hands": 1}))
    told = "\n".join(text(asked(floor, game=floor.play("bino-practice").id)))
    assert ("The cut" in told, "was dealt by account 1" in told) == (False, True)


def test_a_player_taken_out_of_bino_is_not_said_to_have_run_out_of_time(floor):
    playing = begin(floor)
    floor.do(seats.ReleaseSeat(1))
    floor.wait()
    told = [each.what for each in asked(floor, game=playing.id).replay.moments]
    assert "Account 1 was at no terminal, and so left the game" in told


def test_a_live_halls_recall_has_only_the_cards_that_have_turned(floor):
    hand = floor.deal("ten-common")
    floor.wait(), floor.wait()
    recalled = asked(floor, account=1)
    assert cards_in(recalled) == set(hand.called.split())
    assert recalled.answer[-1] == "Its cards are still face down."
    floor.do(caller.VoidGame(hand.game.id, "Fault"))
    assert len(cards_in(asked(floor, game="g1", account=1))) == 2 + 15


def test_a_hand_voided_before_the_callers_deck_is_touched_is_still_retold(floor):
    hand = floor.deal("card-bingo")
    dealt = hand.cards_of(floor.players[0])
    floor.do(caller.VoidGame(hand.game.id, "Fault"))
    assert asked(floor, game="g1", account=1).answer[1].startswith(f"It was dealt {dealt}.")


def test_a_carried_pot_is_told_as_it_leaves_and_as_it_comes_back(floor, stack):
    stack += [NO_BINGO, BINGO]
    first, second = (floor.deal("ten-common").run().game.id for _ in range(2))
    assert "$0.75 carried in the pot of" in " ".join(text(asked(floor, game=first)))
    assert "$0.75 came from the pot of" in " ".join(text(asked(floor, game=second)))


def test_a_player_who_gave_up_the_seat_is_told_so(floor):
    floor.do(cashier.ReturnCards(1, floor.sell("ten-common").id, "Changed mind"))
    assert "left the table before the deal" in asked(floor, game="g1", account=1).answer[0]


def test_bino_shows_its_working_and_its_sheet_but_not_the_hand_in_play(floor, stack):
    stack += [CUT, HANDS]
    playing = begin(floor)
    slap(playing, floor.players[2], floor.players[1])
    floor.wait(), floor.wait()
    recalled = asked(floor, account=3)
    assert cards_in(recalled) == {*CUT.split(), *HANDS.split()}
    told = [each.what for each in recalled.replay.moments if each.kind == "prize"]
    assert "2H with QH 9D 7C 4H (2 against 1101, which is 13): 22 points, doubled" in told[1]
    assert "held 5C KS 8S 6S 4S and did not slap in time: 0 points" in told[2]
    assert recalled.answer[0] == "Account 3 scored 32 points."
    floor.do(caller.VoidGame(playing.id, "Fault"))
    dealt = names(playing.sheet.hand("player:3").cards(playing.decks))
    assert f"It was dealt {dealt}." in asked(floor, account=3).answer


@pytest.mark.parametrize("name", TABLE_GAMES)
def test_every_table_is_retold_with_what_each_player_paid_and_won(floor, name):
    floor.open_session(game(name, **{"bino": {"hands": 1, "rounds": 1}} if "bino" in name else {}))
    played = floor.play(name)
    replay = asked(floor, game=played.id, account=1).replay
    for player in floor.players[: len(played.hands)]:
        entrant = replay.entrants[player.account]
        assert player.balance == 100_000 - entrant.stake_cents + entrant.prize_cents
    for shown in replay.hands:
        assert " ".join(shown.cards) == names(played.felt.hand(shown.account).cards(played.decks))
    assert len(replay.hands or replay.rounds) == len(played.hands)


def test_the_report_replays_a_hand_call_by_call_and_shows_a_score_sheet(floor, stack, tmp_path):
    stack += [BINGO, CUT, HANDS]
    floor.open_session("ten-common", game("bino", bino={"hands": 1, "rounds": 1}))
    floor.deal("ten-common").run()
    playing = Hand(floor, floor.players).game
    slap(playing, *floor.players)
    floor.play_out(playing)
    path = written(floor.export(floor.out), tmp_path / "report.html")
    with chromium() as browser, window(browser, path.as_uri()) as page:
        page.goto(path.as_uri())
        expect(page.locator("#verdict")).to_contain_text("2 hands at tables")
        expect(page.locator("#odds tbody tr").first).to_contain_text("100.0%")
        page.click("#game-rows >> text=g1")
        expect(page.locator("#balls li")).to_have_text(["2♠", "3♦"])
        winner = page.locator("#cards figure", has_text="won $0.75")
        expect(winner.locator(".covered")).to_have_count(5)
        page.click("#back")
        expect(winner.locator(".covered")).to_have_text(["2♣", "2♦", "2♥"])
        expect(page.locator("#moments .prize")).to_have_count(0)
        page.click("#game-rows >> text=g2")
        expect(page.locator("#cards tr")).to_have_count(4)
        expect(page.locator("#moments")).to_contain_text("The best possible was")
