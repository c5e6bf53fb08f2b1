"""Card tables on the flashboard and at the desks, none of which may learn a face-down card."""

import base64
import io
import json
import re
import zipfile
from dataclasses import replace

import msgspec
import pytest

from ballserver import reports
from ballserver.desk.stakes import switch_card_stakes
from ballserver.hall.commands import caller, manager
from ballserver.hall.sight import own_sight
from ballserver.refusal import Refusal
from ballserver.rules.table import deck
from ballserver.web.flashboard.board import SHOWDOWN_MS
from tests.ballserver.web.boards import Watched, mid_hand
from tests.ballserver.web.consoles import serving, staffed
from tests.ballserver.web.test_access import rules as routes
from tests.halls import TABLE_GAMES, game, sell_to_all
from tests.tools import hardway


@pytest.fixture
def bench(tmp_path):
    with Watched(tmp_path, players=4) as watched:
        yield watched


@pytest.mark.parametrize("name", [name for name in TABLE_GAMES if "bino" not in name])
def test_every_table_shows_its_calls_and_its_winners_and_backs_until_the_end(bench, name):
    played = bench.on_sale_to_all(name)
    face_up = played.rules.table.face_up
    while bench.is_playing(played.id):
        shown = bench.board.table
        assert (shown.id, shown.shown) == (played.id, deck.names(played.balls).split())
        assert all(bool(card.face) == face_up for seat in shown.seats for card in seat.cards)
        bench.step(played.id)

    shown, situation = bench.board.table, bench.hall.situation
    assert (shown.id, shown.phase, bench.board.game) == (played.id, "over", None)
    for seen, seat in zip(shown.seats, played.felt.seats, strict=True):
        own = own_sight(situation, played, seat.account).hand.cards
        assert [c.face for c in seen.cards] == ["" if seat.folded else deck.name(c) for c in own]
        assert seen.won_cents == sum(win.cents for win in played.hands[seat.account].wins)
    assert b"player:" not in msgspec.json.encode(bench.shown)


def test_bino_shows_its_score_sheet_and_no_cards(bench):
    played = bench.open_session(game("bino", bino={"rounds": 2, "hands": 1}))
    sell_to_all(bench, played)
    bench.play_out(played)

    shown = bench.board.table
    assert [seat.rounds for seat in shown.seats] == [*played.sheet.rounds.values()]
    assert [seat.state for seat in shown.seats].count("won") == 1
    assert not any(s.cards for each in bench.shown if each.table for s in each.table.seats)


def test_the_floor_comes_before_a_table(bench):
    floor = bench.open_session("line", "ten-common", caller="live")
    sell_to_all(bench, hand := bench.state.lineup.on_sale()[1])
    bench.wait()
    assert (hand.closed, bench.board.game.id, bench.board.table) == (True, floor.id, None)

    bench.do(caller.VoidGame(floor.id, "Nobody came"))
    assert (bench.board.game, bench.board.table.id) == (None, hand.id)


def test_a_board_for_tables_keeps_to_them_whatever_the_floor_does(tmp_path):
    with Watched(tmp_path, tables_only=True) as bench:
        floor = bench.open_session("line", "bino", "ten-common", caller="live")
        _, bino, hand = bench.state.lineup.on_sale()
        assert bench.board.table.id == bino.id
        sell_to_all(bench, floor)
        bench.do(caller.StartGame(floor.id))
        sell_to_all(bench, hand)
        while bench.is_playing(hand.id):
            assert bench.board.table.id == hand.id
            bench.step(hand.id)

        assert bench.state.lineup.playing == floor.id
        assert (bench.board.table.id, bench.board.table.phase) == (hand.id, "over")

        bench.wait(SHOWDOWN_MS)
        bench.do(caller.VoidGame(floor.id, "The night is over"))
        bench.do(manager.CloseSession())
        bench.open_session("reels")
        assert not any(board.game for board in bench.shown)
        assert bench.board.table is None


def test_a_showdown_stays_up_for_a_while_and_then_the_next_hands_players_do(bench):
    first = bench.on_sale_to_all("ten-common")
    bench.play_out(first)
    bench.players[0].buy(second := bench.on_sale())

    bench.wait(SHOWDOWN_MS - 1)
    assert (bench.board.table.id, bench.board.table.phase) == (first.id, "over")
    bench.wait(1)
    assert (bench.board.table.id, bench.board.table.note) == (
        second.id,
        "Waiting for 1 more player",
    )


def test_a_hand_is_shown_to_its_end_after_the_session_has_closed(bench):
    played = bench.on_sale_to_all("betting-rounds")
    bench.play_until(played, "bet")
    bench.do(manager.CloseSession())
    bench.wait(4000)
    assert (bench.board.table.phase, bench.board.table.left_ms) == ("playing", 11_000)

    bench.play_out(played)
    assert bench.board.table.phase == "over"
    bench.wait(SHOWDOWN_MS)
    assert (bench.board.table, bench.board.game) == (None, None)


def everything(hall):
    """What each route that can be read gives to someone with every role."""
    client = hall.client("everyone")
    client.http.headers["Authorization"] = f"Bearer {hall.console.metrics.token}"
    named = {"reports": reports.KINDS, "games": ["bino"], "programmes": ["starter"]}
    named["tables"] = ["g1"]

    def read():
        found = {}
        hall.console.pulse.beat += 1  # So that the board is made afresh.
        for path in (path for method, path in routes() if method == "GET"):
            for value in named.get(path.split("/")[-2], [1, 2]):
                url = re.sub(r"{\w+}", str(value), path)
                answer = client.get(url, game="g1")
                assert answer.status_code < 500, url
                found[url] = answer.text
        found["tables"] = client.get("/api/flashboard", show="tables").text
        with zipfile.ZipFile(io.BytesIO(client.get("/api/export").content)) as export:
            files = (export.read(name).decode("latin-1") for name in sorted(export.namelist()))
            return found | {"/api/export": "".join(files)}

    return read


def steady(answers):
    """Without what the passing of time changes."""
    kept = (path for path in answers if path not in ("/metrics", "/api/pulse"))
    return {path: re.sub(r'"left_ms":\d+', "", answers[path]) for path in kept}


@pytest.mark.parametrize("name", ["sixty-six", "bino"])
def test_no_route_tells_of_a_face_down_card_or_a_secret_before_the_hand_ends(tmp_path, name):
    with serving(staffed(tmp_path / "hall", mid_hand(name)).folder) as hall:
        situation, hand = hall.console.server.hall.situation, hall.state.lineup.games["g1"]
        (draw,), read = hand.draws.values(), everything(hall)
        secret, order, first = situation.secret(draw), situation.order(draw), read()
        hidden = [card for card in order.balls if card not in hand.balls]
        words = [secret.hex(), base64.b64encode(secret).decode(), bytes(order.balls).hex()]
        words += [link.hex() for link in order.links if link.hex() != draw.chain]
        words += [f'"{deck.name(card)}"' for card in hidden]

        assert json.loads(first["/api/flashboard"])["table"]["phase"] == "playing"
        assert [(path, w) for path, text in first.items() for w in words if w in text] == []

        # However a card might be spelt, no answer changes when every hidden card does.
        swap = dict(zip(hidden, [*hidden[1:], hidden[0]], strict=True))
        own = own_sight(situation, hand, "player:1").hand.cards
        situation._orders[draw.id] = replace(order, balls=[swap.get(c, c) for c in order.balls])
        assert {*own_sight(situation, hand, "player:1").hand.cards} != {*own}
        assert steady(read()) == steady(first)
        situation._orders[draw.id] = order

        hall.client("supervisor").do("floor/void", game="g1", reason="To see the deck")
        assert secret.hex() in read()["/api/export"]


def test_the_desks_and_the_command_line_tell_of_a_hand_in_play(tmp_path):
    with serving(staffed(tmp_path / "hall", mid_hand("sixty-six")).folder) as hall:
        everyone, folder = hall.client("everyone"), hall.folder.path
        called = deck.names(hall.state.lineup.games["g1"].balls).split()

        playing, next_hand = everyone.get("/api/floor").json()["tables"]
        assert (playing["pot_cents"], playing["shown"], playing["face_down"]) == (100, called, 4)
        assert (next_hand["phase"], next_hand["seats"]) == ("joining", [])
        player = everyone.get("/api/accounts/1").json()["player"]
        assert (player["reserved_cents"], player["holdings"][0]["stake_cents"]) == (375, 50)
        everyone.http.headers["Authorization"] = f"Bearer {hall.console.metrics.token}"
        assert "hardway_tables_in_play 1.0" in everyone.get("/metrics").text
        status = json.loads(hardway("status", "--hall", folder, "--json").stdout)["games"][0]
        assert status["state"] == f"in play, pot $1.00, last call {called[-1]}"
        assert (status["balls"], status["cards"]) == ([], called)

        voided = hardway("caller", "void", "g1", "--reason", "A dispute", "--hall", folder)
        assert "Game g1 is void" in voided.stdout
        assert hall.state.ledger["player:1"] == 100_000


def test_tables_are_listed_in_the_programmes_order_from_hand_to_hand(tmp_path):
    def play_the_first(bench):
        sell_to_all(bench, first := bench.open_session("card-bingo", "ten-common", "bino"))
        bench.play_out(first)

    with serving(staffed(tmp_path / "hall", play_the_first).folder) as hall:
        tables = hall.client("caller").get("/api/floor").json()["tables"]
    assert [each["id"] for each in tables] == ["g4", "g2", "g3"]


def test_card_stakes_are_switched_between_sessions_until_a_profile_is_next_chosen(hall):
    boss = hall.client("manager")
    boss.do("settings/profile", name="tribal-class-ii")
    plain = hall.state.profile
    draft = boss.get("/api/programmes/charity").json() | {"name": "cards"}
    draft["games"].append(boss.get("/api/catalogue/games/sixty-six").json())
    assert "card_stakes" in boss.refusal("programmes", **draft)["message"]

    for _ in range(2):
        boss.do("settings/card-stakes", allowed=True)
    title = "Tribal Class II, with card stakes"
    assert hall.state.profile == msgspec.structs.replace(plain, card_stakes=True, title=title)
    boss.do("programmes", **draft)
    boss.do("session/open", name="cards")
    assert "Close it first" in boss.refusal("settings/card-stakes", allowed=False)["message"]
    boss.do("session/close")

    boss.do("settings/card-stakes", allowed=False)
    assert hall.state.profile == plain
    assert "card_stakes" in boss.refusal("session/open", name="cards")["message"]
    boss.do("settings/card-stakes", allowed=True)
    boss.do("settings/profile", name="minnesota")
    assert boss.get("/api/overview").json()["card_stakes"] is False


def test_the_command_line_switches_card_stakes_in_a_hall_that_plays_for_money(tmp_path):
    folder = staffed(tmp_path / "hall").folder.path
    options = ("--profile", "minnesota", "--card-stakes", "--json")
    settings = json.loads(hardway("configure", "--hall", folder, *options).stdout)
    assert (settings["profile"], settings["card_stakes"]) == ("minnesota", True)

    with Watched(tmp_path / "free") as bench, pytest.raises(Refusal, match="play money"):
        switch_card_stakes(bench.state, allowed=False)


def test_a_watcher_sees_how_a_hand_ended_and_nothing_of_a_ball_game(tmp_path):
    def fill_a_table(bench):
        brisk = game("ten-common", table={"pace_ms": 1}, sales={"most_players": 2})
        sell_to_all(bench, bench.open_session(brisk, "line"))

    with serving(staffed(tmp_path / "hall", fill_a_table).folder) as hall:
        watcher, beat = hall.client("supervisor"), 0
        for _ in range(50):
            if "g1" in hall.state.lineup.games:
                beat = watcher.get("/api/pulse", seen=beat).json()["beat"]
        assert "g1" not in hall.state.lineup.games
        ended, balls = (watcher.get(f"/api/floor/tables/{each}").json() for each in ("g1", "g2"))

    assert (ended["phase"], balls) == ("over", None)
    assert all(card["face"] for seat in ended["seats"] for card in seat["cards"])
