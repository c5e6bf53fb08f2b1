"""The cashier: moves money and players about during the storm, and pays everyone at the close."""

from ballserver.hall.commands import Command, cashier, fleet, paper, seats
from ballserver.hall.holders import Winner
from ballserver.hall.state import State
from ballserver.ledger import accounts
from host_tools.simulator.desk import Desk
from host_tools.simulator.plan import PERM_CARDS

_WINNER = Winner("A Winner", "1 Hall Road", "000-00-0000")
_PAPER = ("75-ball", PERM_CARDS - 1, PERM_CARDS)


async def serve(desk: Desk, players: int) -> None:
    """Until the storm is over."""
    world, lineup = desk.world, (await desk.state()).lineup
    if lineup.live_caller and _PAPER[0] in lineup.perms and world.chance.random() < 0.5:
        await desk.ask(paper.IssuePaper(*_PAPER))
        await desk.ask(paper.SellPaper(desk.new_id(), *_PAPER))
    while world.stormy:
        number = world.chance.randint(1, players)
        for command in _errand(desk, await desk.state(), number):
            while (await desk.ask(command)).code == "face-down":
                await world.pause(500, 2000)
        await world.pause(1000, 10_000)


async def pay_everyone(desk: Desk) -> None:
    for account in list((await desk.state()).ledger.balances):
        if accounts.kind_of(account) == "held":
            await desk.ask(cashier.ReleaseHandpay(account.removeprefix("held:"), _WINNER))
    await desk.ask_together(
        cashier.CashOut(desk.new_id(), accounts.number_of(account))
        if accounts.is_player(account)
        else paper.PayPaper(desk.new_id(), int(account.removeprefix("paper:")))
        for account in (await desk.state()).ledger.balances
        if accounts.is_player(account) or accounts.is_paper(account)
    )


def _errand(desk: Desk, state: State, number: int) -> list[Command]:
    chance, account = desk.world.chance, accounts.player(number)
    balance_cents, roll = state.ledger[account], chance.random()
    if state.ledger[accounts.held(account)]:
        return [cashier.ReleaseHandpay(number, _WINNER, id=desk.new_id())]
    if _only_tables(state) and state.lineup.games_of(account) and chance.random() < 0.2:
        return _change_places(state, number, chance.randint(1, len(state.fleet.accounts)))
    if roll < 0.5 or balance_cents < 500:
        return [cashier.Deposit(desk.new_id(), number, chance.randint(1, 5000))]
    if roll < 0.8:  # Sometimes every cent, in a race with the player's own order, or a cent more.
        free_cents = balance_cents - state.reserved_cents(account)
        cents = chance.choice((chance.randint(1, 500), balance_cents, free_cents, free_cents + 1))
        return [cashier.CashOut(desk.new_id(), number, cents)]
    if roll < 0.9 and (games := state.lineup.games_of(account)):
        return [cashier.ReturnCards(number, games[0].id, "A change of mind")]
    leave = seats.ReleaseSeat(number) if roll < 0.95 else cashier.CashOut(desk.new_id(), number)
    return [leave, seats.AssignSeat(number, _serial(state, number))]


def _only_tables(state: State) -> bool:
    """Elsewhere a move would put an attentive account in a sleepy player's hands."""
    return all(rules.at_table for rules in state.lineup.rules.values())


def _change_places(state: State, number: int, other: int) -> list[Command]:
    """The hall retires a terminal that is off the link as its player moves, so it is put back."""
    here, there = _serial(state, number), _serial(state, other)
    moves = [seats.AssignSeat(number, there), seats.AssignSeat(other, here)]
    return [seats.ReleaseSeat(other), moves[0], fleet.SetTerminal(here), moves[1]]


def _serial(state: State, number: int) -> str:
    terminal = state.fleet.terminal_of(accounts.player(number))
    return terminal.serial if terminal else f"T{number}"
