import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from ballserver.journal import merkle
from ballserver.refusal import Refusal
from ballserver.store import migrations, schema
from ballserver.store.batch import Batch
from ballserver.store.store import Store
from tests.halls import Bench


def test_the_migrations_build_todays_schema(tmp_path):
    with Store(tmp_path / "hall.db").transaction() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []
    assert ScriptDirectory(migrations.__path__[0]).get_current_head() == schema.REVISION


def test_a_commit_waits_for_the_disk(tmp_path):
    with Store(tmp_path / "hall.db").transaction() as connection:
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
        assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == 2


def test_a_line_is_never_written_twice_and_a_batch_lands_whole_or_not_at_all(tmp_path):
    store = Store(tmp_path / "hall.db")
    store.commit(Batch(rows=[(1, "a", "", None, b"first")], checkpoint=b"one"))

    with pytest.raises(Refusal):
        store.commit(
            Batch(rows=[(2, "a", "", None, b"b"), (1, "a", "", None, b"c")], checkpoint=b"2")
        )

    assert (list(store.lines()), store.checkpoint()) == ([b"first"], b"one")


def test_a_file_that_is_no_database_is_refused(tmp_path):
    (tmp_path / "hall.db").write_bytes(b"not a database" * 100)

    with pytest.raises(Refusal, match="restore"):
        Store(tmp_path / "hall.db")


def test_stored_subtrees_prove_every_line(tmp_path):
    with Bench(tmp_path) as bench:
        for _ in range(8):
            bench.player()
        store, tree = bench.hall.store, bench.state.tree

        assert tree.size > 32
        for index, line in enumerate(store.lines()):
            proof = merkle.inclusion_proof(store.subtree, index, tree.size)
            assert merkle.proves_inclusion(line, index, tree.size, tree.root(), proof)
