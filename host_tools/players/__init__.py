"""A scripted player, for the demo and for tests."""

from host_tools.players.policy import Goal, next_press

__all__ = ["Goal", "next_press"]
