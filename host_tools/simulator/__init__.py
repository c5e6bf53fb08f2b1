"""The deterministic simulator (docs/simulator.md): the real hall and terminals, under faults."""

from host_tools.simulator.batch import Summary, simulate
from host_tools.simulator.world import Violation

__all__ = ["Summary", "Violation", "simulate"]
