"""`hardway export`, `audit` and `recall`, run as a regulator runs them."""

import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from ballserver.journal.keys import COSIGNS
from ballserver.refusal import Refusal
from host_tools.audit import across, audit, trust
from host_tools.cli.audit import app
from tests.host_tools.audit.copies import lines_of, put_lines
from tests.host_tools.audit.dishonest import WITNESS, WITNESS_KEY
from tests.tools import hardway


def test_a_running_hall_is_exported_audited_and_recalled(floor, tmp_path):
    def run(*words):
        ran = CliRunner().invoke(app, [*map(str, words)], catch_exceptions=False)
        assert (ran.exit_code, ran.stderr) == (0, "")
        return ran.stdout

    floor.play()
    out, state = floor.out, tmp_path / "state"
    run("export", floor.folder.path, out)
    report = json.loads(run("audit", out, "--key", out / "hall.vkey", "--save", state, "--json"))
    assert (report["ok"], report["findings"]) == (True, [])

    floor.play()
    month, page = tmp_path / "month", tmp_path / "report.html"
    run("export", floor.folder.path, month, "--since", out)
    printed = run("audit", month, "--resume", state, "--report", page, "--account", 1)
    assert printed.splitlines()[0] == "PASSED: NO FINDINGS"
    assert b'"game":"g2"' in page.read_bytes()
    assert run("recall", floor.folder.path, "--seat", 1).startswith("Game g2, Any Line")


def test_a_finding_is_exit_status_1_with_its_line(copy):
    put_lines(copy, [*lines_of(copy)[:5], b"{"])
    ran = hardway("audit", copy, "--json")
    report = json.loads(ran.stdout)
    assert (ran.returncode, report["ok"], report["findings"][0]["line"]) == (1, False, 6)
    assert "not a journal entry" in report["findings"][0]["problem"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_keys_and_checkpoints_read_the_same_however_they_were_saved(evening, tmp_path, encoding):
    def saved(text):
        (tmp_path / "file").write_text(f"\n {text} \n\n", encoding=encoding, newline="\r\n")
        return tmp_path / "file"

    checkpoint = (evening.out / "checkpoint").read_text(encoding="utf-8")
    assert trust.read_checkpoint(saved(checkpoint)) == trust.read_checkpoint(evening.out)
    assert trust.read_hall_key(saved(WITNESS.verifier)) == WITNESS.verifier
    for key in (WITNESS.verifier, WITNESS_KEY.upper()):
        assert trust.read_witness_key(saved(key)) == WITNESS_KEY


@pytest.mark.parametrize(
    "read", [trust.read_hall_key, trust.read_witness_key, trust.read_checkpoint]
)
def test_the_wrong_file_for_a_key_or_checkpoint_is_refused_by_name(evening, read):
    with pytest.raises(Refusal, match=r"journal\.jsonl"):
        read(evening.out / "journal.jsonl")


@pytest.mark.parametrize("read", [trust.read_hall_key, trust.read_witness_key])
def test_a_folder_given_for_a_key_is_refused_with_the_file_to_give(evening, read):
    with pytest.raises(Refusal, match=r"is a folder\. Give .*\.vkey"):
        read(evening.out)


def test_swapping_the_two_keys_is_told_as_the_auditors_mistake(evening, tmp_path):
    (tmp_path / "witness.vkey").write_text(str(replace(WITNESS.verifier, kind=COSIGNS)))
    with pytest.raises(Refusal, match="is a witness's key"):
        trust.read_hall_key(tmp_path / "witness.vkey")
    swapped = trust.read_trust([evening.out], None, [evening.out / "hall.vkey"], [])
    assert "you gave the hall's key" in audit(evening.out, swapped).findings[0].problem


def test_a_key_or_checkpoint_from_the_export_itself_is_still_taken_on_trust(evening, copy):
    def enclosed(source):
        given = trust.read_trust([copy], source / "hall.vkey", [], [source])
        return [each for each in audit(copy, given).caveats if "from the export itself" in each]

    assert (len(enclosed(copy)), enclosed(evening.out)) == (2, [])


def test_two_exports_of_one_hall_are_pointed_to_checkpoints(evening, copy):
    assert "--checkpoint" in across.audit_across([evening.out, copy]).problems[-1]
