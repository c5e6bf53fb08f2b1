"""Honest tables pass whatever befalls them, and what a cheat could hide behind is listed."""

import random
from datetime import timedelta

import pytest

from ballserver import backup
from ballserver.folder import HallFolder
from ballserver.hall.commands import caller, cashier, fleet, manager, seats
from ballserver.journal.checkpoint import Note
from ballserver.refusal import Refusal
from ballserver.rules.table.settings import Betting, Showdown
from ballserver.store.export import export
from host_tools.audit import audit
from host_tools.audit.trust import read_checkpoint
from tests.circuits import Circuit
from tests.halls import game
from tests.host_tools.audit.dishonest import WITNESS_KEY, Floor
from tests.host_tools.audit.test_cheats_at_tables import FOURS, NO_FOURS
from tests.host_tools.audit.test_cheats_in_bets import BINGO, NO_BINGO
from tests.host_tools.audit.test_cheats_in_bino import CUT, HANDS, begin, slap
from tests.host_tools.audit.test_honest import Watched
from tests.tables import dealt


def exceptions(hall, kind):
    report = hall.audit()
    assert report.findings == []
    return [(each.what, each.accounts) for each in report.exceptions if each.kind == kind]


def misbehave(hall, chance, programme):
    """One of the things that players, staff and the power supply do to a table."""
    lineup, player = hall.state.lineup, chance.choice(hall.players)
    if lineup.session is None:
        hall.open_session(*programme)
    offered = chance.choice(lineup.on_sale())
    seated = chance.choice([each for each in lineup.games.values() if each.hands] or [offered])
    moves = [
        (60, lambda: hall.step(seated.id)),
        (15, lambda: hall.wait(chance.choice([2_000, 16_000]))),
        (12, lambda: [hall.ask(each.order(offered)) for each in chance.sample(hall.players, 4)]),
        (3, lambda: player.move(seated, chance.choice(["leave", "raise", "fold", "bingo"]))),
        (2, lambda: hall.do(seats.AssignSeat(player.number, player.serial))),
        (1, lambda: hall.do(fleet.SetTerminal(player.serial, chance.random() < 0.8, reason="X"))),
        (1, lambda: hall.do(cashier.ReturnCards(player.number, offered.id, "Changed mind"))),
        (1, hall.restart),
        (0.5, lambda: hall.do(seats.ReleaseSeat(player.number))),
        (0.7, lambda: hall.do(caller.VoidGame(seated.id, "Spilt coffee"))),
        (0.7, lambda: hall.do(manager.CloseSession())),
    ]
    [move] = chance.choices([move for _, move in moves], [weight for weight, _ in moves])
    try:
        move()
    except Refusal:
        return


LOW = Showdown(wins="low", counts="all", pictures="rising", ace_low=15)
TROUBLED = {
    "carrying": [
        game("ten-common"),
        game("uncalled-cards"),
        game("card-jackpot", table={"hand": 2, "pile": 4}),
    ],
    "betting": [
        game("sixty-six"),
        game("high-low"),
        game("betting-rounds", table={"showdown": LOW}),
    ],
    "called": [
        game("without-suits", table={"ties": "first-claim", "hand": 2}),
        game("thirteen-card", table={"match": "rank", "hand": 3, "players_a_deck": 3}),
        game("card-jackpot", table={"betting": Betting(after=(0, 12), bet_cents=7, raises=1)}),
    ],
    "bino": [game("bino", bino={"hands": 2, "rounds": 1}), game("bino-practice")],
}


def troubled_night(path, programme, seed, moves):
    chance = random.Random(seed)
    settings = {"witness_key": WITNESS_KEY * (seed % 2), "tax_thresholds_cents": {2026: 300}}
    with Watched(path, seed=seed, **settings) as hall:
        hall.player(), hall.player()
        for _ in range(moves):
            misbehave(hall, chance, programme)
        return hall.audit()


@pytest.mark.parametrize(("seed", "programme"), [*enumerate(TROUBLED.values())], ids=TROUBLED)
def test_time_outs_restarts_voids_and_closings_are_no_findings(tmp_path, seed, programme):
    report = troubled_night(tmp_path, programme, seed, 90)
    assert (report.ok, report.findings) == (True, [])
    assert report.counts.hands


def test_a_pot_may_carry_be_won_carry_again_and_go_back_after_the_last_hand(floor, stack):
    stack += [NO_BINGO, BINGO, NO_BINGO, NO_BINGO]
    for _ in range(3):
        floor.deal("ten-common").run()
    assert floor.audit().balances["pot:s1-ten-common"] == 75
    last = floor.deal("ten-common")
    floor.do(manager.CloseSession())
    floor.open_session("ten-common")
    last.run()
    report = floor.audit()
    assert (report.findings, report.moved_cents["prize"], report.moved_cents["unwon"]) == (
        [],
        150,
        150,
    )


def test_a_fold_by_time_out_is_listed_and_a_check_is_not(floor):
    hand = floor.deal("sixty-six")
    floor.wait()
    hand.act("bet call")
    floor.restart()
    floor.turn()
    floor.wait()
    folded = "Account 1 was timed out in game g1, and was folded with $0.25 in the pot."
    assert exceptions(floor, "time-out") == [(folded, ("player:1",))]


def test_an_early_time_out_is_listed_since_a_clock_set_back_looks_the_same(floor):
    floor.deal("sixty-six")
    floor.start_time -= timedelta(seconds=12)
    floor.wait()
    [(what, _)] = exceptions(floor, "time-out")
    assert "after 3 s of the 15 s allowed, and was checked for" in what


def test_a_count_cut_short_is_listed_from_the_first_slap(floor):
    playing = begin(floor)
    for player in floor.players[:2]:
        floor.wait(2000)
        slap(playing, player)
    floor.start_time -= timedelta(seconds=1)
    floor.wait()
    [(what, late)] = exceptions(floor, "time-out")
    assert ("after 4 s of the 5 s allowed" in what, late) == (True, ("player:3",))


def test_a_wait_for_the_first_claim_cut_short_is_listed(floor, stack):
    stack += ["2C", dealt("2C", "4C", "2S")]
    floor.play_until(floor.deal("without-suits", ties="first-claim", hand=1).game, "claims")
    floor.start_time -= timedelta(seconds=4)
    floor.wait()
    [(what, _)] = exceptions(floor, "time-out")
    assert "so account 1 and account 3 shared a pot" in what


@pytest.mark.parametrize(
    ("name", "moves", "top", "words", "accounts"),
    [
        ("ten-common", "", BINGO, "account 1 would have won “Bingo” on call 2", ("player:1",)),
        ("ten-common", "", NO_BINGO, "the pot would have carried", ()),
        ("betting-rounds", "fold", BINGO, "nobody else folding, account", ("player:2",)),
    ],
)
def test_a_void_hand_says_who_would_have_won(floor, stack, name, moves, top, words, accounts):
    stack.append(f"{top} AC AH" if top == BINGO else top)
    hand = floor.deal(name)
    hand.act(moves)
    floor.do(caller.VoidGame(hand.game.id, "Fault"))
    [(what, who)] = exceptions(floor, "void")
    assert (words in what, who) == (True, accounts), what


def test_a_hand_voided_for_want_of_its_witness_says_so_once_the_witness_answers(tmp_path, stack):
    stack.append(BINGO)
    with Floor(tmp_path, witness_key=WITNESS_KEY) as hall:
        hall.deal("ten-common")
        hall.wait()
        assert "still waiting for the witness" in exceptions(hall, "void")[0][0]
        hall.answer_witness()
        assert exceptions(hall, "void")[0][1] == ("player:1",)


def test_a_redeal_passes_and_two_misdeals_are_a_void(floor, stack):
    stack += [FOURS, NO_FOURS, FOURS, FOURS]
    assert floor.deal("uncalled-cards").run().game.felt.deck == 2
    floor.deal("uncalled-cards")
    [(what, _)] = exceptions(floor, "void")
    assert what.endswith("Both decks gave someone four of a rank.")


def test_a_void_bino_says_who_was_ahead(floor, stack):
    stack += [CUT, HANDS]
    playing = begin(floor)
    slap(playing, *floor.players)
    floor.wait()
    floor.do(caller.VoidGame(playing.id, "Closing time"))
    [(what, _)] = exceptions(floor, "void")
    assert "in round 2, hand 1" in what
    assert what.endswith("The lead was with account 2, on 23 points.")


@pytest.mark.sqlite_file
@pytest.mark.parametrize("name", ["uncalled-cards", "bino"])
def test_a_restore_abandons_a_hands_decks_and_keeps_the_carried_pot(tmp_path, name):
    with Floor(tmp_path / "old", witness_key=WITNESS_KEY) as old:
        if name != "bino":
            old.play(name)
        playing = old.sell(name)
        old.play_until(playing, "slaps" if name == "bino" else "card")
        assert len(exceptions(old, "unfinished")) == 1
        backup.back_up(old.folder, tmp_path / "saved")
        witnessed, carried = Note.parse(old.hall.store.checkpoint()), old.state.lineup.carried
    folder = HallFolder(tmp_path / "new/hall")
    backup.restore(tmp_path / "saved", folder, old.folder.key_file, "shell:me", witnessed=witnessed)
    with Floor(tmp_path / "new") as new:
        assert new.state.lineup.carried == carried
        new.do(manager.CloseSession())
        assert len(exceptions(new, "abandoned")) == len(playing.draws)
        assert "Had it" not in exceptions(new, "void")[0][0]


@pytest.mark.parametrize(
    "rules", [game("sixty-six"), game("bino", bino={"hands": 1, "rounds": 2})], ids=["bets", "bino"]
)
def test_an_audit_goes_on_from_a_state_saved_in_mid_hand(floor, tmp_path, rules):
    floor.open_session(rules)
    playing, state, seen, part = floor.sell(rules.name), tmp_path / "state", None, 0
    while floor.is_playing(playing.id):
        for _ in range(2):
            floor.step(playing.id)
        export(floor.hall.store, folder := tmp_path / str(part := part + 1), seen)
        assert audit(folder, resume=seen and state, save=state).findings == []
        seen = read_checkpoint(folder)
    assert part > 2


def test_linked_halls_with_a_table_in_one_of_them_agree(tmp_path):
    with Circuit(tmp_path) as circuit:
        circuit.open(local=[game("ten-common")])
        circuit.north.play("ten-common")
        circuit.sell()
        circuit.play()
        assert [report.counts.hands for report in circuit.check().halls] == [0, 1]
