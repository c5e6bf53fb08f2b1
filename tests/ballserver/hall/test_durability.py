"""What the store and start-up guarantee."""

import shutil
import stat

import msgspec
import pytest

from ballserver.folder import HallFolder
from ballserver.hall.commands import cashier, manager
from ballserver.journal.entries import draws
from ballserver.refusal import Refusal
from ballserver.rules.programme import Programme
from tests.halls import CATALOGUE, Bench, game, refusal, sell_to_all
from tests.stores import sql


def test_a_failed_commit_leaves_no_trace_and_the_request_can_be_made_again(bench):
    player = bench.player(100)
    deposit = cashier.Deposit("again", player.number, 500, by="cashier")
    sql(bench.folder, "ALTER TABLE postings RENAME TO elsewhere")

    with pytest.raises(Refusal, match="postings"):
        bench.ask(deposit)

    assert player.balance == 100
    sql(bench.folder, "ALTER TABLE elsewhere RENAME TO postings")
    assert bench.ask(deposit).balances[player.account] == 600


def test_start_up_reads_the_snapshot_and_only_the_tail(bench, players):
    bench.hall.snapshot_lines = 25
    regular = bench.open_session("regular")
    sell_to_all(bench, regular)
    bench.play_until(regular, "claims")
    before = msgspec.to_builtins(bench.state)
    sql(bench.folder, "UPDATE journal SET body = :body WHERE line = 5", body=b"never read")

    bench.restart()

    assert msgspec.to_builtins(bench.state) == before


def test_a_snapshot_of_another_shape_is_passed_over(bench, players):
    before = msgspec.to_builtins(bench.state)
    sql(
        bench.folder,
        "INSERT INTO records VALUES ('head', 'snapshot', :old)",
        old=b"from another version",
    )

    bench.restart()

    assert msgspec.to_builtins(bench.state) == before


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE journal SET body = (SELECT body FROM journal WHERE line = 2) WHERE line = 3",
        "DELETE FROM journal WHERE line = (SELECT max(line) FROM journal)",
        "UPDATE journal SET body = :junk WHERE line = 4",
        "DELETE FROM records WHERE kind = 'head'",
    ],
)
def test_the_hall_will_not_run_on_a_changed_journal(bench, players, damage):
    sql(bench.folder, damage, junk=b"?")

    with pytest.raises(Refusal, match=r"is damaged.*restore"):
        bench.restart()


def test_a_newer_database_is_refused(bench):
    sql(bench.folder, "UPDATE alembic_version SET version_num = '9999'")

    with pytest.raises(Refusal, match="Upgrade Hardway"):
        bench.restart()


def test_the_hall_will_not_run_with_another_halls_key(bench, tmp_path):
    with Bench(tmp_path / "other", seed=1) as other:
        bench.folder.key_file.write_bytes(other.folder.key_file.read_bytes())

    with pytest.raises(Refusal, match="another hall key"):
        bench.restart()


def test_there_is_one_writer(bench):
    with pytest.raises(Refusal, match="already running"), bench.folder.writer():
        pass


@pytest.mark.sqlite_file
def test_keys_and_database_are_private_to_their_owner(bench, players):
    files = [bench.folder.key_file, *bench.folder.path.glob("hall.db*")]

    assert len(files) == 4
    assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}


def test_a_secret_is_kept_until_its_reveal_and_enters_the_journal_only_then(bench, players):
    line = bench.open_session("line")
    sell_to_all(bench, line)
    bench.play_until(line, "claims")
    (secret,) = bench.hall.store.records("secret").values()
    uncalled = bench.hall.situation.order(line.draw_of("balls")).links[len(line.calls) + 1 :]
    journal = b"".join(bench.hall.store.lines()).decode()
    assert not any(hidden.hex() in journal for hidden in (secret, *uncalled))

    bench.play_out(line)

    assert bench.entries(draws.DrawRevealed)[0].secret == secret.hex()
    assert bench.hall.store.records("secret") == {}


def test_a_programme_that_breaks_the_halls_profile_is_refused_by_the_rules_name(tmp_path):
    with Bench(tmp_path, "minnesota") as bench:
        programme = Programme(name="big", games=(game("line", cards={"most": 37}),))

        assert "most_cards" in bench.ask(manager.OpenSession(programme)).message
        assert bench.state.lineup.session is None


def test_real_money_never_becomes_play_money(bench, players):
    assert refusal(bench, manager.SetProfile(CATALOGUE.profile("free-play"))) == "profile"
    bench.do(manager.SetProfile(CATALOGUE.profile("washington")))
    bench.restart()
    assert bench.state.profile.name == "washington"


def test_no_secret_repeats_after_a_restart_or_on_a_copy_of_the_hall(tmp_path):
    with Bench(tmp_path / "hall") as bench:
        player = bench.player()
        bench.open_session("quick-shot")
    shutil.copytree(tmp_path / "hall", tmp_path / "copy")
    commitments = []
    # On PostgreSQL the copy shares the database, and so is one more restart.
    for name in ("hall", "hall", "copy"):
        with HallFolder(tmp_path / name).writer() as bench.hall:
            commitments.append(player.buy().get(draws.DrawCommitted).commitment)
    assert len(set(commitments)) == 3
