"""Whatever was acknowledged happened exactly once, and whatever was refused never does."""

import json
from collections import defaultdict
from collections.abc import Sequence

import msgspec

from ballserver.hall.requests import Answer
from host_tools.simulator.checks.money import Fields
from host_tools.simulator.world import World


class Promises:
    def __init__(self, world: World) -> None:
        self._world = world
        self._sales: dict[str, Fields] = {}
        self._refused_orders: set[str] = set()
        self._lines_by: defaultdict[str, list[int]] = defaultdict(list)
        self._answers: dict[str, Answer] = {}

    def read(self, line: int, entry: Fields) -> None:
        if author := entry.get("by"):
            self._lines_by[author].append(line)
            if author in self._answers:
                self._fail(f"Line {line} carries out {author}, which was already answered.")
        if entry["type"] in ("cards.sold", "move.made") and "order" in entry:
            order = json.loads(entry["order"])["id"]
            if order in self._sales or order in self._refused_orders:
                self._fail(f"Line {line} takes order {order}, which was already taken or refused.")
            self._sales[order] = entry

    def answered(self, request: str, answer: Answer, lines: Sequence[bytes]) -> None:
        if self._answers.setdefault(request, answer) != answer:
            self._fail(f"{request} had two answers: {self._answers[request]} and {answer}.")
        span = range(answer.line, answer.line + len(answer.entries))
        told = [json.loads(msgspec.json.encode(entry)) for entry in answer.entries]
        if told != [json.loads(line) for line in lines[span.start - 1 : span.stop - 1]]:
            self._fail(f"{request} was answered with lines that are not on the disk.")
        if others := [line for line in self._lines_by[request] if line not in span]:
            self._fail(f"{request} was also carried out at lines {others}.")

    def receipted(self, receipt: Fields) -> None:
        sale = self._sales.get(receipt["order"])
        if (sale and _terms(sale)) != (receipt["game"], receipt["cards"], receipt["cents"]):
            self._fail(f"The receipt {receipt} matches no sale on the disk.")

    def refused(self, order: str) -> None:
        self._refused_orders.add(order)
        if order in self._sales:
            self._fail(f"Order {order} was refused, and is sold on the disk.")

    def _fail(self, problem: str) -> None:
        self._world.fail("exactly-once", problem)


def _terms(entry: Fields) -> tuple[str, list[int], int]:
    """A move at a table is an order for no cards."""
    if entry["type"] == "move.made":
        return entry["game"], [], entry.get("cents", 0)
    return entry["game"], entry["cards"], entry["price_cents"] * len(entry["cards"])
