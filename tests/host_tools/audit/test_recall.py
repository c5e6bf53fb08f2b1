"""Recall settles "I had bingo and it didn't pay", alike from a hall and from its export."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from ballserver.journal.entries import fleet, games
from ballserver.refusal import Refusal
from host_tools.audit.recall.recall import Question, recall, text
from host_tools.audit.recall.search import parse_when
from tests.halls import CATALOGUE, blower_game, face_of, key_in
from tests.host_tools.audit.copies import lines_of, put_lines
from tests.host_tools.audit.dishonest import Floor


def asked(hall, **question):
    recalled = recall(hall.folder.path, Question(**question))
    assert recalled == recall(hall.export(hall.out), Question(**question))
    return recalled


def test_a_seat_is_found_by_the_minute_in_which_it_was_first_taken(floor):
    floor.wait(90_000)
    late = floor.player()
    floor.play()
    assert asked(floor, seat=4, at="19:01").account == late.account
    with pytest.raises(Refusal, match="Nobody had sat"):
        asked(floor, seat=4, at="19:00")


def test_a_slept_bingo_shows_the_link_drop_the_window_and_who_was_paid(floor):
    game = blower_game(floor, claims={"last_number": True, "for_absent": False})
    sleeper, winner, loser = floor.players
    key_in(floor, game, face_of(game, sleeper)[:4])
    floor.write(fleet.LinkLost("timeout", terminal=sleeper.serial))
    key_in(floor, game, face_of(game, sleeper)[:5])
    floor.wait()
    floor.write(fleet.LinkLost("timeout", terminal=loser.serial))
    key_in(floor, game, face_of(game, winner)[20:])
    floor.play_out(game)

    recalled = asked(floor, account=1)
    said = " ".join(recalled.answer)
    assert "It did have “line”: card 1, on call 5." in said
    assert "went to account 2 (card 2)" in said
    assert "has no claim on record for card 1 on call 5, in a window of 10 s" in said
    timeline = [(each.kind, each.balls) for each in recalled.replay.moments]
    assert [each for each in timeline if each[0] in ("link", "claim")] == [
        ("link", 4),
        ("claim", 5),
    ]
    assert "! Terminal T1 lost its link (timeout)" in "\n".join(text(recalled))

    assert "was paid $2.25" in asked(floor, game="g1", seat=2).answer[0]
    nearest = asked(floor, game="1", account=3).answer[1]
    assert nearest.startswith("It did not have bingo")
    assert "Its nearest was card 3, which still needed" in nearest
    assert sum(each.kind == "link" for each in asked(floor, game="G1").replay.moments) == 2


def test_a_game_is_found_by_seat_and_the_halls_own_clock(tmp_path):
    with Floor(tmp_path, timezone="America/Phoenix") as hall:
        for _ in range(3):
            hall.play()
            hall.wait(3_600_000)
        closed = datetime.fromisoformat(hall.entries(games.GameClosed)[1].time)
        local = closed.astimezone(ZoneInfo("America/Phoenix"))
        assert asked(hall, seat=2, at=f"{local:%H:%M}").replay.game == "g2"
        hall.wait(9 * 86_400_000)
        hall.player()
        assert asked(hall, account=2).replay.game == "g3"
        hall.sell()
        assert asked(hall, account=2).replay.game == "g3"
        assert asked(hall, account=2, at=f"{local:%Y-%m-%d %H:%M}").nearby[0] in ("g1", "g3")


@pytest.mark.parametrize(
    "typed",
    ["19:45", " 7:45 pm ", "7:45PM", "2026-06-01 19:45", "2026-06-01 7:45 pm", "2026-06-02T02:45Z"],
)
def test_a_time_may_be_typed_in_the_usual_ways(typed):
    zone = ZoneInfo("America/Phoenix")
    assert parse_when(typed, zone, "2026-06-02T08:00:00.000Z") == datetime(
        2026, 6, 1, 19, 45, tzinfo=zone
    )


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ({"game": "g99"}, "no game 'g99'"),
        ({"account": 9}, "No cards were sold to account 9"),
        ({"seat": 9}, "Nobody had sat at seat 9"),
        ({"account": 1, "at": "2020-01-01 10:00"}, "within a day of that time"),
        ({"account": 1, "at": "01/02/2026 10:00"}, "is not a time"),
        ({"account": 1, "at": "2026-06-01"}, "is not a time"),
    ],
)
def test_a_question_with_no_answer_is_refused_with_the_reason(evening, question, words):
    with pytest.raises(Refusal, match=words):
        recall(evening.out, Question(**question))


def test_an_altered_export_is_not_retold(copy):
    put_lines(copy, [line.replace(b":300,", b":999,") for line in lines_of(copy)])
    with pytest.raises(Refusal, match="not the one that the hall signed"):
        recall(copy, Question(game="g1"))


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        (b'"game.opened"', b'"rules":"', b'"rules":"00'),
        (b'"cards.sold"', b'"cards":[', b'"cards":[9999,'),
        (b'"ball.called"', b'"time":"', b'"time":"soon '),
        (b'"ball.called"', b'"draw":"', b'"draw":"other-'),
        (b'"hall.configured"', b'"UTC"', b'"America"'),
    ],
)
def test_a_signed_export_that_makes_no_sense_is_refused(evening, copy, kind, old, new):
    lines = lines_of(copy)
    at = next(at for at, line in enumerate(lines) if kind in line and (b'"g1"' in line or at < 3))
    lines[at] = lines[at].replace(old, new, 1)
    put_lines(copy, lines, evening.hall.signer)
    with pytest.raises(Refusal):
        list(text(recall(copy, Question(game="g1"))))


@pytest.mark.parametrize(
    "name", ["ninety-ball", "double-action", "words", "death", "quick-shot", "reels", "acey-deucey"]
)
def test_every_kind_of_card_is_retold_with_what_it_was_paid(tmp_path, name):
    words = CATALOGUE.game(name).cards.kind == "words"
    with Floor(tmp_path, "free-play" if words else "unrestricted") as hall:
        game = hall.play(name)
        for player in hall.players[: 1 if game.standing else None]:
            recalled = recall(hall.folder.path, Question(game=game.id, account=player.number))
            entrant = recalled.replay.entrants[player.account]
            assert player.balance == 100_000 - entrant.stake_cents + entrant.prize_cents
            own = [
                each for each in recalled.replay.cards.values() if each.account == player.account
            ]
            assert len(own) == entrant.cards
            assert f"{own[0].number}: account {player.number}" in "\n".join(text(recalled))
