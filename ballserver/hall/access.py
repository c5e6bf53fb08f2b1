"""The one table of what each role may do and see. Whatever is not in it is allowed to nobody.

It binds the web console. The command line is the folder's owner, who could edit the database.
"""

from typing import Literal, TypeAlias

from ballserver.hall.commands import (
    Command,
    caller,
    cashier,
    counter,
    drawers,
    fleet,
    manager,
    paper,
    players,
    seats,
    staff,
    supervisor,
    updates,
)
from ballserver.hall.state import State
from ballserver.journal.entries.staff import Role
from ballserver.ledger import accounts
from ballserver.refusal import Refusal

Sight = Literal[
    "floor", "accounts", "drawers", "paper", "fleet", "staff", "settings", "reports", "export"
]
Action: TypeAlias = type[Command] | Sight

_CALLING: set[Action] = {
    caller.StartGame,
    caller.SetCalling,
    caller.CallBall,
    caller.KeyBall,
    caller.CorrectBall,
    caller.ClaimCard,
    caller.ConfirmWinners,
    caller.VoidGame,
}
_TERMINALS: set[Action] = {
    "fleet",
    fleet.EnrolTerminal,
    fleet.SetTerminal,
    fleet.RevokeTerminal,
    updates.OrderUpdate,
}
_COUNTER: set[Action] = {
    "floor",
    "accounts",
    "drawers",
    "paper",
    cashier.SetPin,
    seats.AssignSeat,
    seats.ReleaseSeat,
    cashier.UpdateHolder,
    players.Exclude,
    players.SetLimits,
    drawers.FillDrawer,
    drawers.DropCash,
    drawers.CountDrawer,
    paper.IssuePaper,
    paper.ReturnPaper,
}
_SUPERVISING: set[Action] = {
    *_COUNTER,
    "reports",
    "fleet",
    caller.VoidGame,
    players.Adjust,
    supervisor.CheckBalls,
}

ALLOWED: dict[Role, set[Action]] = {
    "manager": {
        *_SUPERVISING,
        *_TERMINALS,
        *("staff", "settings", "export"),
        staff.AddStaff,
        staff.ChangeStaff,
        staff.SetPassword,
        staff.UnlockStaff,
        manager.Configure,
        manager.SetProfile,
        manager.RegisterPerm,
        manager.MakePerm,
        manager.OpenSession,
        manager.CloseSession,
        fleet.ApproveFirmware,
        players.LiftExclusion,
        supervisor.AdjustJackpot,
        supervisor.SetDeskRules,
    },
    "supervisor": _SUPERVISING,
    "cashier": {
        *_COUNTER,
        cashier.OpenAccount,
        cashier.Deposit,
        cashier.CashOut,
        cashier.ReleaseHandpay,
        counter.SellPackage,
        counter.VoidSale,
        drawers.OpenDrawer,
        paper.SellPaper,
        paper.PayPaper,
    },
    "caller": {"floor", *_CALLING, drawers.CountDrawer},
    "technician": _TERMINALS,
    "auditor": {"reports", "export"},
}


def may(state: State, login: str, action: Action) -> bool:
    return any(action in ALLOWED[role] for role in state.staff.roles_of(login))


def check(state: State, login: str, action: Action) -> None:
    if not may(state, login, action):
        roles = " or ".join(role for role, actions in ALLOWED.items() if action in actions)
        fix = f"That needs the role of {roles}. Ask a manager."
        raise Refusal("forbidden", fix if roles else "Nobody may do that from the console.")


def permit(state: State, command: Command) -> None:
    """Refuse a command that its author may not give from the console."""
    own_password = isinstance(command, staff.SetPassword) and command.login == command.by
    if not (own_password and state.staff.roles_of(command.by)):
        check(state, command.by, type(command))
    if _handles_cash(command) and state.desk.drawer_of(command.by) == accounts.MAIN_DRAWER:
        raise Refusal("no-drawer", "Open your drawer before you handle cash.")
    if isinstance(command, cashier.OpenAccount) and not (command.identity or state.play_money):
        raise Refusal("identity", "Record the player's ID to open an account.")


def _handles_cash(command: Command) -> bool:
    match command:
        case counter.SellPackage():
            return command.cash
        case counter.VoidSale():
            return accounts.is_paper(str(command.account))
    return isinstance(command, cashier.Deposit | cashier.CashOut | paper.SellPaper | paper.PayPaper)
