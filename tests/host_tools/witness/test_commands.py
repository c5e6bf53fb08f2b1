"""The regulator's and the operator's commands, in the order that the manual gives them."""

import json
import subprocess
import sys
from contextlib import contextmanager

import pytest

from ballserver.folder import HallFolder
from ballserver.journal.checkpoint import Note
from ballserver.journal.keys import Verifier
from ballserver.refusal import Refusal
from host_tools.witness import naming, register
from tests.halls import Bench
from tests.tools import hardway


@contextmanager
def witness_process(folder):
    """It is killed outright, so that whatever it answered must already be on disk."""
    command = [sys.executable, "-m", "host_tools", "witness", "serve", folder, "--listen", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.kill()


def test_a_regulator_and_an_operator_set_up_a_witness(tmp_path):
    folder, hall, key = tmp_path / "witness", tmp_path / "hall", tmp_path / "witness/witness.vkey"
    with Bench(hall) as bench:
        out, origin, size = (
            bench.export(tmp_path / "out"),
            bench.state.origin,
            bench.state.tree.size,
        )
    assert hardway("witness", "init", folder, "--name", "gaming.example/w").returncode == 0
    assert (folder / "witness.key").stat().st_mode & 0o077 == 0
    verifier = Verifier.parse(key.read_text())

    with witness_process(folder) as url:
        assert url.startswith("http://127.0.0.1:")
        with pytest.raises(Refusal, match="hardway witness trust"):
            naming.use(HallFolder(hall), url, verifier.public_key.hex())
        assert hardway("witness", "trust", folder, out / "hall.vkey").returncode == 0
        assert hardway("witness", "use", hall, url, key, "--wait", 5).returncode == 0

    with Bench(hall) as bench:
        assert bench.state.settings.witness_key == verifier.public_key.hex()
        assert bench.state.settings.witness_wait_ms == 5000
        assert bench.folder.config().witness == url
    status = json.loads(hardway("witness", "status", folder, "--json").stdout)
    assert [(each["origin"], each["lines"]) for each in status["halls"]] == [(origin, size)]
    held = hardway("witness", "checkpoint", folder, origin, encoding="utf-8").stdout
    assert Note.parse(held.encode()).is_signed_by(verifier)


def test_the_demonstration_keeps_its_witness_from_run_to_run(tmp_path):
    with Bench(tmp_path / "hall") as bench:
        hall = bench.folder
    for _ in range(2):
        with naming.local_witness(tmp_path / "witness", hall) as url:
            key = Verifier.parse((tmp_path / "witness/witness.vkey").read_text()).public_key.hex()
            naming.use(hall, url, key)
    naming.drop(hall)
    with Bench(hall.path) as bench:
        named = [e.settings.witness_key for e in bench.entries() if hasattr(e, "settings")]
    assert named == ["", key, ""]


def test_a_witness_is_never_made_over_another_or_under_a_name_that_breaks_notes(tmp_path):
    for name in ("", "two words", "a+b", "x" * 201):
        with pytest.raises(Refusal, match="no space or plus"):
            register.create(tmp_path, name)
    register.create(tmp_path, "first")
    with pytest.raises(Refusal, match="already holds"):
        register.create(tmp_path, "second")
