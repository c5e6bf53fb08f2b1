"""Who may use each route. The table is written out here, so a new route fails until it is in it."""

import re

import pytest
from fastapi.routing import iter_route_contexts

from ballserver.hall.commands import counter
from ballserver.hall.commands.staff import ROLES
from ballserver.web.app import build
from ballserver.web.routes import Routes
from tests.ballserver.web.consoles import serving, staffed

ANYONE = "anyone"
STAFF = " ".join(ROLES)
DESK = "manager supervisor cashier"

MATRIX = {
    ANYONE: "GET / /flashboard /health /api/flashboard /api/pulse POST /api/login",
    "": "GET /metrics",
    STAFF: "GET /api/openapi.json POST /api/login/renew /api/login/password /api/logout",
    "manager": """
        GET /staff /api/staff /api/catalogue /api/catalogue/games/{name} /api/programmes/{name}
        POST /api/programmes /api/session/open /api/session/close /api/jackpots/adjust
        /api/settings/hall /api/settings/desk /api/settings/profile /api/settings/card-stakes
        /api/accounts/lift-exclusion
        /api/paper/import /api/paper/make /api/firmware
        /api/staff/add /api/staff/change /api/staff/password /api/staff/unlock""",
    "manager supervisor": """
        GET /manager /api/overview POST /api/session/ball-check /api/accounts/adjust""",
    DESK: """
        GET /cashier /drawers /paper /api/accounts /api/accounts/{number}
        /api/accounts/{number}/proof /api/counter /api/receipts/{number} /api/drawers /api/paper
        /api/paper/print /api/accounts/{number}/games
        POST /api/accounts/seat /api/accounts/release /api/accounts/holder /api/accounts/pin
        /api/accounts/limits /api/accounts/exclude /api/drawers/fill /api/drawers/drop
        /api/paper/issue /api/paper/return /api/counter/call-off""",
    f"{DESK} caller": "GET /api/floor /api/floor/tables/{game} POST /api/drawers/count",
    "cashier": """
        POST /api/accounts/open /api/drawers/open /api/counter/deposit /api/counter/cash-out
        /api/counter/package /api/counter/paper /api/counter/pay-paper /api/counter/void
        /api/counter/handpay""",
    "caller": """
        GET /caller POST /api/floor/start /api/floor/calling /api/floor/call /api/floor/key
        /api/floor/correct /api/floor/check /api/floor/confirm""",
    "manager supervisor caller": "POST /api/floor/void",
    "manager supervisor technician": "GET /terminals /api/terminals",
    "manager technician": """
        POST /api/terminals/enrol /api/terminals/set /api/terminals/revoke /api/terminals/update""",
    "manager supervisor auditor": "GET /reports /api/reports /api/reports/{name}",
    "manager auditor": "GET /audit /api/journal /api/export",
}


def rules():
    table = {}
    for roles, routes in MATRIX.items():
        for word in routes.split():
            if word in ("GET", "POST"):
                method = word
            else:
                table[method, word] = roles.split()
    return table


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    with serving(staffed(tmp_path_factory.mktemp("access") / "hall").folder) as served:
        yield served


def test_every_route_that_the_console_serves_is_in_the_table(hall):
    routes = list(iter_route_contexts(build(hall.console).routes))
    served = {(method, each.path) for each in routes for method in each.methods or ()}

    assert served == rules().keys()
    assert [each.path for each in routes if not each.methods] == ["/static"]


@pytest.mark.parametrize("role", [None, *ROLES])
def test_a_role_gets_into_its_own_routes_and_no_other(hall, role):
    client, admitted = hall.client(role), set()
    lines = hall.state.tree.size
    for method, path in sorted(rules(), key=lambda route: route[1] == "/api/logout"):
        # Whoever is let in finds the body refused, so nothing changes.
        answer = client.http.request(method, re.sub(r"{\w+}", "1", path), content=b"[")
        assert answer.status_code < 500, path
        if answer.status_code not in (401, 403):
            admitted.add((method, path))

    assert admitted == {route for route, roles in rules().items() if {role, ANYONE} & {*roles}}
    assert hall.state.tree.size == lines


def test_every_post_needs_the_csrf_token_of_its_own_sign_in(hall):
    client, other = hall.client("everyone"), hall.client("everyone")
    client.http.headers["X-CSRF-Token"] = other.http.headers["X-CSRF-Token"]
    posts = [path for method, path in rules() if method == "POST" and path != "/api/login"]

    assert {client.http.post(path).json()["code"] for path in posts} == {"csrf"}


def test_the_openapi_document_gives_each_route_its_roles_and_types(hall):
    document = hall.client("auditor").get("/api/openapi.json")
    paths, schemas = document.json()["paths"], document.json()["components"]["schemas"]

    for (method, path), roles in rules().items():
        if path.startswith("/api/"):
            operation = paths[path][method.lower()]
            assert {each["cookie"][0] for each in operation["security"]} == {*roles} - {ANYONE}
            assert operation["description"]
    assert {*re.findall(r'#/components/schemas/([^"]+)', document.text)} == schemas.keys()
    assert schemas["Deposit"]["required"] == ["account", "amount"]


def test_whole_taxpayer_numbers_are_for_managers_only(hall):
    day = {"first": "2026-06-01"}
    auditor = hall.client("auditor")

    assert auditor.get("/api/reports/tax-filing", **day).status_code == 403
    assert "tax-filing" not in auditor.get("/api/reports").text
    assert hall.client("manager").get("/api/reports/tax-filing", **day).status_code == 200


def test_a_body_cannot_name_its_own_author_or_signer(hall):
    cashier = hall.client("cashier")

    assert cashier.refusal("accounts/release", account=1, by="manager")["code"] == "malformed"
    paying = cashier.refusal("counter/cash-out", account=1, signers=["manager"])
    assert paying["code"] == "malformed"
    with pytest.raises(TypeError, match="sign-off"):
        Routes("counter").command("/void", counter.VoidSale, "")
