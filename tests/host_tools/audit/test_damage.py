"""A damaged, partial or foreign export gets a finding in plain words: no traceback and no pass."""

import codecs
import json
import random

import pytest

from host_tools.audit import audit, exported, summary
from host_tools.audit.page.dossier import Selection
from host_tools.audit.page.render import reporting
from tests.host_tools.audit.copies import lines_of, number_of, only_problem, problems, put_lines

FILES = ("journal.jsonl", "checkpoint", "hall.vkey", "perms/*")


def edit(folder, name, change):
    path = next(folder.glob(name))
    path.write_bytes(change(path.read_bytes()))


@pytest.mark.parametrize("name", FILES)
def test_a_missing_file_is_named(copy, name):
    path = next(copy.glob(name))
    path.unlink()
    assert path.name in only_problem(audit(copy))[1]
    path.mkdir()
    assert path.name in only_problem(audit(copy))[1]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("junk", [b"", b"\n", b"PK\3\4\xff\0" * 99, b"a,b\n1,2\n"], ids=len)
def test_a_file_of_something_else_is_a_finding(copy, name, junk):
    edit(copy, name, lambda _: junk)
    assert only_problem(audit(copy))


def test_what_is_not_an_export_is_told_apart(evening, tmp_path):
    assert "is not a folder" in only_problem(audit(tmp_path / "nothing"))[1]
    assert "is not a folder" in only_problem(audit(evening.out / "journal.jsonl"))[1]
    assert "hardway export" in only_problem(audit(evening.folder.path))[1]


@pytest.mark.parametrize("names", [FILES, FILES[:1], FILES[1:2], FILES[3:]], ids=str)
@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8], ids=["crlf", "bom"])
def test_changed_line_ends_are_called_that(copy, names, mark):
    for name in names:
        edit(copy, name, lambda data: mark + data.replace(b"\n", b"\r\n"))
    problem = only_problem(audit(copy))[1]
    assert "line ends changed" in problem
    assert "With them put back, it has no findings" in problem


def test_changed_line_ends_are_no_cover_for_other_changes(copy):
    edit(
        copy, "journal.jsonl", lambda data: data.replace(b"\n", b"\r\n").replace(b":300,", b":301,")
    )
    assert "no findings" not in str(problems(audit(copy)))


def test_a_copy_that_breaks_off_says_so_and_blames_no_game(copy):
    lines = lines_of(copy)
    cut = number_of(lines, b'"stage.settled"')
    put_lines(copy, lines[:cut])
    assert "Lines have been lost" in only_problem(audit(copy))[1]
    edit(copy, "journal.jsonl", lambda data: data[:-9])
    line, problem = only_problem(audit(copy))
    assert (line, "stops in the middle of this line" in problem) == (cut, True)


def test_lines_added_after_signing_are_found(copy):
    lines = lines_of(copy)
    started = {"type": "hall.started", "time": json.loads(lines[-1])["time"], "software": "1"}
    put_lines(copy, [*lines, json.dumps(started).encode()])
    assert only_problem(audit(copy))[0] == len(lines) + 1


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (b'"cents":300', b'"cents":1,"cents":300', "gives 'cents' twice"),
        (b'"cents":300', b'"\\u0063ents":1,"cents":300', "gives 'cents' twice"),
        (b'"wins":[{', b'"wins":[{"card":7,', "gives 'card' twice"),
        (b'"version":1', b'"version":2', "format is version 2"),
        (b'"version":1,"origin"', b'"version":2,"name"', "format is version 2"),
        (b'"game.ended"', b'"game.paused"', "a type, 'game.paused', that the audit doesn't know"),
        (b'"game.ended"', b'"game.ended","next_ball":5', "a field 'next_ball'"),
        (b'"cents":300', b'"cents":300.0', "entry is damaged"),
        (b'"cents":300', b'"cents":' + b"9" * 5000, ""),
        (b'"cents":300', b'"cents":' + b"[" * 100_000, "not a journal entry"),
        (b'"game.ended","time":"2', b'"game.ended","time":"9', "is not a date and time"),
        (b'"game.ended"', b'"game.\xff"', "not a journal entry"),
        (b'"sales_percent":"75"', b'"sales_percent":"1e999999"', "can't be played"),
        (b'"sales_percent":"75"', b'"sales_percent":"NaN"', ""),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_signed_line_that_cannot_be_read_one_way_stops_the_audit(evening, copy, old, new, words):
    lines = lines_of(copy)
    number = number_of(lines, old)
    lines[number - 1] = lines[number - 1].replace(old, new, 1)
    put_lines(copy, lines, evening.hall.signer)
    line, problem = problems(audit(copy))[0]
    assert (line, words in problem) == (number, True), problem


def test_spacing_and_key_order_are_the_writers_own_affair(evening, copy):
    lines = lines_of(copy)
    lines[-1] = json.dumps(json.loads(lines[-1]), sort_keys=True).encode()
    put_lines(copy, lines, evening.hall.signer)
    assert audit(copy).ok


@pytest.mark.parametrize("name", FILES)
def test_an_absurdly_large_file_is_refused_unread(copy, name):
    with next(copy.glob(name)).open("wb") as file:
        file.truncate(exported.MAX_PERM_BYTES + 1)
    assert "over the limit" in only_problem(audit(copy))[1]


def test_the_halls_words_cannot_steer_the_auditors_terminal(evening, copy):
    edit(copy, "journal.jsonl", lambda data: data.replace(b'"g1"', b'"\\u001b[2J\\nPASSED"', 3))
    text = "\n".join(summary.text(audit(copy)))
    assert "\x1b" not in text
    assert "\nPASSED" not in text


def test_no_changed_byte_passes(evening, copy):
    chance = random.Random(1)
    for _ in range(60):
        path = next(copy.glob(chance.choice([*FILES, FILES[0], FILES[0]])))
        whole = path.read_bytes()
        at = chance.randrange(len(whole) - 1)
        spoilt = chance.choice([b"", bytes([whole[at] ^ 1 << chance.randrange(8)]), b"\n\n"])
        path.write_bytes(whole[:at] + spoilt + whole[at + 1 :])
        assert problems(audit(copy)), (path.name, at, spoilt)
        path.write_bytes(whole)


ODD_VALUES = [0, -1, 1, 76, 2**63, 10**30, "", "g1", "player:9", "house", [], [0], {}, None, True]


def mutated(value, chance):
    if isinstance(value, dict | list) and value and chance.random() < 0.95:
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = mutated(value[key], chance)
        return value
    alike = [odd for odd in ODD_VALUES if type(odd) is type(value) and odd != value]
    return chance.choice(alike if alike and chance.random() < 0.9 else ODD_VALUES)


def mutate(lines, chance):
    """One edit that keeps every line JSON, with each type of entry as likely as any other."""
    kinds = {}
    for at, line in enumerate(lines):
        kinds.setdefault(line[: line.index(b",")], []).append(at)
    lines, at = list(lines), chance.choice(chance.choice(list(kinds.values())))
    match chance.randrange(6):
        case 0:
            del lines[at]
        case 1:
            lines.insert(chance.randrange(len(lines)), lines[at])
        case _:
            lines[at] = json.dumps(mutated(json.loads(lines[at]), chance)).encode()
    return lines


def test_no_signed_nonsense_gives_a_traceback_or_passes_beneath_a_seal(evening, copy, tmp_path):
    chance, honest = random.Random(2), lines_of(copy)
    sealed = max(at for at, line in enumerate(honest) if b'"draw.closed"' in line)
    for count in range(100):
        lines = mutate(honest, chance)
        put_lines(copy, lines, evening.hall.signer)
        if count % 25:
            report = audit(copy)
        else:
            report = reporting(tmp_path / "r.html", Selection(), lambda **o: audit(copy, **o))
        assert list(summary.text(report))
        assert not report.ok or lines[:sealed] == honest[:sealed]
