"""Moving a hall from SQLite to PostgreSQL, row for row, so that its journal's root is unchanged."""

from contextlib import closing

from sqlalchemy import select

from ballserver.folder import HallFolder
from ballserver.hall.recovery import Records, recover
from ballserver.journal.checkpoint import Checkpoint
from ballserver.private import rename_durably, write_private
from ballserver.refusal import Refusal
from ballserver.store import schema
from ballserver.store.examination import examine
from ballserver.store.store import Store

_PAGE_ROWS = 2000


def move(folder: HallFolder, url: str) -> Checkpoint:
    """The hall stays on SQLite until the copy is checked. If interrupted, it can be run again."""
    if folder.url_file.exists():
        raise Refusal("exists", f"The hall in {folder.path} is on PostgreSQL already.")
    draft, database = folder.url_file.with_name(".moving.url"), folder.database
    with folder.writer() as hall:
        examine(hall.store)
        write_private(draft, url.encode())
        try:
            with closing(Store(draft)) as target, target.leading():
                if target.checkpoint() is None:
                    _copy(hall.store, target)
                elif target.checkpoint() != hall.store.checkpoint():
                    raise Refusal("exists", "That database holds a hall. Give an empty one.")
                examine(target)
                state, _ = recover(target, Records(target), hall.signer.verifier)
            rename_durably(draft, folder.url_file)
        finally:
            draft.unlink(missing_ok=True)
    database.replace(folder.path / "moved.db")
    return Checkpoint(state.origin, state.tree.size, state.tree.root())


def _copy(store: Store, target: Store) -> None:
    with store.transaction() as source, target.transaction() as copy:
        for table in schema.metadata.sorted_tables:
            query = select(table).execution_options(yield_per=_PAGE_ROWS)
            for rows in source.execute(query).mappings().partitions():
                copy.execute(table.insert(), [dict(row) for row in rows])
