"""A backup holds no secret, and a restore gives a hall that audits clean and plays on."""

import stat
from contextlib import closing

import msgspec
import pytest
from sqlalchemy import Engine, event

from ballserver import backup
from ballserver.folder import HallFolder
from ballserver.hall.commands import cashier, seats
from ballserver.hall.situation import SECRET
from ballserver.journal.checkpoint import Note
from ballserver.journal.entries import desk, draws
from ballserver.journal.keys import Verifier
from ballserver.refusal import Refusal
from ballserver.store.batch import Batch
from ballserver.store.store import Store
from tests.halls import PIN
from tests.host_tools.audit.dishonest import WITNESS_KEY, Floor


@pytest.fixture
def hall(tmp_path):
    with Floor(tmp_path / "old") as floor:
        yield floor


@pytest.fixture
def saved(hall, tmp_path):
    backup.back_up(hall.folder, tmp_path / "saved")
    return tmp_path / "saved"


def restore(file, hall, path, **options):
    return backup.restore(file, HallFolder(path), hall.folder.key_file, "shell:me", **options)


@pytest.mark.sqlite_file
def test_no_byte_of_a_backup_is_an_unrevealed_secret_or_the_key(hall, tmp_path):
    hall.play_to_ball(hall.sell(), 5)
    hall.sell()
    secrets, keys = [*hall.hall.store.records(SECRET).values()], hall.folder.keys()
    on_disk = b"".join(file.read_bytes() for file in hall.folder.path.glob("hall.db*"))
    assert [secret in on_disk for secret in secrets] == [True, True]
    (out := tmp_path / "out").mkdir()
    backup.back_up(hall.folder, out / "saved")
    [file] = out.iterdir()
    data = file.read_bytes()
    for secret in (*secrets, bytes.fromhex(keys.signing_key), bytes.fromhex(keys.pepper)):
        assert secret not in data
        assert secret.hex().encode() not in data
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("name", "balls", "witness_key"),
    [
        ("line", 3, ""),
        ("line", 0, WITNESS_KEY),
        ("blower", 2, ""),
        ("bonanza", 0, ""),
        ("reels", 0, ""),
    ],
    ids=["drawn", "awaiting-witness", "keyed", "sealed-cards", "on-demand"],
)
def test_a_restore_refunds_open_games_audits_clean_and_plays_on(tmp_path, name, balls, witness_key):
    with Floor(tmp_path / "old", witness_key=witness_key) as old:
        game = old.sell(name)
        old.play_to_ball(game, balls)
        if witness_key:
            old.play_until(game, "witness")
        assert old.players[0].balance < 100_000
        (old.folder.path / "games").mkdir()
        (old.folder.path / "games/own.toml").write_text("version = 1")
        lines = backup.back_up(old.folder, tmp_path / "saved").lines
        unrevealed = set(old.hall.store.records(SECRET))
        old.play_out(game)
        seen = Note.parse(old.hall.store.checkpoint()) if witness_key else None
        restored = restore(tmp_path / "saved", old, tmp_path / "new/hall", witnessed=seen)
        assert game.id in restored.voided
    with Floor(tmp_path / "new", seed=1) as new:
        assert (new.folder.path / "games/own.toml").read_text() == "version = 1"
        assert next(new.hall.store.entries(desk.HallRestored))[0] == lines + 2
        assert {entry.draw for entry in new.entries(draws.DrawAbandoned)} == unrevealed
        for player in old.players:
            player.bench = new
            player.signer.verifier = Verifier(restored.origin, player.signer.verifier.public_key)
            assert (player.balance, new.state.fleet.terminal_of(player.account)) == (100_000, None)
            new.do(seats.SignIn(player.serial, player.number, PIN))
        new.players = old.players
        new.play(name)
        report = new.audit(hall=old.folder.verifier())
        assert (report.findings, report.counts.games) == ([], 1)
        kinds = [each.kind for each in report.exceptions]
        assert (kinds.count("restore"), kinds.count("abandoned")) == (1, len(unrevealed))


def test_a_backup_is_of_one_moment_while_the_hall_goes_on_writing(hall, tmp_path):
    deposits = []

    def deposit(connection, cursor, statement, *_):
        copying = statement.startswith("INSERT") and "writing" in connection.engine.url.database
        if copying:
            deposits.append(hall.do(cashier.Deposit(f"during-{len(deposits)}", 1, 100)))

    event.listen(Engine, "before_cursor_execute", deposit)
    try:
        backup.back_up(hall.folder, tmp_path / "saved")
    finally:
        event.remove(Engine, "before_cursor_execute", deposit)
    restore(tmp_path / "saved", hall, tmp_path / "new/hall")
    with Floor(tmp_path / "new") as new:
        balance_cents = new.state.ledger["player:1"]
        assert new.hall.store.statement("player:1")[-1].balance_cents == balance_cents
        assert balance_cents < hall.players[0].balance


def test_nothing_is_overwritten_and_a_replaced_hall_is_kept(hall, saved):
    path = hall.folder.path
    with pytest.raises(Refusal, match="already exists"):
        backup.back_up(hall.folder, saved)
    with pytest.raises(Refusal, match="--replace"):
        restore(saved, hall, path)
    with pytest.raises(Refusal, match="is running"):
        restore(saved, hall, path, replace=True)
    hall.do(cashier.Deposit("later", 1, 100))
    hall.__exit__()
    aside = backup.restore(saved, hall.folder, None, "shell:me", replace=True).set_aside
    assert hall.folder.state().ledger["player:1"] == 100_000
    assert HallFolder(path / aside).state().ledger["player:1"] == 100_100


def test_a_restore_needs_the_halls_own_key(hall, saved, tmp_path):
    with pytest.raises(Refusal, match="--key"):
        backup.restore(saved, HallFolder(tmp_path / "new"), None, "shell:me")
    with (
        Floor(tmp_path / "other", seed=1) as other,
        pytest.raises(Refusal, match="That key is for"),
    ):
        restore(saved, other, tmp_path / "new")
    assert not HallFolder(tmp_path / "new").exists


def test_a_bad_backup_is_refused_by_name_and_the_hall_stays(hall, saved):
    good = saved.read_bytes()
    hall.__exit__()
    database = hall.folder.database.read_bytes()
    with closing(Store(saved)) as store:
        newer = msgspec.json.encode(backup.Manifest(backup.VERSION + 1))
        store.commit(Batch(records={("backup", "manifest"): newer}))
    for data, words in [
        (saved.read_bytes(), "from a newer Hardway"),
        (b"", "not a backup"),
        (database, "not a backup"),
        (good[: len(good) // 2], "damaged"),
        (good.replace(b'"cents":100000', b'"cents":900000'), "damaged"),
    ]:
        saved.write_bytes(data)
        with pytest.raises(Refusal, match=f"{saved} is {words}"):
            restore(saved, hall, hall.folder.path, replace=True)
        assert hall.folder.database.read_bytes() == database
