"""A real PostgreSQL on loopback. With `--store postgresql`, every test hall is moved into it."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

import psycopg
from sqlalchemy import text

from ballserver.moving import move
from ballserver.store.store import Store
from tests.tools import missing

chosen = None
"""The cluster that new halls go to, or None to leave them on SQLite."""


def place(folder):
    if chosen:
        move(folder, chosen.empty_url())


def sql(folder, statement, **values):
    """Change a hall's database behind its back."""
    with closing(Store(folder.database)) as store, store.transaction() as connection:
        connection.execute(text(statement), values)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Cluster:
    def __init__(self, port):
        self.url = f"postgresql://hardway@127.0.0.1:{port}/postgres"
        self._schemas = count(1)

    def run(self, statement):
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(statement)

    def empty_url(self):
        """A schema is far quicker to make than a database, and as private."""
        name = f"hall{next(self._schemas)}"
        self.run(f"CREATE SCHEMA {name}")
        return f"{self.url}?options=-csearch_path%3D{name}"


@contextmanager
def cluster():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = Path(
        debian[-1] if debian else shutil.which("initdb") or missing("PostgreSQL is not installed")
    )
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL won't run as root.
    with tempfile.TemporaryDirectory() as data:
        if user:
            shutil.chown(data, user)
        as_user = {"user": user, "cwd": data, "stdout": subprocess.DEVNULL}
        subprocess.run([initdb, "-NU", "hardway", "-A", "trust", data], check=True, **as_user)
        port = free_port()
        command = [initdb.with_name("postgres"), "-D", data, "-F", "-h", "127.0.0.1", "-k", data]
        with subprocess.Popen(
            [*command, "-p", str(port)], stderr=subprocess.DEVNULL, **as_user
        ) as server:
            try:
                yield _once_ready(Cluster(port), server)
            finally:
                server.send_signal(signal.SIGQUIT)


def _once_ready(starting, server):
    while True:
        try:
            starting.run("SELECT 1")
            return starting
        except psycopg.OperationalError:
            assert server.poll() is None, "PostgreSQL did not start"
            time.sleep(0.05)
