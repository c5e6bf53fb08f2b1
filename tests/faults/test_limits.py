"""docs/limits.md gives the code's own figures, and each limit holds to the unit."""

import json
import re
import zipfile
from datetime import date, timedelta
from functools import reduce
from importlib import import_module
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from ballserver import draw
from ballserver.catalogue import Catalogue, document
from ballserver.config import read_config
from ballserver.game.order import parse_order
from ballserver.hall import passwords
from ballserver.hall.commands import base, caller, fleet, paper, players, staff
from ballserver.journal.checkpoint import Checkpoint, Note
from ballserver.journal.keys import Signer
from ballserver.keyring import Keyring
from ballserver.ledger import money
from ballserver.link import incoming
from ballserver.link.channel import BadFrame, read_hello
from ballserver.paper.cardfile import read_cards
from ballserver.paper.sheets import read_sheets
from ballserver.refusal import Refusal
from ballserver.reports.span import period_span
from ballserver.rules import perm, soundness
from ballserver.rules.game import Pattern
from ballserver.rules.programme import Programme
from ballserver.updates.release import read_release
from ballserver.web import tls
from ballserver.witness import client, wire
from firmware.storage import records
from firmware.terminal.hand import Hand
from firmware.wire import frames
from firmware.wire.framing import Deframer, enframe
from host_tools.audit.breach import Halt
from host_tools.audit.exported import Export
from host_tools.proof.extract import read_proof
from host_tools.witness import register
from tests.firmware.update.releases import small_release
from tests.halls import Bench, game

ROOT = Path(__file__).parents[2]
ROWS = re.findall(
    r"^\|[^|]+\| ([\d,]+)( KiB| MiB)?[^|]*\|[^|]+\| `([\w.]+)` \| (.+) \|$",
    (ROOT / "docs/limits.md").read_text(encoding="utf-8"),
    re.MULTILINE,
)
UNITS = {"": 1, " KiB": 1 << 10, " MiB": 1 << 20}
CHEAP = passwords.Cost(n=2, r=1, p=1)
SIGNER = Signer("hall", bytes(32))
FACE = ",".join(map(str, perm.generate("75-ball", 1, b"").faces[1]))


def holder_of(constant):
    """What has the constant as an attribute, and its name there."""
    parts = constant.split(".")
    modules = [part for part in parts if part.islower() and part not in ("burst", "per_minute")]
    root = [] if parts[0] in ("firmware", "host_tools") else ["ballserver"]
    module = import_module(".".join(root + modules))
    return reduce(getattr, parts[len(modules) : -1], module), parts[-1]


def filed(bench, data, name="file"):
    (path := bench.folder.path / name).parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    return path


def decide(bench, command):
    return replace(command, by="shell:me").decide(bench.hall.situation)


def rules(name="line", **parts):
    soundness.check(game(name, **parts))


def note(signatures=1, filler=0):
    signed = Checkpoint("hall", 1, bytes(32)).signed_by(SIGNER)
    line = signed.splitlines(keepends=True)[-1]
    return (
        signed[: -len(line)]
        + line.replace(b"hall", b"hall" + b"l" * filler)
        + line * (signatures - 1)
    )


def frame(_, size):
    if Deframer().feed(enframe(b"\xc0" * size)) == [None]:
        raise BadFrame("oversized")


def detail(_, size):
    if len(incoming.Event("fault", "x" * size).command("T1").detail) < size:
        raise BadFrame("cut")


def order(_, size):
    fields = {"id": "T1-1-1", "account": 1, "offer": "", "cards": 1, "price_cents": 1, "cents": 1}
    parse_order(json.dumps(fields).ljust(size), "T1")


def deal(_, cards):
    hand = Hand(1, 1)
    for number in range(cards):
        hand.add(number, b"\1")


def record(bench, size):
    filed(bench, records.encode({"x": "x" * (size - len(records.encode({"x": ""})))}), "x.record")
    records.Store(str(bench.folder.path)).read("x")


def add_staff(bench, count):
    while len(bench.state.staff.members) < count:
        login = f"m{len(bench.state.staff.members)}x"
        hashed = passwords.hash_password("long enough to do", CHEAP)
        bench.do(staff.AddStaff(login, "M", ("manager",), hashed, by="shell:me"))


def own_games(bench, count):
    for number in range(count):
        filed(bench, b"", f"games/own-{number}.toml")
    Catalogue(bench.folder.path).game_names()


def game_file(bench, size):
    document.read(filed(bench, b"version = 1".ljust(size, b"\n")))


def release(bench, size):
    path = filed(bench, small_release("1.0.0").archive())
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("more", bytes(size - sum(each.file_size for each in archive.infolist())))
    read_release(path)


def proof(bench, size):
    lists = {name: [] for name in ("receipts", "lines", "books", "faces")}
    empty = {"format": "hardway-proof", "version": 1, "key": "", "checkpoint": "", **lists}
    read_proof(filed(bench, json.dumps(empty).encode().ljust(size)))


def journal_line(bench, size):
    (bench.export(out := bench.folder.path / f"out-{size}") / "journal.jsonl").write_bytes(
        b"\n".rjust(size)
    )
    list(Export(out).lines())


def books(_, count):
    msgspec.convert(
        {"origin": "", "size": 1, "books": [{"size": 1, "root": bytes(32), "proof": []}] * count},
        wire.Books,
    )


def programme(_, count):
    soundness.check_programme(Programme(name="long", games=(game("line"),) * count))


def off_floor(_, count):
    games = tuple(replace(game("reels"), name=f"reels-{number}") for number in range(count))
    soundness.check_programme(Programme(name="wide", games=games))


def shapes(_, count):
    pattern = Pattern(name="many", shapes=tuple(range(1, count + 1)))
    soundness.check_pattern(pattern, game("line").layout)


FIRST_DAY = date(2026, 1, 1)

# Each takes a size, and raises if that is too much. A limit in SCALED is first made that small.
EDGES = {
    "firmware.wire.framing.MAX_FRAME_BYTES": frame,
    "firmware.wire.frames.MAX_MESSAGE_BYTES": lambda _, n: frames.pad(bytes(n)),
    "firmware.wire.frames.MAX_SERIAL_BYTES": lambda _, n: read_hello(frames.hello(1, "T" * n)),
    "firmware.terminal.hand.MOST_CARDS": deal,
    "firmware.storage.records.MAX_RECORD_BYTES": record,
    "game.order.MAX_ORDER_CHARACTERS": order,
    "link.incoming.MAX_DETAIL_CHARACTERS": detail,
    "hall.commands.fleet.MAX_SEAT": lambda b, n: decide(
        b, fleet.EnrolTerminal("X", n, bytes(32), bytes(32))
    ),
    "ledger.money.MAX_AMOUNT_CENTS": lambda _, n: money.check_amount(n),
    "hall.commands.base.MAX_TEXT_CHARACTERS": lambda _, n: base.text("x" * n, "a reason"),
    "hall.commands.players.MAX_EXCLUSION_DAYS": lambda b, n: decide(b, players.Exclude(1, n)),
    "hall.commands.caller.MAX_PACE_MS": lambda b, n: decide(b, caller.SetCalling("automatic", n)),
    "hall.commands.paper.MAX_PAPER_CARDS": lambda b, n: decide(
        b, paper.IssuePaper("75-ball", 1, n)
    ),
    "hall.commands.staff.MAX_STAFF": add_staff,
    "hall.passwords.MOST_CHARACTERS": lambda _, n: passwords.hash_password("words".ljust(n), CHEAP),
    "reports.span.MOST_DAYS": lambda b, n: period_span(
        b.hall.store, FIRST_DAY, FIRST_DAY + timedelta(days=n - 1)
    ),
    "web.tls.MOST_NAMES": lambda _, n: tls.subjects([f"desk{each}" for each in range(n)]),
    "draw.MAX_SIZE": lambda _, n: draw.order(bytes(32), bytes(32), b"", n),
    "rules.soundness.limits.MOST_CARDS": lambda _, n: rules(cards={"most": n}),
    "rules.soundness.limits.MOST_CENTS": lambda _, n: rules(sales={"prices_cents": (n,)}),
    "rules.soundness.limits._MOST_PLAYERS": lambda _, n: rules(sales={"most_players": n}),
    "rules.soundness.table.MOST_PLAYERS": lambda _, n: rules(
        "thirteen-card", sales={"most_players": n}
    ),
    "rules.soundness.table.MOST_BINO_PLAYERS": lambda _, n: rules(
        "bino", sales={"most_players": n}
    ),
    "rules.soundness.table.MOST_HAND": lambda _, n: rules(
        "card-bingo", table={"hand": n}, sales={"most_players": 2}
    ),
    "rules.patterns.MOST_SHAPES": shapes,
    "rules.soundness.programme.MOST_GAMES": programme,
    "rules.soundness.programme.MOST_OFF_FLOOR": off_floor,
    "rules.perm.MAX_CARDS": lambda _, n: perm.generate("75-ball", n, b""),
    "catalogue.MOST_FILES": own_games,
    "catalogue.document.MOST_BYTES": game_file,
    "catalogue.document._MOST_LINE": lambda b, n: document.read(filed(b, b"version = 1".ljust(n))),
    "paper.cardfile.MAX_CARD_NUMBER": lambda _, n: read_cards(f"{n},{FACE}".encode()),
    "paper.sheets.MAX_COLUMNS": lambda _, n: [*map(list, read_sheets(b"1," * (n - 1) + b"1"))],
    "config.MAX_BYTES": lambda b, n: read_config(filed(b, b"\n" * n)),
    "keyring.MAX_BYTES": lambda b, n: Keyring.load(
        filed(b, b.folder.key_file.read_bytes().ljust(n))
    ),
    "updates.release.MAX_RELEASE_BYTES": release,
    "journal.checkpoint.MAX_NOTE_BYTES": lambda _, n: Note.parse(note(filler=n - len(note()))),
    "journal.checkpoint._MAX_SIGNATURES": lambda _, n: Note.parse(note(n)),
    "host_tools.audit.exported.MAX_LINE_BYTES": journal_line,
    "host_tools.proof.extract.MAX_BYTES": proof,
    "witness.wire.MAX_BOOKS": books,
    "witness.client._MAX_URL_CHARACTERS": lambda _, n: client.checked_url(
        "http://w/".ljust(n, "x")
    ),
    "host_tools.witness.register._MAX_NAME_CHARACTERS": lambda b, n: register.create(
        b.folder.path / f"witness-{n}", "w" * n
    ),
}
SCALED = {
    "hall.commands.paper.MAX_PAPER_CARDS": 20,
    "hall.commands.staff.MAX_STAFF": 2,
    "rules.perm.MAX_CARDS": 20,
    "catalogue.MOST_FILES": 200,
    "host_tools.audit.exported.MAX_LINE_BYTES": 1000,
    "host_tools.proof.extract.MAX_BYTES": 1000,
}


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    with Bench(tmp_path_factory.mktemp("hall"), perm_cards=60) as bench:
        bench.player()
        bench.open_session("line", caller="live")
        yield bench


@pytest.mark.parametrize("constant", EDGES)
def test_a_limit_holds_to_the_unit(bench, monkeypatch, constant):
    if constant in SCALED:
        monkeypatch.setattr(*holder_of(constant), SCALED[constant])
    most = getattr(*holder_of(constant))

    EDGES[constant](bench, most)

    refusals = (Refusal, BadFrame, Halt, records.Damaged, ValueError, msgspec.ValidationError)
    with pytest.raises(refusals):
        EDGES[constant](bench, most + 1)


def test_the_table_gives_the_figures_that_the_code_uses():
    stated = {name: int(n.replace(",", "")) * UNITS[unit] for n, unit, name, _ in ROWS}

    assert stated == {name: getattr(*holder_of(name)) for name in stated}
    assert len(ROWS) == (ROOT / "docs/limits.md").read_text("utf-8").count("\n| ") - 1


def test_the_table_names_only_tests_that_exist():
    sources = "".join(file.read_text("utf-8") for file in (ROOT / "tests").rglob("test_*.py"))

    assert {name for *_, name, test in ROWS if test in ("edge", "edge, scaled")} == EDGES.keys()
    assert {name for *_, name, test in ROWS if test == "edge, scaled"} == SCALED.keys()
    for *_, test in ROWS:
        assert test.startswith("edge") or f"def test_{test.strip('`')}(" in sources
