"""A hall can sign any history that it likes. What was seen before shows which is true."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from ballserver.journal.keys import Signer
from ballserver.refusal import Refusal
from ballserver.store.export import export
from host_tools.audit import Trust, audit
from host_tools.audit.trust import read_checkpoint
from tests.host_tools.audit.copies import lines_of, number_of, only_problem, problems, put_lines
from tests.host_tools.audit.dishonest import WITNESS_KEY, Floor


def checkpoint_now(hall):
    return read_checkpoint(hall.export(hall.out))


def test_the_audit_says_what_it_took_on_the_exports_own_word(evening):
    doubts = audit(evening.out).caveats
    assert [flag in " ".join(doubts) for flag in ("--key", "--witness", "--checkpoint")] == [
        True
    ] * 3
    trust = Trust(evening.hall.signer.verifier, {WITNESS_KEY}, (read_checkpoint(evening.out),))
    report = audit(evening.out, trust)
    assert (report.ok, report.caveats) == (True, [])


def test_draws_with_no_witness_and_keyed_balls_are_owned_up_to(floor):
    floor.open_session("line", "blower", caller="live")
    floor.play("line")
    floor.play_to_ball(floor.sell("blower"), 2)
    doubts = " ".join(floor.audit().caveats)
    assert "1 draw had no witness" in doubts
    assert "2 balls came from a blower" in doubts


def test_a_cut_history_is_found_by_an_earlier_checkpoint(floor):
    floor.play()
    kept = floor.state.tree.size
    floor.play()
    seen = checkpoint_now(floor)
    put_lines(floor.out, lines_of(floor.out)[:kept], floor.hall.signer)
    assert audit(floor.out).ok
    line, problem = only_problem(audit(floor.out, Trust(checkpoints=(seen,))))
    assert line == kept
    assert "History has been cut short" in problem


def test_a_fork_is_found_by_a_checkpoint_or_a_saved_state_from_the_other_branch(tmp_path):
    with Floor(tmp_path / "one") as hall:
        hall.play()
        players, shared = hall.players, checkpoint_now(hall)
    shutil.copytree(tmp_path / "one", tmp_path / "other")
    for name, seed in (("one", 1), ("other", 2)):
        with Floor(tmp_path / name, seed=seed) as hall:
            for player in players:
                player.bench = hall
            hall.players = players
            for _ in range(2 * seed):
                hall.play()
            assert hall.audit(checkpoints=(shared,)).ok
    seen, state = read_checkpoint(tmp_path / "one/export"), tmp_path / "state"
    audit(tmp_path / "one/export", save=state)
    for report in (audit(hall.out, Trust(checkpoints=(seen,))), audit(hall.out, resume=state)):
        line, problem = only_problem(report)
        assert line == seen.checkpoint.size
        assert "rewritten its history, or keeps two" in problem


def test_a_rewritten_line_breaks_the_next_seal_and_is_reported_once(evening, copy):
    lines = lines_of(copy)
    at = number_of(lines, b'"account.opened"') - 1
    lines[at] = lines[at].replace(b"manager", b"someone")
    put_lines(copy, lines, evening.hall.signer)
    line, problem = only_problem(audit(copy))
    assert line == number_of(lines, b'"draw.sealed"')
    assert "were rewritten after it was made" in problem


def test_a_removed_line_is_not_a_finding_for_every_line_after_it(evening, copy):
    lines = lines_of(copy)
    del lines[number_of(lines, b'"pin.set"') - 1]
    put_lines(copy, lines, evening.hall.signer)
    assert len(problems(audit(copy))) <= 2


def test_an_export_signed_by_anybody_else_is_found(evening, copy):
    stranger = Signer(evening.state.origin, bytes(32))
    put_lines(copy, lines_of(copy), stranger)
    assert "not signed by the hall" in only_problem(audit(copy))[1]
    (copy / "hall.vkey").write_text(f"{stranger.verifier}\n")
    assert only_problem(audit(copy))[0] == 1
    trusting = audit(copy, Trust(evening.hall.signer.verifier))
    assert "not from the hall whose key you gave" in only_problem(trusting)[1]


def test_another_halls_checkpoint_is_no_comfort(evening, tmp_path):
    with Floor(tmp_path, seed=9) as other:
        report = audit(evening.out, Trust(checkpoints=(checkpoint_now(other),)))
    assert "It is another hall's" in only_problem(report)[1]


def test_audits_that_go_on_from_each_other_agree_with_one_whole_audit(floor, tmp_path):
    state, game, seen, games = tmp_path / "state", floor.sell(), None, 0
    for part in range(5):
        folder = tmp_path / str(part)
        export(floor.hall.store, folder, seen)
        report = audit(folder, resume=seen and state, save=state)
        assert (report.ok, report.counts.lines) == (True, len(lines_of(folder)))
        seen, games = read_checkpoint(folder), games + report.counts.games
        if part < 2:
            floor.play_to_ball(game, 3 * part + 1)
        elif part == 2:
            floor.play_out(game)
    whole = floor.audit()
    assert (games, report.balances, report.root) == (1, whole.balances, whole.root)
    assert report.counts.lines == 0
    assert audit(floor.out, resume=state).ok


def test_a_saved_state_remembers_what_may_not_be_used_again(crook, tmp_path):
    crook.hall.situation.fresh = lambda size: bytes(size)
    crook.play()
    seen, state = checkpoint_now(crook), tmp_path / "state"
    audit(crook.out, save=state)
    saved = state.read_bytes()
    crook.play()
    export(crook.hall.store, tmp_path / "since", seen)
    report = audit(tmp_path / "since", resume=state, save=state)
    assert "reuses the secret" in only_problem(report)[1]
    assert state.read_bytes() == saved


def test_a_partial_export_passes_only_with_the_state_that_it_follows(floor, tmp_path):
    audit(floor.export(floor.out), save=tmp_path / "state")
    floor.play()
    seen = checkpoint_now(floor)
    floor.play()
    export(floor.hall.store, tmp_path / "since", seen)
    assert "--resume" in only_problem(audit(tmp_path / "since"))[1]
    gap = audit(tmp_path / "since", resume=tmp_path / "state")
    assert "but the saved state ends at line" in only_problem(gap)[1]


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        ("UPDATE memory SET body = x'00' || body", "is damaged"),
        ("DROP TABLE names", "is damaged"),
        ("PRAGMA user_version = 2", "newer Hardway"),
        ("PRAGMA application_id = 0", "not an audit's saved state"),
    ],
)
def test_a_saved_state_that_cannot_be_used_is_refused(evening, tmp_path, damage, words):
    audit(evening.out, save=tmp_path / "state")
    with closing(sqlite3.connect(tmp_path / "state", isolation_level=None)) as file:
        file.execute(damage)
    with pytest.raises(Refusal, match=words):
        audit(evening.out, resume=tmp_path / "state")


def test_saving_never_replaces_another_file(copy):
    with pytest.raises(Refusal, match="holds something else"):
        audit(copy, save=copy / "journal.jsonl")


def test_an_export_replaces_only_one_whose_every_line_it_holds(floor, evening, copy, tmp_path):
    seen = checkpoint_now(floor)
    floor.play()
    with pytest.raises(Refusal, match="holds something else"):
        export(floor.hall.store, floor.out, seen)
    with pytest.raises(Refusal, match="holds something else"):
        floor.export(copy)
    with pytest.raises(Refusal, match="not in this hall's history"):
        export(floor.hall.store, tmp_path / "new", read_checkpoint(evening.out))
    export(floor.hall.store, tmp_path / "new", seen)
    assert audit(floor.export(tmp_path / "new")).ok
