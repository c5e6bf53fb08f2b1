"""A hall in PostgreSQL, where several servers can reach it and only one may lead.

The leader is whoever holds an advisory lock, and it writes only on the connection that holds it.
PostgreSQL ends that session, and so frees the lock, when the leader dies or stops showing life. A
deposed leader therefore has no connection left to write on, however long it slept.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import Connection, create_engine, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError

from ballserver.refusal import Refusal
from ballserver.store.database import Database

SILENCE_MS = 5000
LED, DEPOSED, UNREACHABLE = "led", "deposed", "unreachable"

_BEAT_S = 1
_TAKE_LEAD = text("SELECT pg_try_advisory_lock(hashtext('hardway'), hashtext(current_schema()))")
_SETTINGS = text("""
    SELECT set_config('idle_session_timeout', :ms, false),
           set_config('idle_in_transaction_session_timeout', :ms, false),
           set_config('synchronous_commit', replace(durability, 'off', 'on'), false)
    FROM current_setting('synchronous_commit') AS durability
""")
_SIZE = text("SELECT pg_total_relation_size('journal')")


class PostgreSQL(Database):
    def __init__(self, url: str) -> None:
        try:
            parsed = make_url(url.strip())
            if parsed.drivername not in ("postgresql", "postgres"):
                raise ValueError(parsed.drivername)
            self.engine = create_engine(
                parsed.set(drivername="postgresql+psycopg"),
                isolation_level="REPEATABLE READ",  # One transaction sees one moment.
                max_overflow=-1,
                connect_args={"connect_timeout": 5, "tcp_user_timeout": SILENCE_MS},
            )
        except (ArgumentError, ValueError):
            raise Refusal("url", "A store's URL is like postgresql://user@host/database.") from None
        except ImportError:
            fix = "Install Hardway with its `postgresql` extra."
            raise Refusal("extra", f"PostgreSQL needs the psycopg package. {fix}") from None
        self._name = parsed.set(query={}).render_as_string(hide_password=True)
        self._leader: Connection | None = None
        self._leader_lock = threading.Lock()

    def trouble(self, error: DBAPIError) -> Refusal | None:
        if isinstance(error, IntegrityError):
            return None
        cause = " ".join(str(error.orig).split("\n")[0].split()).rstrip(".")
        fix = "Check the URL, and that PostgreSQL 14 or later is running there."
        return Refusal(UNREACHABLE, f"{self._name} can't be used: {cause}. {fix}")

    def size_bytes(self, connection: Connection) -> int:
        return int(connection.scalar(_SIZE))

    @contextmanager
    def leading(self) -> Iterator[None]:
        with self.engine.connect() as leader:
            stop = threading.Event()
            beating = threading.Thread(target=self._beat, args=(stop,), name="lead", daemon=True)
            try:
                with leader.begin():
                    leader.execute(_SETTINGS, {"ms": str(SILENCE_MS)})
                    if not leader.scalar(_TAKE_LEAD):
                        fix = "Run this on that machine, or serve with --standby."
                        raise Refusal(LED, f"Another server leads the hall in {self._name}. {fix}")
                self._leader = leader
                beating.start()
                yield
            finally:
                stop.set()
                with self._leader_lock:
                    with suppress(DBAPIError):  # Closing frees it too, but only a moment later.
                        if not leader.invalidated:
                            leader.execute(text("SELECT pg_advisory_unlock_all()"))
                    leader.invalidate()

    @property
    def deposed(self) -> Refusal | None:
        if self._leader is not None and (self._leader.closed or self._leader.invalidated):
            return Refusal(DEPOSED, f"This server has lost the lead of the hall in {self._name}.")
        return None

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._leader_lock:
            # SQLAlchemy would replace a lost connection with a new one, which holds no lock.
            if self._leader is None or self.deposed:
                raise self.deposed or Refusal(LED, "Only the hall's leader may write.")
            with self._leader.begin():
                yield self._leader

    def _beat(self, stop: threading.Event) -> None:
        while not (stop.wait(_BEAT_S) or self.deposed):
            with suppress(DBAPIError, Refusal), self.writing() as connection:
                connection.execute(text("SELECT 1"))
