"""Long journals: auditing one against its signatures alone, and running a hall that has one."""

import json
import time
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from msgspec import Struct

from ballserver import reports
from ballserver.hall.commands import Command, caller, manager, sales
from ballserver.hall.hall import Hall
from ballserver.journal.keys import Signer
from ballserver.journal.merkle import Tree
from ballserver.store.export import export
from firmware.wire.frames import statement
from host_tools.audit import audit
from host_tools.benchmarks import purchases
from host_tools.benchmarks.client import signed_order
from host_tools.benchmarks.compare import Comparison, compare, timed
from host_tools.benchmarks.venue import Venue, do, opening, venue

_TERMINALS = 500
_ORDERS_A_GAME = 4
_ALLOWED_S = 50
_MOST_ROUNDS = 5


class Costs(Struct, frozen=True):
    lines: int
    start_up_ms: float
    purchase_ms: float
    report_ms: float


class Ageing(Struct, frozen=True):
    short: Costs
    long: Costs


class _Evenings:
    """Plays the load of the purchases benchmark, a game to a session, straight into a hall."""

    def __init__(self, place: Venue) -> None:
        self._orders = count(1)
        self._players = [
            (each, Signer(each.origin, bytes.fromhex(each.signing_key)))
            for each in place.identities
        ]

    def orders(self, hall: Hall) -> list[Command]:
        game, number = hall.state.lineup.on_sale()[0], next(self._orders)
        price_cents, orders = game.rules.sales.prices_cents[0], list[Command]()
        for who, signer in self._players:
            order_id = f"{who.serial}-1-{number}"
            text, signature = signed_order(signer, order_id, who.seat, game.offer, 1, price_cents)
            orders.append(sales.PlaceOrder(who.serial, text, bytes.fromhex(signature)))
        return orders

    def play(self, hall: Hall, lines: int) -> None:
        while hall.state.tree.size < lines:
            for _ in range(_ORDERS_A_GAME):
                do(hall, self.orders(hall))
            do(hall, [caller.SetCalling("automatic", 0), caller.StartGame()])
            do(hall, [caller.ConfirmWinners(), manager.CloseSession(), opening(purchases.game())])


def run_audit(lines: int = 100_000) -> Comparison:
    """Takes as many rounds as fit in a minute, and at least one."""
    deadline, terminals = time.monotonic() + _ALLOWED_S, min(_TERMINALS, max(lines // 50, 2))
    with venue(terminals, terminals * _ORDERS_A_GAME, purchases.game()) as place:
        out = place.folder.path / "export"
        with place.folder.writer() as hall:
            _Evenings(place).play(hall, lines)
            size = export(hall.store, out).size
        pairs: list[tuple[float, float]] = []
        while not pairs or (
            len(pairs) < _MOST_ROUNDS and time.monotonic() + sum(pairs[-1]) < deadline
        ):
            pairs.append((timed(partial(_audit, out)), timed(partial(_check_signatures, out))))
    return compare(f"an export of {size:,} entries", pairs)


def run_ageing(lines: int = 200_000) -> Ageing:
    terminals, costs = min(_TERMINALS, max(lines // 500, 2)), []
    with venue(terminals, terminals * _ORDERS_A_GAME * 2, purchases.game()) as place:
        evenings = _Evenings(place)
        for size in (lines // 10, lines):
            with place.folder.writer() as hall:
                evenings.play(hall, size)
            costs.append(_costs(place, evenings))
    return Ageing(*costs)


def _costs(place: Venue, evenings: _Evenings) -> Costs:
    def start() -> None:
        with place.folder.writer():
            pass

    start_up_s = median(timed(start) for _ in range(3))
    with place.folder.writer() as hall:
        lines, store = hall.state.tree.size, hall.store
        last = f"s{hall.state.lineup.sessions_opened - 1}"
        report_s = median(
            timed(lambda: reports.build("summary", store, reports.session_span(store, last)))
            for _ in range(3)
        )
        batches = [evenings.orders(hall) for _ in range(3)]
        purchase_s = median(timed(partial(do, hall, batch)) / len(batch) for batch in batches)
    return Costs(lines, *(round(1000 * each, 3) for each in (start_up_s, purchase_s, report_s)))


def _audit(export: Path) -> None:
    if findings := audit(export).findings:
        raise AssertionError(f"the benchmark's export fails its audit: {findings[0]}")


def _check_signatures(export: Path) -> None:
    """The least that any verifier must do: parse and hash each line, and check each order."""
    tree, keys, origin = Tree(), {}, ""
    with (export / "journal.jsonl").open("rb") as journal:
        for line in journal:
            entry = json.loads(line)
            tree.append(line[:-1])
            if entry["type"] == "journal.opened":
                origin = entry["origin"]
            elif entry["type"] == "terminal.enrolled":
                public_key = bytes.fromhex(entry["public_key"])
                keys[entry["terminal"]] = Ed25519PublicKey.from_public_bytes(public_key)
            elif entry["type"] == "cards.sold":
                signed = statement("order", origin, entry["order"])
                keys[entry["terminal"]].verify(bytes.fromhex(entry["signature"]), signed)
