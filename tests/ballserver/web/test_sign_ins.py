import logging

from ballserver.hall.staff import Member, Staff
from ballserver.web.sign_ins import LONGEST_S, MOST_EACH, SignIns
from tests.ballserver.web.consoles import PASSWORD

STAFF = Staff({"till": Member(("cashier",))})


class Clock:
    now_s = 0

    def __call__(self):
        return self.now_s


def test_a_sign_in_ends_when_idle_and_at_the_latest_after_a_long_shift():
    clock = Clock()
    sign_ins = SignIns(1800, clock)
    idle, busy = sign_ins.begin(STAFF, "till"), sign_ins.begin(STAFF, "till")
    for clock.now_s in range(1799, LONGEST_S, 1799):
        assert sign_ins.find(STAFF, busy.cookie)
        sign_ins.renew(busy)

    assert not sign_ins.find(STAFF, idle.cookie)
    clock.now_s = LONGEST_S
    assert not sign_ins.find(STAFF, busy.cookie)


def test_one_person_cannot_fill_memory_with_sign_ins():
    sign_ins = SignIns(1800)
    begun = [sign_ins.begin(STAFF, "till") for _ in range(MOST_EACH + 5)]

    assert sign_ins.current(STAFF) == begun[5:]


def test_live_updates_do_not_keep_a_desk_awake_but_a_person_does(hall):
    clock = Clock()
    hall.console.sign_ins = SignIns(1800, clock)
    left, worked = hall.client("cashier"), hall.client("cashier")

    clock.now_s = 1700
    assert left.get("/api/counter").status_code == 200
    worked.do("login/renew")
    clock.now_s = 1900

    assert left.get("/api/counter").json()["code"] == "signed-out"
    assert worked.get("/api/counter").status_code == 200


def test_the_cookie_is_kept_from_scripts_and_other_sites_and_dies_at_sign_out(hall):
    cookie = hall.client().post("login", login="caller", password=PASSWORD).headers["set-cookie"]
    assert {"httponly", "samesite=strict"} <= {*cookie.lower().split("; ")}

    caller = hall.client("caller")
    copy = hall.client(cookies=dict(caller.http.cookies))
    assert copy.get("/api/floor").status_code == 200
    caller.do("logout")
    assert copy.get("/api/floor").status_code == 401


def test_a_change_of_roles_or_a_disabled_login_holds_at_once(hall):
    manager, caller = hall.client("manager"), hall.client("caller")

    manager.do("staff/change", login="caller", roles=["auditor"])
    assert caller.get("/api/floor").status_code == 403
    manager.do("staff/change", login="caller", enabled=False)
    manager.do("staff/change", login="caller", enabled=True)
    assert caller.get("/api/reports").status_code == 401


def test_a_new_password_needs_the_old_one_and_ends_other_sign_ins(hall):
    here, elsewhere = hall.client("caller"), hall.client("caller")
    new = "quite another phrase"

    wrong = here.refusal("login/password", old="a wrong guess", new=new)
    assert (wrong["code"], "current password" in wrong["message"]) == ("password", True)
    here.do("login/password", old=PASSWORD, new=new)

    assert here.get("/api/floor").status_code == 200
    assert elsewhere.get("/api/floor").status_code == 401


def test_wrong_passwords_lock_a_login_and_are_logged_without_what_was_typed(hall, caplog):
    caplog.set_level(logging.INFO, "ballserver")
    client = hall.client()
    for _ in range(5):
        assert client.refusal("login", login="cashier", password="hunter2")["code"] == "password"
    assert client.refusal("login", login="cashier", password=PASSWORD)["code"] == "locked"

    hall.client("manager").do("staff/unlock", login="cashier")
    client.sign_in("cashier")

    assert "A sign-in from 127.0.0.1 was refused (locked)" in caplog.text
    assert "manager: UnlockStaff at line" in caplog.text
    assert "hunter2" not in caplog.text
    assert PASSWORD not in caplog.text
