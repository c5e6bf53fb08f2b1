"""TLS, health, metrics, stopping, and the systemd unit."""

import configparser
import shlex
import socket
import sqlite3
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families
from typer.main import get_command

from ballserver.config import Address, Config
from ballserver.folder import HallFolder
from ballserver.refusal import Refusal
from ballserver.web import tls
from host_tools.cli.main import build
from tests.ballserver.web.consoles import Client, serving, staffed
from tests.browsers import hardway_serving
from tests.tools import hardway


def test_beyond_loopback_the_console_needs_a_certificate_that_loads(tmp_path):
    folder, everywhere = HallFolder(tmp_path), Address("0.0.0.0", 0)
    assert tls.files_for(folder, Config(), Address("127.0.0.1", 0)) is None
    with pytest.raises(Refusal, match=r"without TLS.*hardway certificate"):
        tls.files_for(folder, Config(), everywhere)

    files = tls.Files.of(folder, Config())
    tls.make(files, tls.subjects(["Hall.Local"]))
    assert tls.files_for(folder, Config(), everywhere) == files
    assert tls.known_as(files, everywhere) == Address("hall.local", 0)
    files.key.write_text("damaged")
    with pytest.raises(Refusal, match="not a PEM certificate"):
        tls.files_for(folder, Config(), everywhere)


@pytest.mark.parametrize("name", ["hall.local:7421", "https://hall", "", "häll"])
def test_a_certificate_is_only_for_host_names_and_addresses(name):
    with pytest.raises(Refusal, match="not a host name"):
        tls.subjects([name])


def test_a_new_hall_serves_tls_with_its_own_certificate_and_a_secure_cookie(tmp_path):
    password = "plum trombone gravel"
    options = ("--certificate", "hall.local", "--password-file", "-")
    assert hardway("init", tmp_path, *options, input=password).returncode == 0
    trust = ssl.create_default_context(cafile=tmp_path / "console.crt")

    with hardway_serving("serve", tmp_path, "--terminals", "0", "--console", "0") as (_, url):
        client = Client(url, verify=trust)
        cookie = client.post("login", login="manager", password=password).headers["set-cookie"]
        client.http.close()

    assert url.startswith("https://")
    assert "Secure" in cookie.split("; ")
    for name in ("console.key", "metrics.token"):
        assert (tmp_path / name).stat().st_mode & 0o077 == 0


def test_a_deposit_that_the_store_failed_can_be_sent_again_under_its_key(hall):
    cashier = hall.client("cashier")
    cashier.do("drawers/open", drawer="front", amount="0")
    deposit = {"key": "one-and-the-same-key", "account": 1, "amount": "20"}

    with closing(sqlite3.connect(hall.folder.database, isolation_level=None)) as database:
        database.execute("ALTER TABLE answers RENAME TO gone")
        failed = cashier.post("counter/deposit", **deposit)
        assert (failed.status_code, failed.json()["key_spent"]) == (503, False)
        database.execute("ALTER TABLE gone RENAME TO answers")

    cashier.do("counter/deposit", **deposit)
    assert hall.state.ledger["player:1"] == 102_000


def test_health_reports_a_failing_turn_without_its_details(hall):
    client = hall.client()
    assert client.get("/health").json() == {"ok": True, "problems": []}
    hall.console.server.trouble = "/halls/main/hall.db can't be used: disk full."

    answer = client.get("/health")

    assert (answer.status_code, answer.json()) == (503, {"ok": False, "problems": ["store"]})


def test_metrics_follow_the_hall_and_need_its_token(hall):
    cashier = hall.client("cashier")
    cashier.do("drawers/open", drawer="front", amount="0")
    cashier.do("counter/deposit", account=1, amount="20")
    token = (hall.folder.path / "metrics.token").read_text()

    assert hall.client(headers={"Authorization": "Bearer 0"}).get("/metrics").status_code == 401
    text = hall.client(headers={"Authorization": f"Bearer {token}"}).get("/metrics").text
    families = text_string_to_metric_families(text)
    got = {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}

    assert got["hardway_transferred_cents_total", "deposit"] == 2000
    assert got["hardway_balance_cents", "player"] == 202_000
    assert got["hardway_requests_total", "deposit", "200"] == 1
    assert got["hardway_journal_lines",] == hall.state.tree.size
    assert got["hardway_terminals_seated",] == 2


def test_a_waiting_page_hears_of_a_change_and_does_not_hold_up_the_exit(tmp_path, caplog):
    with ThreadPoolExecutor(1) as pages, serving(staffed(tmp_path).folder) as hall:
        page, caller = hall.client(), hall.client("caller")
        seen = page.get("/api/pulse").json()["beat"]
        waiting = pages.submit(page.get, "/api/pulse", seen=seen)
        caller.do("floor/calling", mode="paused")
        assert waiting.result().json()["beat"] == seen + 1

        browser = socket.create_connection(("127.0.0.1", page.http.base_url.port))
        browser.sendall(
            f"GET /api/pulse?seen={seen + 1} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
        )
        page.get("/health")

    with browser:
        assert browser.recv(100).startswith(b"HTTP/1.1 200")
    assert "timeout" not in caplog.text


def test_the_systemd_unit_runs_a_real_command_in_its_own_state_folder():
    unit = configparser.ConfigParser(interpolation=None, strict=False)
    unit.read(Path(__file__).parents[3] / "deploy" / "hardway.service")
    _, name, *arguments = shlex.split(unit["Service"]["ExecStart"])

    parsed = get_command(build()).commands[name].make_context(name, arguments)

    assert Path(parsed.params["folder"]) == Path("/var/lib", unit["Service"]["StateDirectory"])
