"""A tour of the screens, each compared with its recorded hash.

`pytest hil_tests/test_screens.py --record` records them afresh, with the manual's pictures.
"""

import hashlib
import json
import random
import time
from pathlib import Path

from msgspec.structs import replace

from ballserver import draw
from ballserver.catalogue import Catalogue
from ballserver.rules.programme import Programme
from firmware.board import models
from hil_tests.conftest import BENCH
from host_tools.emulator import png
from host_tools.players import Goal
from host_tools.testbench.hall import PIN, holds_cards, patient_table, play

HASHES = Path(__file__).with_name("screens.json")
PICTURES = Path(__file__).parents[1] / "docs" / "images" / "terminal"
STILL_S = 4.5  # Longer than any remark stays on the status line.


def tour(station):
    """Presses buttons, and yields a name wherever there is a screen to look at."""
    box = station.box
    yield "welcome"
    visitor = Goal(account=station.hall.open_account(), pin=PIN, cards=12)
    play(box, visitor, lambda view: view["screen"] == "pin" and len(view["body"]["typed"]) == 2)
    yield "pin"
    play(box, visitor, lambda view: view["screen"] == "lobby")
    yield "lobby"
    station.press("MENU")
    yield "menu"
    box.press(3)
    station.showing("page")
    yield "rules"
    play(station.hall.rival, Goal(), holds_cards)
    play(box, visitor, lambda view: view["screen"] == "buy" and view["body"]["position"] == 11)
    yield "buy"
    face = station.in_game(cards=12)["body"]["cards"][0]["face"]
    station.call([*face[6:8], *face[15:17], face[21], face[23], *face[:4]])
    yield "play"
    station.call(face[4:5])
    box.wait_for(lambda view: "BINGO!" in view["keys"])
    yield "bingo"
    for stage, balls in enumerate(([], face[20::4], face), 1):
        box.wait_for(lambda view, stage=stage: view["body"]["stage"][0] == str(stage))
        station.call(balls)
        station.press("BINGO!")
        box.wait_for(lambda view: "BINGO!" not in view["keys"])
        station.confirm()
    station.showing("result")
    yield "result"
    yield from tables(station)
    box.ask("door", open=True)
    yield "door"
    box.ask("door", open=False)
    box.ask("bring-up")
    yield "bring-up"


def tables(station):
    box, rival, goal = station.box, station.hall.rival, Goal("High-Low")
    play(rival, goal, holds_cards)
    play(box, goal, lambda view: view["screen"] == "buy")
    yield "join"
    station.press("JOIN")
    station.press("BET $0.25")
    rival.press(rival.wait_for(lambda view: view["keys"][2])["keys"].index("RAISE $0.50"))
    box.wait_for(lambda view: "CALL $0.25" in view["keys"])
    yield "table"
    station.press("CALL $0.25")
    station.showing("result")
    yield "showdown"
    station.press("LOBBY")
    goal = Goal("BINO Practice")
    play(box, goal, lambda view: len(view["body"].get("places", ())) == 3)
    yield "bino"
    play(box, goal, lambda view: view["body"]["page"] == "working")
    yield "working"
    station.press("SHEET")
    yield "sheet"


def pytest_generate_tests(metafunc):
    bench = metafunc.config.stash[BENCH]
    boards = [bench.board] if bench.port else dict.fromkeys([bench.board, "cabinet-480x320"])
    metafunc.parametrize("board", boards)


def words():
    chance = random.Random(3)
    return iter(lambda: chance.getrandbits(32), None)


def digest(picture):
    """Of what the display's 16 bits a pixel can hold."""
    return hashlib.sha256((picture & [0xF8, 0xFC, 0xF8]).astype("u1").tobytes()).hexdigest()[:32]


def come_to_rest(box, recorded):
    """The screen as soon as it is the recorded one, or else once it has stopped changing."""
    deadline = time.monotonic() + box.patience_s
    while time.monotonic() < deadline:
        view = box.wait_for(lambda view: view["settled"])
        picture = box.picture()
        if digest(picture) == recorded or box.wait_for_change(view, STILL_S) == view:
            break
    return picture


def test_every_screen_is_as_recorded(set_up, bench, board, request, monkeypatch):
    # Every deck is the same, or no two pictures of a table would be.
    monkeypatch.setattr(draw, "shuffle", lambda _, size, real=draw.shuffle: real(words(), size))
    seats = patient_table("high-low", after=(3,)), patient_table("bino-practice")
    programme = Programme(name="tour", games=(Catalogue().game("blower"), *seats), caller="live")
    station = set_up(programme, replace(bench, board=board))
    screen = models.load(board).screen
    size = f"{screen.width}x{screen.height}"
    recording = request.config.getoption("--record", False)
    hashes, seen = json.loads(HASHES.read_text()), {}
    recorded = {} if recording else hashes.get(size, {})
    for name in tour(station):
        picture = come_to_rest(station.box, recorded.get(name))
        seen[name] = digest(picture)
        if station.emulated:
            assert digest(station.emulated.picture()) == seen[name], f"{name} is not on the glass"
        if recording:
            (PICTURES / size).mkdir(parents=True, exist_ok=True)
            (PICTURES / size / f"{name}.png").write_bytes(png.encode(picture, level=9))
        else:
            assert seen[name] == recorded.get(name), f"{name} has changed. If it should, --record."
    if recording:
        HASHES.write_text(json.dumps(hashes | {size: seen}, indent=2) + "\n")
    else:
        assert seen.keys() == recorded.keys()
