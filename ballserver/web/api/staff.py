"""The staff's logins."""

from ballserver.desk.staff import Colleague, staff_list
from ballserver.hall.commands import staff
from ballserver.journal.entries.staff import Role
from ballserver.web.routes import Body, Done, Routes
from ballserver.web.visit import Credentials, Visit

routes = Routes("staff")


class NewColleague(Body, frozen=True):
    login: str
    name: str
    roles: tuple[Role, ...]
    password: str


@routes.get("/staff", "staff")
async def list_staff(visit: Visit) -> list[Colleague]:
    """Every login there has been."""
    return staff_list(visit.state, visit.store, visit.now)


@routes.post("/staff/add", staff.AddStaff)
async def add_staff(visit: Visit, body: NewColleague) -> Done:
    """One person may hold several roles."""
    password = await visit.console.logins.hash(body.password)
    return Done((await visit.do(staff.AddStaff(body.login, body.name, body.roles, password))).line)


@routes.post("/staff/password", staff.SetPassword)
async def set_password(visit: Visit, body: Credentials) -> Done:
    """Give a login a new password, which ends its sign-ins."""
    password = await visit.console.logins.hash(body.password)
    return Done((await visit.do(staff.SetPassword(body.login, password))).line)


routes.command("/staff/change", staff.ChangeStaff, "Change a name or roles, or disable a login.")
routes.command("/staff/unlock", staff.UnlockStaff, "End a lockout early.")
