"""The manager's routes: programmes, settings, jackpots, card files, firmware and reports."""

import base64
import tomllib
import uuid

import pytest
import tomlkit
from msgspec.structs import replace

from ballserver.rules import perm
from ballserver.rules.game import Pattern
from ballserver.web import programme_file
from host_tools import release
from tests.halls import CATALOGUE, game


@pytest.fixture
def manager(hall):
    return hall.client("manager")


def upload(client, path, data):
    headers = {"Idempotency-Key": str(uuid.uuid4())}
    return client.http.post(f"/api/{path}", content=data, headers=headers)


def test_every_game_is_written_so_that_it_reads_back_the_same(tmp_path):
    own = replace(game("line").stages[0], pattern=Pattern(name="own", shapes=(0b111, 0b111 << 20)))
    games = [*map(game, CATALOGUE.game_names()), game("line", name="drawn", stages=(own,))]
    path = tmp_path / "game.toml"

    for rules in games:
        settings = programme_file.settings_of(rules, CATALOGUE) | {"version": 1}
        name = settings.pop("name")
        path.write_text(tomlkit.dumps(settings))
        assert replace(CATALOGUE.game(path), name=name) == rules


def test_a_draft_changes_only_what_was_typed_and_can_be_opened(hall, manager):
    draft = manager.get("/api/programmes/starter").json()
    draft["games"][7]["price"] = "2"
    draft["games"][7]["stages"][0]["prize"] = "1,000.50 + 10%"
    draft["games"] += [manager.get("/api/catalogue/games/regular").json() | {"title": '"<b>\n'}]

    assert manager.do("programmes", **draft | {"name": "Friday Night"}) == {"name": "friday-night"}
    manager.do("session/open", name="friday-night")

    starter, offered = CATALOGUE.programme("starter"), hall.state.lineup.on_sale()
    assert [each.rules for each in offered[:7]] == list(starter.games[:7])
    stage = offered[7].rules.stages[0]
    assert (stage.prize.cents, stage.prize.sales_percent) == (100_050, 10)
    assert stage.jackpot == starter.games[7].stages[0].jackpot
    assert (offered[7].rules.sales.prices_cents, offered[7].rules.about) == ((200,), "")
    assert (offered[9].rules.name, offered[9].rules.title) == ("regular-2", '"<b>')
    assert hall.state.lineup.session.packages == starter.packages
    saved = hall.folder.path / "programmes" / "friday-night.toml"
    assert tomllib.loads(saved.read_text())["version"] == 1


def test_a_draft_replaces_only_the_programme_that_it_was_read_from(manager):
    charity = manager.get("/api/programmes/charity").json() | {"name": "Friday"}
    manager.do("programmes", **charity)
    assert manager.refusal("programmes", **charity)["code"] == "exists"

    friday = manager.get("/api/programmes/friday").json()
    friday["games"].reverse()
    manager.do("programmes", **friday)
    assert manager.refusal("programmes", **friday)["code"] == "stale"


def test_a_bad_draft_names_its_game_and_saves_nothing(hall, manager):
    def refusal(name="mine", **stage):
        draft = manager.get("/api/programmes/charity").json()
        draft["games"][1]["stages"][0] |= stage
        return manager.refusal("programmes", **draft | {"name": name})["message"]

    assert refusal(prize="12,50").startswith("Game 2: Does '12,50' mean")
    assert refusal(pattern="90-one-line").startswith("Game 2, stage 1, pattern: ")
    assert "name" in refusal(name="../mine")
    manager.do("settings/profile", name="arizona-charitable")
    assert "$1,000" in refusal(prize="5000")
    assert not (hall.folder.path / "programmes").exists()


def test_settings_and_jackpots_change_as_typed(manager):
    manager.do(
        "settings/hall", name="Elm Street", timezone="UTC", idle_minutes=2, tax_threshold="2,100"
    )
    rules = {"least_age": 21, "system_signs": False}
    manager.do("settings/desk", two_sign_offs_above="600", supervisor_above="$3,000", **rules)
    manager.do("session/open", name="starter")
    manager.do(
        "jackpots/adjust", jackpot="progressive-x", amount="300", calls=2, reason="Carried over"
    )

    now = manager.get("/api/overview").json()
    assert (now["settings"]["idle_ms"], now["tax_threshold_cents"]) == (120_000, 210_000)
    assert now["desk_rules"] == rules | {
        "two_sign_offs_above_cents": 60_000,
        "supervisor_above_cents": 300_000,
    }
    assert {"name": "progressive-x", "cents": 30_000, "seed_cents": 25_000, "within": 27} in now[
        "jackpots"
    ]


def test_a_card_file_is_imported_whole_or_not_at_all(hall, manager):
    faces = perm.generate("75-ball", 3, bytes(32)).faces
    rows = "".join(f"{100 + n},{','.join(map(str, face))}\r\n" for n, face in faces.items())

    wrong = upload(manager, "paper/import", rows.replace("102,", "102,9", 1).encode())
    assert "row 2" in wrong.json()["message"].lower()
    assert manager.get("/api/paper").json()["stocks"] == []

    assert upload(manager, "paper/import", rows.encode()).status_code == 200
    [stock] = manager.get("/api/paper").json()["stocks"]
    assert (stock["first"], stock["last"]) == (101, 103)


def test_a_technician_can_send_only_a_release_that_a_manager_approved(hall, manager):
    technician, build = hall.client("technician"), release.build()

    assert technician.refusal("terminals/update", digest=build.digest)["code"] == "update"
    assert upload(manager, "firmware", b"not a zip").json()["message"].startswith("That file")
    assert upload(manager, "firmware", build.archive()).status_code == 200
    technician.do("terminals/update", digest=build.digest, terminals=["T2"])

    listed = technician.get("/api/terminals").json()["terminals"]
    assert [len(each["updating"]) for each in listed] == [0, 1]


def test_enrolling_cannot_replace_a_working_terminals_keys(manager):
    keys = dict.fromkeys(("public_key", "link_key"), base64.b64encode(bytes(32)).decode())

    assert manager.refusal("terminals/enrol", terminal="T1", seat=1, **keys)["code"] == "exists"


def test_a_report_downloads_as_csv_and_pdf(hall):
    auditor = hall.client("auditor")
    csv, pdf = (
        auditor.get("/api/reports/liability", first="2026-06-01", form=f) for f in ("csv", "pdf")
    )

    assert "2000.00" in csv.text
    assert pdf.content.startswith(b"%PDF")
    assert pdf.headers["content-disposition"].endswith('.pdf"')


def test_a_tables_stake_is_changed_from_a_draft_and_nothing_else_of_it_can_be(hall, manager):
    draft = manager.get("/api/programmes/starter").json() | {"name": "cards", "packages": []}
    jackpot, bino = (
        manager.get(f"/api/catalogue/games/{name}").json() for name in ("card-jackpot", "bino")
    )
    staged = {"stages": [{"pattern": "line", "prize": "5"}]}
    for line, says in (
        (jackpot | {"price": "1 / 2"}, "one stake"),
        (jackpot | staged, "no stages"),
        (jackpot | {"price": "0"}, "at least $0.01"),
        (bino | {"price": "1"}, "for points"),
        (jackpot | {"bet": "1"}, "no betting"),
    ):
        assert says in manager.refusal("programmes", **draft | {"games": [line]})["message"]

    manager.do("programmes", **draft | {"games": [jackpot | {"price": "2"}, bino]})
    manager.do("session/open", name="cards")

    dearer, same = (each.rules for each in hall.state.lineup.on_sale())
    assert dearer == game(
        "card-jackpot", table={"stake_cents": 200}, sales={"prices_cents": (600,)}
    )
    assert same == game("bino")


def test_a_game_with_a_faulty_file_is_listed_with_the_others_and_says_why_when_chosen(
    hall, manager
):
    (hall.folder.path / "games").mkdir()
    (hall.folder.path / "games" / "mine.toml").write_text("title = 'Mine'")

    listings = {each.pop("name"): each for each in manager.get("/api/catalogue").json()["listings"]}
    assert listings["bino"] == {"title": "BINO", "played": "at a table"}
    assert "fault" in listings["mine"]["played"]
    assert "no version" in manager.get("/api/catalogue/games/mine").json()["message"]
