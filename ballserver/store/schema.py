"""Today's tables. Each change to them needs a migration, and a test holds the two together."""

from sqlalchemy import BigInteger, Column, Index, Integer, LargeBinary, MetaData, Table, Text

REVISION = "0001"

# Compared byte by byte on both engines, so that an account's kind is a range of names.
_TEXT = Text(collation="C").with_variant(Text, "sqlite")

metadata = MetaData()

journal = Table(
    "journal",
    metadata,
    Column(
        "line", BigInteger().with_variant(Integer, "sqlite"), primary_key=True, autoincrement=False
    ),
    Column("type", _TEXT, nullable=False),
    Column("time", _TEXT, nullable=False),
    Column("game", _TEXT),
    Column("body", LargeBinary, nullable=False),
    Index("journal_by_type", "type", "line"),
    Index("journal_by_game", "game", "line"),
)

# Both sides of every transfer, each with its account's balance afterwards.
postings = Table(
    "postings",
    metadata,
    Column("account", _TEXT, primary_key=True),
    Column("line", BigInteger, primary_key=True),
    Column("cents", BigInteger, nullable=False),
    Column("balance_cents", BigInteger, nullable=False),
    Index("postings_by_line", "line"),
    sqlite_with_rowid=False,
)

# Complete subtrees of the Merkle tree, for proofs. The lowest levels are recomputed from lines.
nodes = Table(
    "nodes",
    metadata,
    Column("level", Integer, primary_key=True),
    Column("place", BigInteger, primary_key=True),
    Column("hash", LargeBinary, nullable=False),
    sqlite_with_rowid=False,
)

# How each game went for each account in it.
outcomes = Table(
    "outcomes",
    metadata,
    Column("account", _TEXT, primary_key=True),
    Column("line", BigInteger, primary_key=True),
    Column("game", _TEXT, nullable=False),
    Column("body", LargeBinary, nullable=False),
)

# The first answer to each request that had an id.
answers = Table(
    "answers",
    metadata,
    Column("id", _TEXT, primary_key=True),
    Column("body", LargeBinary, nullable=False),
    sqlite_with_rowid=False,
)

# What must stay out of the journal (secrets, keys, names), and the perms, checkpoint and snapshot.
records = Table(
    "records",
    metadata,
    Column("kind", _TEXT, primary_key=True),
    Column("key", _TEXT, primary_key=True),
    Column("value", LargeBinary, nullable=False),
)
