"""Finding damage anywhere in a database. The work grows with the file, so callers choose when.

Run as a program, it examines the file that it is given and prints any damage that it finds.
"""

import sys
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from sqlalchemy import Table, select

from ballserver.store import schema
from ballserver.store.store import Damaged, Store
from ballserver.store.tally import Tally

_PAGE_ROWS = 2000


def examine(store: Store) -> None:
    """Every row, and every page and index that leads to one."""
    with store.transaction() as connection:
        if not store.database.is_whole(connection):
            raise store.damaged("its pages don't fit together")
    check_tallies(store, schema.metadata.sorted_tables)


def check_tallies(store: Store, tables: Iterable[Table]) -> None:
    """One transaction sees one moment, so a server may be writing meanwhile."""
    with store.transaction() as connection:
        kept, found = Tally.kept(connection), Tally()
        for table in tables:
            query = select(table).execution_options(yield_per=_PAGE_ROWS)
            found.add(table.name, connection.execute(query))
            if found[table.name] != kept[table.name]:
                raise store.damaged(f"its table of {table.name} is not as it was written")


if __name__ == "__main__":
    try:
        with closing(Store(Path(sys.argv[1]))) as examined:
            examine(examined)
    except Damaged as damage:
        print(damage.how)
