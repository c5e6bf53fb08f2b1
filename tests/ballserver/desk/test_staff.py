"""Logins, lockout, and the separation of roles."""

import asyncio
import threading
from datetime import date

import pytest

from ballserver.desk.staff import staff_list
from ballserver.hall import access, passwords
from ballserver.hall.commands import (
    caller,
    cashier,
    counter,
    drawers,
    fleet,
    paper,
    players,
    staff,
    supervisor,
)
from ballserver.hall.holders import Identity
from ballserver.journal.entries.games import BallCalled
from ballserver.refusal import Refusal
from ballserver.server.logins import Logins
from ballserver.server.server import Server
from tests.desks import HASH, PASSWORD, STAFF

MINUTE_MS = 60_000


def attempt(desk, login, password):
    return desk.ask(staff.TryPassword(login, passwords.digest_like(HASH, password))).code


def test_five_wrong_passwords_lock_a_login_for_a_quarter_hour_across_restarts(desk):
    assert [attempt(desk, "ann", "wrong") for _ in range(4)] == ["password"] * 4
    assert attempt(desk, "Ann ", PASSWORD) == ""
    assert [attempt(desk, "ann", "wrong") for _ in range(6)] == [*["password"] * 5, "locked"]
    desk.restart()
    desk.wait(14 * MINUTE_MS)
    assert (attempt(desk, "ann", PASSWORD), attempt(desk, "bob", PASSWORD)) == ("locked", "")
    listed = staff_list(desk.state, desk.hall.store, desk.now)
    assert [each.name for each in listed if each.locked_until] == ["ann Smith"]
    desk.wait(MINUTE_MS)
    assert [attempt(desk, "ann", "wrong") for _ in range(2)] == ["password", "locked"]
    desk.by("boss", staff.UnlockStaff("ann"))
    assert attempt(desk, "ann", PASSWORD) == ""


def test_a_disabled_login_can_do_nothing_and_an_unknown_one_leaves_no_entry(desk):
    desk.by("boss", staff.ChangeStaff("ann", enabled=False))
    assert desk.state.staff.members["ann"].generation == 1
    assert attempt(desk, "ann", PASSWORD) == "password"
    assert not access.may(desk.state, "ann", "accounts")
    assert desk.refusal("ann", cashier.Deposit("d", 1, 100)) == "forbidden"
    assert desk.refusal("", staff.TryPassword("my secret", b"")) == "password"


def test_the_last_manager_stays(desk):
    assert desk.refusal("boss", staff.ChangeStaff("boss", enabled=False)) == "last-manager"
    assert desk.refusal("boss", staff.ChangeStaff("boss", ("cashier",))) == "last-manager"
    desk.by("boss", staff.ChangeStaff("sue", ("manager",)))
    desk.by("boss", staff.ChangeStaff("boss", enabled=False))
    assert desk.refusal("sue", staff.ChangeStaff("sue", enabled=False)) == "last-manager"


def test_a_login_can_not_pass_for_another_author(desk):
    logins = {
        "hall": "login",
        "shell:root": "login",
        "player": "login",
        "": "login",
        "ANN": "exists",
    }
    for login, code in logins.items():
        assert desk.refusal("boss", staff.AddStaff(login, "Name", ("cashier",), HASH)) == code


def test_each_role_may_do_only_its_own_work(desk):
    matrix = {
        cashier.Deposit: "sue ann bob",
        paper.PayPaper: "sue ann bob",
        counter.VoidSale: "sue ann bob",
        drawers.CountDrawer: "boss sue ann bob cal",
        players.Adjust: "boss sue",
        supervisor.CheckBalls: "boss sue",
        supervisor.AdjustJackpot: "boss",
        staff.AddStaff: "boss",
        caller.KeyBall: "cal",
        caller.VoidGame: "boss sue cal",
        fleet.EnrolTerminal: "boss tec",
        fleet.SetTerminal: "boss tec",
        fleet.ApproveFirmware: "boss",
        fleet.Connect: "",
        cashier.ReturnCards: "",
        "accounts": "boss sue ann bob",
        "reports": "boss sue aud",
        "export": "boss aud",
    }
    for action, logins in matrix.items():
        allowed = [login for login in [*STAFF, "nobody"] if access.may(desk.state, login, action)]
        assert allowed == logins.split(), action
    assert all(isinstance(action, str) for action in access.ALLOWED["auditor"])


def test_the_hall_itself_keeps_technicians_and_auditors_from_the_ledger(desk):
    for login in ("tec", "aud"):
        assert desk.refusal(login, cashier.Deposit(desk.id, 1, 100)) == "forbidden"
        assert desk.refusal(login, players.Adjust(desk.id, 1, 100, "Gift")) == "forbidden"


def test_the_console_wants_a_drawer_for_cash_and_an_id_for_an_account(desk):
    with pytest.raises(Refusal, match="Open your drawer"):
        desk.by("bob", cashier.Deposit("d", 1, 100))
    with pytest.raises(Refusal, match="Record the player's ID"):
        desk.by("bob", cashier.OpenAccount("Pat"))
    passport = Identity("passport", "P1", date(2030, 1, 1), date(1970, 1, 1))
    desk.by("bob", cashier.OpenAccount("Pat", identity=passport))


def test_anyone_may_set_their_own_password_and_only_a_manager_another(desk):
    desk.by("aud", staff.SetPassword("aud", HASH))
    desk.by("boss", staff.SetPassword("aud", HASH))
    assert desk.state.staff.members["aud"].generation == 2
    with pytest.raises(Refusal, match="manager"):
        desk.by("aud", staff.SetPassword("boss", HASH))


def test_a_ball_called_by_hand_names_its_caller(desk):
    game = desk.sell(caller="live")
    desk.by("cal", caller.StartGame(game.id))
    assert desk.by("cal", caller.CallBall()).get(BallCalled).by == "cal"
    assert [entry.by for entry in desk.wait().entries if isinstance(entry, BallCalled)] == [""]


@pytest.mark.parametrize("weak", ["short", "1234567890123", "abababababab", "long " * 50])
def test_a_weak_or_endless_password_is_refused(weak):
    with pytest.raises(Refusal):
        passwords.hash_password(weak)


def test_a_password_reads_the_same_however_its_accents_are_encoded():
    stored = passwords.hash_password("caf\u00e9 au lait", HASH.cost)
    assert passwords.digest_like(stored, "cafe\u0301 au lait") == stored.digest
    assert passwords.digest_like(stored, "cafe au lait") != stored.digest


def test_turns_go_on_while_a_password_is_hashed_and_guesses_at_once_still_lock(desk, monkeypatch):
    digest_like, release = passwords.digest_like, threading.Event()
    monkeypatch.setattr(passwords, "digest_like", lambda *a: release.wait(60) and digest_like(*a))

    async def work():
        server = Server(desk.folder, desk.hall)
        logins = Logins(server)
        tries = [("bob", PASSWORD), *[("ann", "wrong")] * 5, ("ann", PASSWORD)]
        answers = asyncio.gather(*(logins.prove(*each) for each in tries), return_exceptions=True)
        await server.ask(cashier.Deposit("d", 1, 100, by="ann"))
        assert not answers.done()
        release.set()
        return [getattr(answer, "code", answer) for answer in await answers]

    assert asyncio.run(work()) == ["bob", *["password"] * 5, "locked"]
