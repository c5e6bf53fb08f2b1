"""A hall that goes back to a backup can't hide it, use a secret again, or play on unasked."""

import shutil

import pytest

from ballserver import backup
from ballserver.folder import HallFolder
from ballserver.hall.commands import seats
from ballserver.journal.checkpoint import Note
from ballserver.journal.entries import desk, draws, games
from ballserver.journal.keys import Verifier
from ballserver.refusal import Refusal
from ballserver.store.export import export
from host_tools.audit import Trust, audit
from host_tools.witness.accepting import accept
from tests.ballserver.witness.test_courier import Hall
from tests.host_tools.audit.dishonest import Crook


@pytest.fixture
def hall(tmp_path, witness):
    """Backed up with a draw committed, which was then played and revealed."""
    hall = Hall(tmp_path / "hall", witness)
    with hall.bench:
        hall.bench.restart()
        hall.players[0].buy()
    hall.key, hall.early = hall.folder.verifier(), exported(hall, tmp_path / "early")
    hall.backup = backup.back_up(hall.folder, tmp_path / "saved")
    hall.serve(hall.play)
    return hall


def exported(hall, out):
    with hall.folder.store() as store:
        export(store, out)
    return out


def restore(hall, witnessed):
    saved = hall.folder.path.with_name("saved")
    return backup.restore(saved, hall.folder, None, "me", replace=True, witnessed=witnessed)


def accepted(hall, out):
    return hall.witness.do(lambda records: accept(records, exported(hall, out), "The disk failed"))


def test_play_resumes_only_under_a_new_origin_that_the_regulator_accepts(hall, tmp_path):
    seen = hall.witness.latest(hall.origin)
    (revealed,) = hall.bench.entries(draws.DrawRevealed)
    before = shutil.copytree(hall.folder.path, tmp_path / "before")
    with pytest.raises(Refusal, match="--witnessed"):
        restore(hall, None)
    origin = restore(hall, seen).origin

    async def story():
        for player in hall.players:
            player.signer.verifier = Verifier(origin, player.signer.verifier.public_key)
            await hall.server.ask(seats.AssignSeat(player.number, player.serial, by="me"))
        game_id = await hall.buy()
        assert "witness accept" in (await hall.stands("refused")).message
        assert draws.DrawSealed not in hall.kinds(game_id)
        assert accepted(hall, tmp_path / "out") == seen.checkpoint.size - hall.backup.lines > 0
        assert games.StageSettled in await hall.ended(game_id)

    hall.serve(story)

    assert origin != hall.origin
    assert [each.draw for each in hall.bench.entries(draws.DrawAbandoned)] == [revealed.draw]
    assert revealed.secret not in {each.secret for each in hall.bench.entries(draws.DrawRevealed)}
    trust = Trust(hall.key, frozenset({hall.witness.key}), (hall.witness.latest(origin),))
    report = audit(exported(hall, tmp_path / "out"), trust)
    assert report.findings == []
    assert any("The witness had seen" in each.what for each in report.exceptions)
    assert not audit(tmp_path / "out", Trust(hall.key, checkpoints=(seen,))).ok

    hall.folder = HallFolder(before)
    hall.serve(lambda: hall.stands("refused"))


def test_the_regulator_accepts_no_restore_that_names_an_earlier_checkpoint(hall, tmp_path):
    with pytest.raises(Refusal, match="shows no restore"):
        accepted(hall, tmp_path / "unrestored")
    origin = restore(hall, Note.parse((hall.early / "checkpoint").read_bytes())).origin

    with pytest.raises(Refusal, match="does not name the last checkpoint"):
        accepted(hall, tmp_path / "out")

    assert hall.witness.do(lambda records: records.keys(origin)) == []


def test_the_audit_finds_a_restore_that_kept_its_origin(tmp_path):
    with Crook(tmp_path) as crook:
        crook.forge(desk.HallRestored("2026-01-01T00:00:00.000Z", 1, "", by="manager"))

        crook.caught("kept its origin")
