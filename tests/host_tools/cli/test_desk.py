"""The desk, the staff and backups from the command line."""

import json
import os
import pty
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from ballserver.folder import HallFolder
from ballserver.hall import passwords
from ballserver.hall.commands.staff import PASSWORD, stored_hash
from ballserver.refusal import Refusal
from host_tools.cli.main import build
from tests import desks

APP = build()


def run(*arguments, typed=None):
    words = [*map(str, arguments), "--json"]
    result = CliRunner().invoke(APP, words, input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def has_password(path, login, password):
    with HallFolder(path).store() as store:
        stored = stored_hash(store.record(PASSWORD, login))
    return passwords.digest_like(stored, password) == stored.digest


@pytest.fixture
def hall(tmp_path, monkeypatch):
    monkeypatch.setattr(passwords, "Cost", lambda: desks.HASH.cost)
    monkeypatch.setenv("HARDWAY_HALL", str(tmp_path / "hall"))
    with desks.Desk(tmp_path):
        return tmp_path / "hall"


def test_init_makes_up_a_memory_hard_password_and_a_weak_one_leaves_no_hall(tmp_path):
    with pytest.raises(Refusal, match="10 to 200"):
        run("init", tmp_path / "hall", "--password-file", "-", typed="admin\n")
    assert not (tmp_path / "hall").exists()
    made = run("init", tmp_path / "hall", "--manager", "Pat")
    assert has_password(tmp_path / "hall", "pat", made["password"])
    assert made["password"] != passwords.generate()
    with HallFolder(tmp_path / "hall").store() as store:
        cost = stored_hash(store.record(PASSWORD, "pat")).cost
    assert 128 * cost.n * cost.r >= 32 * 2**20


def test_a_password_file_reads_the_same_however_it_was_saved(hall, tmp_path):
    for encoding, ending in [("utf-8", ""), ("utf-8-sig", "\r\n"), ("utf-16", " \r\n\r\n")]:
        (tmp_path / "file").write_bytes(f"{encoding} café horse{ending}".encode(encoding))
        assert "password" not in run(
            "staff", "password", "ann", "--password-file", tmp_path / "file"
        )
        assert has_password(hall, "ann", f"{encoding} café horse")


def test_at_a_keyboard_the_password_is_typed_twice_and_never_shown(hall):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "host_tools", "staff", "add", "dee", "Cashier,caller"]
    ends = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen(command, start_new_session=True, **ends) as process:
        os.close(theirs)
        shown = b""
        for prompt in (b"up): ", b"again: ", b"Added dee as cashier, caller."):
            while prompt not in shown:
                shown += os.read(ours, 1000)
            if prompt.endswith(b": "):
                os.write(ours, b"typed at the desk\n")
    os.close(ours)
    assert (process.returncode, b"typed at" in shown) == (0, False)
    assert has_password(hall, "dee", "typed at the desk")


def test_an_evening_at_the_command_line_survives_a_restore(hall, tmp_path):
    identity = ["--id-kind", "passport", "--id-number", "P1", "--id-expires", "2999-01-01"]
    with pytest.raises(Refusal, match="--born"):
        run("cashier", "open", "Pat", *identity)
    assert run("cashier", "open", "Pat", *identity, "--born", "1970-02-03") == {"account": 4}
    deposit = {"id": "d", "account": 4, "cents": 2000, "balance_cents": 2000, "receipt": 5}
    assert [run("cashier", "deposit", 4, "$20", "--id", "d") for _ in range(2)] == [deposit] * 2
    assert run("cashier", "adjust", 4, 5, "--take", "--reason", "Slip")["balance_cents"] == 1500
    run("session", "open", "charity")
    assert run("cashier", "package", 4, "evening", "--cash")["cents"] == 2400
    run("cashier", "paper", "issue", 31, 40)
    void = ["cashier", "void", f"paper:{run('cashier', 'paper', 'sell', 31, 32)['receipt']}"]
    with pytest.raises(Refusal, match="Wrong login or password"):
        run(*void, "--reason", "Slip", "--with", "sue", typed="a guess")
    assert run(*void, "--reason", "Slip", "--with", "sue", typed=desks.PASSWORD)["cents"] == 800
    assert run("cashier", "paper", "return", 31, 40) == {"cards": 10}
    run("cashier", "limits", 4, "--spend", 30)
    assert run("cashier", "limits", 4, "--deposit", 50)["spend_cents"] == 3000
    assert run("cashier", "rules", "--tax-threshold", "2027=2,100")["tax_thresholds_cents"] == {
        "2025": 120_000,
        "2026": 200_000,
        "2027": 210_000,
    }
    file = run("backup", hall, tmp_path)["file"]
    assert len(run("restore", file, hall, "--replace")["voided"]) == 4
    run("cashier", "exclude", 4, "--days", 30)
    assert [each["excluded"] for each in run("cashier", "find", "pat")["accounts"]] == [True]
    assert run("cashier", "cash-out", 4)["cents"] == 3900
    assert run("cashier", "receipt", 5)["name"] == "Pat"
    run("export", hall, tmp_path / "out")
    assert run("audit", tmp_path / "out")["findings"] == []
