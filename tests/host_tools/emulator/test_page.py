import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from host_tools.emulator import page
from host_tools.emulator.terminal import EmulatedTerminal

OWN = {"X-Hardway-Emulator": "1"}


@pytest.fixture
def terminal(tmp_path):
    return EmulatedTerminal(tmp_path)


@pytest.fixture
def client(terminal):
    app = FastAPI()
    app.include_router(page.router({"a": terminal}), prefix="/emulator")
    return TestClient(app, base_url="http://127.0.0.1/emulator/")


def test_another_site_can_neither_press_nor_look(client, terminal):
    opening = {"json": {"door": True}}
    rebound = {"Host": "bingo.example"}
    assert client.post("terminals/a", **opening).status_code == 403
    assert client.post("terminals/a", headers=OWN | rebound, **opening).status_code == 403
    assert client.get("terminals/a/screen.png", headers=rebound).status_code == 403
    assert "access-control-allow-origin" not in client.options("terminals/a").headers
    assert not terminal.cabinet.door_open
    assert client.post("terminals/a", headers=OWN, **opening).status_code == 204
    assert terminal.cabinet.door_open


@pytest.mark.parametrize(
    ("name", "body", "status"),
    [
        ("a", b'{"down": 4}', 400),
        ("a", b'{"link": "sideways"}', 400),
        ("a", b"press", 400),
        ("a", b" " * 1000, 413),
        ("b", b"{}", 404),
    ],
)
def test_a_bad_action_is_refused(client, name, body, status):
    assert client.post(f"terminals/{name}", headers=OWN, content=body).status_code == status


def test_news_is_of_what_has_changed_only(client, terminal):
    def news(seen):
        return client.get("news", params={"seen": seen})

    version = news('{"a": -1, "gone": 0}').json()["a"]["version"]
    assert news(f'{{"a": {version}}}').json() == {}
    terminal.set_link("cut")
    assert news(f'{{"a": {version}}}').json()["a"]["link"] == "cut"
    assert news("[").status_code == 400
