import pytest

from ballserver.web.guard import MAX_BODY_BYTES
from tests.ballserver.web.consoles import PASSWORD, serving, staffed


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    with serving(staffed(tmp_path_factory.mktemp("guard") / "hall").folder) as served:
        yield served


@pytest.mark.parametrize("origin", ["http://other.example", "http://127.0.0.1:1", "null"])
def test_another_sites_page_cannot_even_sign_in(hall, origin):
    client = hall.client(headers={"Origin": origin})

    assert client.refusal("login", login="manager", password=PASSWORD)["code"] == "foreign"


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:80", 200), ("[::1]:80", 200), ("other.example", 403), ("localhost.example", 403)],
)
def test_without_tls_only_localhost_and_addresses_are_answered(hall, host, status):
    assert hall.client(headers={"Host": host}).get("/flashboard").status_code == status


@pytest.mark.parametrize("path", ["/", "/api/staff", "/static/parts/view.js", "/nowhere"])
def test_every_answer_forbids_outside_content_and_framing(hall, path):
    headers = hall.client().get(path).headers

    assert "default-src 'none'" in headers["content-security-policy"]
    assert "frame-ancestors 'none'" in headers["content-security-policy"]
    assert headers["cache-control"] in ("no-store", "no-cache")


def test_a_body_past_its_limit_is_refused_whether_or_not_it_declares_its_size(hall):
    client, body = hall.client(), b" " * (MAX_BODY_BYTES + 1)

    assert client.http.post("/api/login", content=body).status_code == 413
    assert client.http.post("/api/login", content=iter([body])).status_code == 413
    assert client.http.post("/api/login", content=body[1:]).status_code == 400


def test_a_card_file_may_be_larger_than_other_bodies(hall):
    answer = hall.client("manager").http.post(
        "/api/paper/import", content=(b"x" * 1023 + b"\n") * 512
    )

    assert answer.status_code == 409


@pytest.mark.parametrize(
    "path",
    [
        "/api/accounts/one",
        "/api/accounts/-1",
        "/api/accounts/1?lines=5000",
        f"/api/accounts/{10**30}",
        f"/api/accounts/{10**30}/proof?game=g1",
        f"/api/receipts/{10**30}",
        "/api/reports/summary?first=yesterday",
        "/api/reports/summary?session=%00",
        "/api/reports/summary?first=0001-01-01&last=9999-12-31",
        "/api/paper/print?kind=none&first=1&last=2",
        "/api/programmes/hall.toml",
        "/api/catalogue/games/..%2Fhall",
        "/static/..%2Fapp.py",
    ],
)
def test_a_bad_address_gets_a_message_and_no_crash(hall, path):
    answer = hall.client("everyone").http.get(path)

    assert 400 <= answer.status_code < 500
    assert answer.json()["message"]


@pytest.mark.parametrize("body", [b"\xff", b'{"login": "\\ud800", "password": ""}', b"[" * 100_000])
def test_an_unreadable_body_gets_a_message(hall, body):
    assert hall.client().http.post("/api/login", content=body).json()["code"] == "malformed"


def test_a_programme_is_named_and_never_a_path(hall, tmp_path):
    (tmp_path / "own.toml").write_text('version = 1\ngames = ["line"]\n')

    refused = hall.client("manager").refusal("session/open", name=str(tmp_path / "own.toml"))

    assert refused["code"] == "name"
