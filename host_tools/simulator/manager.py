"""The manager, who now and then closes the session under a table in play, and opens another."""

from ballserver.hall.commands import manager
from ballserver.rules.programme import Programme
from host_tools.simulator.desk import Desk
from host_tools.simulator.faults import Fault


async def manage(desk: Desk, programme: Programme) -> None:
    """Until the storm is over."""
    world = desk.world
    while world.stormy and any(game.at_table for game in programme.games):
        await world.pause(500, 2000)
        if world.strikes(Fault.CLOSING, "manager"):
            await desk.ask(manager.CloseSession())
            await world.pause(10, 3000)
            await desk.ask(manager.OpenSession(programme))
