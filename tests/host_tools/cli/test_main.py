"""However a command ends, a script gets its exit status and, if it asked, one JSON object."""

import json
import sys

import pytest

from host_tools.cli import main


@pytest.fixture
def ending(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)  # Typer replaces it.

    def run(line):
        monkeypatch.setattr(sys, "argv", ["hardway", *line.split()])
        with pytest.raises((SystemExit, KeyboardInterrupt)) as ended:
            main.main()
        return ended.value.code, capsys.readouterr().out

    return run


def test_wrong_usage_is_one_json_object_too(ending):
    status, out = ending("draw --secret zz --book 00 --json")

    assert (status, json.loads(out)["code"]) == (2, "usage")
    assert ending("draw --secret zz --book 00") == (2, "")


def test_an_audit_that_cannot_start_still_gives_findings(ending):
    status, out = ending("audit export --key lost.vkey --json")

    (finding,) = json.loads(out)["findings"]
    assert (status, json.loads(out)["ok"], finding["line"]) == (1, False, None)
    assert "lost.vkey" in finding["problem"]


def test_ctrl_c_while_the_commands_load_is_no_traceback(ending, monkeypatch):
    def interrupted(name):
        raise KeyboardInterrupt

    monkeypatch.setattr(main, "import_module", interrupted)

    assert ending("demo") == (130, "")
