"""An operator pairs two halls from the command line."""

import json
import os
from importlib.util import find_spec

import pytest
from typer.testing import CliRunner

from ballserver.refusal import Refusal
from host_tools.cli.linked import app
from tests.halls import Bench
from tests.tools import missing


def linked(*arguments):
    result = CliRunner().invoke(app, ["linked", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_halls_are_paired_shown_and_parted(tmp_path, monkeypatch):
    if not find_spec("nats"):
        missing("nats-py is not installed")
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(("main", "north")):
        with Bench(tmp_path / name, seed=seed):
            pass
        (tmp_path / f"{name}.vkey").write_text(linked("key", "--hall", name))
    linked("broker", "broker", "main", "north")
    with pytest.raises(Refusal, match="no broker file"):
        linked("host", "north", "north.vkey", "--hall", "main")
    linked("host", "north", "north.vkey", "--hall", "main", "--broker", "broker/main.url")
    linked("join", "main", "main.vkey", "--hall", "north", "--broker", "broker/north.url")

    linked("broker", "broker", "main", "north", "south")
    kept = tmp_path / "north/linked.url"
    assert kept.read_bytes() == (tmp_path / "broker/north.url").read_bytes()
    assert os.name != "posix" or kept.stat().st_mode & 0o077 == 0
    (host,) = json.loads(linked("status", "--hall", "north", "--json"))["halls"]
    assert (host["name"], host["role"], host["contact"]) == ("main", "host", "down")
    assert "server is not running" in linked("status", "--hall", "main")
    linked("part", "north", "--hall", "main")
    assert "not linked" in linked("status", "--hall", "main")
