"""Linked halls play one draw and settle once, whatever becomes of their letters."""

import random

from ballserver import backup, reports
from ballserver.folder import HallFolder
from ballserver.hall.commands import caller, linked, manager
from ballserver.hall.linked.words import MISSED
from ballserver.journal import entries
from ballserver.journal.entries import games, money
from ballserver.web.flashboard.board import Flashboard
from tests.circuits import Circuit, balances, line_game, linked_game, won_cents
from tests.halls import game, refusal
from tests.host_tools.audit.dishonest import WITNESS_KEY, Crook

FUNDS = 300_000


def test_three_halls_play_one_witnessed_draw_and_their_ledgers_mirror(tmp_path):
    with Circuit(tmp_path, ("north", "south"), witness_key=WITNESS_KEY) as circuit:
        circuit.open(linked_game(within=25))
        copies = circuit.sell()
        circuit.start()
        while circuit.playing:
            circuit.main.step(circuit.playing.id)
            if len(copies["main"].calls) % 9 == 0:
                circuit.talk()
        circuit.talk()

        hosted = copies.pop("main")
        assert len({card.face for card in hosted.cards.values()}) == 18
        assert won_cents(hosted) == 1800 * 60 // 100
        assert circuit.main.state.ledger["jackpot:linked"] == 100_000 + 180
        for name, copy in copies.items():
            hall = circuit.halls[name]
            assert copy.balls == hosted.balls
            assert balances(hall) == FUNDS - 600 + won_cents(copy)
            assert circuit.owed(name) == won_cents(copy) + 90 - 600
            assert hall.state.ledger["house"] == 90
            assert not [e for e in hall.entries() if entries.type_of(e).startswith("draw.")]
        joint = circuit.check(witnesses=frozenset([WITNESS_KEY]))
        assert [link.games for link in joint.links] == [1, 1]
        for hall in circuit.halls.values():
            span = reports.Span(0, hall.state.tree.size, "All", "part")
            for kind in reports.KINDS:
                assert reports.build(kind, hall.hall.store, span).balanced, kind


def test_a_members_jackpot_is_paid_by_the_host_and_held_for_tax_at_home(tmp_path):
    with Circuit(tmp_path, tax_thresholds_cents={2026: 10_000}) as circuit:
        circuit.open()
        circuit.main.do(manager.CloseSession())
        circuit.talk()
        assert not circuit.north.state.lineup.games
        circuit.main.open_session(line_game(), repeat=True)
        circuit.talk()
        copy = circuit.north.on_sale()
        circuit.north.players[0].buy(copy, 1)
        circuit.talk()
        assert circuit.main.waiting_for(circuit.main.on_sale()) == "players"
        circuit.north.players[1].buy(copy, 1)
        circuit.talk()
        circuit.main.wait()  # Nobody at the host has bought, and it starts by itself.
        circuit.talk()
        circuit.main.play_out(circuit.playing)
        circuit.talk()
        assert won_cents(copy) == 100_020
        assert circuit.owed("north") == 100_020 + 30 - 200
        assert balances(circuit.north) == FUNDS - 200
        assert all(win.held for win in copy.settled[0].wins)
        circuit.check()


def test_a_hall_cut_off_after_the_close_is_paid_when_the_link_returns(circuit):
    north = circuit.north
    circuit.open(local=[game("line")])
    copy = circuit.sell()["north"]
    circuit.start()
    north.do(linked.NoteContact("main", False, "Gone"))
    hosted = circuit.playing
    circuit.main.play_out(hosted)

    north.wait(86_400_000)
    assert (north.waiting_for(copy), north.state.ledger[f"game:{copy.id}"]) == ("host", 600)
    assert refusal(north, caller.VoidGame(copy.id, "Bored", by="manager")) == "host"
    assert [each.rules.name for each in north.state.lineup.on_sale()] == ["line"]
    assert Flashboard(north.hall).board(0).game.title != copy.rules.title
    local = north.play("line")
    assert won_cents(local)
    north.do(manager.CloseSession())
    unfinished = circuit.check()
    assert unfinished.links[0].unfinished == 1

    for hall in circuit.halls.values():
        hall.restart()
    copy, before = north.state.lineup.games[copy.id], balances(north)
    circuit.talk()
    assert copy.balls == hosted.balls
    assert balances(north) - before == sum(win.cents for win in hosted.hands["hall:north"].wins)
    assert circuit.owed("north") == won_cents(copy) + 90 - 600
    assert circuit.check().links[0].games == 1


def test_a_hall_that_misses_the_close_is_refunded_and_sells_nothing_late(tmp_path):
    with Circuit(tmp_path, ("north", "south")) as circuit:
        circuit.open()
        copies = circuit.sell()
        circuit.main.do(caller.StartGame())
        circuit.carry("main", "south")
        assert refusal(circuit.south, circuit.south.players[0].order(copies["south"])) == "closed"
        circuit.talk("north")
        circuit.main.wait()
        circuit.main.play_to_ball(circuit.playing, 2)
        circuit.carry("south", "main")
        assert len(copies["main"].cards) == 12
        assert balances(circuit.south) == FUNDS - 600

        circuit.main.play_out(circuit.playing)
        circuit.talk()
        assert (copies["south"].void, copies["south"].balls) == (MISSED, [])
        assert (balances(circuit.south), circuit.owed("south")) == (FUNDS, 0)
        circuit.check()


def test_a_void_at_the_host_refunds_every_hall_and_paid_prizes_stand(circuit):
    circuit.open(linked_game())
    copies = circuit.sell()
    circuit.start()
    while not copies["main"].settled:
        circuit.main.step(copies["main"].id)
    circuit.main.do(caller.VoidGame(copies["main"].id, "Fire alarm"))
    circuit.talk()
    assert copies["north"].void == "Fire alarm"
    assert balances(circuit.north) == FUNDS + won_cents(copies["north"])
    assert circuit.owed("north") == won_cents(copies["north"])
    circuit.check()


def test_too_few_players_in_all_the_halls_are_refunded(circuit):
    circuit.open()
    circuit.north.players[0].buy()
    circuit.main.do(caller.StartGame())
    circuit.talk()
    assert circuit.north.entries(games.GameVoided)[0].reason == "Fewer than 2 players"
    assert (balances(circuit.north), circuit.owed("north")) == (FUNDS, 0)
    circuit.check()


def test_letters_repeated_in_any_order_move_no_money_twice(circuit):
    chance = random.Random(0)
    circuit.open(line_game(within=4))
    for _ in range(2):
        circuit.sell()
        circuit.start()
        while circuit.playing:
            circuit.main.step(circuit.playing.id)
            if chance.random() < 0.3:
                circuit.talk()
            circuit.deliver(*chance.choice(circuit.sent))
        circuit.talk()
    sizes = [hall.state.tree.size for hall in circuit.halls.values()]
    for sent in chance.sample(circuit.sent, len(circuit.sent)):
        circuit.deliver(*sent)
    assert sizes == [hall.state.tree.size for hall in circuit.halls.values()]
    moved = circuit.north.entries(money.Transfer)
    assert len([each for each in moved if each.reason == "linked-settlement"]) <= 2
    assert circuit.check().links[0].owed_cents == circuit.owed("north")
    pools = [Flashboard(each.hall).board(0).game.jackpot for each in circuit.halls.values()]
    assert pools[0] == pools[1]


def restored(circuit, name, saved):
    old = circuit.halls[name]
    path = circuit.path / "restored"
    backup.restore(saved, HallFolder(path / "hall"), old.folder.key_file, "shell:me")
    circuit.halls[name] = circuit.enter_context(Crook(path))
    circuit.pair("north")


def test_a_member_restored_after_its_close_is_still_paid(circuit):
    circuit.open()
    circuit.sell()
    circuit.start()
    circuit.talk()
    backup.back_up(circuit.north.folder, circuit.path / "saved")
    circuit.main.play_out(circuit.playing)
    restored(circuit, "north", circuit.path / "saved")
    circuit.talk()
    assert circuit.check().links[0].games == 1
    assert circuit.owed("north")


def test_a_restored_host_voids_its_game_in_every_hall(circuit):
    circuit.open()
    circuit.sell()
    circuit.start()
    circuit.main.play_to_ball(circuit.playing, 2)
    circuit.talk()
    backup.back_up(circuit.main.folder, circuit.path / "saved")
    restored(circuit, "main", circuit.path / "saved")
    circuit.talk()
    assert (balances(circuit.north), circuit.owed("north")) == (FUNDS, 0)
    circuit.check()
    for player in circuit.north.players:
        player.buy()
    circuit.play()
    assert circuit.check().links[0].games == 2
