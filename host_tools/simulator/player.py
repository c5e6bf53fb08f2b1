"""A player who knows only the screen: buys while the storm lasts, and always plays what is held."""

from dataclasses import replace

from host_tools.players import Goal, next_press
from host_tools.players.policy import Screen
from host_tools.simulator.cabinet import Cabinet
from host_tools.simulator.faults import Fault
from host_tools.simulator.world import World

_MOST_CARDS = 6
_WAYS_BACK_TO_PLAY = ("MY GAME", "NEXT GAME")


class Player:
    def __init__(self, world: World, number: int, titles: list[str]) -> None:
        self._world, self._titles = world, titles
        self.quickness_ms = world.some_ms(10, 150)
        self.sleepy = world.chance.random() < 0.1
        """Such a player never daubs or claims, so windows run out."""
        self._goal = Goal(titles[0], seat=number)
        self._screen = ""
        self._stalled_until_ms = 0

    def press(self, cabinet: Cabinet) -> int | None:
        screen = cabinet.glance()
        if screen["screen"] == "play":
            return None if self.sleepy else next_press(screen, self._goal)
        if screen["screen"] in ("table", "bino"):
            return self._at_table(screen)
        if not self._world.stormy:
            keys: list[str] = screen["keys"]
            return next((keys.index(key) for key in _WAYS_BACK_TO_PLAY if key in keys), None)
        if screen["screen"] == "lobby" and self._screen != "lobby":
            self._reconsider([row[0] for row in screen["body"].get("rows", ())])
        button = next_press(screen, self._goal)
        self._screen = "" if button is None else screen["screen"]
        return button

    def _at_table(self, screen: Screen) -> int | None:
        """A stray press now and then makes the moves that no sensible player would."""
        world, keys = self._world, screen["keys"]
        if world.strikes(Fault.STALL, f"player {self._goal.seat}"):
            self._stalled_until_ms = world.loop.ms() + world.some_ms(1000, 30_000)
        if self.sleepy or (world.stormy and world.loop.ms() < self._stalled_until_ms):
            return None
        if world.stormy and world.chance.random() < (0.7 if "LEAVE" in keys else 0.05):
            return keys.index("LEAVE") if "LEAVE" in keys else world.chance.randrange(4)
        return next_press(screen, self._goal)

    def _reconsider(self, on_sale: list[str]) -> None:
        chance = self._world.chance
        self._goal = replace(
            self._goal,
            offer=chance.choice(on_sale or self._titles),
            cards=chance.randint(1, _MOST_CARDS),
            denomination=chance.randrange(3),
        )
