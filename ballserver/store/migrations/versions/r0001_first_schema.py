"""The first schema."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, LargeBinary, Text

revision = "0001"
down_revision = None

_TEXT = Text(collation="C").with_variant(Text, "sqlite")


def upgrade() -> None:
    row_id = BigInteger().with_variant(Integer, "sqlite")
    op.create_table(
        "journal",
        Column("line", row_id, primary_key=True, autoincrement=False),
        Column("type", _TEXT, nullable=False),
        Column("time", _TEXT, nullable=False),
        Column("game", _TEXT),
        Column("body", LargeBinary, nullable=False),
    )
    op.create_index("journal_by_type", "journal", ["type", "line"])
    op.create_index("journal_by_game", "journal", ["game", "line"])
    op.create_table(
        "postings",
        Column("account", _TEXT, primary_key=True),
        Column("line", BigInteger, primary_key=True),
        Column("cents", BigInteger, nullable=False),
        Column("balance_cents", BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("postings_by_line", "postings", ["line"])
    op.create_table(
        "nodes",
        Column("level", Integer, primary_key=True),
        Column("place", BigInteger, primary_key=True),
        Column("hash", LargeBinary, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "outcomes",
        Column("account", _TEXT, primary_key=True),
        Column("line", BigInteger, primary_key=True),
        Column("game", _TEXT, nullable=False),
        Column("body", LargeBinary, nullable=False),
    )
    op.create_table(
        "answers",
        Column("id", _TEXT, primary_key=True),
        Column("body", LargeBinary, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "records",
        Column("kind", _TEXT, primary_key=True),
        Column("key", _TEXT, primary_key=True),
        Column("value", LargeBinary, nullable=False),
    )
